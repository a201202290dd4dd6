"""Float controls, in three steps: gather the entry point's modes, check them, and apply them to instructions.

`Translator.float_modes` holds (execution mode, type's base, fast-math mask, offset) for each mode gathered.
`Translator.float_defaults` holds a byte of `Fp` flags for each float base.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import FP_EXACT, FP_PRESERVE, FP_STRICT, RELAXED, Base, Fp, FpDefault, Info
from vtn.core.decorations import find, operand_of
from vtn.core.ids import Mark
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type
from vtn.spirv.generated.enums import Decoration, ExecutionMode, FPFastMathMode
from vtn.spirv.names import name_of

NAN_AND_INF: Final[i64] = Fp.preserve_nan | Fp.preserve_inf

_EACH_BASE: Final = 0x010101010101
# OpenCL lets a compiler fuse, and nothing else.
_KERNEL_FLAGS: Final[i64] = FP_STRICT & ~Fp.no_contract
KERNEL_DEFAULTS: Final[i64] = _EACH_BASE * _KERNEL_FLAGS
_BASES: Final = {16: Base.float16_t, 32: Base.float, 64: Base.double}

# Each mode has this bit for 16-bit floats in Mesa's float_controls_execution_mode. Those for 32 and 64 follow it.
SHADER_WIDE: Final = {
    ExecutionMode.DenormPreserve: 1,
    ExecutionMode.DenormFlushToZero: 8,
    ExecutionMode.RoundingModeRTE: 0x40,
    ExecutionMode.RoundingModeRTZ: 0x200,
}
FORBIDDEN_WITHOUT: Final = {
    FPFastMathMode.NSZ: Fp.preserve_signed_zero,
    FPFastMathMode.NotInf: Fp.preserve_inf,
    FPFastMathMode.NotNaN: Fp.preserve_nan,
    FPFastMathMode.AllowContract: Fp.no_contract,
    FPFastMathMode.AllowReassoc: Fp.no_reassoc,
    FPFastMathMode.AllowTransform: Fp.no_transform,
    FPFastMathMode.AllowRecip: Fp.no_recip,
}
_KNOWN_BITS: Final = 0x7001F
# One entry point cannot have both modes of a pair: for the same type if the flag is set, or else at all.
_CONFLICTS: Final = [
    (ExecutionMode.DenormPreserve, ExecutionMode.DenormFlushToZero, True),
    (ExecutionMode.RoundingModeRTE, ExecutionMode.RoundingModeRTZ, True),
    (ExecutionMode.FPFastMathDefault, ExecutionMode.FPFastMathDefault, True),
    (ExecutionMode.FPFastMathDefault, ExecutionMode.ContractionOff, False),
    (ExecutionMode.FPFastMathDefault, ExecutionMode.SignedZeroInfNanPreserve, False),
]


# Gather


def gather(t: Translator, mode: i64) -> None:
    """Read the operands of one of the float execution modes."""
    base: i64 = Base.void
    mask: i64 = 0
    if mode == ExecutionMode.FPFastMathDefault:
        type_ = t.next_type()
        if type_.kind != Kind.scalar or not type_.is_float():
            raise t.invalid(f"FPFastMathDefault is for the type {type_.describe()}, expected a float scalar")
        base, mask = type_.base, t.literal()
        if not t.operand_type().is_integer() or t.operand_type().size != 4:
            raise t.unexpected(t.operand, "a 32-bit integer, as it is the mask of FPFastMathDefault")
        if t.ids.has(t.operand, Mark.specialised):
            raise t.invalid(f"the mask of FPFastMathDefault cannot be the specialisation constant %{t.operand}")
        _check_mask(t, mask, "FPFastMathDefault")
        if (mask & FPFastMathMode.Fast) != 0:
            raise t.invalid("FPFastMathDefault cannot be combined with the Fast bit")
    elif mode != ExecutionMode.ContractionOff:
        bits = t.word()
        if bits not in _BASES:
            raise t.invalid(f"the mode is for {bits}-bit floats, expected 16, 32 or 64")
        base = _BASES[bits]
    _check_modes(t, mode, base)
    if not any(known[:3] == (mode, base, mask) for known in t.float_modes):
        t.float_modes += ((mode, base, mask, t.start),)
    settle(t)


def settle(t: Translator) -> None:
    """Work out the defaults and the shader-wide modes from those gathered so far."""
    t.has_fast_math_default = any(mode[0] == ExecutionMode.FPFastMathDefault for mode in t.float_modes)
    defaults = _EACH_BASE * (FP_STRICT if t.has_fast_math_default else _KERNEL_FLAGS if t.kernel else 0)
    shader_wide = 0
    for mode, base, mask, _ in t.float_modes:
        width = base - Base.float16_t
        if mode == ExecutionMode.FPFastMathDefault:
            defaults = (defaults & ~(255 << (8 * width))) | (_flags_of(mask) << (8 * width))
        elif mode == ExecutionMode.ContractionOff:
            defaults |= _EACH_BASE * FP_EXACT
        elif mode == ExecutionMode.SignedZeroInfNanPreserve:
            defaults |= FP_PRESERVE << (8 * width)
        else:
            shader_wide |= SHADER_WIDE[mode] << width
    t.float_defaults = defaults
    for mode, base, mask, _ in t.float_modes:
        if mode == ExecutionMode.FPFastMathDefault and base <= Base.double:
            t.b.set_info(Info.fp_default_16 + base - Base.float16_t, _flags_of(mask) | FpDefault.fast_math_default)
        elif mode == ExecutionMode.SignedZeroInfNanPreserve:
            t.b.set_info(Info.fp_default_16 + base - Base.float16_t, FP_PRESERVE)
    if shader_wide != 0:
        t.b.set_info(Info.float_controls_execution_mode, shader_wide)


# Check


def _check_modes(t: Translator, mode: i64, base: i64) -> None:
    for other, other_base, _, offset in t.float_modes:
        for first, second, same_type in _CONFLICTS:
            paired = (mode == first and other == second) or (mode == second and other == first)
            if paired and (base == other_base or not same_type):
                this, that = name_of("ExecutionMode", mode), name_of("ExecutionMode", other)
                scope = " for the same type" if same_type else ""
                raise t.invalid(f"{this} cannot be combined with the {that} at word {offset >> 2}{scope}")


def _check_mask(t: Translator, mask: i64, what: str) -> None:
    if (mask & ~_KNOWN_BITS) != 0:
        raise t.invalid(f"{what} has the unknown bits {hex(mask & ~_KNOWN_BITS)}")
    needed = FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc
    if (mask & FPFastMathMode.AllowTransform) != 0 and (mask & needed) != needed:
        raise t.invalid(f"{what} has AllowTransform, which needs both AllowContract and AllowReassoc")


def check_decorations(t: Translator) -> None:
    """Check the float decorations of the current result."""
    fast_math = find(t, t.id, Decoration.FPFastMathMode)
    if find(t, t.id, Decoration.NoContraction) != 0:
        if fast_math != 0:
            raise t.invalid(f"{t.describe(t.id)} cannot have both NoContraction and FPFastMathMode")
        if t.has_fast_math_default:
            raise t.invalid(f"{t.describe(t.id)} has NoContraction, which cannot be combined with FPFastMathDefault")
    if fast_math != 0:
        mask = operand_of(t, fast_math)
        _check_mask(t, mask, "FPFastMathMode")
        if (mask & FPFastMathMode.Fast) != 0 and t.has_fast_math_default:
            raise t.invalid(
                f"{t.describe(t.id)} has FPFastMathMode Fast, which cannot be combined with FPFastMathDefault"
            )


# Apply


def _flags_of(mask: i64) -> i64:
    flags: i64 = 0
    if (mask & FPFastMathMode.Fast) == 0:
        for allowed, flag in FORBIDDEN_WITHOUT.items():
            if (mask & allowed) == 0:
                flags |= flag
    return flags


def _default(t: Translator, type_: Type) -> i64:
    return (t.float_defaults >> (8 * (type_.base - Base.float16_t))) & 255


def _decorated(t: Translator, flags: i64) -> i64:
    if not t.ids.has(t.id, Mark.float_decorated):
        return flags
    fast_math = find(t, t.id, Decoration.FPFastMathMode)
    if fast_math != 0:
        flags = _flags_of(operand_of(t, fast_math))
        if (flags & FP_PRESERVE) != 0:
            t.b.set_info(Info.asks_to_preserve, 1)
        return flags
    return flags | FP_EXACT if find(t, t.id, Decoration.NoContraction) != 0 else flags


def precision_of(t: Translator) -> i64:
    """RelaxedPrecision means something to 32-bit floats alone here. Dropping it from an integer is always right."""
    return RELAXED if find(t, t.id, Decoration.RelaxedPrecision) != 0 and t.type.base == Base.float else 0


def apply(t: Translator, type_: Type, forced: i64 = 0) -> None:
    """Give their flags to the instructions that compute the current result, by arithmetic on `type_`."""
    if type_.base < Base.float16_t or type_.base > Base.double:
        raise t.invalid(f"the instruction works on the type {type_.describe()}, expected 16-, 32- or 64-bit floats")
    t.b.fp = _decorated(t, _default(t, type_)) | forced | precision_of(t)


def apply_mixed(t: Translator, first: Type, second: Type) -> None:
    """Do as `apply` does for two types, of which one may be an integer. What a default allows holds for both."""
    flags = _default(t, first if first.is_float() else second)
    if first.is_float() and second.is_float():
        flags = flags & _default(t, second) if t.has_fast_math_default else flags | _default(t, second)
    t.b.fp = _decorated(t, flags) | precision_of(t)
