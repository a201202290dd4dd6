"""Dot products of integers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, Def, bits_of, components_of, shape, shape_of
from nir.generated import op as alu
from vtn.core.dispatch import CORE
from vtn.core.numbers import resize
from vtn.core.signatures import Signature, next_ssa
from vtn.core.translator import Translator
from vtn.spirv.generated import op
from vtn.tables.rules import AS_RESULT, INT_SCALAR, INTS, SIZE_OF_FIRST

LEFT_SIGNED: Final = 1
RIGHT_SIGNED: Final = 2
ACCUMULATES: Final = 4
FORMS: Final = {
    op.UDot: 0,
    op.SUDot: LEFT_SIGNED,
    op.SDot: LEFT_SIGNED | RIGHT_SIGNED,
    op.UDotAccSat: ACCUMULATES,
    op.SUDotAccSat: LEFT_SIGNED | ACCUMULATES,
    op.SDotAccSat: LEFT_SIGNED | RIGHT_SIGNED | ACCUMULATES,
}

_BYTES: Final = shape(8, 4)
_HALVES: Final = shape(16, 2)
# These are indexed by form, and have 0 where NIR has no opcode.
OF_BYTES: Final = [
    *(alu.udot_4x8_uadd, alu.sudot_4x8_iadd, 0, alu.sdot_4x8_iadd),
    *(alu.udot_4x8_uadd_sat, alu.sudot_4x8_iadd_sat, 0, alu.sdot_4x8_iadd_sat),
]
OF_HALVES: Final = [
    *(alu.udot_2x16_uadd, 0, 0, alu.sdot_2x16_iadd),
    *(alu.udot_2x16_uadd_sat, 0, 0, alu.sdot_2x16_iadd_sat),
]


def dot(t: Translator) -> None:
    form, bits, b = t.argument, t.type.bits(), t.b
    left, right = t.ssa(), t.ssa()
    accumulator = next_ssa(t, AS_RESULT) if (form & ACCUMULATES) != 0 else i64(0)
    each = shape_of(left)
    if each != shape_of(right) or not t.operand_type().is_integer() or not t.type.is_integer():
        raise t.invalid("a dot product takes two integer vectors of one size, and gives an integer")
    if components_of(left) == 1 and (each != B32 or not t.more() or t.word() != 0):
        raise t.invalid("a dot product of scalars needs 32 bits and PackedVectorFormat4x8Bit")
    if each == _BYTES:
        left, right = b.alu1(alu.pack_32_4x8, left), b.alu1(alu.pack_32_4x8, right)
    if shape_of(left) == B32:
        opcodes = OF_BYTES  # Their sum always fits 32 bits.
    elif each == _HALVES and bits <= 32 and OF_HALVES[form] != 0:
        left, right, opcodes = b.alu1(alu.pack_32_2x16, left), b.alu1(alu.pack_32_2x16, right), OF_HALVES
    else:
        define_sum_of_products(t, _scalars(t, left), _scalars(t, right), accumulator)
        return
    if bits == 32:
        t.define(b.alu3(opcodes[form], left, right, accumulator if accumulator != 0 else b.imm(0)))
    else:
        total = b.alu3(opcodes[form & ~ACCUMULATES], left, right, b.imm(0))
        _define_total(t, resize(t, total, bits, (form & LEFT_SIGNED) != 0), accumulator)


CORE.add(dot, FORMS, takes=Signature(INT_SCALAR, INTS, INTS & SIZE_OF_FIRST, more=True))


def _scalars(t: Translator, vector: Def) -> list[int]:
    return [t.b.channel(vector, index) for index in range(components_of(vector))]


def define_sum_of_products(t: Translator, lefts: list[int], rights: list[int], accumulator: Def) -> None:
    """The sum is made at the result's width. The argument is the form."""
    form, bits, b = t.argument, t.type.bits(), t.b
    if bits < bits_of(lefts[0]):
        raise t.invalid("the result of a dot product cannot be narrower than the components")
    total: Def = 0
    for left, right in zip(lefts, rights):  # noqa: B905  (mypyc compiles only the plain zip to a loop)
        wide = resize(t, left, bits, (form & LEFT_SIGNED) != 0), resize(t, right, bits, (form & RIGHT_SIGNED) != 0)
        product = b.alu2(alu.imul, wide[0], wide[1])
        total = b.alu2(alu.iadd, total, product) if total != 0 else product
    _define_total(t, total, accumulator)


def _define_total(t: Translator, total: Def, accumulator: Def) -> None:
    """Only the last addition saturates: if an earlier step overflows, the result is undefined."""
    add = alu.iadd_sat if (t.argument & LEFT_SIGNED) != 0 else alu.uadd_sat
    t.define(t.b.alu2(add, total, accumulator) if accumulator != 0 else total)
