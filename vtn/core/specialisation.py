"""Specialisation constants: which one a caller's key means, and the bits that the caller's value gives it."""

import operator
import struct
from collections.abc import Mapping
from typing import Any

from nir.enums import Base
from nir.types import BITS
from vtn.core.translator import Translator
from vtn.errors import InputError, Location, printable
from vtn.spirv.words import spec_names

_FLOAT_CODES = {Base.float16_t: "<e", Base.float: "<f", Base.double: "<d"}


def by_spec_id(module: bytes, given: Mapping[Any, Any]) -> dict[int, Any]:
    """The caller's values under their SpecIds. Vulkan ignores an id that the module lacks, but a name must exist."""
    names = spec_names(module) if any(isinstance(key, str) for key in given) else {}
    values: dict[int, Any] = {}
    for key, value in given.items():
        if isinstance(key, str):
            spec_id = _id_named(key, names)
        elif hasattr(key, "__index__"):
            spec_id = operator.index(key)
        else:
            raise TypeError(f"spec_constants has the key {key!r}, expected a name or a SpecId, which is an int")
        if spec_id in values:
            raise InputError(f"specialisation constant {spec_id} is given twice, by its name and by its SpecId")
        if value is not None:
            values[spec_id] = value
    return values


def _id_named(name: str, names: dict[str, set[int]]) -> int:
    if name not in names:
        known = f"it has {printable(', '.join(names))}" if names else "it names none, so give a SpecId"
        raise InputError(f"the module has no specialisation constant named {name!r}; {known}")
    if len(names[name]) > 1:
        raise InputError(f"the SpecIds {sorted(names[name])} all have the name {name!r}, so give a SpecId")
    return min(names[name])


def specialised_bits(t: Translator, spec_id: int, value: Any) -> int:
    """The bits of the current result, which is a scalar.

    A Python number is converted to the constant's type. Bytes, and a NumPy scalar of its size, are its bits.
    """
    base, size = t.type.base, t.type.size
    kind = "boolean" if base == Base.bool else f"{8 * size}-bit {'float' if t.type.is_float() else 'integer'}"
    try:
        bits = _bits(value, base, size)
    except (TypeError, ValueError, OverflowError, struct.error):
        message = f"specialisation constant {spec_id} is a {kind}, and cannot be {value!r}"
        raise InputError(message, Location(word=t.start >> 2)) from None
    # NumPy lacks the other float types, so an integer is the natural way to give their bits.
    if hasattr(value, "dtype") and value.nbytes == size and (value.dtype.kind == "f") != (base in _FLOAT_CODES):
        t.warn(f"specialisation constant {spec_id} is a {kind}, so it takes the bits of {value!r} and not its value")
    return bits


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
    if number != value or not -(1 << (8 * size - 1)) <= number < (1 << (8 * size)):
        raise ValueError
    return int(number != 0) if base == Base.bool else number % (1 << (8 * size))


def _float_bytes(value: float, base: int) -> bytes:
    if base in _FLOAT_CODES:
        return struct.pack(_FLOAT_CODES[base], value)
    import numpy as np

    from nir.evaluate import evaluate

    opcode = {Base.bfloat16_t: "f2bf", Base.e4m3fn_t: "f2e4m3fn", Base.e5m2_t: "f2e5m2"}[base]
    return evaluate(opcode, np.array([[value]], np.float32).view(np.uint32)).tobytes()


def specialised_bytes(t: Translator, spec_id: int, default: bytes, base: int, fixed_size: bool) -> bytes:
    """The content of the current result, which is an array of data or a string. A caller gives text or an array."""
    value = (t.spec_constants or {}).get(spec_id)
    if value is None:
        data = default
    elif isinstance(value, str):
        data = value.encode(errors="surrogateescape")
    elif isinstance(value, bytes | bytearray) or hasattr(value, "tobytes"):
        data = bytes(value) if isinstance(value, bytes | bytearray) else value.tobytes()
    else:
        message = f"{t.describe(t.id)} takes text, bytes or an array, not {value!r}"
        raise InputError(message, Location(word=t.start >> 2))
    if fixed_size and len(data) != len(default):
        message = f"{t.describe(t.id)} takes {len(default)} bytes, and is given {len(data)}"
        raise InputError(message, Location(word=t.start >> 2))
    t.note_spec_constant(spec_id, base, max(8 * len(data) // BITS[base], 1), int.from_bytes(data, "little"))
    return data
