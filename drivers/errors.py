"""What can go wrong while running a shader. Faults of the module itself are `vtn.Error`s."""


class Error(Exception):
    """The base of every error that a driver or a script raises."""


class UsageError(Error):
    """A call is wrong: a missing or mistyped binding, an impossible image, a bad count."""


class ExecutionError(Error):
    """The shader did something undefined, such as an access out of bounds, or passed a limit."""


class ShortBuffer(UsageError, ExecutionError):
    """A draw would read past a vertex buffer. That is a wrong call and an access out of bounds at once."""


class Unsupported(Error):
    """The work is valid, but this driver lacks what it needs. `nir-sim` skips the script with this reason."""


class DeviceError(Error):
    """No Vulkan device can be opened, or the device failed."""


class ScriptError(Error):
    """An AmberScript or VkScript file is wrong."""

    def __init__(self, path: str, line: int, reason: str) -> None:
        super().__init__(path, line, reason)
        self.path = path
        self.line = line
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.reason}" if self.line else f"{self.path}: {self.reason}"
