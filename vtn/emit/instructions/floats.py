"""Float controls: the decorations that give an instruction its flags, and the modes that give the defaults."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import FP_EXACT, FP_PRESERVE, FP_STRICT, RELAXED, Base, Fp, FpDefault, Info
from vtn.core.float_controls import FORBIDDEN_WITHOUT
from vtn.emit.core.emitter import Emitter
from vtn.emit.core.module import NO_MEMBER, is_float
from vtn.spirv.generated.enums import Capability, Decoration, FPFastMathMode

_ORDER: Final = FP_EXACT | Fp.no_recip  # These flags keep arithmetic as it is written.


def declared_default(e: Emitter, base: i64) -> i64:
    """The `Fp` and `FpDefault` flags that the shader's execution modes give a float type."""
    return e.n.info(Info.fp_default_16 + base - Base.float16_t) if is_float(base) else i64(0)


def has_fast_math_default(e: Emitter) -> bool:
    n = e.n
    return (
        (n.info(Info.fp_default_16) | n.info(Info.fp_default_32) | n.info(Info.fp_default_64))
        & FpDefault.fast_math_default
    ) != 0


def _default(e: Emitter, base: i64) -> i64:
    """Once any type has an FPFastMathDefault, those without one are strict."""
    declared = declared_default(e, base)
    is_strict = has_fast_math_default(e) and (declared & FpDefault.fast_math_default) == 0
    return FP_STRICT if is_strict else declared & FP_STRICT


def fast_math_mask(flags: i64) -> i64:
    mask: i64 = 0
    for allowed, flag in FORBIDDEN_WITHOUT.items():
        if (flags & flag) == 0:
            mask |= allowed
    return mask & ~FPFastMathMode.AllowTransform if (flags & (Fp.no_contract | Fp.no_reassoc)) != 0 else mask


def relax(e: Emitter, id_: i64, base: i64) -> None:
    if (e.n.flags(e.node) & RELAXED) != 0 and base == Base.float:
        e.m.mark(id_, NO_MEMBER, Decoration.RelaxedPrecision)


def control(e: Emitter, id_: i64, base: i64, other: i64, meaningful: i64) -> None:
    """Give a result the current instruction's flags.

    `base` and `other` are of the result and the first operand. Of the flags, only those in `meaningful` count.
    """
    flags, m = e.n.flags(e.node), e.m
    if flags == 0 and not e.has_float_controls:
        return
    relax(e, id_, base)
    floats = base if base >= Base.float16_t else other
    default = _default(e, floats)
    if other >= Base.float16_t:
        default = default & _default(e, other) if has_fast_math_default(e) else default | _default(e, other)
    wanted = (flags & meaningful) | (default & ~meaningful)
    # Comparisons and the like preserve NaNs of themselves, in SPIR-V as in NIR. To ask for it takes a feature.
    is_asked = (flags & FP_PRESERVE) == FP_PRESERVE or e.n.info(Info.asks_to_preserve) != 0
    if not is_asked:
        wanted &= default | ~FP_PRESERVE
    if wanted == default:
        return
    is_plain = (
        (wanted & ~default & FP_PRESERVE) == 0
        and (default & ~wanted) == 0
        and (wanted & _ORDER) == (meaningful & FP_EXACT)
    )
    if m.has(Capability.FloatControls2) and (has_fast_math_default(e) or not is_plain):
        m.decorate(id_, NO_MEMBER, Decoration.FPFastMathMode, fast_math_mask(wanted))
        m.need(Capability.FloatControls2)
        return
    if (wanted & _ORDER) != 0:
        m.mark(id_, NO_MEMBER, Decoration.NoContraction)
    if (wanted & ~default & FP_PRESERVE) != 0 and is_float(floats):
        e.preserved |= 1 << floats
