"""An oracle for each ALU opcode, made of Python integers, fractions and NumPy's long doubles.

An oracle takes numbers: integers with the sign that their type gives them, and floats as Python floats. It gives
numbers too, or exact fractions, which are rounded here by rules written out from IEEE 754.
"""

import math
import operator
import re
from fractions import Fraction as F
from functools import reduce
from math import copysign, inf, isfinite, isinf, isnan, nan
from typing import NamedTuple

import numpy as np

from nir.tables.opcodes import WIDE_BOOLEAN_OPS


class Format(NamedTuple):
    exponent: int
    fraction: int
    has_inf: bool = True

    @property
    def least_exponent(self):
        return 2 - (1 << self.exponent - 1)

    @property
    def sign(self):
        return 1 << self.exponent + self.fraction

    @property
    def overflow(self):
        """The first code past the largest number."""
        return self.sign - (1 << self.fraction if self.has_inf else 1)

    def decode(self, code):
        magnitude = code & self.sign - 1
        exponent, fraction = divmod(magnitude, 1 << self.fraction)
        if magnitude >= self.overflow:
            size = inf if self.has_inf and not fraction else nan
        else:
            whole = fraction + (bool(exponent) << self.fraction)
            size = math.ldexp(whole, self.least_exponent + max(exponent, 1) - 1 - self.fraction)
        return copysign(size, -1 if code & self.sign else 1)

    def encode(self, value, mode="rtne"):
        quiet = self.overflow | self.has_inf << self.fraction - 1
        if value != value:
            return quiet
        negative = value < 0 if value else copysign(1, value) < 0
        outward = mode == ("rd" if negative else "ru")
        if not value or abs(value) == inf:
            magnitude = self.overflow if value else 0
        else:
            top, bottom = abs(value).as_integer_ratio()
            exponent = top.bit_length() - bottom.bit_length()
            exponent -= top << max(-exponent, 0) < bottom << max(exponent, 0)
            exponent = max(exponent, self.least_exponent)
            shift = self.fraction - exponent
            top, bottom = top << max(shift, 0), bottom << max(-shift, 0)
            units, rest = divmod(top, bottom)
            units += 2 * rest + units % 2 > bottom if mode == "rtne" else outward and rest > 0
            magnitude = (exponent - self.least_exponent << self.fraction) + units
            magnitude = min(magnitude, self.overflow - (mode != "rtne" and not outward))
        return quiet if magnitude == self.overflow and not self.has_inf else magnitude | self.sign * negative


FORMATS = {16: Format(5, 10), 32: Format(8, 23), 64: Format(11, 52)}
HALF, SINGLE = FORMATS[16], FORMATS[32]
BFLOAT, SMALL = Format(8, 7), {"e4m3fn": Format(4, 3, False), "e5m2": Format(5, 2)}


class Near(NamedTuple):
    """A result that may be off by a few units in the last place, or by `slack`."""

    value: float
    slack: float = 0
    form: Format | None = None  # of a result that is held as an integer


class Context(NamedTuple):
    bits: int
    mode: str  # of the result
    flushed: frozenset

    def fl(self, value):
        return FORMATS[self.bits].decode(FORMATS[self.bits].encode(value, self.mode))


def special(*values):
    return not all(isinstance(value, F) or isfinite(value) for value in values)


def shrunk(value):
    """A float that behaves as the value does beside infinities, NaN and in the sign of a zero."""
    return value if special(value) or not value else 1.0 if value > 0 else -1.0


def add(a, b):
    return shrunk(a) + shrunk(b) if special(a, b) else F(a) + F(b) or shrunk(a) + shrunk(b)


def mul(a, b):
    return shrunk(a) * shrunk(b) if special(a, b) else F(a) * F(b) or shrunk(a) * shrunk(b)


def div(a, b):
    return F(a) / F(b) if a and b and not special(a, b) else float(np.float64(shrunk(a)) / shrunk(b))


def sqrt(a):
    if special(a) or a <= 0:
        return float(np.sqrt(a))
    scaled = int(F(a) * 4**700)
    root = math.isqrt(scaled)
    return F(2 * root + (root * root != scaled), 2**701)


def remainder(a, b, whole, zero_like):
    if special(a) or isnan(b) or not b:
        return nan
    if isinf(b):
        return b if whole is math.floor and a and (a < 0) != (b < 0) else a or copysign(0, zero_like)
    return F(a) - F(b) * whole(F(a) / F(b)) or copysign(0, zero_like)


def to_whole(function):
    return lambda _, a: a if special(a) else copysign(function(F(a)), a)


def extreme(pick):
    return lambda _, *pair: pick((v for v in pair if v == v), key=lambda v: (v, copysign(1, v)), default=nan)


def clamp(value, low, high):
    return value if value != value else min(max(value, low), high)


def limits(bits, signed):
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)


def field(value, offset, count, signed=False):
    part = (value >> offset) % (1 << count)
    return part - (part >> count - 1 << count) if signed else part


def pack(parts, size):
    return sum(part % (1 << size) << size * i for i, part in enumerate(parts))


def unpack(whole, size, count, signed=False):
    return [field(whole, size * i, size, signed) for i in range(count)]


def binary(k, a):
    return f"{a % (1 << k.bits):0{k.bits}b}"


def rotate(k, a, left):
    return int(binary(k, a)[left % k.bits :] + binary(k, a)[: left % k.bits], 2)


def fits(k, offset, count):
    return offset >= 0 and count > 0 and offset + count <= k.bits


def insert(k, base, new, offset, count):
    if not fits(k, offset, count):
        return 0 if count else base
    return base + (field(new, 0, count) - field(base, offset, count) << offset)


def dot(k, a, b):
    return reduce(lambda total, term: k.fl(add(total, term)), (k.fl(mul(*pair)) for pair in zip(a, b, strict=False)))


def loose_sum(*terms, form=None):
    """Where the order and precision of the additions is free."""
    total = reduce(add, terms)
    return Near(total, 0 if special(total) else sum(abs(F(term)) for term in terms) / 2**50, form)


def products(a, b, left=BFLOAT, right=BFLOAT):
    return [mul(left.decode(i), right.decode(j)) for i, j in zip(a, b, strict=True)]


def cube(_, v):
    x, y, z = v
    if abs(z) >= abs(x) and abs(z) >= abs(y):
        return [-y, -x, mul(2, z), 5] if z < 0 else [-y, x, mul(2, z), 4]
    if abs(y) >= abs(x):
        return [-z, x, mul(2, y), 3] if y < 0 else [z, x, mul(2, y), 2]
    return [-y, z, mul(2, x), 1] if x < 0 else [-y, -z, mul(2, x), 0]


L = np.longdouble
PI = 4 * np.arctan(L(1))


def precise(function):
    return lambda _, *args: Near(function(*map(L, args)))


def guarded(function, fallback):
    def oracle(_, a):
        try:
            return Near(function(a), abs(function(a)) * 2**-46 + (function is math.lgamma) * 2**-48)
        except (ValueError, OverflowError):
            return fallback(a)

    return oracle


def sin_pi(a):
    if special(a):
        return L(nan)
    whole = round(F(a))
    return L(copysign(0, a)) if whole == a else np.sin(PI * L(a - whole)) * (-1) ** (whole % 2)


def cos_pi(a):
    if special(a):
        return L(nan)
    whole = round(F(a))
    return L(0) if abs(a - whole) == 0.5 else np.sin(PI * (0.5 - abs(L(a - whole)))) * (-1) ** (whole % 2)


def powr(_, a, b):
    undefined = a < 0 or isnan(a) or isnan(b) or (not b and a in (0, inf)) or (a == 1 and isinf(b))
    return nan if undefined else Near(np.power(L(abs(a)), L(b)))


def rootn(_, a, n):
    if not n or (a < 0 and n % 2 == 0):
        return nan
    return Near(np.copysign(np.power(L(abs(a)), 1 / L(n)), a if n % 2 else 1))


def next_after(k, a, b):
    kind = np.dtype(f"f{k.bits // 8}").type
    return b if a == b else float(np.nextafter(kind(a), kind(b)))


def flush(k, bits, value):
    return copysign(0, value) if bits in k.flushed and abs(value) < 2.0 ** FORMATS[bits].least_exponent else value


def to_norm(value, low, scale):
    return (
        0
        if isnan(value)
        else round(SINGLE.decode(SINGLE.encode(mul(clamp(SINGLE.decode(SINGLE.encode(value)), low, 1), scale))))
    )


def plain(function):
    return lambda _, *args: function(*args)


# Each key is a regular expression for names. Its groups come after the context, as integers where they are numbers.
ORACLES = {
    "mov|fcanonicalize|(?:i2i|u2u|[fiu]2f)\\d+(?:_r\\w+)?": lambda _, a: a,
    "b2b1|b2[if]\\d+": lambda _, a: int(a != 0),
    "b2b32": lambda _, a: -(a != 0),
    "vec\\d+": lambda _, *parts: list(parts),
    "bcsel|b32csel": lambda _, a, b, c: b if a else c,
    "[if]neg": plain(operator.neg),
    "[if]abs": plain(abs),
    "isign": lambda _, a: a and a // abs(a),
    "iadd": plain(operator.add),
    "isub": plain(operator.sub),
    "imul|[iu]mul_2x32_64": plain(operator.mul),
    "imad": lambda _, a, b, c: a * b + c,
    "[iu]div": lambda _, a, b: b and math.trunc(F(a, b)),
    "irem": lambda _, a, b: b and a - b * math.trunc(F(a, b)),
    "[iu]mod": lambda _, a, b: b and a % b,
    "uadd_carry": lambda k, a, b: a + b >> k.bits,
    "usub_borrow": lambda _, a, b: a - b < 0,
    "([iu])add_sat": lambda k, sign, a, b: clamp(a + b, *limits(k.bits, sign == "i")),
    "([iu])sub_sat": lambda k, sign, a, b: clamp(a - b, *limits(k.bits, sign == "i")),
    "[iu]min": plain(min),
    "[iu]max": plain(max),
    "[iu]hadd": lambda _, a, b: (a + b) // 2,
    "[iu]rhadd": lambda _, a, b: (a + b + 1) // 2,
    "uabs_[iu]sub": lambda _, a, b: abs(a - b),
    "[iu]mul_high": lambda k, a, b: a * b >> k.bits,
    "([iu])mul_32x16": lambda _, sign, a, b: a * field(b, 0, 16, sign == "i"),
    "([iu])m(?:ul|ad)24\\w*": lambda _, s, a, b, c=0: field(a, 0, 24, s == "i") * field(b, 0, 24, s == "i") + c,
    "inot": plain(operator.invert),
    "iand": plain(operator.and_),
    "ior": plain(operator.or_),
    "ixor": plain(operator.xor),
    "ishl": lambda k, a, b: a * 2 ** (b % k.bits),
    "[iu]shr": lambda k, a, b: a // 2 ** (b % k.bits),
    "urol": rotate,
    "uror": lambda k, a, b: rotate(k, a, -b),
    "bit_count": lambda k, a: binary(k, a).count("1"),
    "bitfield_reverse": lambda k, a: int(binary(k, a)[::-1], 2),
    "find_lsb": lambda k, a: binary(k, a)[::-1].find("1"),
    "[iu]find_msb": lambda _, a: max(a, ~a).bit_length() - 1,
    "uclz": lambda _, a: 32 - a.bit_length(),
    "([iu])bitfield_extract": lambda k, sign, a, at, count: fits(k, at, count) and field(a, at, count, sign == "i"),
    "bitfield_insert": insert,
    "bitfield_select": lambda _, mask, a, b: b ^ (a ^ b) & mask,
    "extract_([iu])(\\d+)": lambda k, sign, size, a, b: field(a, b * size % k.bits, size, sign == "i"),
    "insert_u(\\d+)": lambda k, size, a, b: field(a, 0, size) << b * size % k.bits,
    "[ifs]eq": plain(operator.eq),
    "ine|fneu|sne": plain(operator.ne),
    "[iufs]lt": plain(operator.lt),
    "[iufs]ge": plain(operator.ge),
    "fneo": lambda _, a, b: not isnan(a) and not isnan(b) and a != b,
    "ford": lambda _, a, b: not isnan(a) and not isnan(b),
    "f(lt|ge|eq)u": lambda _, test, a, b: isnan(a) or isnan(b) or getattr(operator, test)(a, b),
    "funord": lambda _, a, b: isnan(a) or isnan(b),
    "fisfinite": plain(isfinite),
    "fisnormal": lambda k, a: isfinite(a) and a != 0 and math.frexp(a)[1] > FORMATS[k.bits].least_exponent,
    "ball_[if]equal\\d+": lambda _, a, b: all(map(operator.eq, a, b)),
    "bany_[if]nequal\\d+": lambda _, a, b: any(map(operator.ne, a, b)),
    "fcopysign": plain(copysign),
    "fsign": lambda _, a: 0.0 if isnan(a) else a and copysign(1, a),
    "fsat": lambda _, a: min(a, 1) if a > 0 else 0.0,
    "fmin": extreme(min),
    "fmax": extreme(max),
    "fadd": plain(add),
    "fsub": lambda _, a, b: add(a, -b),
    "fmul": plain(mul),
    "fdiv": plain(div),
    "frcp": lambda _, a: div(1.0, a),
    "fsqrt": plain(sqrt),
    "frsq": precise(lambda a: 1 / np.sqrt(a)),
    "ffma(?:_weak)?": lambda _, a, b, c: add(mul(a, b), c),
    "fmad": lambda k, a, b, c: add(k.fl(mul(a, b)), c),
    "flrp": lambda k, a, b, c: add(k.fl(mul(a, k.fl(add(1.0, -c)))), k.fl(mul(b, c))),
    "frem": lambda _, a, b: remainder(a, b, math.trunc, a),
    "fmod": lambda _, a, b: remainder(a, b, math.floor, b),
    "fremainder": lambda _, a, b: remainder(a, b, round, a),
    "ftrunc": to_whole(math.trunc),
    "ffloor": to_whole(math.floor),
    "fceil": to_whole(math.ceil),
    "fround_even": to_whole(round),
    "fround_away": to_whole(lambda a: math.floor(abs(a) + F(1, 2))),
    "ffract": lambda _, a: nan if special(a) else F(a) % 1,
    "ldexp": lambda _, a, b: mul(a, F(2) ** clamp(b, -3000, 3000)),
    "frexp_sig": lambda _, a: math.frexp(a)[0],
    "frexp_exp": lambda _, a: math.frexp(a)[1],
    "fquantize2f16": lambda _, a: copysign(0, a) if abs(a) < 2**-14 else HALF.decode(HALF.encode(a)),
    "cube_amd": cube,
    "f(sinh?|cosh?|tanh?|exp2?|expm1|log2?|log1[0p]|cbrt|hypot)": lambda k, f, *a: precise(getattr(np, f))(k, *a),
    "fa(sin|cos|tan|sinh|cosh|tanh|tan2)": lambda k, name, *a: precise(getattr(np, f"arc{name}"))(k, *a),
    "fa(sin|cos|tan|tan2)pi": lambda _, name, *a: Near(getattr(np, f"arc{name}")(*map(L, a)) / PI),
    "fpown?": precise(lambda a, b: L(np.power(float(a), float(b))) if np.isinf(a) else np.power(a, b)),
    "fexp10": precise(lambda a: np.power(L(10), a)),
    "fsinpi": lambda _, a: Near(sin_pi(a)),
    "fcospi": lambda _, a: Near(cos_pi(a)),
    "ftanpi": lambda _, a: Near(sin_pi(a) / cos_pi(a)),
    "flogb": lambda _, a: abs(a) if special(a) else math.frexp(a)[1] - 1 if a else -inf,
    "filogb": lambda _, a: 2**31 - 1 if special(a) else math.frexp(a)[1] - 1 if a else -(2**31),
    "ferf": guarded(math.erf, None),
    "ferfc": guarded(math.erfc, None),
    "ftgamma": guarded(math.gamma, lambda a: nan if a <= -1 else copysign(inf, a)),
    "flgamma": guarded(math.lgamma, lambda _: inf),
    "flgamma_sign": lambda _, a: 1 if a > 0 else 0 if special(a) or a.is_integer() else (-1) ** (math.ceil(-a) % 2),
    "fdim": lambda _, a, b: 0.0 if a <= b else add(a, -b),
    "fnextafter": next_after,
    "frootn": rootn,
    "fpowr": powr,
    "fremquo_quo": lambda _, a, b: (
        0 if special(a, b) or not b else int(copysign(round(abs(F(a) / F(b))) % 128, shrunk(a) * shrunk(b)))
    ),
    "fdot\\d+": dot,
    "fsum\\d": lambda k, a: dot(k, a, [1.0] * 4),
    "fdph": lambda k, a, b: dot(k, [*a, 1.0], b),
    "(s|u|su)dot_(\\d)x(\\d+)_[iu]add(_sat|)": lambda _, signs, count, size, sat, a, b, c: clamp(
        sum(map(operator.mul, unpack(a, size, count, signs[0] == "s"), unpack(b, size, count, signs == "s"))) + c,
        *limits(32 if sat else 99, signs != "u"),
    ),
    "f2([iu])(\\d+)(?:_sat)?": lambda _, sign, bits, a: 0 if isnan(a) else int(clamp(a, *limits(bits, sign == "i"))),
    "bf2f": lambda _, a: BFLOAT.decode(a),
    "f2bf(?:_r\\w+)?": lambda k, a: BFLOAT.encode(a, k.mode),
    "bfmul": lambda _, a, b: BFLOAT.encode(products([a], [b])[0]),
    "bffma": lambda _, a, b, c: BFLOAT.encode(add(products([a], [b])[0], BFLOAT.decode(c))),
    "bfdot\\d+": lambda _, a, b: loose_sum(*products(a, b), form=BFLOAT),
    "(e4m3fn|e5m2)2f": lambda _, name, a: SMALL[name].decode(a),
    "f2(e4m3fn|e5m2)": lambda _, name, a: SMALL[name].encode(a),
    "f2e4m3fn_sat": lambda _, a: SMALL["e4m3fn"].encode(clamp(a, -448, 448)),
    "f2e5m2_sat": lambda _, a: SMALL["e5m2"].encode(clamp(a, -57344, 57344)),
    "f2e4m3fn_satfn": lambda _, a: SMALL["e4m3fn"].encode(nan if isinf(a) else clamp(a, -448, 448)),
    "f16dot2_fadd": lambda _, a, b, c: loose_sum(*map(mul, a, b), c),
    "bfdot2_fadd": lambda _, a, b, c: loose_sum(*products(a, b), c),
    "bfdot2_bfadd": lambda _, a, b, c: loose_sum(*products(a, b), BFLOAT.decode(c), form=BFLOAT),
    "(e4m3fn|e5m2)_?(e5m2|)_dot4_fadd": lambda _, left, right, a, b, c: loose_sum(
        *products(unpack(a, 8, 4), unpack(b, 8, 4), SMALL[left], SMALL[right or left]), c
    ),
    "pack_\\d+_\\dx(\\d+)": lambda _, size, parts: pack(parts, size),
    "pack_\\d+_\\dx(\\d+)_split": lambda _, size, *parts: pack(parts, size),
    "unpack_\\d+_(\\d)x(\\d+)": lambda _, count, size, a: unpack(a, size, count),
    "unpack_\\d+_2x(\\d+)_split_([xy])": lambda _, size, half, a: unpack(a, size, 2)[half == "y"],
    "pack_([su])norm_\\dx(\\d+)": lambda _, s, size, a: pack(
        [to_norm(v, -(s == "s"), limits(size, s == "s")[1]) for v in a], size
    ),
    "unpack_([su])norm_(\\d)x(\\d+)": lambda _, s, count, size, a: [
        max(F(part, limits(size, s == "s")[1]), -1) for part in unpack(a, size, count, s == "s")
    ],
    "pack_half_2x16": lambda _, a: pack(map(HALF.encode, a), 16),
    "pack_half_2x16(?:_rtz)?_split": lambda k, *a: pack([HALF.encode(value, k.mode) for value in a], 16),
    "unpack_half_2x16": lambda k, a: [flush(k, 16, HALF.decode(part)) for part in unpack(a, 16, 2)],
}  # fmt: skip

# The opcodes that Vulkan's rounding modes apply to, and those that we round likewise.
FOLLOWS_ROUNDING = re.compile(
    r"f(add|sub|mul|div|rcp|sqrt|fma|fma_weak|mad|lrp|mod|fract|dim|dph|dot\d+|sum\d)|ldexp|[fiu]2f\d+"
)


def oracle_of(name):
    if name[:-2] in WIDE_BOOLEAN_OPS:
        return lambda *args: -int(oracle_of(name[:-2])(*args))
    ((match, oracle),) = [(m, oracle) for key, oracle in ORACLES.items() if (m := re.fullmatch(key, name))]
    groups = [int(group) if group.isdigit() else group for group in match.groups()]
    return lambda k, *args: oracle(k, *groups, *args)
