"""What takes the place of an opcode that the machine lacks. `rules_for` picks the rules for a shader's options.

These fire whatever the float flags are, since the machine has no other way. A rule with no `why` keeps every bit of
every defined result, but for the payload of a NaN. `why` says how any other differs.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

from nir.passes.patterns import Expr, Rule, Term, Var, alu

x, y, z, w = Var("x"), Var("y"), Var("z"), Var("w")

_SIGN = -0.0  # to an integer opcode, the sign bit of a float of any width
_ROUNDS_MORE = "rounds more than once"

# Abramowitz and Stegun 4.4.49: atan(t) / t as a polynomial in t * t, within 2e-8 for t from 0 to 1.
_ATAN = (1.0, -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393, -0.07528964, 0.0429096138, -0.0161657367,
         0.0028662257)  # fmt: skip


def _integer_arithmetic() -> Iterator[Rule]:
    yield Rule(alu.isub(x, y), alu.iadd(x, alu.ineg(y)))
    yield Rule(alu.ineg(x), alu.isub(0, x))
    yield Rule(alu.ineg(x), alu.iadd(alu.inot(x), 1))
    yield Rule(alu.iabs(x), alu.imax(x, alu.ineg(x)))
    yield Rule(alu.isign(x), alu.imin(alu.imax(x, -1), 1))
    yield Rule(alu.imad(x, y, z), alu.iadd(alu.imul(x, y), z))
    yield Rule(alu.umod(x, y), alu.isub(x, alu.imul(alu.udiv(x, y), y)))
    yield Rule(alu.irem(x, y), alu.isub(x, alu.imul(alu.idiv(x, y), y)))
    remainder = alu.irem(x, y)
    crosses_zero = alu.iand(alu.ine(remainder, 0), alu.ilt(alu.ixor(x, y), 0))
    yield Rule(alu.imod(x, y), alu.bcsel(crosses_zero, alu.iadd(remainder, y), remainder))
    quotient = alu.udiv(alu.iabs(x), alu.iabs(y))
    yield Rule(alu.idiv(x, y), alu.bcsel(alu.ilt(alu.ixor(x, y), 0), alu.ineg(quotient), quotient))

    total, difference = alu.iadd(x, y), alu.isub(x, y)
    yield Rule(alu.uadd_carry(x, y), alu.bcsel(alu.ult(total, x), 1, 0))
    yield Rule(alu.usub_borrow(x, y), alu.bcsel(alu.ult(x, y), 1, 0))
    yield Rule(alu.uadd_sat(x, y), alu.bcsel(alu.ult(total, x), -1, total))
    yield Rule(alu.usub_sat(x, y), alu.bcsel(alu.ult(x, y), 0, difference))
    limit = alu.ixor(alu.ishr(x, -1), alu.ushr(-1, 1))  # the one on x's side of zero; a shift counts modulo the width
    yield Rule(alu.iadd_sat(x, y), alu.bcsel(alu.ine(alu.ilt(total, x), alu.ilt(y, 0)), limit, total))
    yield Rule(alu.isub_sat(x, y), alu.bcsel(alu.ine(alu.ilt(difference, x), alu.ilt(0, y)), limit, difference))

    for sign, less, shift in ("i", alu.ilt, alu.ishr), ("u", alu.ult, alu.ushr):
        half = shift(alu.ixor(x, y), 1)
        high = getattr(alu, f"{sign}mul_high")(x, y)
        for name, to in {
            f"{sign}min": alu.bcsel(less(x, y), x, y),
            f"{sign}max": alu.bcsel(less(x, y), y, x),
            f"{sign}hadd": alu.iadd(alu.iand(x, y), half),
            f"{sign}rhadd": alu.isub(alu.ior(x, y), half),
            f"uabs_{sign}sub": alu.bcsel(less(x, y), alu.isub(y, x), difference),
            f"{sign}mul_2x32_64": alu.pack_64_2x32_split(alu.imul(x, y), high),
        }.items():
            yield Rule(getattr(alu, name)(x, y), to)


def _bitwise() -> Iterator[Rule]:
    """A shift counts modulo the width, so one by -n is one by the width less n."""
    yield Rule(alu.urol(x, y), alu.ior(alu.ishl(x, y), alu.ushr(x, alu.ineg(y))))
    yield Rule(alu.uror(x, y), alu.ior(alu.ushr(x, y), alu.ishl(x, alu.ineg(y))))
    yield Rule(alu.bitfield_select(x, y, z), alu.ior(alu.iand(x, y), alu.iand(alu.inot(x), z)))
    yield Rule(alu.find_lsb(x), alu.ufind_msb(alu.iand(x, alu.ineg(x))))
    yield Rule(alu.ifind_msb(x), alu.ufind_msb(alu.ixor(x, alu.ishr(x, 31))))
    yield Rule(alu.uclz(x), alu.isub(31, alu.ufind_msb(x)))

    mask = alu.bcsel(alu.ieq(w, 0), 0, alu.ishl(alu.ushr(-1, alu.ineg(w)), z))
    yield Rule(alu.bitfield_insert(x, y, z, w), alu.bitfield_select(mask, alu.ishl(y, z), x))
    for sign, shift in ("i", alu.ishr), ("u", alu.ushr):
        field = shift(alu.ishl(x, alu.ineg(alu.iadd(y, z))), alu.ineg(z))
        yield Rule(getattr(alu, f"{sign}bitfield_extract")(x, y, z), alu.bcsel(alu.ieq(z, 0), 0, field))
        for size in 8, 16:
            at_top = alu.ishl(x, alu.isub(-size, alu.imul(alu.u2u32(y), size)))
            yield Rule(getattr(alu, f"extract_{sign}{size}")(x, y), shift(at_top, -size))


def _float_comparisons() -> Iterator[Rule]:
    ordered_unequal = alu.ior(alu.flt(x, y), alu.flt(y, x))
    yield Rule(alu.fneo(x, y), ordered_unequal)
    yield Rule(alu.fequ(x, y), alu.inot(ordered_unequal))
    yield Rule(alu.fltu(x, y), alu.inot(alu.fge(x, y)))
    yield Rule(alu.fgeu(x, y), alu.inot(alu.flt(x, y)))
    yield Rule(alu.ford(x, y), alu.iand(alu.feq(x, x), alu.feq(y, y)))
    yield Rule(alu.funord(x, y), alu.ior(alu.fneu(x, x), alu.fneu(y, y)))
    yield Rule(alu.fisfinite(x), alu.flt(alu.fabs(x), math.inf))
    for name, compare in ("slt", alu.flt), ("sge", alu.fge), ("seq", alu.feq), ("sne", alu.fneu):
        yield Rule(getattr(alu, name)(x, y), alu.bcsel(compare(x, y), 1.0, 0.0))


def _float_arithmetic() -> Iterator[Rule]:
    yield Rule(alu.fneg(x), alu.ixor(x, _SIGN))
    yield Rule(alu.fabs(x), alu.iand(x, alu.inot(_SIGN)))
    yield Rule(alu.fcopysign(x, y), alu.ior(alu.iand(x, alu.inot(_SIGN)), alu.iand(y, _SIGN)))
    yield Rule(alu.fsub(x, y), alu.fadd(x, alu.fneg(y)))
    yield Rule(alu.fsat(x), alu.fmin(alu.fmax(x, 0.0), 1.0))
    not_positive = alu.bcsel(alu.flt(x, 0.0), -1.0, alu.bcsel(alu.feq(x, 0.0), x, 0.0))
    yield Rule(alu.fsign(x), alu.bcsel(alu.flt(0.0, x), 1.0, not_positive))

    unfused = alu.fadd(alu.fmul(x, y), z)
    yield Rule(alu.fmad(x, y, z), unfused)
    yield Rule(alu.ffma(x, y, z), unfused, why=_ROUNDS_MORE)
    yield Rule(alu.ffma_weak(x, y, z), alu.ffma(x, y, z))
    yield Rule(alu.ffma_weak(x, y, z), unfused, why=_ROUNDS_MORE)
    yield Rule(alu.flrp(x, y, z), alu.fadd(alu.fmul(x, alu.fsub(1.0, z)), alu.fmul(y, z)))

    yield Rule(alu.fdiv(x, y), alu.fmul(x, alu.frcp(y)), why=_ROUNDS_MORE)
    yield Rule(alu.frcp(x), alu.fdiv(1.0, x))
    yield Rule(alu.fsqrt(x), alu.frcp(alu.frsq(x)), why=_ROUNDS_MORE)
    yield Rule(alu.frsq(x), alu.frcp(alu.fsqrt(x)), why=_ROUNDS_MORE)
    rounded_quotient = "goes by the rounded quotient, as Vulkan allows"
    yield Rule(alu.fmod(x, y), alu.fsub(x, alu.fmul(y, alu.ffloor(alu.fdiv(x, y)))), why=rounded_quotient)
    yield Rule(alu.frem(x, y), alu.fsub(x, alu.fmul(y, alu.ftrunc(alu.fdiv(x, y)))), why=rounded_quotient)

    whole = alu.ftrunc(x)
    yield Rule(alu.ffract(x), alu.fsub(x, alu.ffloor(x)))
    yield Rule(alu.fceil(x), alu.fneg(alu.ffloor(alu.fneg(x))))
    yield Rule(alu.ftrunc(x), alu.fcopysign(alu.ffloor(alu.fabs(x)), x))
    yield Rule(alu.ffloor(x), alu.bcsel(alu.flt(x, whole), alu.fadd(whole, -1.0), whole))
    yield Rule(alu.ffloor(x), alu.fsub(x, alu.ffract(x)), why="infinity gives NaN, and -0 gives +0")


def _arctangent() -> Expr:
    """Past 1, it is a right angle less that of the reciprocal."""
    is_steep = alu.flt(1.0, alu.fabs(x))
    slope = alu.bcsel(is_steep, alu.frcp(alu.fabs(x)), alu.fabs(x))
    series: Term = _ATAN[-1]
    for coefficient in reversed(_ATAN[:-1]):
        series = alu.fadd(alu.fmul(series, alu.fmul(slope, slope)), coefficient)
    angle = alu.fmul(slope, series)
    return alu.fcopysign(alu.bcsel(is_steep, alu.fsub(math.pi / 2, angle), angle), x)


def _elementary() -> Iterator[Rule]:
    """The formulas by which Vulkan bounds each function's error."""
    rise, fall = alu.fexp(x), alu.fexp(alu.fneg(x))
    decay = alu.fexp(alu.fmul(alu.fabs(x), -2.0))  # which cannot overflow, as the hyperbolic sine would
    other_side = alu.fsqrt(alu.fmul(alu.fsub(1.0, x), alu.fadd(1.0, x)))
    acute = alu.fatan(alu.bcsel(alu.feq(x, 0.0), 0.0, alu.fdiv(alu.fabs(x), alu.fabs(y))))
    for pattern, to in (
        (alu.fpow(x, y), alu.fexp2(alu.fmul(alu.flog2(x), y))),
        (alu.fexp(x), alu.fexp2(alu.fmul(x, math.log2(math.e)))),
        (alu.fexp10(x), alu.fexp2(alu.fmul(x, math.log2(10)))),
        (alu.flog(x), alu.fmul(alu.flog2(x), math.log(2))),
        (alu.flog10(x), alu.fmul(alu.flog2(x), math.log10(2))),
        (alu.ftan(x), alu.fdiv(alu.fsin(x), alu.fcos(x))),
        (alu.fatan(x), _arctangent()),
        (alu.fatan2(x, y), alu.fcopysign(alu.bcsel(alu.flt(y, 0.0), alu.fsub(math.pi, acute), acute), x)),
        (alu.fasin(x), alu.fatan2(x, other_side)),
        (alu.facos(x), alu.fatan2(other_side, x)),
        (alu.fsinh(x), alu.fmul(alu.fsub(rise, fall), 0.5)),
        (alu.fcosh(x), alu.fmul(alu.fadd(rise, fall), 0.5)),
        (alu.ftanh(x), alu.fcopysign(alu.fdiv(alu.fsub(1.0, decay), alu.fadd(1.0, decay)), x)),
        (alu.fasinh(x), alu.fcopysign(alu.flog(alu.fadd(alu.fabs(x), alu.fsqrt(alu.fadd(alu.fmul(x, x), 1.0)))), x)),
        (alu.facosh(x), alu.flog(alu.fadd(x, alu.fsqrt(alu.fadd(alu.fmul(x, x), -1.0))))),
        (alu.fatanh(x), alu.fmul(alu.flog(alu.fdiv(alu.fadd(1.0, x), alu.fsub(1.0, x))), 0.5)),
    ):
        yield Rule(pattern, to, why="is as accurate as Vulkan asks, and only for finite numbers in its domain")


# Where an opcode has several rules, the better comes first.
LOWER_RULES = (*_integer_arithmetic(), *_bitwise(), *_float_comparisons(), *_float_arithmetic(), *_elementary())


def opcodes_in(term: Term) -> set[str]:
    return {term.op}.union(*map(opcodes_in, term.srcs)) if isinstance(term, Expr) else set()


@lru_cache(maxsize=16)
def rules_for(lacking: frozenset[str]) -> tuple[Rule, ...]:
    """One rule for each of `options.lacking` that has a way down to opcodes that the machine has.

    A rule is taken only once each opcode that it makes is there or has a rule, so together they cannot cycle.
    """
    chosen: list[Rule] = []
    left = set(lacking)
    while rule := next((r for r in LOWER_RULES if r.pattern.op in left and left.isdisjoint(opcodes_in(r.to))), None):
        chosen.append(rule)
        left.remove(rule.pattern.op)
    return tuple(chosen)
