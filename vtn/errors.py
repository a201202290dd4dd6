"""What vtn raises and warns of, and where in the input it happened."""

from __future__ import annotations

from collections.abc import Iterable


def printable(text: str) -> str:
    """`text` with each character that a terminal would act on, line breaks included, written as an escape."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class Location:
    """A place in the input. Whatever is not known is None."""

    def __init__(
        self,
        file: str | None = None,
        *,
        word: int | None = None,
        instruction: str | None = None,
        source_file: str | None = None,
        source_line: int | None = None,
        source_column: int | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        self.file = file
        self.word = word  # the offset in the module, where the magic number is word 0
        self.instruction = instruction  # as assembly
        self.source_file = source_file  # these three come from OpLine or DebugLine
        self.source_line = source_line
        self.source_column = source_column
        self.line = line  # these two count from 1, in input that is text
        self.column = column

    def __str__(self) -> str:
        parts = []
        if self.line is not None:
            parts.append(_position(self.file, self.line, self.column))
        elif self.file is not None:
            parts.append(self.file)
        if self.word is not None:
            parts.append(f"word {self.word}")
        text = ": ".join(parts)
        if self.source_line is not None:
            text += f" ({_position(self.source_file, self.source_line, self.source_column)})"
        return printable(text.lstrip())

    def __repr__(self) -> str:
        known = [f"{name}={value!r}" for name, value in vars(self).items() if value is not None]
        return f"Location({', '.join(known)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Location) and vars(self) == vars(other)

    def describe(self, message: str) -> str:
        """The place, the message, and under them the instruction."""
        place = str(self)
        text = "\n".join(map(printable, message.split("\n")))
        if place:
            text = f"{place}: {text}"
        if self.instruction:
            text += f"\n    {printable(self.instruction)}"
        return text


def _position(file: str | None, line: int, column: int | None) -> str:
    if file:
        return f"{file}:{line}:{column}" if column else f"{file}:{line}"
    return f"line {line}, column {column}" if column else f"line {line}"


class _Located(Exception):
    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = location or Location()

    def __str__(self) -> str:
        return self.location.describe(self.message)


class Error(_Located):
    """The base of all that vtn raises over its input."""


class InvalidSpirv(Error):
    """The module breaks the rules of SPIR-V."""


class UnsupportedFeature(Error):
    """The module needs what the profile lacks. `missing` lists all of it."""

    def __init__(self, message: str, missing: Iterable[object] = (), location: Location | None = None) -> None:
        super().__init__(message, location)
        self.missing = list(missing)


class NotTranslatable(Error):
    """The module is valid, but uses something that has no handler or is past a stated limit."""


class EntryPointError(Error):
    """No entry point, or more than one, has the name and stage that were asked for."""


class AssemblyError(Error):
    """SPIR-V assembly that does not parse."""


class InputError(Error):
    """The input cannot be read, or is not SPIR-V in any form."""


class EmitError(Error):
    """The shader cannot be written as SPIR-V."""


class SpirvWarning(_Located, UserWarning):
    """Something odd but harmless in a module."""
