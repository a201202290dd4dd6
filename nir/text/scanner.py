"""A position in NIR text, and the words, names and numbers that can be read there."""

import re
from collections.abc import Iterable
from typing import Final, NoReturn, final

from librt.strings import isalnum
from mypy_extensions import i32, i64

from nir.errors import ParseError

# The classes of characters. A name may go on wherever an identifier may, and so may a keyword.
IDENTIFIER: Final = 1
NAME: Final = 2
KEYWORD: Final = 4

MAX_ITEMS: Final = 1 << 21  # in one list; a command of the builder can count no further


def _classes_of(character: str) -> int:
    if character.isalnum() or character == "_":
        return IDENTIFIER | NAME | KEYWORD
    return NAME | KEYWORD if character in ".@$" else KEYWORD if character in "+-" else 0


_NEWLINE: Final = 10
_CLASSES: Final = bytes(_classes_of(chr(code)) for code in range(128))
_QUOTED: Final = re.compile(r'"(?:[^"\\\n]++|\\[\\"nt]|\\x(?!00)[0-9a-fA-F]{2})*+')
_ESCAPE: Final = re.compile(rb"\\(x..|.)")
_ESCAPED: Final = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_INTEGER: Final = re.compile(r"[+-]?(?:(0[xX][0-9a-fA-F]{1,32})|[0-9]{1,32})")
_NEXT_WORD: Final = re.compile(r"[\w.@$%#-]+|.")


def shown(text: str) -> str:
    """A piece of the input, fit for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def advice(word: str, names: Iterable[str]) -> str:
    """The end of a message about a word that is none of the names."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in names}
    return "".join(f"; did you mean {by_lower[near]}?" for near in get_close_matches(word[:80].lower(), by_lower, n=1))


def integer_of(word: str) -> int | None:
    found = _INTEGER.fullmatch(word)
    return None if found is None else int(word, 16 if found.lastindex else 10)


def _unescape(found: re.Match[bytes]) -> bytes:
    return _ESCAPED.get(found[1]) or bytes([int(found[1][1:], 16)])


@final
class Scanner:
    """`at` is the next character, and `start` the first of what was read last, which is where errors point.

    A newline stands before the text and another after it. Only `next_line` passes one, so nothing reads past the end.
    """

    def __init__(self, text: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = "\n" + text.removeprefix("\ufeff") + "\n"
        self.at: i64 = 1
        self.start: i64 = 1
        if "\0" in self.text:
            raise self.error("a zero byte: this is UTF-16 or binary, and NIR text is UTF-8", self.text.index("\0"))

    def error(self, message: str, at: i64) -> ParseError:
        return ParseError(message, self.text.count("\n", 0, at), at - self.text.rfind("\n", 0, at))

    def fail(self, message: str) -> NoReturn:
        raise self.error(message, self.start)

    def expected(self, what: str, more: str = "") -> NoReturn:
        found = _NEXT_WORD.match(self.text, self.start)
        self.fail(f"expected {what}, found {shown(found[0]) if found else 'the end of the line'}{more}")

    def check_count(self, count: i64) -> None:
        if count > MAX_ITEMS:
            self.fail(f"a list holds more than {MAX_ITEMS} items")

    def peek(self) -> i64:
        """The code of the next character that is no space."""
        text, at = self.text, self.at
        code: i64 = ord(text[at])
        while code == ord(" ") or code == ord("\t") or code == 0xA0:
            at += 1
            code = ord(text[at])
        self.at = self.start = at
        return code

    def accept(self, character: str) -> bool:
        if self.peek() != ord(character[0]):
            return False
        self.at += 1
        return True

    def touching(self, character: str) -> bool:
        """Accept a character only if no space comes before it."""
        if ord(self.text[self.at]) != ord(character[0]):
            return False
        self.at += 1
        return True

    def expect(self, characters: str) -> None:
        for i in range(len(characters)):
            if self.peek() != ord(characters[i]):
                self.expected(repr(characters[i]))
            self.at += 1

    def more(self, closer: str) -> bool:
        """After an item of a list: pass the comma before the next one, or the list's end."""
        if self.accept(","):
            return True
        if not self.accept(closer):
            self.expected(f"',' or {closer!r}")
        return False

    def _pass(self, kind: i64) -> None:
        text, at = self.text, self.at
        while True:
            code: i64 = ord(text[at])
            if not ((_CLASSES[code] & kind) != 0 if code < 128 else isalnum(i32(code))):
                break
            at += 1
        self.at = at

    def word(self, kind: i64 = KEYWORD) -> str:
        """Read the next run of characters of one class. It is empty if none follows."""
        self.peek()
        self._pass(kind)
        return self.text[self.start : self.at]

    def accept_word(self, word: str) -> bool:
        if self.word() == word:
            return True
        self.at = self.start
        return False

    def choice(self, table: dict[str, int], what: str) -> i64:
        word = self.word()
        value = table.get(word)
        if value is None:
            self.expected(what, advice(word, table))
        return value

    def integer(self, low: int = 0, high: int = 0xFFFFFFFF) -> int:
        word = self.word()
        value = int(word) if len(word) < 10 and word.isdecimal() else integer_of(word)
        if value is None or not low <= value <= high:
            self.expected(f"a number from {low} to {high}")
        return value

    def label(self) -> str:
        """A name as it is written: plain or quoted, then any `#N`. Empty where there is none."""
        if self.peek() == ord('"'):
            found = _QUOTED.match(self.text, self.at)
            assert found
            self.at = found.end()
            if not self.touching('"'):
                raise self.error(r"expected the closing quote, or one of \\, \", \n, \t and \x01 to \xff", self.at)
        else:
            self._pass(NAME)
            while ord(self.text[self.at]) == ord("[") and self.text.startswith("[*]", self.at):
                self.at += 3
                self._pass(NAME)
        if self.touching("#"):
            self._pass(IDENTIFIER)
        return self.text[self.start : self.at]

    def required_label(self, what: str) -> str:
        label = self.label()
        if not label:
            self.expected(what)
        return label

    def name_in(self, label: str) -> bytes:
        if not label.startswith('"'):
            return label.partition("#")[0].encode()
        try:
            raw = label[1 : label.rindex('"')].encode(errors="surrogateescape")
        except UnicodeEncodeError:
            self.fail("a name cannot hold half of a surrogate pair")
        return _ESCAPE.sub(_unescape, raw)

    def skip_note(self) -> None:
        """Pass the numbers in brackets that may follow a constant for the reader's sake."""
        if self.peek() != ord("("):
            return
        code: i64 = ord(self.text[self.at + 1])
        if code < ord("A") or self.text.startswith(("true", "false"), self.at + 1):
            self.at += 1
            while self.word() and self.accept(","):
                pass
            self.expect(")")

    def at_comment(self) -> bool:
        code = self.peek()
        return code == ord(";") or (code == ord("/") and ord(self.text[self.at + 1]) == ord("/"))

    def at_line_end(self) -> bool:
        code = self.peek()
        return code == _NEWLINE or code == ord("}") or self.at_comment()

    def comment(self) -> str:
        """The text of a `//` comment; empty where there is none. A `;` comment is never syntax."""
        if not self.at_comment():
            return ""
        self.at = self.text.find("\n", self.at)
        return self.text[self.start + 2 : self.at] if ord(self.text[self.start]) == ord("/") else ""

    def end_line(self) -> None:
        if self.at_comment():
            self.at = self.text.find("\n", self.at)
        elif not self.at_line_end():
            self.expected("the end of the line")

    def next_line(self, stop_at: tuple[str, ...] = ()) -> bool:
        """Pass blank lines and comments, but for those with a start in `stop_at`. False at the end of the text."""
        while True:
            if self.at_comment():
                if stop_at and self.text.startswith(stop_at, self.at):
                    return True
                self.at = self.text.find("\n", self.at)
            elif self.peek() != _NEWLINE:
                return True
            if self.at + 1 == len(self.text):
                return False
            self.at += 1

    def next_in_braces(self, opened: i64, stop_at: tuple[str, ...] = ()) -> bool:
        """Go to the next statement, or else past the brace that closes what was `opened`."""
        if not self.next_line(stop_at):
            raise self.error("this is never closed with '}'", opened)
        return not self.accept("}")
