"""Vendors' arithmetic, and arrays of constant data."""

from nir.builder import Def, bits_of, shape, shape_of
from nir.enums import Base
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import decorations, float_controls
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.ids import Mark
from vtn.core.leaves import leaf_of
from vtn.core.matching import expect_type
from vtn.core.numbers import resize
from vtn.core.operands import define_parts, is_list
from vtn.core.signatures import INT_BINARY, Signature
from vtn.core.specialisation import specialised_bytes
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait
from vtn.core.values import copy_result, value_of
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration
from vtn.tables.rules import ANY_FLOAT, AS_RESULT, COUNT_OF_RESULT, INT32, INTS, VALUES


def integer_function(t: Translator) -> None:
    t.define(t.b.alu2(t.argument, t.ssa(), t.ssa()))


CORE.add(
    integer_function,
    {
        op.AbsISubINTEL: alu.uabs_isub,
        op.AbsUSubINTEL: alu.uabs_usub,
        op.IAddSatINTEL: alu.iadd_sat,
        op.UAddSatINTEL: alu.uadd_sat,
        op.ISubSatINTEL: alu.isub_sat,
        op.USubSatINTEL: alu.usub_sat,
        op.IAverageINTEL: alu.ihadd,
        op.UAverageINTEL: alu.uhadd,
        op.IAverageRoundedINTEL: alu.irhadd,
        op.UAverageRoundedINTEL: alu.urhadd,
        op.IMul32x16INTEL: alu.imul_32x16,
        op.UMul32x16INTEL: alu.umul_32x16,
    },
    takes=INT_BINARY,
)


def count_zeros(t: Translator) -> None:
    value, b = t.ssa(), t.b
    if t.argument == op.UCountLeadingZerosINTEL:
        count = b.alu2(alu.isub, b.imm(bits_of(value) - 1), b.alu1(alu.ufind_msb, value))
    else:
        count = b.alu2(alu.umin, b.alu1(alu.find_lsb, value), b.imm(bits_of(value)))
    t.define(resize(t, count, t.type.bits(), False))


CORE.add(
    count_zeros, op.UCountLeadingZerosINTEL, op.UCountTrailingZerosINTEL, takes=Signature(INTS, INTS & COUNT_OF_RESULT)
)


def bitwise_function(t: Translator) -> None:
    """Bit `a + 2b + 4c` of the table is the result for those bits of the operands."""
    operands, table, b = [t.ssa(), t.ssa(), t.ssa()], t.literal(), t.b
    if table > 255:
        raise t.unexpected(t.operand, "a truth table of 8 bits")
    zero = b.splat(t.type.shape, 0)
    terms = [b.alu1(alu.inot, zero) if (table >> row) & 1 else zero for row in range(8)]
    for operand in operands:
        pairs = zip(terms[::2], terms[1::2], strict=True)
        terms = [b.alu2(alu.ixor, low, b.alu2(alu.iand, operand, b.alu2(alu.ixor, low, high))) for low, high in pairs]
    t.define(terms[0])


CORE.add(bitwise_function, op.BitwiseFunctionINTEL, takes=Signature(INTS, AS_RESULT, AS_RESULT, AS_RESULT, INT32))


def convert_bfloat16(t: Translator) -> None:
    t.define(t.b.alu1(t.argument, t.ssa()))


CORE.add(convert_bfloat16, {op.ConvertFToBF16INTEL: alu.f2bf, op.ConvertBF16ToFINTEL: alu.bf2f})


# By the bases of the two vectors and of the result.
_MIXED_DOTS = {
    (Base.float16_t, Base.float16_t, Base.float): alu.f16dot2_fadd,
    (Base.float16_t, Base.float16_t, Base.float16_t): alu.f16dot2_fadd,
    (Base.bfloat16_t, Base.bfloat16_t, Base.float): alu.bfdot2_fadd,
    (Base.bfloat16_t, Base.bfloat16_t, Base.bfloat16_t): alu.bfdot2_bfadd,
    (Base.e4m3fn_t, Base.e4m3fn_t, Base.float): alu.e4m3fn_dot4_fadd,
    (Base.e4m3fn_t, Base.e5m2_t, Base.float): alu.e4m3fn_e5m2_dot4_fadd,
    (Base.e5m2_t, Base.e5m2_t, Base.float): alu.e5m2_dot4_fadd,
}


def mixed_dot(t: Translator) -> None:
    (left_base, left), (right_base, right) = sorted((_next_typed(t), _next_typed(t)))
    opcode = _MIXED_DOTS.get((left_base, right_base, t.type.base))
    if opcode is None or shape_of(left) != t.argument or shape_of(right) != t.argument:
        raise t.invalid("this dot product is not defined for the types of its vectors and its result")
    if bits_of(left) == 8:
        left, right = t.b.alu1(alu.pack_32_4x8, left), t.b.alu1(alu.pack_32_4x8, right)
    float_controls.apply_mixed(t, t.operand_type(), t.type)
    t.define(t.b.alu3(opcode, left, right, t.ssa()))


CORE.add(
    mixed_dot,
    {op.FDot2MixAcc32VALVE: shape(16, 2), op.FDot2MixAcc16VALVE: shape(16, 2), op.FDot4MixAcc32VALVE: shape(8, 4)},
)


def _next_typed(t: Translator) -> tuple[int, Def]:
    value = t.ssa()
    return t.operand_type().base, value


def fence(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.arithmetic_fence, t.type.shape, [t.ssa()]))


CORE.add(fence, op.ArithmeticFenceEXT, takes=Signature(VALUES & ANY_FLOAT, AS_RESULT))


def freeze(t: Translator) -> None:
    """Each use of an undef may see other bits. No pass looks through @freeze, so all uses of its result agree."""
    id_, type_ = t.next_id(), t.type
    expect_type(t, id_, type_)
    if type_.kind == Kind.pointer or type_.traits & (Trait.matrices | Trait.opaque):
        copy_result(t, id_)
        return
    value = value_of(t, id_)
    leaves = [leaf_of(t, value, index) for index in range(type_.leaves)]
    frozen = [t.b.intrinsic(intr.freeze, shape_of(leaf), [leaf]) for leaf in leaves]
    if not type_.is_composite():
        t.define(frozen[0])
        return
    first = t.start_leaves(type_)
    for leaf in frozen:
        t.add_leaf(leaf)
    t.define_leaves(first)


CORE.add(freeze, op.FreezeKHR)


def constant_data(t: Translator) -> None:
    type_, element = t.type, t.type.element
    if type_.kind != Kind.array or not is_list(type_) or not element.is_integer() or type_.length == 0:
        raise t.invalid(f"the constant's type is {type_.describe()}, expected an array of integers")
    size, data = type_.length * element.size, t.module[t.at : t.end]
    if len(data) != ((size + 3) & -4):
        raise t.invalid(f"the array takes {size} bytes, and the instruction has {len(data)}")
    if t.argument & Mark.specialised and (spec_id := decorations.operand_or(t, t.id, Decoration.SpecId, -1)) >= 0:
        data = specialised_bytes(t, spec_id, data[:size], element.base, fixed_size=True)
    numbers = [int.from_bytes(data[at : at + element.size], "little") for at in range(0, size, element.size)]
    constants = {number: t.b.constant(element.shape, [number]) for number in dict.fromkeys(numbers)}
    define_parts(t, [constants[number] for number in numbers])
    t.ids.mark(t.id, t.argument)


CORE.add(
    constant_data,
    {op.ConstantDataKHR: Mark.constant, op.SpecConstantDataKHR: Mark.constant | Mark.specialised},
    where=IN_MODULE,
)
