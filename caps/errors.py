"""What caps raises and warns of."""


class ProfileError(ValueError):
    """A profile that cannot be found or read."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class ProfileWarning(UserWarning):
    """A profile is used, but it leaves something open: which of several is meant, or whether a shader runs."""
