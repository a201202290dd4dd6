"""The bits of a Python number."""

import math
import struct
from typing import Any, TypeVar, cast

_T = TypeVar("_T")

_FLOAT_CODES = {16: "<e", 32: "<f", 64: "<d"}


def plain(value: _T) -> _T:
    """A NumPy scalar as Python's own number, and anything else as it is."""
    return cast(Any, value).item() if getattr(value, "ndim", None) == 0 else value


def number_bits(number: int | float, bit_size: int, as_float: bool = False) -> int:
    """A float is rounded to the nearest; an integer must fit, as signed or as unsigned."""
    number = plain(number)
    if not as_float and not isinstance(number, float):
        if not -(1 << (bit_size - 1)) <= number < (1 << bit_size):
            raise ValueError(f"{number} does not fit in {bit_size} bits")
        return int(number) % (1 << bit_size)
    if bit_size not in _FLOAT_CODES:
        raise ValueError(f"no float has {bit_size} bits")
    try:
        packed = struct.pack(_FLOAT_CODES[bit_size], float(number))
    except OverflowError:
        packed = struct.pack(_FLOAT_CODES[bit_size], math.inf if number > 0 else -math.inf)
    return int.from_bytes(packed, "little")
