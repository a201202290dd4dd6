"""The instructions of GLSL.std.450 that are more than one ALU opcode. alu.py and matrices.py have the others."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import Def, bits_of, components_of, shape_of
from nir.enums import FP_EXACT, Fp
from nir.generated import op as alu
from vtn.core import float_controls, memory
from vtn.core.float_controls import NAN_AND_INF
from vtn.core.translator import Translator
from vtn.core.types import Kind
from vtn.core.values import next_pointer
from vtn.handlers.arithmetic import floats
from vtn.handlers.arithmetic.alu import dot_product
from vtn.handlers.arithmetic.composites import define_pair
from vtn.handlers.arithmetic.conversions import resize, resize_float
from vtn.spirv.generated import glsl
from vtn.tables.instructions import GLSL

_KEEPS_NAN: Final = 1 << 12
_YZX: Final = 0x021
_ZXY: Final = 0x102


def _apply_min_max(t: Translator) -> None:
    """Games rely on infinities passing through FMin and FMax. Only the NaN flag tells NMin from FMin."""
    keeps_nan = t.argument & _KEEPS_NAN != 0 or t.options.force_nan_preserve_min_max
    float_controls.apply(t, t.type, NAN_AND_INF if keeps_nan else Fp.preserve_inf)


@GLSL.handles_each(
    {glsl.FMin: alu.fmin, glsl.FMax: alu.fmax, glsl.NMin: alu.fmin | _KEEPS_NAN, glsl.NMax: alu.fmax | _KEEPS_NAN}
)
def min_or_max(t: Translator) -> None:
    _apply_min_max(t)
    t.define(t.b.alu2(t.argument & ~_KEEPS_NAN, t.ssa(), t.ssa()))


def define_clamp(t: Translator, maximum: i64, minimum: i64) -> None:
    t.define(t.b.alu2(minimum, t.b.alu2(maximum, t.ssa(), t.ssa()), t.ssa()))


@GLSL.handles_each({glsl.FClamp: 0, glsl.NClamp: _KEEPS_NAN})
def float_clamp(t: Translator) -> None:
    _apply_min_max(t)
    define_clamp(t, alu.fmax, alu.fmin)


@GLSL.handles_each({glsl.UClamp: alu.umax | alu.umin << 16, glsl.SClamp: alu.imax | alu.imin << 16})
def integer_clamp(t: Translator) -> None:
    define_clamp(t, t.argument & 0xFFFF, t.argument >> 16)


@GLSL.handles(glsl.Fma)
def multiply_add(t: Translator) -> None:
    fused = t.options.force_exact_glsl_fma
    float_controls.apply(t, t.type, FP_EXACT if fused else 0)
    t.define(t.b.alu3(alu.ffma if fused else alu.ffma_weak, t.ssa(), t.ssa(), t.ssa()))


def next_float(t: Translator, forced: i64 = 0) -> Def:
    value = t.ssa()
    float_controls.apply(t, t.operand_type(), forced)
    return value


@GLSL.handles_each({glsl.Radians: 0, glsl.Degrees: 1})
def convert_angle(t: Translator) -> None:
    angle, scale = next_float(t), floats.DEGREES_PER_RADIAN if t.argument != 0 else floats.RADIANS_PER_DEGREE
    t.define(t.b.alu2(alu.fmul, angle, scale.like(t, angle)))


@GLSL.handles(glsl.Step)
def step(t: Translator) -> None:
    """0 where x < edge, so 1 for NaN."""
    edge, x, b = next_float(t, NAN_AND_INF), t.ssa(), t.b
    t.define(b.alu3(alu.bcsel, b.alu2(alu.flt, x, edge), floats.ZERO.like(t, x), floats.ONE.like(t, x)))


@GLSL.handles(glsl.SmoothStep)
def smooth_step(t: Translator) -> None:
    low, high, x, b = next_float(t), t.ssa(), t.ssa(), t.b
    ramp = b.alu1(alu.fsat, b.alu2(alu.fdiv, b.alu2(alu.fsub, x, low), b.alu2(alu.fsub, high, low)))
    tail = b.alu2(alu.fsub, floats.THREE.like(t, x), b.alu2(alu.fmul, floats.TWO.like(t, x), ramp))
    t.define(b.alu2(alu.fmul, b.alu2(alu.fmul, ramp, ramp), tail))


def define_with_second(t: Translator, first: Def, second: Def) -> None:
    """The second result is the other member of a struct, or goes through the next operand."""
    if t.type.kind == Kind.struct:
        wanted = t.type.members[-1].shape if t.type.length != 0 else i64(0)
        define_pair(t, first, resize(t, second, wanted & 255, True))
        return
    deref, pointee = next_pointer(t), t.operand_type().element
    if pointee.shape == 0:
        raise t.unexpected(t.operand, "a pointer to a scalar or vector")
    memory.store(t, deref, pointee, resize(t, second, pointee.shape & 255, True), t.operand_access())
    t.define(first)


@GLSL.handles(glsl.Modf, glsl.ModfStruct)
def split_fraction(t: Translator) -> None:
    """Both parts keep the sign, of zero too, and an infinity has no fraction."""
    x, b = next_float(t, Fp.preserve_inf | Fp.preserve_signed_zero), t.b
    whole = b.alu1(alu.ftrunc, x)
    fraction = b.alu3(alu.bcsel, b.alu2(alu.feq, x, whole), floats.ZERO.like(t, x), b.alu2(alu.fsub, x, whole))
    define_with_second(t, b.alu2(alu.fcopysign, fraction, x), whole)


@GLSL.handles(glsl.Frexp, glsl.FrexpStruct)
def split_exponent(t: Translator) -> None:
    x = next_float(t)
    define_with_second(t, t.b.alu1(alu.frexp_sig, x), t.b.alu1(alu.frexp_exp, x))


@GLSL.handles(glsl.Ldexp)
def scale_by_exponent(t: Translator) -> None:
    x, exponent, b = next_float(t), t.ssa(), t.b
    if bits_of(exponent) == 64:
        exponent = b.alu2(alu.imin, b.alu2(alu.imax, exponent, b.imm(-(1 << 16), 64)), b.imm(1 << 16, 64))
    t.define(b.alu2(alu.ldexp, x, resize(t, exponent, 32, True)))


@GLSL.handles_each(
    {
        glsl.PackSnorm4x8: alu.pack_snorm_4x8,
        glsl.PackUnorm4x8: alu.pack_unorm_4x8,
        glsl.PackSnorm2x16: alu.pack_snorm_2x16,
        glsl.PackUnorm2x16: alu.pack_unorm_2x16,
        glsl.PackHalf2x16: alu.pack_half_2x16,
        glsl.PackDouble2x32: alu.pack_64_2x32,
        glsl.UnpackSnorm4x8: alu.unpack_snorm_4x8,
        glsl.UnpackUnorm4x8: alu.unpack_unorm_4x8,
        glsl.UnpackSnorm2x16: alu.unpack_snorm_2x16,
        glsl.UnpackUnorm2x16: alu.unpack_unorm_2x16,
        glsl.UnpackHalf2x16: alu.unpack_half_2x16,
        glsl.UnpackDouble2x32: alu.unpack_64_2x32,
    }
)
def pack(t: Translator) -> None:
    value = t.ssa()
    float_controls.apply(t, t.type if t.type.is_float() else t.operand_type())
    t.define(t.b.alu1(t.argument, value))


# Geometry


def length_of(t: Translator, vector: Def) -> Def:
    if components_of(vector) == 1:
        return t.b.alu1(alu.fabs, vector)
    return t.b.alu1(alu.fsqrt, dot_product(t, vector, vector))


@GLSL.handles(glsl.Length)
def length(t: Translator) -> None:
    t.define(length_of(t, next_float(t)))


@GLSL.handles(glsl.Distance)
def distance(t: Translator) -> None:
    t.define(length_of(t, t.b.alu2(alu.fsub, next_float(t), t.ssa())))


@GLSL.handles(glsl.Normalize)
def normalize(t: Translator) -> None:
    vector = next_float(t)
    t.define(t.b.alu2(alu.fdiv, vector, length_of(t, vector)))


def cross_product(t: Translator, left: Def, right: Def) -> Def:
    b, result = t.b, shape_of(left) & 255 | 3 << 8
    forward = b.start_alu(alu.fmul, result, 2)
    b.swizzled(left, _YZX)
    b.swizzled(right, _ZXY)
    backward = b.start_alu(alu.fmul, result, 2)
    b.swizzled(left, _ZXY)
    b.swizzled(right, _YZX)
    return b.alu2(alu.fsub, forward, backward)


@GLSL.handles(glsl.Cross)
def cross(t: Translator) -> None:
    t.define(cross_product(t, next_float(t), t.ssa()))


@GLSL.handles(glsl.FaceForward)
def face_forward(t: Translator) -> None:
    normal, incident, reference, b = next_float(t), t.ssa(), t.ssa(), t.b
    facing = b.alu2(alu.flt, dot_product(t, reference, incident), floats.ZERO.like(t, normal))
    t.define(b.alu3(alu.bcsel, facing, normal, b.alu1(alu.fneg, normal)))


@GLSL.handles(glsl.Reflect)
def reflect(t: Translator) -> None:
    incident, normal, b = next_float(t), t.ssa(), t.b
    twice = b.alu2(alu.fmul, floats.TWO.like(t, normal), dot_product(t, normal, incident))
    t.define(b.alu2(alu.fsub, incident, b.alu2(alu.fmul, twice, normal)))


@GLSL.handles(glsl.Refract)
def refract(t: Translator) -> None:
    incident, normal, b = next_float(t), t.ssa(), t.b
    eta = resize_float(t, t.ssa(), bits_of(incident))
    zero, one, cosine = floats.ZERO.like(t, eta), floats.ONE.like(t, eta), dot_product(t, normal, incident)
    sine_squared = b.alu2(alu.fsub, one, b.alu2(alu.fmul, cosine, cosine))
    k = b.alu2(alu.fsub, one, b.alu2(alu.fmul, b.alu2(alu.fmul, eta, eta), sine_squared))
    bend = b.alu2(alu.fadd, b.alu2(alu.fmul, eta, cosine), b.alu1(alu.fsqrt, k))
    refracted = b.alu2(alu.fsub, b.alu2(alu.fmul, eta, incident), b.alu2(alu.fmul, bend, normal))
    t.define(b.alu3(alu.bcsel, b.alu2(alu.flt, k, zero), zero, refracted))
