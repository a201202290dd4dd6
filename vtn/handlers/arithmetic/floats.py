"""Float constants that expansions use, at each width."""

from __future__ import annotations

import struct
from typing import Final, final

from mypy_extensions import i64

from nir.builder import Def, bits_of
from vtn.core.translator import Translator


@final
class Float:
    def __init__(self, value: float) -> None:
        half, single, double = struct.unpack("<hiq", struct.pack("<efd", value, value, value))
        self._half: i64 = half
        self._single: i64 = single
        self._double: i64 = double

    def like(self, t: Translator, value: Def) -> Def:
        """A scalar as wide as `value`."""
        bits = bits_of(value)
        return t.b.imm(self._single if bits == 32 else self._double if bits == 64 else self._half, bits)


ZERO: Final = Float(0)
ONE: Final = Float(1)
TWO: Final = Float(2)
THREE: Final = Float(3)
INFINITY: Final = Float(float("inf"))
RADIANS_PER_DEGREE: Final = Float(3.141592653589793 / 180)
DEGREES_PER_RADIAN: Final = Float(180 / 3.141592653589793)
