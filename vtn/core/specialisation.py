"""The bits of a specialisation constant, from the value that a caller gives."""

import operator
import struct
from collections.abc import Mapping
from typing import Any

from nir.enums import Base
from vtn.core.translator import Translator
from vtn.errors import InputError, Location

_FLOAT_CODES = {Base.float16_t: "<e", Base.float: "<f", Base.double: "<d"}


def check_keys(spec_constants: Mapping[int, Any]) -> Mapping[int, Any]:
    for key in spec_constants:
        if not hasattr(key, "__index__"):
            raise TypeError(f"spec_constants has the key {key!r}, expected a SpecId, which is an int")
    return spec_constants


def specialised_bits(t: Translator, spec_id: int) -> int | None:
    """For the current result; None if the caller leaves it alone.

    A Python number is converted to the constant's type. Bytes, and a NumPy scalar of its size, are its bits.
    """
    value = (t.spec_constants or {}).get(spec_id)
    if value is None:
        return None
    try:
        return _bits(value, t.type.base, t.type.size)
    except (TypeError, ValueError, OverflowError, struct.error):
        kind = (
            "boolean"
            if t.type.base == Base.bool
            else f"{8 * t.type.size}-bit {'float' if t.type.is_float() else 'integer'}"
        )
        message = f"specialisation constant {spec_id} is a {kind}, and cannot be {value!r}"
        raise InputError(message, Location(word=t.start >> 2)) from None


def _bits(value: Any, base: int, size: int) -> int:
    if getattr(value, "nbytes", None) == size:
        value = value.tobytes()
    if isinstance(value, bytes | bytearray):
        if len(value) != size:
            raise ValueError
        bits = int.from_bytes(value, "little")
        return int(bits != 0) if base == Base.bool else bits
    if isinstance(value, str):
        raise TypeError
    if base >= Base.float16_t:
        return int.from_bytes(_float_bytes(float(value), base), "little")
    number = operator.index(value) if hasattr(value, "__index__") else int(value)
    if number != value or not -(1 << 8 * size - 1) <= number < 1 << 8 * size:
        raise ValueError
    return int(number != 0) if base == Base.bool else number & (1 << 8 * size) - 1


def _float_bytes(value: float, base: int) -> bytes:
    if base in _FLOAT_CODES:
        return struct.pack(_FLOAT_CODES[base], value)
    import numpy as np

    from nir.evaluate import evaluate

    opcode = {Base.bfloat16_t: "f2bf", Base.e4m3fn_t: "f2e4m3fn", Base.e5m2_t: "f2e5m2"}[base]
    return evaluate(opcode, np.array([[value]], np.float32).view(np.uint32)).tobytes()


def specialised_bytes(t: Translator, value: Any, size: int | None) -> bytes:
    """For an array of data or a string: text, bytes or a NumPy array. A size of None allows any."""
    if isinstance(value, str):
        value = value.encode(errors="surrogateescape")
    if not (isinstance(value, bytes | bytearray) or hasattr(value, "tobytes")):
        raise InputError(
            f"{t.describe(t.id)} takes text, bytes or an array, not {value!r}", Location(word=t.start >> 2)
        )
    data = bytes(value) if isinstance(value, bytes | bytearray) else value.tobytes()
    if size is not None and len(data) != size:
        raise InputError(
            f"{t.describe(t.id)} takes {size} bytes, and is given {len(data)}", Location(word=t.start >> 2)
        )
    return data
