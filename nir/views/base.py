"""What every view is: a shader and a handle.

A view always shows the present state, and two views of one node are equal. Once the node is removed, reading it raises
StaleError.
"""

import copy
from typing import Any, Final

from librt.strings import read_u32_le
from mypy_extensions import i64

from nir.enums import Kind, Marker
from nir.errors import StaleError
from nir.views import reader as r
from nir.views.owner import Owner

# The class for each `Kind` and each `Marker`. Views lead to one another in circles, so `nir.views.nodes` fills these.
KIND_CLASSES: Final[list[Any]] = [None] * (Kind.function + 1)
MARKER_CLASSES: Final[list[Any]] = [None] * (Marker.end_loop + 1)


class View:
    def __init__(self, shader: Owner, handle: i64, page: bytes, at: i64) -> None:
        self.shader = shader
        self.handle = handle
        self._page = page
        self._at = at
        self._epoch: i64 = shader.epoch

    def _refresh(self) -> None:
        page = r.page_of(self.shader, self.handle)
        at = r.record_at(page, self.handle)
        kind = r.word(page, at)
        if kind != r.word(self._page, self._at) or (kind == Kind.load_const and r.word(page, at + r.NEXT) == 0):
            raise StaleError(f"{type(self).__name__} {self.handle} was removed from its shader", self.handle)
        self._page, self._at, self._epoch = page, at, self.shader.epoch

    def read(self, field: i64) -> i64:
        """The word at one of `nir.views.reader`'s offsets."""
        if self._epoch != self.shader.epoch:
            self._refresh()
        return i64(read_u32_le(self._page, self._at + field))

    def live_handle(self) -> i64:
        """Raises StaleError if the node was removed."""
        self.read(r.KIND)
        return self.handle

    def _datum(self, index: i64) -> i64:
        return self.read(r.SRCS + r.SRC_SIZE * self.read(r.NSRC) + 4 * index) if index < self.read(r.NDATA) else 0

    def _source(self, index: i64) -> Any:
        return view(self.shader, self.read(r.SRCS + r.SRC_SIZE * index))

    @property
    def words(self) -> list[int]:
        """The node's data as core/ir.h describes it."""
        self.read(r.KIND)
        return r.data_words(self._page, self._at)

    @property
    def removed(self) -> bool:
        try:
            self.read(r.KIND)
        except StaleError:
            return True
        return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View) or self.handle != other.handle:
            return False
        return self.shader is other.shader and type(self) is type(other)

    def __hash__(self) -> int:
        return self.handle

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        """The same node in a copy of the shader. What is copied together shares that copy."""
        return type(self)(copy.deepcopy(self.shader, memo), self.live_handle(), self._page, self._at)

    def __reduce__(self) -> Any:
        raise TypeError("a view cannot be pickled, since a pickled shader does not keep its handles")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {f'{self.handle}, removed' if self.removed else self._describe()}>"

    def _describe(self) -> str:
        return str(self.handle)


def _view_in(shader: Owner, handle: i64, page: bytes, at: i64) -> Any:
    kind = r.word(page, at)
    make = MARKER_CLASSES[r.word(page, at + r.OP)] if kind == Kind.marker else KIND_CLASSES[kind]
    if make is None:
        raise StaleError(f"node {handle} was removed, or is yet to be given", handle)
    return make(shader, handle, page, at)


def view(shader: Owner, handle: i64) -> Any:
    page = r.page_of(shader, handle)
    return _view_in(shader, handle, page, r.record_at(page, handle))


def ring(shader: Owner, after: i64, until: i64) -> list[Any]:
    """The nodes between two others, but for markers. With no `until`, the first marker ends them."""
    found: list[Any] = []
    handle = r.field_of(shader, after, r.NEXT)
    while handle != until and handle != 0:
        page = r.page_of(shader, handle)
        at = r.record_at(page, handle)
        if r.word(page, at) != Kind.marker:
            found.append(_view_in(shader, handle, page, at))
        elif until == 0:
            break
        handle = r.word(page, at + r.NEXT)
    return found
