"""Conversions between numbers, and bit casts."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import Def, bits_of, components_of, shape, shape_of
from nir.enums import Base
from nir.generated import intr
from nir.generated import op as alu
from nir.types import BITS
from vtn.core import decorations, float_controls
from vtn.core.dispatch import CORE
from vtn.core.ids import Mark
from vtn.core.numbers import by_width, resize, resize_float
from vtn.core.signatures import Signature
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.values import next_value
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, FPRoundingMode, StorageClass
from vtn.tables.rules import (
    ANY_FLOAT,
    COUNT_OF_RESULT,
    INT_SCALAR,
    INTS,
    POINTER,
    SCALAR,
    UINTS,
    UNSIGNED,
    VALUES,
    VECTOR,
    Number,
    Rule,
)

DEFAULT_ROUNDING: Final = -1
_SIGNED_SOURCE: Final = 1
_SIGNED_RESULT: Final = 2
_SATURATES: Final = 4

_TO_FLOAT: Final = {Base.bfloat16_t: alu.bf2f, Base.e4m3fn_t: alu.e4m3fn2f, Base.e5m2_t: alu.e5m22f}
_SUFFIXES: Final = ["_rtne", "_rtz", "_ru", "_rd"]


def _is_decorated(t: Translator, decoration: i64) -> bool:
    return t.ids.has(t.id, Mark.float_decorated) and decorations.find(t, t.id, decoration) != 0


def rounding_of(t: Translator) -> i64:
    if not t.ids.has(t.id, Mark.float_decorated):
        return DEFAULT_ROUNDING
    rounding = decorations.operand_or(t, t.id, Decoration.FPRoundingMode, DEFAULT_ROUNDING)
    if rounding > FPRoundingMode.RTN:
        raise t.invalid(f"unknown rounding mode {rounding}")
    return rounding


def _named(name: str) -> i64:
    opcode: int = getattr(alu, name)
    return opcode


def _warn_if_idle(t: Translator, is_idle: bool) -> None:
    if is_idle and t.in_function:
        t.warn(f"a conversion must change the width, and its operand is of type {t.operand_type().describe()} already")


def integer_to_integer(t: Translator) -> None:
    value, source = t.ssa(), t.operand_type()
    signed = (t.argument & _SIGNED_SOURCE) != 0
    if (t.argument & _SATURATES) != 0 or _is_decorated(t, Decoration.SaturatedConversion):
        dest = _with_sign(t.type, (t.argument & _SIGNED_RESULT) != 0)
        t.define(convert_with_intrinsic(t, value, _with_sign(source, signed), dest, DEFAULT_ROUNDING, True))
    else:
        _warn_if_idle(t, source.bits() == t.type.bits())
        t.define(resize(t, value, t.type.bits(), signed))


_FROM_INTS: Final = INTS & COUNT_OF_RESULT
_FROM_FLOATS: Final = VALUES & ANY_FLOAT & COUNT_OF_RESULT
CORE.add(integer_to_integer, {op.UConvert: 0}, takes=Signature(UINTS, _FROM_INTS))
CORE.add(
    integer_to_integer,
    {
        op.SConvert: _SIGNED_SOURCE | _SIGNED_RESULT,
        op.SatConvertSToU: _SIGNED_SOURCE | _SATURATES,
        op.SatConvertUToS: _SIGNED_RESULT | _SATURATES,
    },
    takes=Signature(INTS, _FROM_INTS),
)


def _with_sign(type_: Type, signed: bool) -> i64:
    """Signedness comes from the opcode, and not from the type."""
    return type_.base & ~1 if signed else type_.base | 1


def convert_with_intrinsic(t: Translator, value: Def, source: i64, dest: i64, rounding: i64, saturate: bool) -> Def:
    t.b.fp |= float_controls.NAN_AND_INF
    result = shape(BITS[dest], components_of(value))
    return t.b.intrinsic(intr.convert_alu_types, result, [value], [source, dest, rounding + 1, int(saturate)])


def _widened(t: Translator, value: Def, base: i64) -> Def:
    """bfloat16 and the 8-bit floats convert by way of 32 bits, which hold them exactly."""
    return t.b.alu1(_TO_FLOAT[base], value) if base > Base.double else value


def float_to_integer(t: Translator) -> None:
    value, source, b = t.ssa(), t.operand_type(), t.b
    float_controls.apply_mixed(t, source, t.type)
    value, bits, rounding = _widened(t, value, source.base), t.type.bits(), rounding_of(t)
    saturate, signed = _is_decorated(t, Decoration.SaturatedConversion), t.argument != 0
    if saturate or rounding != DEFAULT_ROUNDING:
        base = source.base if source.base <= Base.double else i64(Base.float)
        t.define(convert_with_intrinsic(t, value, base, _with_sign(t.type, signed), rounding, saturate))
    elif signed:
        t.define(b.alu1(by_width(bits, alu.f2i8, alu.f2i16, alu.f2i32, alu.f2i64), value))
    else:
        t.define(b.alu1(by_width(bits, alu.f2u8, alu.f2u16, alu.f2u32, alu.f2u64), value))


CORE.add(float_to_integer, {op.ConvertFToU: 0}, takes=Signature(UINTS, _FROM_FLOATS))
CORE.add(float_to_integer, {op.ConvertFToS: _SIGNED_RESULT}, takes=Signature(INTS, _FROM_FLOATS))


def _to_float(t: Translator, value: Def, source: str, bits: i64, rounding: i64) -> Def:
    """`source` is "f", "i" or "u"."""
    if source == "f" and (rounding == DEFAULT_ROUNDING or bits >= bits_of(value)):
        return resize_float(t, value, bits)
    if rounding != DEFAULT_ROUNDING:
        opcode = _named(f"{source}2f{bits}{_SUFFIXES[rounding]}")
    elif source == "i":
        opcode = by_width(bits, 0, alu.i2f16, alu.i2f32, alu.i2f64)
    else:
        opcode = by_width(bits, 0, alu.u2f16, alu.u2f32, alu.u2f64)
    return t.b.alu1(opcode, value)


def _to_small_float(t: Translator, value: Def, source: str, rounding: i64) -> Def:
    """Going through 32 bits would round twice, so that step rounds to odd, which keeps the second rounding right."""
    b = t.b
    if source != "f" or bits_of(value) == 64:
        down, up = (
            _to_float(t, value, source, 32, FPRoundingMode.RTN),
            _to_float(t, value, source, 32, FPRoundingMode.RTP),
        )
        is_odd = b.alu2(alu.ine, b.alu2(alu.iand, down, b.imm(1)), b.imm(0))
        value = b.alu3(alu.bcsel, is_odd, down, up)
    value = resize_float(t, value, 32)
    if t.type.base == Base.bfloat16_t:
        return b.alu1(_named("f2bf" + _SUFFIXES[rounding]) if rounding > FPRoundingMode.RTE else i64(alu.f2bf), value)
    if rounding > FPRoundingMode.RTE:
        raise t.untranslatable("a conversion to an 8-bit float can only round to nearest")
    if _is_decorated(t, Decoration.SaturatedToLargestFloat8NormalConversionEXT):
        return b.alu1(alu.f2e4m3fn_sat if t.type.base == Base.e4m3fn_t else alu.f2e5m2_sat, value)
    return b.alu1(alu.f2e4m3fn if t.type.base == Base.e4m3fn_t else alu.f2e5m2, value)


def to_float(t: Translator) -> None:
    value, type_ = t.ssa(), t.operand_type()
    source = "f" if t.argument == op.FConvert else "i" if t.argument == op.ConvertSToF else "u"
    _warn_if_idle(t, type_.base == t.type.base)
    float_controls.apply_mixed(t, type_, t.type)
    value = _widened(t, value, type_.base)
    if t.type.base > Base.double:
        t.define(_to_small_float(t, value, source, rounding_of(t)))
    elif t.kernel and rounding_of(t) != DEFAULT_ROUNDING and type_.base <= Base.double:
        base = type_.base if source == "f" else _with_sign(type_, source == "i")
        t.define(convert_with_intrinsic(t, value, base, t.type.base, rounding_of(t), False))
    else:
        t.define(_to_float(t, value, source, t.type.bits(), rounding_of(t)))


CORE.add(to_float, op.FConvert, takes=Signature(VALUES & ANY_FLOAT, _FROM_FLOATS))
CORE.add(to_float, op.ConvertSToF, op.ConvertUToF, takes=Signature(VALUES & ANY_FLOAT, _FROM_INTS))


def bitcast(t: Translator, value: Def, result: i64) -> Def:
    """To another shape of the same size. Low bits go to low components."""
    if shape_of(value) == result:
        return value
    b, source_bits, bits, components = t.b, bits_of(value), result & 255, result >> 8
    if source_bits * components_of(value) != bits * components or bits == 1 or source_bits == 1:
        raise t.invalid("a bit cast must keep the number of bits, and booleans have none")
    parts: list[int] = []
    ratio = max(bits, source_bits) // min(bits, source_bits)
    unpacking = _PACKS.get((int(shape(source_bits, 1)), int(shape(bits, ratio))))
    packing = _PACKS.get((int(shape(source_bits, ratio)), int(shape(bits, 1))))
    if unpacking is not None:  # These need no arithmetic at a width for which the module may have no integers.
        for index in range(components_of(value)):
            pieces = b.alu1(unpacking, b.channel(value, index))
            parts += [b.channel(pieces, part) for part in range(ratio)]
        return b.vec(parts)
    if packing is not None:
        for index in range(components):
            pieces = b.vec([b.channel(value, index * ratio + part) for part in range(ratio)])
            parts.append(b.alu1(packing, pieces))
        return b.vec(parts)
    if bits < source_bits:
        for index in range(components_of(value)):
            whole = b.channel(value, index)
            for shift in range(0, source_bits, int(bits)):
                parts.append(resize(t, b.alu2(alu.ushr, whole, b.imm(shift)) if shift != 0 else whole, bits, False))
        return b.vec(parts)
    for index in range(components):
        whole = resize(t, b.channel(value, index * ratio), bits, False)
        for part in range(1, ratio):
            wide = resize(t, b.channel(value, index * ratio + part), bits, False)
            whole = b.alu2(alu.ior, whole, b.alu2(alu.ishl, wide, b.imm(part * source_bits)))
        parts.append(whole)
    return b.vec(parts)


# The bit casts that NIR has one opcode for, by the shapes of source and result.
_PACKS: Final = {
    (shape(32, 2), shape(64, 1)): alu.pack_64_2x32,
    (shape(64, 1), shape(32, 2)): alu.unpack_64_2x32,
    (shape(16, 4), shape(64, 1)): alu.pack_64_4x16,
    (shape(64, 1), shape(16, 4)): alu.unpack_64_4x16,
    (shape(16, 2), shape(32, 1)): alu.pack_32_2x16,
    (shape(32, 1), shape(16, 2)): alu.unpack_32_2x16,
    (shape(8, 4), shape(32, 1)): alu.pack_32_4x8,
    (shape(32, 1), shape(8, 4)): alu.unpack_32_4x8,
}


def _check_pointer_cast(t: Translator, side: Type, other: Type) -> None:
    if side.kind == Kind.pointer:
        if (
            side.storage != StorageClass.PhysicalStorageBuffer
            and not t.kernel
            and (side.traits & Trait.untyped) == 0
            and other.kind != Kind.pointer
        ):
            raise t.invalid(f"a {side.describe()} has no address, so it cannot be cast")
        if other.kind == Kind.pointer and other.storage != side.storage:
            raise t.invalid(f"a cast cannot change a {other.describe()} to a {side.describe()}")
    elif not side.is_integer():
        raise t.invalid(f"a pointer is cast to or from {side.describe()}, expected integers")


def _next_bits(t: Translator) -> Def:
    value = next_value(t)
    if t.type.kind == Kind.pointer or t.operand_type().kind == Kind.pointer:
        _check_pointer_cast(t, t.type, t.operand_type())
        _check_pointer_cast(t, t.operand_type(), t.type)
    t.ids.add_access(t.id, t.operand_access())
    return value


def cast_bits(t: Translator) -> None:
    value = _next_bits(t)
    if shape_of(value) != t.type.shape:
        packing = _PACKS.get((int(shape_of(value)), int(t.type.shape)))
        value = t.b.alu1(packing, value) if packing is not None else bitcast(t, value, t.type.shape)
    t.define(value)


_BITS: Final = (SCALAR | VECTOR | POINTER) & Rule(Number.bool)
CORE.add(cast_bits, op.Bitcast, takes=Signature(_BITS, _BITS))


def convert_pointer(t: Translator) -> None:
    value = _next_bits(t)
    t.define(resize(t, value, t.type.bits(), False))


CORE.add(convert_pointer, op.ConvertPtrToU, takes=Signature(SCALAR & UNSIGNED, POINTER))
CORE.add(convert_pointer, op.ConvertUToPtr, takes=Signature(POINTER, INT_SCALAR))
