"""Numbers at other widths."""

from __future__ import annotations

from mypy_extensions import i64

from nir.builder import B32, Def, bits_of
from nir.generated import op as alu
from vtn.core.translator import Translator


def by_width(bits: i64, for8: i64, for16: i64, for32: i64, for64: i64) -> i64:
    return for32 if bits == 32 else for64 if bits == 64 else for16 if bits == 16 else for8


def resize(t: Translator, value: Def, bits: i64, signed: bool) -> Def:
    """An integer at another width."""
    if bits_of(value) == bits:
        return value
    if signed:
        return t.b.alu1(by_width(bits, alu.i2i8, alu.i2i16, alu.i2i32, alu.i2i64), value)
    return t.b.alu1(by_width(bits, alu.u2u8, alu.u2u16, alu.u2u32, alu.u2u64), value)


def resize_float(t: Translator, value: Def, bits: i64) -> Def:
    return value if bits_of(value) == bits else t.b.alu1(by_width(bits, 0, alu.f2f16, alu.f2f32, alu.f2f64), value)


def next_word(t: Translator) -> Def:
    """An integer of any width as 32 bits, which NIR's counts and lane numbers have."""
    return resize(t, t.ssa(), 32, False)


def next_word_or_zero(t: Translator) -> Def:
    return next_word(t) if t.more() else t.b.splat(B32, 0)
