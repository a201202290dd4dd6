"""The words and numbers of a script, a statement at a time."""

import difflib
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from drivers.errors import ScriptError, UsageError

MAX_FILE_BYTES = 64 << 20

Number = int | float

# Brackets and commas only decorate, so they count as space.
_WORD = re.compile(r'"(?:[^"\\]|\\.)*+"|#.*|[^\s(),#]+')
_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]{1,16}|[0-9]{1,40})")
_FLOAT = re.compile(
    r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?|nan|inf(?:inity)?)", re.IGNORECASE | re.ASCII
)


class Tolerance(NamedTuple):
    value: float
    percent: bool


def to_number(word: str) -> Number | None:
    if _INTEGER.fullmatch(word):
        return int(word, 16 if "x" in word or "X" in word else 10)
    return float(word) if _FLOAT.fullmatch(word) else None


def read_file(path: str) -> bytes:
    """The bytes of a script, or of a file that it names."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise ScriptError(path, 0, f"cannot read it: {getattr(error, 'strerror', error)}") from error
    if len(data) > MAX_FILE_BYTES:
        raise ScriptError(path, 0, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def decode(path: str, data: bytes) -> str:
    if b"\0" in data:
        raise ScriptError(path, 0, "it is UTF-16 text or binary; a script is UTF-8 text")
    return data.decode("utf-8-sig", "replace")


class Reader:
    """`statement` moves to the next line that has words; the other methods take words from that line."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = re.split(r"\r\n|\n|\r", text)
        self.line = 0  # of the last line read, counting from 1
        self.end = len(self.lines)  # no statement is read past this line
        self._words: list[str] = []  # reversed

    def fail(self, reason: str) -> NoReturn:
        raise ScriptError(self.path, self.line, reason)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Give the current line to what formats, images and pipeline state refuse."""
        try:
            yield
        except UsageError as error:
            raise ScriptError(self.path, self.line, str(error)) from None

    def statement(self) -> bool:
        self.finish()
        words: list[str] = []
        while self.line < self.end:
            words += [word for word in _WORD.findall(self.lines[self.line]) if word[0] != "#"]
            self.line += 1
            if words and words[-1] == "\\":
                words.pop()
            elif words:
                break
        self._words = words[::-1]
        return bool(words)

    def finish(self) -> None:
        if self._words:
            self.fail(f"unexpected {self.found} at the end of the statement")

    def block(self, name: str) -> Iterator[None]:
        """Stop at each word up to END, on whichever line. The caller takes at least that word."""
        start = self.line
        while self._words or self.statement():
            if self.accept("END"):
                return
            yield
        raise ScriptError(self.path, start, f"{name} has no END")

    def text_block(self, name: str) -> str:
        """The lines up to END, as they are. END stands first on its line, or last after code."""
        self.finish()
        start = self.line
        for index in range(start, len(self.lines)):
            code, found, rest = self.lines[index].partition("END")
            ends = not code.strip() or (code.rstrip().endswith("}") and "//" not in code)
            if found and ends and rest.lstrip()[:1] in ("", "#"):
                self.line = index + 1
                return "\n".join([*self.lines[start:index], code])
        self.fail(f"{name} has no END")

    @property
    def next(self) -> str:
        return self._words[-1] if self._words else ""

    @property
    def found(self) -> str:
        return repr(self.next[:60]) if self._words else "the end of the line"

    @property
    def at_number(self) -> bool:
        return to_number(self.next.removesuffix("%")) is not None

    def accept(self, word: str) -> bool:
        matches = self.next == word
        if matches:
            self._words.pop()
        return matches

    def rest(self) -> list[str]:
        words, self._words = self._words[::-1], []
        return words

    def word(self, what: str) -> str:
        if not self._words:
            self.fail(f"expected {what}, found the end of the line")
        word = self._words.pop()
        return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word

    def expect(self, word: str) -> None:
        self.choice([word])

    def choice(self, choices: Collection[str], what: str = "") -> str:
        if self.next in choices:
            return self._words.pop()
        by_case = {choice.lower(): choice for choice in choices}
        close = difflib.get_close_matches(self.next[:60].lower(), by_case, 1, 0.75) if len(choices) > 1 else []
        hint = f"; did you mean {by_case[close[0]]}?" if close else ""
        self.fail(f"expected {what or ' or '.join(choices)}, found {self.found}{hint}")

    def number(self, what: str = "a number") -> Number:
        value = to_number(self.next)
        if value is None:
            self.fail(f"expected {what}, found {self.found}")
        self._words.pop()
        return value

    def real(self, what: str = "a number") -> float:
        return float(self.number(what))

    def integer(self, what: str, lowest: int = 0, highest: int = 0xFFFFFFFF) -> int:
        value = to_number(self.next)
        if not isinstance(value, int) or not lowest <= value <= highest:
            self.fail(f"expected {what} (an integer from {lowest} to {highest}), found {self.found}")
        self._words.pop()
        return value

    def keyed(self, keyword: str, default: int | None = None, lowest: int = 0) -> int:
        """`KEYWORD n`, which may be absent if there is a default."""
        if default is not None and self.next != keyword:
            return default
        self.expect(keyword)
        return self.integer(f"the value of {keyword}", lowest)

    def numbers(self) -> list[Number]:
        """The rest of the statement: one number or more."""
        values = [self.number()]
        while self._words:
            values.append(self.number())
        return values

    def tolerances(self) -> list[Tolerance]:
        found: list[Tolerance] = []
        while len(found) < 4 and (self.at_number or not found):
            percent = self.next.endswith("%")
            if percent:
                self._words[-1] = self.next[:-1]
            value = self.real("a tolerance")
            if not value >= 0:
                self.fail(f"a tolerance cannot be {value}")
            found.append(Tolerance(value, percent or self.accept("%")))
        return found

    def file(self) -> tuple[str, bytes]:
        """The path and content of the file that the next word names, relative to the script."""
        path = os.path.join(os.path.dirname(self.path), self.word("a file name"))
        if not os.path.isfile(path):
            self.fail(f"there is no file {path}")
        try:
            return path, read_file(path)
        except ScriptError as error:
            self.fail(str(error))
