"""A binary module as little-endian bytes, and the little that can be read from one without the grammar."""

from __future__ import annotations

import struct
import sys
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, Final

from librt.strings import BytesWriter, read_u32_le, write_u32_le
from mypy_extensions import i64, u32

from vtn.errors import InputError, InvalidSpirv, Location
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration
from vtn.spirv.magic import BIG_ENDIAN_MAGIC, LITTLE_ENDIAN_MAGIC, MAGICS, why_not_binary
from vtn.spirv.stages import STAGES

MAGIC: Final = 0x07230203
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


def from_varints(data: bytes, limit: int) -> bytes:
    """A word has seven bits in each byte, the lowest first, and its last byte is the one below 0x80.

    It stops once it has more than `limit` bytes.
    """
    out = BytesWriter()
    word: i64 = 0
    shift: i64 = 0
    for index in range(i64(len(data))):
        byte = i64(data[index])
        word |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            write_u32_le(out, u32(word & 0xFFFFFFFF))
            word = shift = 0
        if shift > 28 or len(out) > limit:
            break
    if shift != 0:
        raise ValueError("a word of its code is cut off or too long")
    return out.getvalue()


def _normalise(data: bytes) -> bytes:
    check_size(len(data))
    if not data.startswith(MAGICS):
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


def end_of(module: bytes, start: i64) -> i64:
    """Where the instruction that starts at this byte ends. Raises InvalidSpirv if its word count is impossible."""
    end = start + ((i64(read_u32_le(module, start)) >> 16) << 2)
    if end == start or end > len(module):
        raise _bad_length(start >> 2, (end - start) >> 2, (len(module) - start) >> 2)
    return end


def _bad_length(word: int, count: int, left: int) -> InvalidSpirv:
    cut_off = f"the module is cut off: the instruction takes {count} words, and only {left} are left"
    return InvalidSpirv(cut_off if count != 0 else "the instruction has a word count of 0", Location(word=word))


def instructions(words: array[int], start: int = HEADER_WORDS, until: int = -1) -> Iterator[tuple[int, int, int]]:
    """The opcode of each instruction, and the word offsets of its start and its end.

    It stops ahead of the first whose opcode is `until`, and raises InvalidSpirv at one whose word count is impossible.
    """
    while start < len(words):
        head = words[start]
        opcode, count = head & 0xFFFF, head >> 16
        if opcode == until:
            return
        if not 0 < count <= len(words) - start:
            raise _bad_length(start, count, len(words) - start)
        yield opcode, start, start + count
        start += count


def without_padding(module: bytes) -> bytes:
    """Drop the zero words after the last instruction. A module that is damaged is left for the translator to refuse."""
    if any(module[-4:]):
        return module
    used = (len(module.rstrip(b"\0")) + 3) // 4
    if used <= HEADER_WORDS:
        return module[: 4 * HEADER_WORDS]
    try:
        return module[: 4 * next(end for _, _, end in instructions(unpack(module)) if end >= used)]
    except InvalidSpirv:
        return module


def entry_points(words: object) -> list[tuple[str, str]]:
    """The name and stage of each entry point, in the module's order."""
    module = without_padding(as_module(words))
    stream = unpack(module)
    found: list[tuple[str, str]] = []
    for opcode, start, end in instructions(stream, until=op.Function):
        if opcode == op.Decorate and found:  # a later section has begun
            break
        if opcode == op.EntryPoint:
            name = string_at(module, start + 3, end)
            if name is None:
                raise InvalidSpirv("OpEntryPoint ends before its name does", Location(word=start))
            if stream[start + 1] not in STAGES:
                raise InvalidSpirv(f"unknown execution model {stream[start + 1]}", Location(word=start))
            found.append((name.decode(errors="replace"), STAGES[stream[start + 1]]))
    return found


def spec_ids(module: bytes) -> set[int]:
    """The SpecId of each specialisation constant."""
    return set(_spec_ids_by_result(unpack(module)).values())


def spec_names(module: bytes) -> dict[str, set[int]]:
    """The SpecIds of the specialisation constants that have each name."""
    words = unpack(module)
    ids = _spec_ids_by_result(words)
    names: dict[str, set[int]] = {}
    for opcode, start, end in instructions(words, until=op.Function):
        if opcode == op.Name and (name := string_at(module, start + 2, end)) and words[start + 1] in ids:
            names.setdefault(name.decode(errors="replace"), set()).add(ids[words[start + 1]])
    return names


def _spec_ids_by_result(words: array[int]) -> dict[int, int]:
    return {
        words[start + 1]: words[start + 3]
        for opcode, start, end in instructions(words, until=op.Function)
        if opcode == op.Decorate and end - start > 3 and words[start + 2] == Decoration.SpecId
    }
