"""SPV_NV_cooperative_vector, and Qualcomm's conversions between arrays and cooperative matrices."""

from nir.builder import Def
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import memory
from vtn.core.dispatch import CORE
from vtn.core.numbers import next_word, next_word_or_zero
from vtn.core.operands import define_parts, is_list, next_in_local, next_scalars, result_in_local
from vtn.core.translator import Translator
from vtn.core.types import Type
from vtn.core.values import define_value, next_pointer, next_value
from vtn.handlers.arithmetic.long_vectors import define_bits
from vtn.handlers.cooperative.matrices import define_matrix, next_matrix
from vtn.handlers.memory.operands import MemoryOperands
from vtn.handlers.memory.untyped import cast_at_offset
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import ComponentType

_INTERPRETATIONS = [
    *range(ComponentType.UnsignedInt64NV + 1),
    *range(ComponentType.SignedInt8PackedNV, ComponentType.FloatE5M2NV + 1),
]


def _next_interpretation(t: Translator) -> int:
    number = t.literal()
    if number not in _INTERPRETATIONS:
        raise t.invalid(f"unknown component type {number}")
    return _INTERPRETATIONS.index(number)


def _vector_at(t: Translator, base: Def, pointer: Type, offset: Def, vector: Type) -> Def:
    if not is_list(vector):
        raise t.invalid(f"the type {vector.describe()} is not a vector")
    return cast_at_offset(t, base, pointer.mode, offset, vector, 0)


def load(t: Translator) -> None:
    base, pointer, access = next_pointer(t), t.operand_type(), t.operand_access()
    deref, operands = _vector_at(t, base, pointer, t.ssa(), t.type), MemoryOperands(t)
    operands.before_read(t, pointer)
    define_value(t, memory.load(t, operands.aligned(t, deref, pointer), t.type, access | operands.access, False))


CORE.add(load, op.CooperativeVectorLoadNV)


def store(t: Translator) -> None:
    base, pointer, access, offset = next_pointer(t), t.operand_type(), t.operand_access(), t.ssa()
    value, vector, operands = next_value(t), t.operand_type(), MemoryOperands(t)
    deref = operands.aligned(t, _vector_at(t, base, pointer, offset, vector), pointer)
    memory.store(t, deref, vector, value, access | operands.access)
    operands.after_write(t, pointer)


CORE.add(store, op.CooperativeVectorStoreNV)


def multiply(t: Translator) -> None:
    vector, interpretations = next_in_local(t), [_next_interpretation(t)]
    matrix, bias = [next_pointer(t), next_word(t)], []
    interpretations.append(_next_interpretation(t))
    if t.argument == intr.cvec_muladd:
        bias = [next_pointer(t), next_word(t)]
        interpretations.append(_next_interpretation(t))
    rows, columns, layout, transpose = t.literal(), t.literal(), t.literal(), t.literal()
    stride, signed = next_word_or_zero(t), t.word() if t.more() else 0
    if rows != t.type.length:
        raise t.invalid(f"M is {rows}, and the result has {t.type.length} components")
    with result_in_local(t) as result:
        indices = [columns, layout, transpose, signed, *interpretations]
        t.b.intrinsic(t.argument, 0, [result, vector, *matrix, stride, *bias], indices)


CORE.add(
    multiply, {op.CooperativeVectorMatrixMulNV: intr.cvec_mul, op.CooperativeVectorMatrixMulAddNV: intr.cvec_muladd}
)


def accumulate_outer_product(t: Translator) -> None:
    matrix, offset, column, row = next_pointer(t), next_word(t), next_in_local(t), next_in_local(t)
    indices = [t.literal(), _next_interpretation(t)]
    t.b.intrinsic(intr.cvec_outer_product_accumulate, 0, [column, row, matrix, offset, next_word_or_zero(t)], indices)


CORE.add(accumulate_outer_product, op.CooperativeVectorOuterProductAccumulateNV)


def accumulate(t: Translator) -> None:
    array, offset = next_pointer(t), next_word(t)
    t.b.intrinsic(intr.cvec_reduce_sum_accumulate, 0, [next_in_local(t), array, offset])


CORE.add(accumulate, op.CooperativeVectorReduceSumAccumulateNV)


def matrix_from_arrays(t: Translator) -> None:
    t.b.intrinsic(intr.cmat_from_array_qcom, 0, [define_matrix(t), next_in_local(t)])


CORE.add(matrix_from_arrays, op.CompositeConstructCoopMatQCOM)


def arrays_from_matrix(t: Translator) -> None:
    with result_in_local(t) as result:
        t.b.intrinsic(intr.cmat_to_array_qcom, 0, [result, next_matrix(t)])


CORE.add(arrays_from_matrix, op.CompositeExtractCoopMatQCOM)


def cast_array(t: Translator) -> None:
    define_bits(t, next_scalars(t))


CORE.add(cast_array, op.BitCastArrayQCOM)


def sub_array(t: Translator) -> None:
    array, source, first, b = next_in_local(t), t.operand_type(), next_word(t), t.b
    if not is_list(t.type) or t.type.length > source.length:
        raise t.invalid(f"the type {t.type.describe()} is not that of a part of the array")
    indices = [b.alu2(alu.iadd, first, b.imm(index)) for index in range(t.type.length)]
    define_parts(t, [b.load_deref(b.deref_array(array, index), source.element.shape) for index in indices])


CORE.add(sub_array, op.ExtractSubArrayQCOM)
