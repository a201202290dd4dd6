"""Conversions, packing and the integer dot products. An opcode's name says what it does, so these are found by name."""

from __future__ import annotations

import re
from typing import Final, final

from mypy_extensions import i64

from nir.enums import Base
from nir.generated import op as alu
from nir.tables.opcodes import ALU_OPS, EXPLICIT_ROUNDINGS
from vtn.emit.core.emitter import ALU, Emitter, Held
from vtn.emit.core.module import (
    NO_MEMBER,
    PAIR,
    bits_in,
    float_base,
    is_integer,
    is_signed,
    signed_base,
    unsigned_base,
)
from vtn.emit.core.uses import Use
from vtn.emit.core.values import add_origin, define_copy, free_base, lane, read, wanted_base
from vtn.emit.instructions.alu import (
    constant_operand,
    define_float,
    integer_operand,
    integer_result,
    operand,
    source_base,
    source_bits,
)
from vtn.handlers.arithmetic import dot_products
from vtn.spirv.generated import glsl, op
from vtn.spirv.generated.enums import Capability, Decoration, PackedVectorFormat

_SMALL_FLOATS: Final = {"bf": Base.bfloat16_t, "e4m3fn": Base.e4m3fn_t, "e5m2": Base.e5m2_t}
_CONVERSION: Final = re.compile(r"([iuf]|bf|e4m3fn|e5m2)2(bf|e4m3fn|e5m2|[iuf])\d*(?:_(rtne|rtz|ru|rd|sat))?")
_OPCODES: Final = {"fi": op.ConvertFToS, "fu": op.ConvertFToU, "if": op.ConvertSToF, "uf": op.ConvertUToF}
_NO_ROUNDING: Final = -1


@final
class _Conversion:
    def __init__(self, source: str, result: str, suffix: str | None) -> None:
        self.opcode: Final[i64] = _OPCODES.get(source + result, op.FConvert)
        self.source: Final[i64] = _SMALL_FLOATS.get(source, Base.float if source == "f" else Base.int)
        self.result: Final[i64] = _SMALL_FLOATS.get(
            result, Base.float if result == "f" else Base.int if result == "i" else Base.uint
        )
        self.rounding: Final[i64] = EXPLICIT_ROUNDINGS.index(suffix) if suffix in EXPLICIT_ROUNDINGS else _NO_ROUNDING
        self.saturates: Final = suffix == "sat"


def _float_conversions() -> dict[int, _Conversion]:
    """SPIR-V's shaders can choose the rounding between floats alone, and can saturate only to 8-bit floats."""
    found: dict[int, _Conversion] = {}
    for opcode, row in enumerate(ALU_OPS):
        match = _CONVERSION.fullmatch(row.name)
        if match is None or match[1] + match[2] in ("ii", "uu"):
            continue
        if match[3] is None or (match[3] not in ("ru", "rd") and match[1] + match[2] not in _OPCODES):
            found[opcode] = _Conversion(match[1], match[2], match[3])
    return found


_CONVERSIONS: Final = _float_conversions()


def _same_value(e: Emitter) -> None:
    count = e.n.components(e.node)
    for component in range(count):
        add_origin(e, e.source(0), lane(e.n.aux(e.node, 0), component))
    define_copy(e, count)


@ALU.handles(*_CONVERSIONS)
def convert_float(e: Emitter) -> None:
    m, bits, count, how = e.m, e.n.bits(e.node), e.n.components(e.node), _CONVERSIONS[e.n.op(e.node)]
    given = float_base(source_bits(e, 0)) if how.source == Base.float else how.source
    base = float_base(bits) if how.result == Base.float else how.result
    if is_integer(base):
        signed = wanted_base(e, e.node) if is_integer(wanted_base(e, e.node)) else signed_base(bits)
        base = signed if is_signed(base) else unsigned_base(bits)
    if given == base:
        _same_value(e)
        return
    if how.opcode != op.FConvert:
        m.enable_arithmetic(base)
        m.enable_arithmetic(unsigned_base(source_bits(e, 0)) if is_integer(given) else given)
    made = m.unary(
        how.opcode, m.vector(base, count), integer_operand(e, 0) if is_integer(given) else operand(e, 0, given)
    )
    if how.rounding != _NO_ROUNDING:
        if base != Base.float16_t or (e.uses[e.node] & Use.computed) != 0:
            raise e.refuse("a shader can choose the rounding only of a 16-bit float that it stores or widens")
        m.decorate(made, NO_MEMBER, Decoration.FPRoundingMode, how.rounding)
    if how.saturates:
        m.mark(made, NO_MEMBER, Decoration.SaturatedToLargestFloat8NormalConversionEXT)
    define_float(e, made, base, given)


def _from_boolean(e: Emitter, base: i64, true: i64) -> None:
    e.result(op.Select, base, [operand(e, 0, Base.bool), true, e.m.splat(base, e.n.components(e.node), 0)])


@ALU.handles(alu.b2i8, alu.b2i16, alu.b2i32, alu.b2i64)
def boolean_to_integer(e: Emitter) -> None:
    base = free_base(e, e.node)
    base = base if base != PAIR else i64(Base.uint64_t)
    _from_boolean(e, base, e.m.splat(base, e.n.components(e.node), 1))


@ALU.handles(alu.b2f16, alu.b2f32, alu.b2f64)
def boolean_to_float(e: Emitter) -> None:
    base = float_base(e.n.bits(e.node))
    _from_boolean(e, base, e.m.number(base, e.n.components(e.node), 1.0))


def _resize(e: Emitter, extends_sign: bool) -> None:
    m, bits, count, given = e.m, e.n.bits(e.node), e.n.components(e.node), source_bits(e, 0)
    base = integer_result(e)
    if given == bits:
        _same_value(e)
    elif given == 1:
        _from_boolean(e, base, m.splat(base, count, (1 << int(bits)) - 1 if extends_sign else 1))
    else:
        # UConvert gives only unsigned results. To cut a number short, either instruction will do.
        extends_sign = extends_sign if given < bits else is_signed(base)
        base = base if extends_sign else unsigned_base(bits)
        e.define(
            m.unary(op.SConvert if extends_sign else op.UConvert, m.vector(base, count), integer_operand(e, 0)),
            base,
            count,
        )


@ALU.handles(alu.i2i8, alu.i2i16, alu.i2i32, alu.i2i64)
def resize_signed(e: Emitter) -> None:
    _resize(e, True)


@ALU.handles(alu.u2u8, alu.u2u16, alu.u2u32, alu.u2u64)
def resize_unsigned(e: Emitter) -> None:
    _resize(e, False)


# Packing


def _any_base(e: Emitter) -> i64:
    """The base in which the first source is cheapest."""
    base = source_base(e, 0)
    return base if base != Held.constant and base <= PAIR else free_base(e, e.source(0))


def _define_packed(e: Emitter, parts: i64, given: i64) -> None:
    if bits_in(given) == 32:
        e.define(parts, PAIR, 1)
    else:
        e.m.enable_arithmetic(given)
        e.result(op.Bitcast, free_base(e, e.node), [parts])


@ALU.handles(alu.pack_32_2x16, alu.pack_32_4x8, alu.pack_64_2x32, alu.pack_64_4x16)
def pack(e: Emitter) -> None:
    given = _any_base(e) if source_bits(e, 0) != 32 else i64(Base.uint)
    _define_packed(e, operand(e, 0, given), given)


@ALU.handles(alu.pack_32_2x16_split, alu.pack_32_4x8_split, alu.pack_64_2x32_split)
def pack_scalars(e: Emitter) -> None:
    n, m = e.n, e.m
    given, sources = _any_base(e) if source_bits(e, 0) != 32 else i64(Base.uint), n.sources(e.node)
    for component in range(n.components(e.node)):
        scalars: list[int] = [
            read(e, e.source(index), lane(n.aux(e.node, index), component), 1, given) for index in range(sources)
        ]
        packed = m.compute(op.CompositeConstruct, m.computed(given, sources), scalars)
        base = i64(PAIR) if given == Base.uint else free_base(e, e.node)
        add_origin(
            e, e.add_value(packed if base == PAIR else m.unary(op.Bitcast, m.vector(base, 1), packed), base, 1), 0
        )
    define_copy(e, n.components(e.node))


def _unpacked(e: Emitter, component: i64, count: i64) -> i64:
    """The handle of a vector of the parts of one component of the source."""
    m, source, swizzle = e.m, e.source(0), lane(e.n.aux(e.node, 0), component)
    if e.n.bits(e.node) == 32:
        return e.add_value(read(e, source, swizzle, 1, PAIR), Base.uint, 2)
    base = free_base(e, e.node)
    return e.add_value(
        m.unary(op.Bitcast, m.computed(base, count), read(e, source, swizzle, 1, _any_base(e))), base, count
    )


@ALU.handles(alu.unpack_32_2x16, alu.unpack_32_4x8, alu.unpack_64_2x32, alu.unpack_64_4x16)
def unpack(e: Emitter) -> None:
    count = e.n.components(e.node)
    parts = _unpacked(e, 0, count)
    for component in range(count):
        add_origin(e, parts, component)
    define_copy(e, count)


@ALU.handles(
    alu.unpack_32_2x16_split_x, alu.unpack_32_2x16_split_y, alu.unpack_64_2x32_split_x, alu.unpack_64_2x32_split_y
)
def unpack_half(e: Emitter) -> None:
    opcode, count = e.n.op(e.node), e.n.components(e.node)
    is_high = opcode == alu.unpack_32_2x16_split_y or opcode == alu.unpack_64_2x32_split_y
    for component in range(count):
        add_origin(e, _unpacked(e, component, 2), 1 if is_high else 0)
    define_copy(e, count)


@ALU.handles(alu.fcopysign)
def copy_sign(e: Emitter) -> None:
    """The module may lack integers as wide as its floats, but a conversion keeps the sign."""
    m, base, count = e.m, float_base(e.n.bits(e.node)), e.n.components(e.node)
    type_, sign = m.computed(base, count), operand(e, 1, base)
    sign = sign if base == Base.float else m.unary(op.FConvert, m.vector(Base.float, count), sign)
    sign = m.unary(op.Bitcast, m.vector(Base.int, count), sign)
    is_negative = m.binary(op.SLessThan, m.vector(Base.bool, count), sign, m.splat(Base.int, count, 0))
    size = m.glsl(glsl.FAbs, type_, [operand(e, 0, base)])
    e.result(op.Select, base, [is_negative, m.unary(op.FNegate, type_, size), size])


# Dot products of integers

# By NIR's opcode: the form of the translator's handler, and the width of the integers that are packed.
_DOTS: Final = {
    opcode: (form, bits)
    for opcodes, bits in ((dot_products.OF_BYTES, 8), (dot_products.OF_HALVES, 16))
    for form, opcode in enumerate(opcodes)
    if opcode != 0
}
_DOT_OPCODES: Final = {form: number for number, form in dot_products.FORMS.items()}


@ALU.handles(*_DOTS)
def integer_dot(e: Emitter) -> None:
    n, m = e.n, e.m
    form, bits = _DOTS[n.op(e.node)]
    base = Base.int if (form & dot_products.LEFT_SIGNED) != 0 else Base.uint
    type_, accumulates = m.vector(base, 1), (form & dot_products.ACCUMULATES) != 0
    m.need(Capability.DotProductInput4x8BitPacked if bits == 8 else Capability.DotProductInputAll)
    for component in range(n.components(e.node)):
        operands: list[int] = [
            read(e, e.source(index), lane(n.aux(e.node, index), component), 1, base) for index in range(3)
        ]
        if bits == 16:
            halves = m.computed(Base.int16_t if base == Base.int else Base.uint16_t, 2)
            operands[0], operands[1] = (
                m.unary(op.Bitcast, halves, operands[0]),
                m.unary(op.Bitcast, halves, operands[1]),
            )
        packing = [PackedVectorFormat.PackedVectorFormat4x8Bit] if bits == 8 else []
        total = m.compute(_DOT_OPCODES[form], type_, [*operands[: 3 if accumulates else 2], *packing])
        if not accumulates and constant_operand(e, 2) != 0:
            total = m.binary(op.IAdd, type_, total, operands[2])
        add_origin(e, e.add_value(total, base, 1), 0)
    define_copy(e, n.components(e.node))


@ALU.handles(alu.bfdot2, alu.bfdot3, alu.bfdot4)
def bfloat_dot(e: Emitter) -> None:
    e.m.need(Capability.BFloat16DotProductKHR)
    e.result(op.Dot, Base.bfloat16_t, [operand(e, 0, Base.bfloat16_t), operand(e, 1, Base.bfloat16_t)])
