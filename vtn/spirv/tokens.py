"""Split assembly text into tokens. Their positions are only worked out for an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from vtn.errors import Location

_STRING_START: Final = r'"(?:[^"\\]++|\\.)*+'
# Between strings and comments, str.split does the work. A string left open runs to the end of the text.
_STRING_OR_COMMENT: Final = re.compile(rf'({_STRING_START}"?|;[^\r\n]*+)', re.DOTALL)
_STRING: Final = re.compile(_STRING_START + '"', re.DOTALL)
_ESCAPE: Final = re.compile(r"\\(.)", re.DOTALL)
_WORD: Final = re.compile(r"\S+")


def tokenise(text: str) -> list[str]:
    tokens: list[str] = []
    for index, piece in enumerate(_STRING_OR_COMMENT.split(text)):
        if index % 2 == 0:
            tokens += piece.split()
        elif piece[0] == '"':
            tokens.append(piece)
    return tokens


def token_offsets(text: str) -> Iterator[int]:
    """Where each token of tokenise(text) starts."""
    start = 0
    for special in _STRING_OR_COMMENT.finditer(text):
        yield from (word.start() for word in _WORD.finditer(text, start, special.start()))
        if text[special.start()] == '"':
            yield special.start()
        start = special.end()
    yield from (word.start() for word in _WORD.finditer(text, start))


def unquote(token: str) -> str | None:
    """The text of a string token, or None if the token is not a closed string."""
    if not _STRING.fullmatch(token):
        return None
    return _ESCAPE.sub(r"\1", token[1:-1]) if "\\" in token else token[1:-1]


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
