"""Read a module that was written out as numbers: a C array of words or bytes, a hex listing, or hex words in a log."""

from __future__ import annotations

import re
from typing import NamedTuple

from vtn.errors import InputError, Location
from vtn.spirv.text.tokens import shorten
from vtn.spirv.words import MAX_MODULE_BYTES, pack


class _Spelling(NamedTuple):
    magic: str  # the magic number, in either byte order
    number: str  # any one number
    base: int
    bits: int


_SUFFIX = r"(?:ul?|_?u32|_?u8)?"
_NEXT = _SUFFIX + r"[\s,]++"
_SPELLINGS = (
    _Spelling(r"0x0?(?:7230203|3022307)", r"0x[0-9a-f]{1,8}|0", 16, 32),
    _Spelling(r"07230203|03022307", r"[0-9a-f]{8}", 16, 32),
    _Spelling(r"7230203", r"[0-9a-f]{1,8}", 16, 32),
    _Spelling(r"119734787", r"[0-9]{1,10}", 10, 32),
    _Spelling(rf"0x0?3{_NEXT}0x0?2{_NEXT}0x23{_NEXT}0x0?7", r"0x[0-9a-f]{1,2}|0", 16, 8),
    _Spelling(rf"0x0?7{_NEXT}0x23{_NEXT}0x0?2{_NEXT}0x0?3", r"0x[0-9a-f]{1,2}|0", 16, 8),
    _Spelling(rf"03{_NEXT}02{_NEXT}23{_NEXT}07|07{_NEXT}23{_NEXT}02{_NEXT}03", r"[0-9a-f]{2}", 16, 8),
    _Spelling(rf"3{_NEXT}2{_NEXT}35{_NEXT}7", r"[0-9]{1,3}", 10, 8),
)
_FLAGS = re.ASCII | re.IGNORECASE
_MAGIC = re.compile(r"\b(?:" + "|".join(f"({each.magic})" for each in _SPELLINGS) + rf"){_SUFFIX}\b", _FLAGS)
_COMMENT = re.compile(r"//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LOG_PREFIX = re.compile(r"^.*[:\]|>]", re.MULTILINE)
_CLOSERS = {"{": "}", "[": "]"}
_PLAIN_HEX = re.compile(r"\s*+(?:03022307|07230203)[0-9a-f]{8}[0-9a-f\s]*+", _FLAGS)
_LISTING = re.compile(r"0{6,8}:?+ ++(?:03 ?02 ?23 ?07|07 ?23 ?02 ?03|0203 0723).*+\n0{3}[0-9a-f]{3,5}\b", _FLAGS)
_LISTING_ROW = re.compile(r"([0-9a-f]{6,8})(?::((?: [0-9a-f]++)++)|((?: ++[0-9a-f]++)*+))", _FLAGS)


def without_comments(text: str) -> str:
    """C's comments become blanks, and lines keep their numbers."""
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


def read_listing(text: str) -> bytes | None:
    """The bytes that `xxd`, `xxd -p`, `hexdump` or `od -x` lists, if `text` is such a listing of a module."""
    if _PLAIN_HEX.fullmatch(text):
        return _from_hex("".join(text.split()), 1)
    if not _LISTING.match(text):
        return None
    failures = []
    for base in (16, 8, 10):  # the offsets are in the one that makes the rows meet
        try:
            return _join_rows(text, base)
        except InputError as error:
            failures.append(error)
    raise max(failures, key=lambda error: error.location.line or 0)


def _join_rows(text: str, base: int) -> bytes:
    data, above, repeats = bytearray(), b"", False
    for line, row in enumerate(text.splitlines(), 1):
        if row.strip() == "*":  # the row above, as often as the next offset needs
            repeats = True
            continue
        if not (found := _LISTING_ROW.match(row)):
            break
        offset = sum(int(digit, 16) * base**place for place, digit in enumerate(reversed(found[1])))
        if repeats and above and offset <= MAX_MODULE_BYTES:
            data += above * ((offset - len(data)) // len(above))
        if offset > len(data) or offset <= len(data) - 4:  # od fills the last word
            raise InputError(f"this row is at byte {offset}, expected {len(data)}", Location(line=line))
        above, repeats = _from_hex("".join((found[2] or found[3]).split()), line), False
        data += above
    if data.startswith(b"\2\3\7\x23") and len(data) % 2 == 0:  # 16-bit numbers
        data[::2], data[1::2] = data[1::2], data[::2]
    return bytes(data)


def _from_hex(digits: str, line: int) -> bytes:
    if len(digits) % 2:
        raise InputError("the listing is cut off in the middle of a byte", Location(line=line))
    return bytes.fromhex(digits)


def read_dump(text: str) -> bytes | None:
    """The bytes that the numbers in `text`, which has no comments, spell from the magic number on, if it has one."""
    magic = _MAGIC.search(text)
    if magic is None or magic.lastindex is None:
        return None
    spelling = _SPELLINGS[magic.lastindex - 1]
    number = re.compile(f"({spelling.number}){_SUFFIX}", _FLAGS)
    first_line = text.count("\n", 0, magic.start()) + 1
    closer = _CLOSERS.get(text[: magic.start()].rstrip()[-1:])
    if closer:
        body, closed, rest = text[magic.start() :].partition(closer)
        if not closed:
            raise InputError(f"the array is cut off: it has no closing '{closer}'", Location(line=first_line))
        if re.search(rf"[{{\[]\s*+(?:{spelling.magic})", rest, _FLAGS):
            raise InputError("the text holds more than one module; give each a file of its own")
        rows = _rows(body)
    else:
        rows = _rows(_LOG_PREFIX.sub("", text[magic.start() :]))
        while rows and not (rows[-1] and number.fullmatch(rows[-1][0])):
            rows.pop()  # the log goes on after the dump

    values = []
    for line, row in enumerate(rows, first_line):
        for item in row:
            match = number.fullmatch(item)
            if not match or (value := int(match[1], spelling.base)) >> spelling.bits:
                message = f"expected {spelling.bits} bits in base {spelling.base}, found {shorten(item, 40)!r}"
                raise InputError(message, Location(line=line))
            values.append(value)
    return pack(values) if spelling.bits == 32 else bytes(values)


def _rows(text: str) -> list[list[str]]:
    return [line.split() for line in text.replace(",", " ").split("\n")]
