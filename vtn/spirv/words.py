"""A binary module as little-endian bytes, and the little that can be read from one without the grammar."""

from __future__ import annotations

import struct
import sys
from array import array

from vtn.errors import InputError, InvalidSpirv, Location
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration
from vtn.spirv.stages import STAGES

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Final

MAGIC: Final = 0x07230203
LITTLE_ENDIAN_MAGIC: Final = b"\x03\x02\x23\x07"
BIG_ENDIAN_MAGIC: Final = b"\x07\x23\x02\x03"
HEADER_WORDS: Final = 5
MAX_MODULE_BYTES: Final = 256 << 20


def as_module(words: object) -> bytes:
    """Little-endian bytes with a whole header, from bytes of either order or from any array or list of words.

    Whole words of zero padding stay: only a walk over the instructions can tell them from operands.
    """
    data = words if type(words) is bytes else _as_bytes(words)
    size = len(data)
    if data.startswith(LITTLE_ENDIAN_MAGIC) and size % 4 == 0 and 4 * HEADER_WORDS <= size <= MAX_MODULE_BYTES:
        return data
    return _normalise(data)


def _as_bytes(words: Any) -> bytes:
    if isinstance(words, (list, tuple)):
        return _from_ints(words)
    try:
        view = memoryview(words)
    except (TypeError, ValueError):
        hint = "; vtn.read_module reads a file and vtn.assemble takes text"
        is_text = isinstance(words, str) or hasattr(words, "__fspath__") or hasattr(words, "read")
        message = f"words must be bytes, or an array or list of ints, not {type(words).__name__}"
        raise TypeError(message + hint if is_text else message) from None
    with view:
        if view.itemsize == 1 or (view.itemsize == 4 and view.format[-1] in "IiLl"):
            check_size(view.nbytes)
            return view.tobytes()
        check_size(4 * (view.nbytes // max(view.itemsize, 1)))
        if view.ndim != 1 or not hasattr(words, "tolist"):
            raise TypeError("words must be a flat array of ints")
    return _from_ints(words.tolist())


def _from_ints(words: Sequence[Any]) -> bytes:
    check_size(4 * len(words))
    try:
        return pack(words)
    except struct.error:
        for index, word in enumerate(words):
            if not hasattr(word, "__index__"):
                raise TypeError(f"word {index} is a {type(word).__name__}, expected an int") from None
            if not 0 <= word <= 0xFFFFFFFF:
                raise InvalidSpirv("the value is not an unsigned 32-bit word", Location(word=index)) from None
        raise


def _normalise(data: bytes) -> bytes:
    check_size(len(data))
    if not data.startswith((LITTLE_ENDIAN_MAGIC, BIG_ENDIAN_MAGIC)):
        from vtn.spirv.inputs.lookalikes import why_not_binary

        raise InvalidSpirv(why_not_binary(data), Location(word=0))
    count = len(data) // 4
    if count < HEADER_WORDS:
        message = f"the module is cut off: it has {len(data)} bytes, and the header alone takes {4 * HEADER_WORDS}"
        raise InvalidSpirv(message, Location(word=count))
    if any(data[4 * count :]):
        message = f"the module is cut off or has stray bytes: {len(data)} bytes are not a whole number of words"
        raise InvalidSpirv(message, Location(word=count))
    words = array("I", data[: 4 * count])
    if data.startswith(BIG_ENDIAN_MAGIC):
        words.byteswap()
    return words.tobytes()


def check_size(size: int) -> None:
    if size > MAX_MODULE_BYTES:
        raise InputError(f"the input is larger than the limit of {MAX_MODULE_BYTES >> 20} MiB")


def pack(words: Sequence[int]) -> bytes:
    return struct.Struct(f"<{len(words)}I").pack(*words)


def unpack(module: bytes) -> array[int]:
    words = array("I", module[: len(module) & ~3])
    if sys.byteorder == "big":
        words.byteswap()
    return words


def string_at(module: bytes, start: int, end: int) -> bytes | None:
    """The literal string that starts at word `start`, or None if it has no terminator before word `end`."""
    terminator = module.find(0, 4 * start, 4 * end)
    return module[4 * start : terminator] if terminator >= 0 else None


def instruction_end(words: array[int], offset: int) -> int:
    """The offset of the instruction after the one at `offset`."""
    count = words[offset] >> 16
    if count == 0:
        raise InvalidSpirv("the instruction has a word count of 0", Location(word=offset))
    if offset + count > len(words):
        message = f"the module is cut off: the instruction takes {count} words, and only {len(words) - offset} are left"
        raise InvalidSpirv(message, Location(word=offset))
    return offset + count


def without_padding(module: bytes) -> bytes:
    """Drop the zero words after the last instruction. A module that is damaged is left for the translator to refuse."""
    if any(module[-4:]):
        return module
    used = (len(module.rstrip(b"\0")) + 3) // 4
    words = unpack(module)
    offset = HEADER_WORDS
    while offset < used:
        if words[offset] >> 16 == 0:
            return module
        offset += words[offset] >> 16
    return module[: 4 * offset]


def _declarations(words: array[int], opcode: int, later: int = op.Function) -> list[tuple[int, int]]:
    """Where each instruction with this opcode starts and ends, as far as the first function.

    Once there is one, the search also ends at `later`, an opcode of a later section.
    """
    found = []
    offset = HEADER_WORDS
    while offset < len(words) and words[offset] & 0xFFFF != op.Function:
        end = instruction_end(words, offset)
        if words[offset] & 0xFFFF == opcode:
            found.append((offset, end))
        elif found and words[offset] & 0xFFFF == later:
            break
        offset = end
    return found


def entry_points(words: object) -> list[tuple[str, str]]:
    """The name and stage of each entry point, in the module's order."""
    module = without_padding(as_module(words))
    stream = unpack(module)
    found = []
    for offset, end in _declarations(stream, op.EntryPoint, op.Decorate):
        name = string_at(module, offset + 3, end)
        if name is None:
            raise InvalidSpirv("OpEntryPoint ends before its name does", Location(word=offset))
        if stream[offset + 1] not in STAGES:
            raise InvalidSpirv(f"unknown execution model {stream[offset + 1]}", Location(word=offset))
        found.append((name.decode(errors="replace"), STAGES[stream[offset + 1]]))
    return found


def spec_ids(module: bytes) -> set[int]:
    """The SpecId of each specialisation constant."""
    words = unpack(module)
    decorations = _declarations(words, op.Decorate)
    return {words[at + 3] for at, end in decorations if end - at > 3 and words[at + 2] == Decoration.SpecId}


def spec_names(module: bytes) -> dict[str, set[int]]:
    """The SpecIds of the specialisation constants that have each name."""
    words = unpack(module)
    ids = {
        words[at + 1]: words[at + 3]
        for at, end in _declarations(words, op.Decorate)
        if end - at > 3 and words[at + 2] == Decoration.SpecId
    }
    names: dict[str, set[int]] = {}
    for at, end in _declarations(words, op.Name):
        if end - at > 2 and words[at + 1] in ids and (name := string_at(module, at + 2, end)):
            names.setdefault(name.decode(errors="replace"), set()).add(ids[words[at + 1]])
    return names
