"""Cooperative matrices and tensor addressing. NIR keeps each matrix in a variable, so the output does too."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import FP_STRICT, Base, DerefField, MatrixLayout, MatrixSigned, MatrixUse
from nir.generated import intr
from nir.generated import op as alu
from vtn.emit import tables
from vtn.emit.core.emitter import INTRINSIC, Emitter
from vtn.emit.core.module import NO_MEMBER, bits_in, is_integer, is_signed
from vtn.emit.core.nodes import TypeField
from vtn.emit.core.values import integers, whole
from vtn.emit.declarations.types import Layout, pointer_to, type_of
from vtn.emit.instructions.floats import control
from vtn.emit.memory.accesses import memory_operands
from vtn.emit.memory.chains import pointer
from vtn.handlers.cooperative.matrices import LAYOUTS
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import CooperativeMatrixOperands, Decoration

_LAYOUTS: Final = {layout: number for number, layout in LAYOUTS.items()}


def matrix_field(e: Emitter, index: i64, field: i64) -> i64:
    """Of the type of one of the current instruction's sources."""
    return e.n.datum(e.n.datum(e.source(index), DerefField.type), field)


def element_base(e: Emitter, index: i64) -> i64:
    return matrix_field(e, index, TypeField.element) & 31


def matrix_type(e: Emitter, index: i64) -> i64:
    return type_of(e, e.n.datum(e.source(index), DerefField.type), Layout.plain)


def _is_nvidias(e: Emitter, index: i64) -> bool:
    return matrix_field(e, index, TypeField.use) == MatrixUse.any


def load_matrix(e: Emitter, index: i64) -> i64:
    return e.m.unary(op.Load, matrix_type(e, index), pointer(e, e.source(index)).id)


def _store_matrix(e: Emitter, value: i64) -> None:
    e.m.run(op.Store, [pointer(e, e.source(0)).id, value])


def compute_matrix(e: Emitter, opcode: i64, operands: list[int]) -> i64:
    """The result goes to the first source."""
    made = e.m.compute(opcode, matrix_type(e, 0), operands)
    _store_matrix(e, made)
    return made


def _control(e: Emitter, made: i64, given: i64) -> None:
    if not is_integer(element_base(e, 0)) or not is_integer(given):
        control(e, made, element_base(e, 0), given, FP_STRICT)


@INTRINSIC.handles(intr.cmat_construct)
def construct(e: Emitter) -> None:
    compute_matrix(e, op.CompositeConstruct, [whole(e, e.source(1), element_base(e, 0))])


@INTRINSIC.handles(intr.cmat_copy)
def copy(e: Emitter) -> None:
    if matrix_type(e, 0) != matrix_type(e, 1):
        raise e.refuse("its matrices are of different types")
    _store_matrix(e, load_matrix(e, 1))


@INTRINSIC.handles(intr.cmat_bitcast)
def cast_bits(e: Emitter) -> None:
    compute_matrix(e, op.Bitcast, [load_matrix(e, 1)])


def _placement(e: Emitter, matrix: i64, memory: i64) -> list[int]:
    """The operands of a load or store that follow its pointer and any matrix."""
    m, deref, stride = e.m, e.source(memory), integers(e, e.source(2))
    operands = memory_operands(e, deref, pointer(e, deref, e.index(1)), e.index(1), memory == 0)
    if _is_nvidias(e, matrix):
        return [stride, m.scalar(Base.bool, int(e.index(0) == MatrixLayout.col_major)), *operands]
    return [m.uint(_LAYOUTS[e.index(0)]), stride, *operands]


@INTRINSIC.handles(intr.cmat_load)
def load(e: Emitter) -> None:
    opcode = op.CooperativeMatrixLoadNV if _is_nvidias(e, 0) else op.CooperativeMatrixLoadKHR
    compute_matrix(e, opcode, [pointer(e, e.source(1), e.index(1)).id, *_placement(e, 0, 1)])


@INTRINSIC.handles(intr.cmat_store)
def store(e: Emitter) -> None:
    opcode = op.CooperativeMatrixStoreNV if _is_nvidias(e, 1) else op.CooperativeMatrixStoreKHR
    e.m.run(opcode, [pointer(e, e.source(0), e.index(1)).id, load_matrix(e, 1), *_placement(e, 1, 0)])


@INTRINSIC.handles(intr.cmat_length)
def length(e: Emitter) -> None:
    is_nvidias = e.n.datum(e.index(0), TypeField.use) == MatrixUse.any
    opcode = op.CooperativeMatrixLengthNV if is_nvidias else op.CooperativeMatrixLengthKHR
    e.result(opcode, Base.uint, [type_of(e, e.index(0), Layout.plain)])


@INTRINSIC.handles(intr.cmat_muladd)
def multiply_add(e: Emitter) -> None:
    operands: list[int] = [load_matrix(e, 1), load_matrix(e, 2), load_matrix(e, 3)]
    mask = e.index(1) | (CooperativeMatrixOperands.SaturatingAccumulationKHR if e.index(0) != 0 else 0)
    if _is_nvidias(e, 0):
        made = compute_matrix(e, op.CooperativeMatrixMulAddNV, operands)
    else:
        made = compute_matrix(e, op.CooperativeMatrixMulAddKHR, [*operands, mask] if mask != 0 else operands)
    _control(e, made, element_base(e, 1))


@INTRINSIC.handles(intr.cmat_convert, intr.cmat_transpose)
def convert(e: Emitter) -> None:
    base, given, signed = element_base(e, 0), element_base(e, 1), e.index(1)
    if e.n.op(e.node) == intr.cmat_transpose:
        opcode = op.CooperativeMatrixTransposeNV
    elif base == given:
        opcode = op.CooperativeMatrixConvertNV if matrix_type(e, 0) != matrix_type(e, 1) else op.CopyObject
    elif is_integer(base) and is_integer(given):
        extends_sign = (signed & MatrixSigned.a) != 0 or (is_signed(base) and bits_in(base) < bits_in(given))
        opcode = op.Bitcast if bits_in(base) == bits_in(given) else op.SConvert if extends_sign else op.UConvert
    elif is_integer(base):
        opcode = op.ConvertFToS if (signed & MatrixSigned.result) != 0 else op.ConvertFToU
    elif is_integer(given):
        opcode = op.ConvertSToF if (signed & MatrixSigned.a) != 0 else op.ConvertUToF
    else:
        opcode = op.FConvert
    made = compute_matrix(e, opcode, [load_matrix(e, 1)])
    if e.index(0) != 0:
        e.m.mark(made, NO_MEMBER, Decoration.SaturatedToLargestFloat8NormalConversionEXT)
    if e.index(2) != 0:
        e.m.decorate(made, NO_MEMBER, Decoration.FPRoundingMode, e.index(2) - 1)
    _control(e, made, given)


@INTRINSIC.handles(intr.cmat_unary_op, intr.cmat_binary_op)
def arithmetic(e: Emitter) -> None:
    form = tables.ALU_FORMS.get(e.index(0))
    if form is None or form.is_glsl:
        raise e.refuse("SPIR-V has no such operation on matrices")
    made = compute_matrix(e, form.number, [load_matrix(e, index) for index in range(1, e.n.sources(e.node))])
    _control(e, made, element_base(e, 1))


@INTRINSIC.handles(intr.cmat_scalar_op)
def scale(e: Emitter) -> None:
    if e.index(0) != alu.fmul and e.index(0) != alu.imul:
        raise e.refuse("SPIR-V can only multiply a matrix by a scalar")
    base = element_base(e, 0)
    _control(e, compute_matrix(e, op.MatrixTimesScalar, [load_matrix(e, 1), whole(e, e.source(2), base)]), base)


def _element(e: Emitter, matrix: i64, index: i64) -> i64:
    """A pointer to one element of the invocation's share."""
    place = pointer(e, e.source(matrix))
    type_ = pointer_to(e, place.storage, e.m.vector(element_base(e, matrix), 1))
    return e.m.binary(op.AccessChain, type_, place.id, integers(e, e.source(index)))


@INTRINSIC.handles(intr.cmat_extract)
def extract(e: Emitter) -> None:
    e.result(op.Load, element_base(e, 0), [_element(e, 0, 1)])


@INTRINSIC.handles(intr.cmat_insert)
def insert(e: Emitter) -> None:
    if pointer(e, e.source(0)).id != pointer(e, e.source(2)).id:
        _store_matrix(e, load_matrix(e, 2))
    e.m.run(op.Store, [_element(e, 0, 3), whole(e, e.source(1), element_base(e, 0))])
