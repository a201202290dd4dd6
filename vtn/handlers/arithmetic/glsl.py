"""The instructions of GLSL.std.450 that are more than one ALU opcode. alu.py and matrices.py have the others."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import Def, bits_of, components_of, shape
from nir.enums import FP_EXACT, Fp
from nir.generated import op as alu
from vtn.core import float_controls, memory
from vtn.core.dispatch import GLSL
from vtn.core.float_controls import NAN_AND_INF
from vtn.core.matching import match_type
from vtn.core.numbers import resize, resize_float
from vtn.core.signatures import FLOAT_BINARY, FLOAT_TERNARY, FLOAT_UNARY, INT_TERNARY, Signature, expect_part
from vtn.core.translator import Translator
from vtn.core.types import Kind
from vtn.core.undefined import undefined_if
from vtn.core.values import next_pointer
from vtn.handlers.arithmetic import floats
from vtn.handlers.arithmetic.alu import dot_product
from vtn.handlers.arithmetic.composites import define_pair
from vtn.spirv.generated import glsl
from vtn.tables.rules import (
    AS_FIRST,
    AS_RESULT,
    BITS_64,
    COUNT_OF_RESULT,
    FLOAT,
    FLOAT_SCALAR,
    FLOATS,
    INT32,
    INTS,
    IVEC2,
    OF_3,
    POINTER,
    SCALARS_OF_RESULT,
    STRUCT,
    VEC2,
    VEC4,
    VECTOR,
    Rule,
)

KEEPS_NAN: Final = 1  # This is a row's second argument.
_YZX: Final = 0x021
_ZXY: Final = 0x102


def _apply_min_max(t: Translator) -> None:
    """Games rely on infinities passing through FMin and FMax. Only the NaN flag tells NMin from FMin."""
    keeps_nan = t.second == KEEPS_NAN or t.options.force_nan_preserve_min_max
    float_controls.apply(t, t.type, NAN_AND_INF if keeps_nan else Fp.preserve_inf)


def min_or_max(t: Translator) -> None:
    _apply_min_max(t)
    t.define(t.b.alu2(t.argument, t.ssa(), t.ssa()))


GLSL.add(
    min_or_max,
    {glsl.FMin: alu.fmin, glsl.FMax: alu.fmax, glsl.NMin: (alu.fmin, KEEPS_NAN), glsl.NMax: (alu.fmax, KEEPS_NAN)},
    takes=FLOAT_BINARY,
)


def define_clamp(t: Translator, maximum: i64, minimum: i64) -> None:
    x, low, high, b = t.ssa(), t.ssa(), t.ssa(), t.b
    clamped = b.alu2(minimum, b.alu2(maximum, x, low), high)
    if t.options.keep_undefined:
        less = alu.flt if minimum == alu.fmin else alu.ilt if minimum == alu.imin else alu.ult
        clamped = undefined_if(t, clamped, b.alu2(less, high, low), b"clamp")
    t.define(clamped)


def float_clamp(t: Translator) -> None:
    _apply_min_max(t)
    define_clamp(t, alu.fmax, alu.fmin)


GLSL.add(float_clamp, {glsl.FClamp: 0, glsl.NClamp: (0, KEEPS_NAN)}, takes=FLOAT_TERNARY)


def integer_clamp(t: Translator) -> None:
    define_clamp(t, t.argument, t.second)


GLSL.add(integer_clamp, {glsl.UClamp: (alu.umax, alu.umin), glsl.SClamp: (alu.imax, alu.imin)}, takes=INT_TERNARY)


def multiply_add(t: Translator) -> None:
    fused = t.options.force_exact_glsl_fma
    float_controls.apply(t, t.type, FP_EXACT if fused else 0)
    t.define(t.b.alu3(alu.ffma if fused else alu.ffma_weak, t.ssa(), t.ssa(), t.ssa()))


GLSL.add(multiply_add, glsl.Fma, takes=FLOAT_TERNARY)


def next_float(t: Translator, forced: i64 = 0) -> Def:
    value = t.ssa()
    float_controls.apply(t, t.operand_type(), forced)
    return value


def convert_angle(t: Translator) -> None:
    angle, scale = next_float(t), floats.DEGREES_PER_RADIAN if t.argument != 0 else floats.RADIANS_PER_DEGREE
    t.define(t.b.alu2(alu.fmul, angle, scale.like(t, angle)))


GLSL.add(convert_angle, {glsl.Radians: 0, glsl.Degrees: 1}, takes=FLOAT_UNARY)


def step(t: Translator) -> None:
    """0 where x < edge, so 1 for NaN."""
    edge, x, b = next_float(t, NAN_AND_INF), t.ssa(), t.b
    t.define(b.alu3(alu.bcsel, b.alu2(alu.flt, x, edge), floats.ZERO.like(t, x), floats.ONE.like(t, x)))


GLSL.add(step, glsl.Step, takes=FLOAT_BINARY)


def smooth_step(t: Translator) -> None:
    low, high, x, b = next_float(t), t.ssa(), t.ssa(), t.b
    ramp = b.alu1(alu.fsat, b.alu2(alu.fdiv, b.alu2(alu.fsub, x, low), b.alu2(alu.fsub, high, low)))
    tail = b.alu2(alu.fsub, floats.THREE.like(t, x), b.alu2(alu.fmul, floats.TWO.like(t, x), ramp))
    smooth = b.alu2(alu.fmul, b.alu2(alu.fmul, ramp, ramp), tail)
    if t.options.keep_undefined:
        smooth = undefined_if(t, smooth, b.alu2(alu.fge, low, high), b"smoothstep")
    t.define(smooth)


GLSL.add(smooth_step, glsl.SmoothStep, takes=FLOAT_TERNARY)


def define_with_second(t: Translator, first: Def, second: Def, rule: Rule) -> None:
    """The second result, whose type has this rule, is the other member of a struct or goes through the next operand."""
    if t.type.kind == Kind.struct and t.type.length == 2:
        match_type(t, t.type.members[0], t.operand_type(), "the first member of the result")
        expect_part(t, t.type.members[1], rule, "the second member of the result")
        define_pair(t, first, resize(t, second, t.type.members[1].bits(), True))
        return
    deref, pointee = next_pointer(t), t.operand_type().element
    expect_part(t, pointee, rule, "what the last operand points at")
    memory.store(t, deref, pointee, resize(t, second, pointee.bits(), True), t.operand_access())
    t.define(first)


def split_fraction(t: Translator) -> None:
    """Both parts keep the sign, of zero too, and an infinity has no fraction."""
    x, b = next_float(t, Fp.preserve_inf | Fp.preserve_signed_zero), t.b
    whole = b.alu1(alu.ftrunc, x)
    fraction = b.alu3(alu.bcsel, b.alu2(alu.feq, x, whole), floats.ZERO.like(t, x), b.alu2(alu.fsub, x, whole))
    define_with_second(t, b.alu2(alu.fcopysign, fraction, x), whole, FLOATS)


GLSL.add(split_fraction, glsl.Modf, takes=Signature(FLOATS, AS_RESULT, POINTER))
GLSL.add(split_fraction, glsl.ModfStruct, takes=Signature(STRUCT, FLOATS))


def split_exponent(t: Translator) -> None:
    x = next_float(t)
    define_with_second(t, t.b.alu1(alu.frexp_sig, x), t.b.alu1(alu.frexp_exp, x), INTS)


GLSL.add(split_exponent, glsl.Frexp, takes=Signature(FLOATS, AS_RESULT, POINTER))
GLSL.add(split_exponent, glsl.FrexpStruct, takes=Signature(STRUCT, FLOATS))


def scale_by_exponent(t: Translator) -> None:
    x, exponent, b = next_float(t), t.ssa(), t.b
    if bits_of(exponent) == 64:
        exponent = b.alu2(alu.imin, b.alu2(alu.imax, exponent, b.imm(-(1 << 16), 64)), b.imm(1 << 16, 64))
    t.define(b.alu2(alu.ldexp, x, resize(t, exponent, 32, True)))


GLSL.add(scale_by_exponent, glsl.Ldexp, takes=Signature(FLOATS, AS_RESULT, INTS & COUNT_OF_RESULT))


def pack(t: Translator) -> None:
    value = t.ssa()
    float_controls.apply(t, t.type if t.type.is_float() else t.operand_type())
    t.define(t.b.alu1(t.argument, value))


GLSL.add(
    pack, {glsl.PackSnorm4x8: alu.pack_snorm_4x8, glsl.PackUnorm4x8: alu.pack_unorm_4x8}, takes=Signature(INT32, VEC4)
)
GLSL.add(
    pack,
    {
        glsl.PackSnorm2x16: alu.pack_snorm_2x16,
        glsl.PackUnorm2x16: alu.pack_unorm_2x16,
        glsl.PackHalf2x16: alu.pack_half_2x16,
    },
    takes=Signature(INT32, VEC2),
)
GLSL.add(pack, {glsl.PackDouble2x32: alu.pack_64_2x32}, takes=Signature(FLOAT_SCALAR & BITS_64, IVEC2))
GLSL.add(
    pack,
    {glsl.UnpackSnorm4x8: alu.unpack_snorm_4x8, glsl.UnpackUnorm4x8: alu.unpack_unorm_4x8},
    takes=Signature(VEC4, INT32),
)
GLSL.add(
    pack,
    {
        glsl.UnpackSnorm2x16: alu.unpack_snorm_2x16,
        glsl.UnpackUnorm2x16: alu.unpack_unorm_2x16,
        glsl.UnpackHalf2x16: alu.unpack_half_2x16,
    },
    takes=Signature(VEC2, INT32),
)
GLSL.add(pack, {glsl.UnpackDouble2x32: alu.unpack_64_2x32}, takes=Signature(IVEC2, FLOAT_SCALAR & BITS_64))


# Geometry


def length_of(t: Translator, vector: Def) -> Def:
    if components_of(vector) == 1:
        return t.b.alu1(alu.fabs, vector)
    return t.b.alu1(alu.fsqrt, dot_product(t, vector, vector))


def length(t: Translator) -> None:
    t.define(length_of(t, next_float(t)))


GLSL.add(length, glsl.Length, takes=Signature(FLOAT_SCALAR, FLOATS & SCALARS_OF_RESULT))


def distance(t: Translator) -> None:
    t.define(length_of(t, t.b.alu2(alu.fsub, next_float(t), t.ssa())))


GLSL.add(distance, glsl.Distance, takes=Signature(FLOAT_SCALAR, FLOATS & SCALARS_OF_RESULT, AS_FIRST))


def normalize(t: Translator) -> None:
    vector = next_float(t)
    t.define(t.b.alu2(alu.fdiv, vector, length_of(t, vector)))


GLSL.add(normalize, glsl.Normalize, takes=FLOAT_UNARY)


def cross_product(t: Translator, left: Def, right: Def) -> Def:
    b, result = t.b, shape(bits_of(left), 3)
    forward = b.start_alu(alu.fmul, result, 2)
    b.swizzled(left, _YZX)
    b.swizzled(right, _ZXY)
    backward = b.start_alu(alu.fmul, result, 2)
    b.swizzled(left, _ZXY)
    b.swizzled(right, _YZX)
    return b.alu2(alu.fsub, forward, backward)


def cross(t: Translator) -> None:
    t.define(cross_product(t, next_float(t), t.ssa()))


GLSL.add(cross, glsl.Cross, takes=Signature(VECTOR & FLOAT & OF_3, AS_RESULT, AS_RESULT))


def face_forward(t: Translator) -> None:
    normal, incident, reference, b = next_float(t), t.ssa(), t.ssa(), t.b
    facing = b.alu2(alu.flt, dot_product(t, reference, incident), floats.ZERO.like(t, normal))
    t.define(b.alu3(alu.bcsel, facing, normal, b.alu1(alu.fneg, normal)))


GLSL.add(face_forward, glsl.FaceForward, takes=FLOAT_TERNARY)


def reflect(t: Translator) -> None:
    incident, normal, b = next_float(t), t.ssa(), t.b
    twice = b.alu2(alu.fmul, floats.TWO.like(t, normal), dot_product(t, normal, incident))
    t.define(b.alu2(alu.fsub, incident, b.alu2(alu.fmul, twice, normal)))


GLSL.add(reflect, glsl.Reflect, takes=FLOAT_BINARY)


def refract(t: Translator) -> None:
    incident, normal, b = next_float(t), t.ssa(), t.b
    eta = resize_float(t, t.ssa(), bits_of(incident))
    zero, one, cosine = floats.ZERO.like(t, eta), floats.ONE.like(t, eta), dot_product(t, normal, incident)
    sine_squared = b.alu2(alu.fsub, one, b.alu2(alu.fmul, cosine, cosine))
    k = b.alu2(alu.fsub, one, b.alu2(alu.fmul, b.alu2(alu.fmul, eta, eta), sine_squared))
    bend = b.alu2(alu.fadd, b.alu2(alu.fmul, eta, cosine), b.alu1(alu.fsqrt, k))
    refracted = b.alu2(alu.fsub, b.alu2(alu.fmul, eta, incident), b.alu2(alu.fmul, bend, normal))
    t.define(b.alu3(alu.bcsel, b.alu2(alu.flt, k, zero), zero, refracted))


GLSL.add(refract, glsl.Refract, takes=Signature(FLOATS, AS_RESULT, AS_RESULT, FLOAT_SCALAR))
