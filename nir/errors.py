"""What the IR raises."""


class Error(Exception):
    """The base of every error about a shader. `handle` is the node at fault, or 0."""

    def __init__(self, message: str, handle: int = 0) -> None:
        super().__init__(message)
        self.handle = handle


class ValidationError(Error):
    """An instruction or a shader breaks a rule of the IR."""


class LimitError(Error):
    """The shader would grow past a stated limit."""


class StaleError(Error):
    """A view was used after its node was removed, or with a shader other than its own."""


class ParseError(Error):
    """Text is not NIR, or describes a shader that is not valid. Lines and columns count from 1."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(f"line {line}, column {column}: {message}")
        self.message, self.line, self.column = message, line, column

    def __reduce__(self) -> tuple[type, tuple[str, int, int]]:
        return ParseError, (self.message, self.line, self.column)
