"""What `convert_alu_types` means, as a chain of ALU opcodes. Its lowering and the simulator both follow this."""

import re
from typing import NamedTuple

from nir.errors import ValidationError

_ROUND_TO_INTEGER = {"rtne": "fround_even", "ru": "fceil", "rd": "ffloor"}


class Link(NamedTuple):
    op: str
    limit: int | None = None  # the second source, at the width of the first


def _split(type_name: str) -> tuple[str, int]:
    match = re.fullmatch(r"(float|int|uint)(\d+)", type_name)
    if not match:
        raise ValidationError(f"convert_alu_types cannot convert {type_name}")
    return match[1][0], int(match[2])


def conversion_chain(src_type: str, dest_type: str, rounding_mode: str, saturate: bool) -> list[Link]:
    """The arguments are the intrinsic's indices."""
    (source, source_bits), (dest, bits) = _split(src_type), _split(dest_type)
    if dest == "f":
        is_exact = source == "f" and bits >= source_bits
        return [Link(f"{source}2f{bits}" + ("" if is_exact or rounding_mode == "undef" else f"_{rounding_mode}"))]
    if source == "f":
        rounding = [Link(_ROUND_TO_INTEGER[rounding_mode])] if rounding_mode in _ROUND_TO_INTEGER else []
        return [*rounding, Link(f"f2{dest}{bits}" + "_sat" * saturate)]
    chain, magnitude = [], bits - (dest == "i")
    if saturate and source == "i" and (dest == "u" or bits < source_bits):
        chain.append(Link("imax", -(1 << magnitude) if dest == "i" else 0))
    if saturate and magnitude < source_bits - (source == "i"):
        chain.append(Link(f"{source}min", (1 << magnitude) - 1))
    return [*chain, Link(f"{source}2{source}{bits}")]
