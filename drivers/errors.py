"""What can go wrong while running a shader. Faults of the module itself are `vtn.Error`s."""

import sys
from dataclasses import dataclass
from typing import Literal


class Error(Exception):
    """The base of every error that a driver or a script raises."""


class UsageError(Error):
    """A call is wrong: a missing or mistyped binding, an impossible image, a bad count."""


# The kinds of finding that a run can ignore, or go on after.
KINDS = {
    "out-of-bounds": "an access outside a buffer, an array or an image",
    "misaligned": "an access through a pointer that lacks the alignment that it claims",
    "barrier": "a workgroup barrier that not every invocation reaches",
    "unreachable": "an OpUnreachable that is reached",
    "non-uniform": "an index that must be uniform and is not",
    "race": "two accesses to one place, one of them a write, that nothing orders",
    "mismatch": "an image, attribute, target or stage input of the wrong type",
    "limit": "more than the profile or the shader's own declaration allows",
    "mesh": "a second SetMeshOutputsEXT, or an output that is written before the first",
    "uninitialised": "data that nothing has written",
    "inactive-lane": "a value from an invocation that is inactive or absent",
    "derivative": "a derivative in a quad that has diverged",
    "division": "an integer division by zero, or one that overflows",
    "remainder": "% of a negative operand",
    "shift": "a shift or a bit field past the width",
    "conversion": "a float that does not fit the integer",
    "clamp": "clamp with reversed bounds",
    "domain": "float maths outside its domain",
    "smoothstep": "smoothstep with reversed edges",
    "ray": "a ray, a hit or a use of a ray query that breaks the rules of traversal",
    "dropped-store": "a store outside an image, which Vulkan drops",
}


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Something undefined that a shader did. What does not apply, or is not known, is None."""

    kind: str  # one of KINDS, or "pointer", "step-limit", "abort" or "other", which always end the run
    message: str
    severity: Literal["fault", "warning"] = "fault"
    stage: str | None = None
    invocation: tuple[int, ...] | None = None  # a global id; (vertex, instance); (primitive, invocation)
    pixel: tuple[int, int] | None = None
    file: str | None = None
    line: int | None = None
    instruction: str | None = None  # as NIR text
    variable: str | None = None
    index: tuple[int, ...] | None = None
    origin: str | None = None  # where an undefined value came from, or the other access of a race
    origin_line: int | None = None

    def __str__(self) -> str:
        return self.message


class _HasFinding(Exception):
    """Takes a message or a `Finding`. The fields of `finding` are its own attributes too."""

    def __init__(self, finding: Finding | str) -> None:
        super().__init__(finding)
        self.finding = finding if isinstance(finding, Finding) else Finding(kind="other", message=finding)
        vars(self).update(vars(self.finding))


class ExecutionError(_HasFinding, Error):
    """The shader did something undefined, such as an access out of bounds, or passed a limit."""


class MismatchError(ExecutionError, UsageError):
    """What is bound does not suit the shader, so either of them may be the one that is wrong."""


class ShaderWarning(_HasFinding, UserWarning):
    """The shader broke a rule with no effect on this run, or put out a NaN that it made."""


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


def callers_level() -> int:
    """The `stacklevel` for a warning that points at the nearest frame outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("drivers."):
        frame, level = frame.f_back, level + 1
    return level
