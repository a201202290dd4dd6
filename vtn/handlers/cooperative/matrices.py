"""The instructions of cooperative matrices. vtn.core.coopmat says what their values are."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, BOOL, Def
from nir.enums import MatrixLayout, MatrixSigned, MatrixUse, Scope
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import coopmat, decorations, float_controls
from vtn.core.coopmat import new_matrix
from vtn.core.dispatch import CORE, IN_MODULE, Overlay
from vtn.core.matching import expect_type, is_alike
from vtn.core.signatures import expect_part, next_ssa
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.values import next_pointer, next_value
from vtn.handlers.arithmetic.conversions import rounding_of
from vtn.handlers.memory.barriers import next_scope
from vtn.handlers.memory.operands import MemoryOperands
from vtn.handlers.types.basic import define_type
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import CooperativeMatrixLayout, CooperativeMatrixOperands, Decoration
from vtn.tables.rules import ANY_FLOAT, INT_SCALAR, INTEGER

# Arithmetic on matrices uses the opcodes of scalars. Few modules have matrices of integers, so the two are apart.
_FLOATS: Final = Overlay(is_late=False)
_INTEGERS: Final = Overlay(is_late=False)

LAYOUTS: Final = {
    CooperativeMatrixLayout.RowMajorKHR: MatrixLayout.row_major,
    CooperativeMatrixLayout.ColumnMajorKHR: MatrixLayout.col_major,
    CooperativeMatrixLayout.RowBlockedInterleavedARM: MatrixLayout.row_blocked_interleaved,
    CooperativeMatrixLayout.ColumnBlockedInterleavedARM: MatrixLayout.col_blocked_interleaved,
}
_FLOAT_OPCODES: Final = (alu.fneg, alu.fadd, alu.fsub, alu.fmul, alu.fdiv)
_ALL_SIGNED: Final = 15
_STRIDE_FIRST: Final = 1  # As a row's second argument, it says that the operands come in NVIDIA's order.


def matrix_type(t: Translator) -> None:
    element = t.next_type()
    if element.kind != Kind.scalar or element.shape == BOOL:
        raise t.unexpected(t.operand, "an integer or float type")
    scope, rows, columns = next_scope(t), t.literal(), t.literal()
    use: i64 = MatrixUse.any
    if t.argument == op.TypeCooperativeMatrixKHR:
        use = t.literal()
        if use > MatrixUse.accumulator:
            raise t.invalid(f"unknown cooperative matrix use {use}")
    if scope != Scope.subgroup and scope != Scope.workgroup:
        raise t.untranslatable("a cooperative matrix must belong to a subgroup or a workgroup")
    type_ = Type(Kind.coopmat, t.b.coopmat_type(element.word, scope, rows, columns, use), element)
    type_.shape = t.pointer
    type_.traits = Trait.matrices
    details = type_.add_details()
    details.scope, details.rows, details.columns, details.use = scope, rows, columns, use
    define_type(t, type_)
    (_FLOATS if element.is_float() else _INTEGERS).apply(t)


CORE.add(matrix_type, op.TypeCooperativeMatrixKHR, op.TypeCooperativeMatrixNV, where=IN_MODULE)


def next_matrix(t: Translator) -> Def:
    matrix = next_value(t)
    if t.operand_type().kind != Kind.coopmat:
        raise t.unexpected(t.operand, "a cooperative matrix")
    return matrix


def next_like_result(t: Translator, transposed: bool = False) -> Def:
    """A matrix with the result's scope and size."""
    matrix = next_matrix(t)
    given, wanted = t.operand_type().details, t.type.details
    rows, columns = given.columns if transposed else given.rows, given.rows if transposed else given.columns
    if given.scope != wanted.scope or rows != wanted.rows or columns != wanted.columns:
        raise t.unexpected(t.operand, f"a matrix whose scope and size suit the result's type %{t.type.id}")
    return matrix


def define_matrix(t: Translator) -> Def:
    """The result's local, for the caller to fill."""
    t.expect_result(Kind.coopmat)
    made = new_matrix(t, t.type)
    t.define(made)
    return made


def _next_layout(t: Translator) -> i64:
    number = t.literal()
    layout: i64 = LAYOUTS.get(number, -1)
    if layout < 0:
        raise t.invalid(f"unknown cooperative matrix layout {number}")
    return layout


def transfer(t: Translator) -> None:
    memory, pointer, access, b = next_pointer(t), t.operand_type(), t.operand_access(), t.b
    loads = t.argument == intr.cmat_load
    matrix = define_matrix(t) if loads else next_matrix(t)
    if t.second == _STRIDE_FIRST:
        stride, layout = next_ssa(t, INT_SCALAR), _next_layout(t)  # The layout is a boolean, true for column-major.
    else:
        layout = _next_layout(t)
        stride = next_ssa(t, INT_SCALAR) if t.more() else b.imm(0)
    operands = MemoryOperands(t)
    memory = operands.aligned(t, memory, pointer)
    operands.before_read(t, pointer)
    coopmat.start(t, t.argument, matrix if loads else memory, memory if loads else matrix, 1)
    b.source(stride)
    b.word(layout)
    b.word(access | operands.access)
    operands.after_write(t, pointer)


CORE.add(
    transfer,
    {
        op.CooperativeMatrixLoadKHR: intr.cmat_load,
        op.CooperativeMatrixStoreKHR: intr.cmat_store,
        op.CooperativeMatrixLoadNV: (intr.cmat_load, _STRIDE_FIRST),
        op.CooperativeMatrixStoreNV: (intr.cmat_store, _STRIDE_FIRST),
    },
)


def _signed(type_: Type, bit: i64) -> i64:
    return bit if type_.element.is_signed() else i64(0)


def _apply_float_controls(t: Translator, first: Type, second: Type) -> None:
    if first.element.is_float() or second.element.is_float():
        float_controls.apply_mixed(t, first.element, second.element)


def multiply_add(t: Translator) -> None:
    made, b = define_matrix(t), t.b
    left, left_type, right, right_type = next_matrix(t), t.operand_type(), next_matrix(t), t.operand_type()
    addend, addend_type = next_like_result(t), t.operand_type()
    left_size, right_size, size = left_type.details, right_type.details, t.type.details
    if left_size.rows != size.rows or left_size.columns != right_size.rows or right_size.columns != size.columns:
        raise t.invalid("the sizes of the matrices do not suit a product: A is M x K, B is K x N and the result M x N")
    if left_size.scope != size.scope or right_size.scope != size.scope:
        raise t.invalid("the matrices of a product must have one scope")
    mask = t.word() if t.more() else i64(0)
    if (mask & ~(_ALL_SIGNED | CooperativeMatrixOperands.SaturatingAccumulationKHR)) != 0:
        raise t.invalid(f"unknown cooperative matrix operands {hex(mask)}")
    if t.argument == op.CooperativeMatrixMulAddNV:
        mask = _signed(left_type, MatrixSigned.a) | _signed(right_type, MatrixSigned.b)
        mask |= _signed(addend_type, MatrixSigned.c) | _signed(t.type, MatrixSigned.result)
    _apply_float_controls(t, left_type, t.type)
    coopmat.start(t, intr.cmat_muladd, made, left, 2)
    b.source(right)
    b.source(addend)
    b.word(mask >> 4)
    b.word(mask & _ALL_SIGNED)


CORE.add(multiply_add, op.CooperativeMatrixMulAddKHR, op.CooperativeMatrixMulAddNV)


def length(t: Translator) -> None:
    type_, b = t.next_type(), t.b
    if type_.kind != Kind.coopmat:
        raise t.unexpected(t.operand, "a cooperative matrix type")
    if t.in_function:
        t.define(b.start_intrinsic(intr.cmat_length, B32, 0))
        b.word(type_.word)
        return
    # A specialisation constant may size an array, so it cannot wait for the driver: the shares are taken to be even.
    t.assume(b"OpCooperativeMatrixLength")
    size = type_.details
    invocations = int(t.workgroup_size[0]) * int(t.workgroup_size[1]) * int(t.workgroup_size[2])
    if size.scope == Scope.subgroup:
        invocations = t.options.profile.limits.usual_subgroup_size
    elif invocations == 0:
        raise t.untranslatable("the length of a workgroup's matrix is a constant only once the workgroup has a size")
    t.define(b.imm(-(-int(size.rows) * int(size.columns) // invocations) & 0xFFFFFFFF))


CORE.add(length, op.CooperativeMatrixLengthKHR, op.CooperativeMatrixLengthNV)


def arithmetic(t: Translator, opcode: i64) -> bool:
    if t.type.kind != Kind.coopmat:
        return False
    expect_part(t, t.type.element, ANY_FLOAT if opcode in _FLOAT_OPCODES else INTEGER, "each element")
    made, first = define_matrix(t), _next_of_result_type(t)
    _apply_float_controls(t, t.type, t.type)
    if opcode == alu.fneg or opcode == alu.ineg:
        coopmat.start(t, intr.cmat_unary_op, made, first, 0)
    else:
        second = _next_of_result_type(t)
        coopmat.start(t, intr.cmat_binary_op, made, first, 1)
        t.b.source(second)
    t.b.word(opcode)
    return True


_FLOATS.add(
    arithmetic,
    {
        op.FNegate: alu.fneg,
        op.FAdd: alu.fadd,
        op.FSub: alu.fsub,
        op.FMul: alu.fmul,
        op.FDiv: alu.fdiv,
    },
)
_INTEGERS.add(
    arithmetic,
    {
        op.SNegate: alu.ineg,
        op.IAdd: alu.iadd,
        op.ISub: alu.isub,
        op.IMul: alu.imul,
        op.SDiv: alu.idiv,
        op.UDiv: alu.udiv,
    },
)


def _next_of_result_type(t: Translator) -> Def:
    matrix = next_like_result(t)
    if t.operand_type().element.shape != t.type.element.shape or (
        t.opcode() != op.Bitcast and not is_alike(t, t.operand_type().element, t.type.element)
    ):
        raise t.unexpected(t.operand, f"a matrix with the elements of the result's type %{t.type.id}")
    return matrix


def scale(t: Translator, _: i64) -> bool:
    if t.type.kind != Kind.coopmat:
        return False
    made, matrix, scalar = define_matrix(t), _next_of_result_type(t), t.ssa()
    expect_type(t, t.operand, t.type.element)
    _apply_float_controls(t, t.type, t.type)
    coopmat.start(t, intr.cmat_scalar_op, made, matrix, 1)
    t.b.source(scalar)
    t.b.word(alu.fmul if t.type.element.is_float() else alu.imul)
    return True


_FLOATS.add(scale, op.MatrixTimesScalar)
_INTEGERS.add(scale, op.MatrixTimesScalar)


def cast_bits(t: Translator, _: i64) -> bool:
    if t.type.kind != Kind.coopmat:
        return False
    coopmat.start(t, intr.cmat_bitcast, define_matrix(t), _next_of_result_type(t), 0)
    return True


_FLOATS.add(cast_bits, op.Bitcast)
_INTEGERS.add(cast_bits, op.Bitcast)


def _convert(t: Translator, intrinsic: i64, made: Def, matrix: Def, signed: i64) -> None:
    _apply_float_controls(t, t.operand_type(), t.type)
    saturates = decorations.find(t, t.id, Decoration.SaturatedToLargestFloat8NormalConversionEXT) != 0
    rounding = rounding_of(t) + 1
    coopmat.start(t, intrinsic, made, matrix, 0)
    t.b.member(1 if saturates else 0, signed, rounding)


def convert(t: Translator, signed: i64) -> bool:
    if t.type.kind != Kind.coopmat:
        return False
    _convert(t, intr.cmat_convert, define_matrix(t), next_like_result(t), signed)
    return True


_FLOATS.add(convert, {op.FConvert: 0})
_INTEGERS.add(
    convert,
    {
        op.UConvert: 0,
        op.SConvert: MatrixSigned.a | MatrixSigned.result,
        op.ConvertFToU: 0,
        op.ConvertFToS: MatrixSigned.result,
        op.ConvertUToF: 0,
        op.ConvertSToF: MatrixSigned.a,
    },
)


def change_use(t: Translator) -> None:
    made, matrix = define_matrix(t), next_like_result(t, t.argument == intr.cmat_transpose)
    signed = _signed(t.operand_type(), MatrixSigned.a) | _signed(t.type, MatrixSigned.result)
    _convert(t, t.argument, made, matrix, signed)


CORE.add(
    change_use, {op.CooperativeMatrixConvertNV: intr.cmat_convert, op.CooperativeMatrixTransposeNV: intr.cmat_transpose}
)
