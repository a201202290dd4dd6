"""The capabilities and the extensions that a module declares."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from vtn.spirv.generated.shapes import IMPLIED_CAPABILITIES
from vtn.tables.enablers import ALWAYS, COMMON
from vtn.tables.lookup import indexed, look_up

# Each capability has the bits of the common ones that it implies. Any other number has -1.
_COMMON_IMPLIED: Final = indexed(
    {number: sum([1 << each for each in implied if each < COMMON]) for number, implied in IMPLIED_CAPABILITIES.items()}
)
_NO_NAMES: Final[tuple[str, ...]] = ()


def is_capability(number: i64) -> bool:
    return look_up(_COMMON_IMPLIED, number) >= 0 or number in IMPLIED_CAPABILITIES


def add_capability(number: int) -> None:
    """A vendor's, which implies no other."""
    IMPLIED_CAPABILITIES[number] = (number,)


@final
@mypyc_attr(free_list_len=1)
class Capabilities:
    def __init__(self) -> None:
        self.common: i64 = ALWAYS
        self.declared = vec[i64]()  # These are the ones that OpCapability names, each once.
        self.extensions: Final[list[str]] = []
        self.undeclared: tuple[str, ...] = _NO_NAMES  # The module uses these extensions too, and has been warned.
        self.stored_widths: i64 = 0  # The module has a type of each of these `Width`s that it may only store.
        self._others = vec[i64]()

    def declare(self, capability: i64) -> None:
        if capability not in self.declared:
            self.declared = append(self.declared, capability)
            self.add(capability)

    def add(self, capability: i64) -> None:
        """To declare a capability is also to declare those that it depends on."""
        self.common |= max(look_up(_COMMON_IMPLIED, capability), i64(0))
        if capability >= COMMON:
            for each in IMPLIED_CAPABILITIES[capability]:
                if each >= COMMON and not self.has(each):
                    self._others = append(self._others, each)

    def has(self, capability: i64) -> bool:
        return ((self.common >> capability) & 1) != 0 if capability < COMMON else capability in self._others

    def has_extension(self, name: str) -> bool:
        """Compiled, a loop compares strings quicker than `in` does."""
        return any(extension == name for extension in self.extensions) or name in self.undeclared

    def has_any(self, capabilities: tuple[int, ...]) -> bool:
        return any(self.has(capability) for capability in capabilities)
