"""Split assembly text into tokens. Their positions are only worked out for an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from vtn.errors import Location

_STRING_START: Final = r'"(?:[^"\\]++|\\.)*+'
# A string left open runs to the end of the text.
_match_string_or_comment: Final = re.compile(rf'{_STRING_START}"?|;[^\r\n]*+', re.DOTALL).match
_STRING: Final = re.compile(_STRING_START + '"', re.DOTALL)
_ESCAPE: Final = re.compile(r"\\(.)", re.DOTALL)
_WORD: Final = re.compile(r"\S+")


def _strings_and_comments(text: str) -> list[tuple[int, int]]:
    """Where each string and comment starts and ends. str.find passes the rest far faster than a pattern can."""
    spans: list[tuple[int, int]] = []
    string, comment = _find(text, '"', 0), _find(text, ";", 0)
    while match := _match_string_or_comment(text, min(string, comment)):
        end = match.end()
        spans.append((min(string, comment), end))
        if string < end:
            string = _find(text, '"', end)
        if comment < end:
            comment = _find(text, ";", end)
    return spans


def _find(text: str, char: str, start: int) -> int:
    found = text.find(char, start)
    return len(text) if found < 0 else found


def tokenise(text: str) -> list[str]:
    tokens: list[str] = []
    position = 0
    for start, end in _strings_and_comments(text):
        tokens.extend(text[position:start].split())
        if text[start] == '"':
            tokens.append(text[start:end])
        position = end
    tokens.extend(text[position:].split())
    return tokens


def token_offsets(text: str) -> Iterator[int]:
    """Where each token of tokenise(text) starts."""
    position = 0
    for start, end in _strings_and_comments(text):
        yield from map(re.Match.start, _WORD.finditer(text, position, start))
        if text[start] == '"':
            yield start
        position = end
    yield from map(re.Match.start, _WORD.finditer(text, position))


def unquote(token: str) -> str | None:
    """The text of a string token, or None if the token is not a closed string."""
    if "\\" in token:
        return _ESCAPE.sub(r"\1", token[1:-1]) if _STRING.fullmatch(token) else None
    return token[1:-1] if len(token) > 1 and token.endswith('"') else None


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def shorten(text: str, limit: int = 160) -> str:
    return text if len(text) <= limit else text[:limit] + "..."


def text_location(text: str, offset: int, line: int | None = None) -> Location:
    """The line and column of an offset, quoting that line. A caller that has counted lines can give `line`."""
    start = text.rfind("\n", 0, offset) + 1
    shown = max(start, offset - 100)
    quoted = shorten(text[shown : offset + 200].partition("\n")[0].strip())
    return Location(line=line or text.count("\n", 0, offset) + 1, column=offset - start + 1, instruction=quoted)
