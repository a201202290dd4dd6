"""Arithmetic, comparisons and bit operations on scalars and vectors."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import Def, bits_of, components_of, shape_of
from nir.enums import Base, Fp
from nir.generated import op as alu
from vtn.core import float_controls
from vtn.core.dispatch import CORE, GLSL
from vtn.core.float_controls import NAN_AND_INF
from vtn.core.matching import match_type
from vtn.core.numbers import next_word, resize
from vtn.core.signatures import FLOAT_BINARY, FLOAT_TERNARY, FLOAT_UNARY, INT_BINARY, INT_UNARY, Signature, expect
from vtn.core.translator import Translator
from vtn.handlers.arithmetic.composites import define_pair
from vtn.handlers.arithmetic.floats import INFINITY
from vtn.spirv.generated import glsl, op
from vtn.tables.rules import (
    ANY_FLOAT,
    AS_FIRST,
    AS_RESULT,
    BOOL_SCALAR,
    BOOLEAN,
    BOOLS,
    COUNT_OF_RESULT,
    FLOAT,
    FLOATS,
    INT_SCALAR,
    INTS,
    SCALAR,
    SCALARS_OF_RESULT,
    SIZE_OF_FIRST,
    SIZE_OF_RESULT,
    STRUCT,
    UINTS,
    VECTOR,
)

SWAPPED: Final = 1  # As a row's second argument, it says that NIR's opcode takes the operands the other way round.


def for_length(t: Translator, value: Def, for2: i64, for3: i64, for4: i64, for8: i64, for16: i64) -> i64:
    """The one of a family of opcodes that takes this vector."""
    count = components_of(value)
    if count == 1:
        raise t.invalid("the operand is a scalar, expected a vector")
    return for4 if count == 4 else for3 if count == 3 else for2 if count == 2 else for8 if count == 8 else for16


def unary(t: Translator) -> None:
    t.define(t.b.alu1(t.argument, t.ssa()))


CORE.add(unary, {op.SNegate: alu.ineg, op.Not: alu.inot}, takes=INT_UNARY)
CORE.add(unary, {op.BitReverse: alu.bitfield_reverse}, takes=Signature(INTS, AS_RESULT))
CORE.add(unary, {op.LogicalNot: alu.inot}, takes=Signature(BOOLS, AS_RESULT))
GLSL.add(unary, {glsl.SAbs: alu.iabs, glsl.SSign: alu.isign}, takes=INT_UNARY)


def binary(t: Translator) -> None:
    define_binary(t, t.argument, t.ssa(), t.ssa())


CORE.add(
    binary,
    {
        op.IAdd: alu.iadd,
        op.ISub: alu.isub,
        op.IMul: alu.imul,
        op.SDiv: alu.idiv,
        op.SMod: alu.imod,
        op.SRem: alu.irem,
        op.BitwiseAnd: alu.iand,
        op.BitwiseOr: alu.ior,
        op.BitwiseXor: alu.ixor,
    },
    takes=INT_BINARY,
)
CORE.add(binary, {op.UDiv: alu.udiv, op.UMod: alu.umod}, takes=Signature(UINTS, AS_RESULT, AS_RESULT))
CORE.add(
    binary,
    {op.LogicalAnd: alu.iand, op.LogicalOr: alu.ior, op.LogicalEqual: alu.ieq, op.LogicalNotEqual: alu.ine},
    takes=Signature(BOOLS, AS_RESULT, AS_RESULT),
)
CORE.add(
    binary,
    {
        op.IEqual: alu.ieq,
        op.INotEqual: alu.ine,
        op.ULessThan: alu.ult,
        op.SLessThan: alu.ilt,
        op.UGreaterThanEqual: alu.uge,
        op.SGreaterThanEqual: alu.ige,
        op.UGreaterThan: (alu.ult, SWAPPED),
        op.SGreaterThan: (alu.ilt, SWAPPED),
        op.ULessThanEqual: (alu.uge, SWAPPED),
        op.SLessThanEqual: (alu.ige, SWAPPED),
    },
    takes=Signature(BOOLS, INTS & COUNT_OF_RESULT, INTS & SIZE_OF_FIRST),
)
GLSL.add(binary, {glsl.UMin: alu.umin, glsl.SMin: alu.imin, glsl.UMax: alu.umax, glsl.SMax: alu.imax}, takes=INT_BINARY)


def define_binary(t: Translator, opcode: i64, left: Def, right: Def) -> None:
    t.define(t.b.alu2(opcode, left, right) if t.second != SWAPPED else t.b.alu2(opcode, right, left))


def shift(t: Translator) -> None:
    t.define(t.b.alu2(t.argument, t.ssa(), next_word(t)))


CORE.add(
    shift,
    {op.ShiftLeftLogical: alu.ishl, op.ShiftRightLogical: alu.ushr, op.ShiftRightArithmetic: alu.ishr},
    takes=Signature(INTS, INTS & SIZE_OF_RESULT, INTS & COUNT_OF_RESULT),
)


def extract_field(t: Translator) -> None:
    t.define(t.b.alu3(t.argument, t.ssa(), next_word(t), next_word(t)))


CORE.add(
    extract_field,
    {op.BitFieldUExtract: alu.ubitfield_extract, op.BitFieldSExtract: alu.ibitfield_extract},
    takes=Signature(INTS, AS_RESULT, INT_SCALAR, INT_SCALAR),
)


def insert_field(t: Translator) -> None:
    t.define(t.b.alu(alu.bitfield_insert, [t.ssa(), t.ssa(), next_word(t), next_word(t)]))


CORE.add(insert_field, op.BitFieldInsert, takes=Signature(INTS, AS_RESULT, AS_RESULT, INT_SCALAR, INT_SCALAR))


def count_bits(t: Translator) -> None:
    value, opcode, b = t.ssa(), t.argument, t.b
    if opcode == alu.ifind_msb and bits_of(value) != 32:
        opcode, value = alu.ufind_msb, b.alu2(alu.ixor, value, b.alu2(alu.ishr, value, b.imm(bits_of(value) - 1)))
    t.define(resize(t, b.alu1(opcode, value), t.type.bits(), True))


CORE.add(count_bits, {op.BitCount: alu.bit_count}, takes=Signature(INTS, INTS & COUNT_OF_RESULT))
GLSL.add(
    count_bits,
    {glsl.FindILsb: alu.find_lsb, glsl.FindUMsb: alu.ufind_msb, glsl.FindSMsb: alu.ifind_msb},
    takes=Signature(INTS, INTS & COUNT_OF_RESULT),
)


def extended(t: Translator) -> None:
    left, right = t.ssa(), t.ssa()
    for member in t.type.members:
        match_type(t, member, t.operand_type(), "a member of the result")
    if t.opcode() != op.SMulExtended:
        expect(t, UINTS)
    define_pair(t, t.b.alu2(t.argument, left, right), t.b.alu2(t.second, left, right))


CORE.add(
    extended,
    {
        op.IAddCarry: (alu.iadd, alu.uadd_carry),
        op.ISubBorrow: (alu.isub, alu.usub_borrow),
        op.UMulExtended: (alu.imul, alu.umul_high),
        op.SMulExtended: (alu.imul, alu.imul_high),
    },
    takes=Signature(STRUCT, INTS, AS_FIRST),
)


def any_or_all(t: Translator) -> None:
    value, b = t.ssa(), t.b
    if t.argument == op.Any:
        opcode = for_length(
            t, value, alu.bany_inequal2, alu.bany_inequal3, alu.bany_inequal4, alu.bany_inequal8, alu.bany_inequal16
        )
        t.define(b.alu2(opcode, value, b.imm(0, 1)))
    else:
        opcode = for_length(
            t, value, alu.ball_iequal2, alu.ball_iequal3, alu.ball_iequal4, alu.ball_iequal8, alu.ball_iequal16
        )
        t.define(b.alu2(opcode, value, b.imm(1, 1)))


CORE.add(any_or_all, op.Any, op.All, takes=Signature(BOOL_SCALAR, VECTOR & BOOLEAN))


# Floats


def float_unary(t: Translator) -> None:
    float_controls.apply(t, t.type)
    t.define(t.b.alu1(t.argument, t.ssa()))


CORE.add(float_unary, {op.FNegate: alu.fneg, op.QuantizeToF16: alu.fquantize2f16}, takes=FLOAT_UNARY)
GLSL.add(
    float_unary,
    {
        glsl.Round: alu.fround_even,
        glsl.RoundEven: alu.fround_even,
        glsl.Trunc: alu.ftrunc,
        glsl.FAbs: alu.fabs,
        glsl.FSign: alu.fsign,
        glsl.Floor: alu.ffloor,
        glsl.Ceil: alu.fceil,
        glsl.Fract: alu.ffract,
        glsl.Sin: alu.fsin,
        glsl.Cos: alu.fcos,
        glsl.Tan: alu.ftan,
        glsl.Asin: alu.fasin,
        glsl.Acos: alu.facos,
        glsl.Atan: alu.fatan,
        glsl.Sinh: alu.fsinh,
        glsl.Cosh: alu.fcosh,
        glsl.Tanh: alu.ftanh,
        glsl.Asinh: alu.fasinh,
        glsl.Acosh: alu.facosh,
        glsl.Atanh: alu.fatanh,
        glsl.Exp: alu.fexp,
        glsl.Log: alu.flog,
        glsl.Exp2: alu.fexp2,
        glsl.Log2: alu.flog2,
        glsl.Sqrt: alu.fsqrt,
        glsl.InverseSqrt: alu.frsq,
    },
    takes=FLOAT_UNARY,
)


def float_binary(t: Translator) -> None:
    float_controls.apply(t, t.type)
    t.define(t.b.alu2(t.argument, t.ssa(), t.ssa()))


CORE.add(
    float_binary,
    {
        op.FAdd: alu.fadd,
        op.FSub: alu.fsub,
        op.FMul: alu.fmul,
        op.FDiv: alu.fdiv,
        op.FRem: alu.frem,
        op.FMod: alu.fmod,
    },
    takes=FLOAT_BINARY,
)
CORE.add(
    float_binary,
    {op.VectorTimesScalar: alu.fmul},
    takes=Signature(VECTOR & FLOAT, AS_RESULT, SCALAR & SCALARS_OF_RESULT),
)
GLSL.add(float_binary, {glsl.Pow: alu.fpow, glsl.Atan2: alu.fatan2}, takes=FLOAT_BINARY)


def float_ternary(t: Translator) -> None:
    """The optimiser fuses only where contraction is allowed, so the flag tells a product that must be fused."""
    float_controls.apply(t, t.type, Fp.no_contract if t.argument == alu.ffma else 0)
    t.define(t.b.alu3(t.argument, t.ssa(), t.ssa(), t.ssa()))


CORE.add(float_ternary, {op.FmaKHR: alu.ffma}, takes=FLOAT_TERNARY)
GLSL.add(float_ternary, {glsl.FMix: alu.flrp}, takes=FLOAT_TERNARY)


def dot_product(t: Translator, left: Def, right: Def) -> Def:
    if components_of(left) == 1:
        return t.b.alu2(alu.fmul, left, right)
    return t.b.alu2(for_length(t, left, alu.fdot2, alu.fdot3, alu.fdot4, alu.fdot8, alu.fdot16), left, right)


def dot(t: Translator) -> None:
    left, right = t.ssa(), t.ssa()
    if t.type.base == Base.bfloat16_t:
        float_controls.apply_mixed(t, t.type, t.type)
        t.define(
            t.b.alu2(for_length(t, left, alu.bfdot2, alu.bfdot3, alu.bfdot4, alu.bfdot8, alu.bfdot16), left, right)
        )
    else:
        float_controls.apply(t, t.type)
        t.define(dot_product(t, left, right))


CORE.add(dot, op.Dot, takes=Signature(SCALAR & ANY_FLOAT, VECTOR & SCALARS_OF_RESULT, AS_FIRST))


_COMPARED: Final = FLOATS & COUNT_OF_RESULT
_CLASSIFIES: Final = Signature(BOOLS, _COMPARED)


def _next_compared(t: Translator) -> Def:
    """A comparison has a defined answer for NaN and infinity, whatever the module allows elsewhere."""
    value = t.ssa()
    float_controls.apply(t, t.operand_type(), NAN_AND_INF)
    return value


def compare(t: Translator) -> None:
    opcode = i64(alu.fneu) if t.argument == alu.fneo and t.options.relax_nan_checks else t.argument
    define_binary(t, opcode, _next_compared(t), t.ssa())


CORE.add(
    compare,
    {
        op.FOrdEqual: alu.feq,
        op.FUnordEqual: alu.fequ,
        op.FOrdNotEqual: alu.fneo,
        op.LessOrGreater: alu.fneo,
        op.FUnordNotEqual: alu.fneu,
        op.FOrdLessThan: alu.flt,
        op.FUnordLessThan: alu.fltu,
        op.FOrdGreaterThanEqual: alu.fge,
        op.FUnordGreaterThanEqual: alu.fgeu,
        op.FOrdGreaterThan: (alu.flt, SWAPPED),
        op.FUnordGreaterThan: (alu.fltu, SWAPPED),
        op.FOrdLessThanEqual: (alu.fge, SWAPPED),
        op.FUnordLessThanEqual: (alu.fgeu, SWAPPED),
        op.Ordered: alu.ford,
        op.Unordered: alu.funord,
    },
    takes=Signature(BOOLS, _COMPARED, AS_FIRST),
)


def is_nan(t: Translator) -> None:
    value = _next_compared(t)
    t.define(t.b.alu2(alu.fneu, value, value))


CORE.add(is_nan, op.IsNan, takes=_CLASSIFIES)


def is_infinite(t: Translator) -> None:
    value = _next_compared(t)
    t.define(t.b.alu2(alu.feq, t.b.alu1(alu.fabs, value), INFINITY.like(t, value)))


CORE.add(is_infinite, op.IsInf, takes=_CLASSIFIES)


def classify(t: Translator) -> None:
    t.define(t.b.alu1(t.argument, _next_compared(t)))


CORE.add(classify, {op.IsFinite: alu.fisfinite, op.IsNormal: alu.fisnormal}, takes=_CLASSIFIES)


def sign_bit(t: Translator) -> None:
    value = t.ssa()
    t.define(t.b.alu2(alu.ilt, value, t.b.splat(shape_of(value), 0)))


CORE.add(sign_bit, op.SignBitSet, takes=_CLASSIFIES)
