"""The arithmetic of OpenCL.std."""

from functools import partial

from nir.builder import Def, bits_of, components_of, shape_of
from nir.enums import FP_PRESERVE
from nir.generated import op as alu
from vtn.core import float_controls
from vtn.core.dispatch import OPENCL, Handler
from vtn.core.numbers import resize
from vtn.core.signatures import FLOAT_BINARY, FLOAT_TERNARY, FLOAT_UNARY, INT_BINARY, INT_TERNARY, INT_UNARY, Signature
from vtn.core.translator import Translator
from vtn.handlers.arithmetic import alu as simple
from vtn.handlers.arithmetic import floats, glsl
from vtn.handlers.arithmetic.composites import select_component
from vtn.spirv.generated import opencl as cl
from vtn.tables.rules import (
    AS_FIRST,
    AS_RESULT,
    COUNT_OF_RESULT,
    FLOAT,
    FLOAT_SCALAR,
    FLOATS,
    INTEGER,
    INTS,
    OF_3,
    OF_4,
    POINTER,
    SCALARS_OF_RESULT,
    SIZE_OF_FIRST,
    SIZE_OF_RESULT,
    VALUES,
    VECTOR,
)

_SAME_NAME = """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10
expm1 floor lgamma log log2 log10 log1p logb sin sinh sinpi sqrt tan tanh tanpi tgamma trunc"""
_APPROXIMATE = "cos exp exp2 exp10 log log2 log10 sin sqrt tan"


def _serve(handler: Handler, takes: Signature, **opcodes: int | tuple[int, int]) -> None:
    """The keywords are OpenCL's names, and their values the handler's arguments."""
    OPENCL.add(handler, {getattr(cl, name): argument for name, argument in opcodes.items()}, takes=takes)


_unary = partial(_serve, simple.float_unary, FLOAT_UNARY)
_binary = partial(_serve, simple.float_binary, FLOAT_BINARY)
_integers = partial(_serve, simple.binary, INT_BINARY)
_LENGTH = Signature(FLOAT_SCALAR, FLOATS & SCALARS_OF_RESULT, AS_FIRST)
_WITH_SECOND = Signature(FLOATS, AS_RESULT, POINTER)

_unary(**{name: getattr(alu, f"f{name}") for name in _SAME_NAME.split()})
_unary(fabs=alu.fabs, rint=alu.fround_even, round=alu.fround_away, rsqrt=alu.frsq, sign=alu.fsign)
for _prefix in ("half_", "native_"):
    _opcodes = {name: getattr(alu, f"f{name}") for name in _APPROXIMATE.split()} | {
        "recip": alu.frcp,
        "rsqrt": alu.frsq,
    }
    _unary(**{_prefix + name: opcode for name, opcode in _opcodes.items()})
    _binary(**{f"{_prefix}divide": alu.fdiv, f"{_prefix}powr": alu.fpowr})
_binary(atan2=alu.fatan2, atan2pi=alu.fatan2pi, copysign=alu.fcopysign, fdim=alu.fdim)
_binary(fmax=alu.fmax, fmin=alu.fmin, fmax_common=alu.fmax, fmin_common=alu.fmin, fmod=alu.frem)
_binary(hypot=alu.fhypot, nextafter=alu.fnextafter, remainder=alu.fremainder, pow=alu.fpow, powr=alu.fpowr)
_serve(simple.float_binary, Signature(FLOATS, AS_RESULT, INTS), ldexp=alu.ldexp, pown=alu.fpown, rootn=alu.frootn)
_serve(simple.float_ternary, FLOAT_TERNARY, fma=alu.ffma, mad=alu.ffma_weak, mix=alu.flrp)
_serve(simple.unary, INT_UNARY, s_abs=alu.iabs, u_abs=alu.mov)
_serve(simple.count_bits, INT_UNARY, popcount=alu.bit_count)
_serve(simple.shift, INT_BINARY, rotate=alu.urol)
_integers(s_abs_diff=alu.uabs_isub, u_abs_diff=alu.uabs_usub)
for _name, _opcode in {"max": "max", "min": "min", "mul_hi": "mul_high", "mul24": "mul24_relaxed"}.items():
    _integers(**{f"s_{_name}": getattr(alu, f"i{_opcode}"), f"u_{_name}": getattr(alu, f"u{_opcode}")})
for _name in ("add_sat", "sub_sat", "hadd", "rhadd"):
    _integers(**{f"s_{_name}": getattr(alu, f"i{_name}"), f"u_{_name}": getattr(alu, f"u{_name}")})
_serve(glsl.integer_clamp, INT_TERNARY, s_clamp=(alu.imax, alu.imin), u_clamp=(alu.umax, alu.umin))
_serve(glsl.float_clamp, FLOAT_TERNARY, fclamp=0)
_serve(glsl.convert_angle, FLOAT_UNARY, radians=0, degrees=1)
_serve(glsl.step, FLOAT_BINARY, step=0)
_serve(glsl.smooth_step, FLOAT_TERNARY, smoothstep=0)
_serve(glsl.split_fraction, _WITH_SECOND, modf=0)
_serve(glsl.split_exponent, _WITH_SECOND, frexp=0)
_serve(glsl.length, _LENGTH, fast_length=0)
_serve(glsl.distance, _LENGTH, fast_distance=0)

_QUIET_NANS = {16: 0x7E00, 32: 0x7FC00000, 64: 0x7FF8 << 48}


def _next_float(t: Translator) -> Def:
    """These functions say what they give for zeros, infinities and NaN."""
    return glsl.next_float(t, FP_PRESERVE)


def exponent(t: Translator) -> None:
    t.define(t.b.alu1(alu.filogb, _next_float(t)))


OPENCL.add(exponent, cl.ilogb, takes=Signature(INTS, FLOATS & COUNT_OF_RESULT))


def make_nan(t: Translator) -> None:
    float_controls.apply(t, t.type)
    bits = t.type.bits()
    if bits not in _QUIET_NANS:
        raise t.mismatch(0)
    t.define(t.b.alu2(alu.ior, resize(t, t.ssa(), bits, False), t.b.imm(_QUIET_NANS[bits], bits)))


OPENCL.add(make_nan, cl.nan, takes=Signature(FLOATS, INTS & COUNT_OF_RESULT))


def fraction(t: Translator) -> None:
    """It stays below 1, keeps the sign of zero and a NaN, and is zero for an infinity."""
    x, b = _next_float(t), t.b
    zero, whole = floats.ZERO.like(t, x), b.alu1(alu.ffloor, x)
    below_one = b.alu2(alu.fnextafter, floats.ONE.like(t, x), zero)
    result = b.alu2(alu.fmin, b.alu2(alu.fsub, x, whole), below_one)
    is_special = b.alu2(alu.ior, b.alu2(alu.feq, x, zero), b.alu1(alu.inot, b.alu1(alu.fisfinite, x)))
    special = b.alu3(alu.bcsel, b.alu2(alu.fneu, x, x), x, b.alu2(alu.fcopysign, zero, x))
    glsl.define_with_second(t, b.alu3(alu.bcsel, is_special, special, result), whole, FLOATS)


OPENCL.add(fraction, cl.fract, takes=_WITH_SECOND)


def two_results(t: Translator) -> None:
    x = _next_float(t)
    glsl.define_with_second(t, t.b.alu1(t.argument, x), t.b.alu1(t.second, x), FLOATS if t.second == alu.fcos else INTS)


OPENCL.add(
    two_results, {cl.sincos: (alu.fsin, alu.fcos), cl.lgamma_r: (alu.flgamma, alu.flgamma_sign)}, takes=_WITH_SECOND
)


def remainder_and_quotient(t: Translator) -> None:
    x, y = _next_float(t), t.ssa()
    glsl.define_with_second(t, t.b.alu2(alu.fremainder, x, y), t.b.alu2(alu.fremquo_quo, x, y), INTS)


OPENCL.add(remainder_and_quotient, cl.remquo, takes=Signature(FLOATS, AS_RESULT, AS_RESULT, POINTER))


def by_magnitude(t: Translator) -> None:
    x, y, b = _next_float(t), t.ssa(), t.b
    size_x, size_y = b.alu1(alu.fabs, x), b.alu1(alu.fabs, y)
    if_x_is_less, if_y_is_less = (y, x) if t.argument == alu.fmax else (x, y)
    otherwise = b.alu3(alu.bcsel, b.alu2(alu.flt, size_y, size_x), if_y_is_less, b.alu2(t.argument, x, y))
    t.define(b.alu3(alu.bcsel, b.alu2(alu.flt, size_x, size_y), if_x_is_less, otherwise))


OPENCL.add(by_magnitude, {cl.maxmag: alu.fmax, cl.minmag: alu.fmin}, takes=FLOAT_BINARY)


# Geometry


def cross(t: Translator) -> None:
    left, b = _next_float(t), t.b
    product = glsl.cross_product(t, left, t.ssa())
    if components_of(left) == 4:
        product = b.vec([*(b.channel(product, axis) for axis in range(3)), floats.ZERO.like(t, left)])
    t.define(product)


OPENCL.add(cross, cl.cross, takes=Signature(VECTOR & FLOAT & (OF_3 | OF_4), AS_RESULT, AS_RESULT))


def _fold(t: Translator, opcode: int, vector: Def) -> Def:
    total = t.b.alu1(alu.fabs, t.b.channel(vector, 0))
    for axis in range(1, components_of(vector)):
        total = t.b.alu2(opcode, total, t.b.alu1(alu.fabs, t.b.channel(vector, axis)))
    return total


def length(t: Translator) -> None:
    """Without overflow or underflow on the way, which a sum of squares would have."""
    vector = _next_float(t)
    t.define(_fold(t, alu.fhypot, t.b.alu2(alu.fsub, vector, t.ssa()) if t.argument == cl.distance else vector))


OPENCL.add(length, cl.length, cl.distance, takes=_LENGTH)


def normalize(t: Translator) -> None:
    """A zero vector stays as it is. Where some components are infinite, those count as one and the others as zero.

    A NaN makes every component NaN. The maximum passes over one, so the sum is what tells a zero vector.
    """
    vector, b = _next_float(t), t.b
    largest = _fold(t, alu.fmax, vector)
    is_infinite = b.alu2(alu.feq, b.alu1(alu.fabs, vector), floats.INFINITY.like(t, vector))
    unit = b.alu2(alu.fcopysign, floats.ONE.like(t, vector), vector)
    scaled = b.alu3(alu.bcsel, is_infinite, unit, b.alu2(alu.fdiv, vector, largest))
    is_zero = b.alu2(alu.feq, _fold(t, alu.fadd, vector), floats.ZERO.like(t, vector))
    t.define(b.alu3(alu.bcsel, is_zero, vector, b.alu2(alu.fdiv, scaled, glsl.length_of(t, scaled))))


OPENCL.add(normalize, cl.normalize, cl.fast_normalize, takes=FLOAT_UNARY)


# Integers


def count_zeros(t: Translator) -> None:
    value, b = t.ssa(), t.b
    bits = bits_of(value)
    if t.argument == cl.clz:
        count = b.alu2(alu.isub, b.imm(bits - 1), b.alu1(alu.ufind_msb, value))
    else:
        count = b.alu2(alu.umin, b.alu1(alu.find_lsb, value), b.imm(bits))
    t.define(resize(t, count, bits, False))


OPENCL.add(count_zeros, cl.clz, cl.ctz, takes=INT_UNARY)


def multiply_add(t: Translator) -> None:
    t.define(t.b.alu2(alu.iadd, t.b.alu2(t.argument, t.ssa(), t.ssa()), t.ssa()))


OPENCL.add(
    multiply_add,
    {
        cl.s_mad_hi: alu.imul_high,
        cl.u_mad_hi: alu.umul_high,
        cl.s_mad24: alu.imul24_relaxed,
        cl.u_mad24: alu.umul24_relaxed,
    },
    takes=INT_TERNARY,
)


def multiply_add_saturated(t: Translator) -> None:
    """The sum is made at twice the width, in a high and a low half."""
    x, y, z, b = t.ssa(), t.ssa(), t.ssa(), t.b
    bits, low = bits_of(x), b.alu2(alu.imul, x, y)
    if t.argument == cl.u_mad_sat:
        fits = b.alu2(alu.ieq, b.alu2(alu.umul_high, x, y), b.imm(0, bits))
        t.define(b.alu3(alu.bcsel, fits, b.alu2(alu.uadd_sat, low, z), b.imm(-1, bits)))
        return

    def sign(value: Def) -> Def:
        return b.alu2(alu.ishr, value, b.imm(bits - 1))

    high = b.alu2(alu.iadd, b.alu2(alu.imul_high, x, y), b.alu2(alu.iadd, sign(z), b.alu2(alu.uadd_carry, low, z)))
    total, limit = b.alu2(alu.iadd, low, z), b.alu2(alu.ixor, sign(high), b.imm((1 << (bits - 1)) - 1, bits))
    t.define(b.alu3(alu.bcsel, b.alu2(alu.ieq, high, sign(total)), total, limit))


OPENCL.add(multiply_add_saturated, cl.s_mad_sat, cl.u_mad_sat, takes=INT_TERNARY)


def upsample(t: Translator) -> None:
    high, low, b, bits = t.ssa(), t.ssa(), t.b, t.type.bits()
    shifted = b.alu2(alu.ishl, resize(t, high, bits, False), b.imm(bits_of(low)))
    t.define(b.alu2(alu.ior, shifted, resize(t, low, bits, False)))


OPENCL.add(upsample, cl.s_upsample, cl.u_upsample, takes=Signature(INTS, INTS & COUNT_OF_RESULT, SIZE_OF_FIRST & INTS))


# Choosing


def select_bits(t: Translator) -> None:
    if_clear, if_set = t.ssa(), t.ssa()
    t.define(t.b.alu3(alu.bitfield_select, t.ssa(), if_set, if_clear))


OPENCL.add(select_bits, cl.bitselect, takes=Signature(VALUES, AS_RESULT, AS_RESULT, AS_RESULT))


def select(t: Translator) -> None:
    """A scalar chooses by being non-zero, and a vector's component by its top bit."""
    if_false, if_true, chooser, b = t.ssa(), t.ssa(), t.ssa(), t.b
    chosen = b.alu2(alu.ine if components_of(chooser) == 1 else alu.ilt, chooser, b.splat(shape_of(chooser), 0))
    t.define(b.alu3(alu.bcsel, chosen, if_true, if_false))


OPENCL.add(select, cl.select, takes=Signature(VALUES, AS_RESULT, AS_RESULT, INTS & SIZE_OF_RESULT))


def shuffle(t: Translator) -> None:
    first, b = t.ssa(), t.b
    second, mask = t.ssa() if t.argument == cl.shuffle2 else 0, t.ssa()
    count, bits = components_of(first), bits_of(mask)
    picked = []
    for component in range(components_of(mask)):
        lane = b.channel(mask, component)
        index = b.alu2(alu.iand, lane, b.imm(count - 1, bits))
        value = select_component(t, first, index)
        if second:
            in_second = b.alu2(alu.ine, b.alu2(alu.iand, lane, b.imm(count, bits)), b.imm(0, bits))
            value = b.alu3(alu.bcsel, in_second, select_component(t, second, index), value)
        picked.append(value)
    t.define(b.vec(picked))


OPENCL.add(
    shuffle, cl.shuffle, cl.shuffle2, takes=Signature(VECTOR, VECTOR & SCALARS_OF_RESULT, VECTOR, VECTOR & INTEGER)
)
