"""The capabilities that a module declares."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from vtn.spirv.generated.shapes import IMPLIED_CAPABILITIES

COMMON: Final = 63  # A capability below this is one bit of a number, and nearly all that are asked for are.
_UNKNOWN: Final = vec[i64]()


def _implied() -> vec[vec[i64]]:
    table = vec[vec[i64]]([_UNKNOWN] * (max(IMPLIED_CAPABILITIES) + 1))
    for capability, implied in IMPLIED_CAPABILITIES.items():
        table[capability] = vec[i64](implied)
    return table


_IMPLIED: Final = _implied()


def is_capability(number: i64) -> bool:
    return number < len(_IMPLIED) and len(_IMPLIED[number]) != 0


@final
class Capabilities:
    def __init__(self) -> None:
        self.common: i64 = 0
        self._others = vec[i64]()

    def add(self, capability: i64) -> None:
        """To declare a capability is also to declare those that it depends on."""
        for each in _IMPLIED[capability]:
            if each < COMMON:
                self.common |= 1 << each
            elif each not in self._others:
                self._others = append(self._others, each)

    def has(self, capability: i64) -> bool:
        return ((self.common >> capability) & 1) != 0 if capability < COMMON else capability in self._others
