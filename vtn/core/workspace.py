"""Memory that one translation leaves to the next, since allocating is a fifth of the work on a small module.

Nothing in it is read before it has been written again.
"""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import append, vec
from mypy_extensions import i64

from nir.enums import VAR_FIELDS
from vtn.core.types import NO_TYPE, Type
from vtn.core.vectors import zeros

FIELDS_ROW: Final[i64] = VAR_FIELDS + 3  # See vtn.core.variables.fields.
_KEPT_TYPES: Final = 64


@final
class Workspace:
    def __init__(self) -> None:
        self.buffer: Final = BytesWriter()
        # The translator starts with these, and drops any that it outgrows.
        self.decorations: Final = zeros(512)
        self.fields: Final = zeros(FIELDS_ROW)
        self.called: Final = vec[i64](capacity=16)
        self.leaves: Final = vec[i64](capacity=256)
        self.scoped: Final = vec[i64](capacity=64)
        self.types: Final = vec[Type]([NO_TYPE] * _KEPT_TYPES)
        self._spare_types = vec[Type]()
        self._used_types: i64 = 0

    def new_type(self, kind: i64, word: i64, element: Type) -> Type:
        """A type that lasts only as long as the translation."""
        used = self._used_types
        if used == len(self._spare_types):
            if used == _KEPT_TYPES:
                return Type(kind, word, element)
            self._spare_types = append(self._spare_types, Type(kind, word, element))
        self._used_types = used + 1
        type_ = self._spare_types[used]
        type_.reset(kind, word, element)
        return type_

    def release(self) -> None:
        self._used_types = 0
        _idle.append(self)


_idle: Final[list[Workspace]] = []


def take_workspace() -> Workspace:
    try:
        return _idle.pop()
    except IndexError:
        return Workspace()
