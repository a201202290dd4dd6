"""Memory: regions of bytes, the variables that become regions, and the addresses that pointers hold."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

import nir
from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.sim.lanes import Dtype, Mask, widen
from drivers.sim.memory.layout import Pattern, vector_pattern
from nir.views import datatypes as t

# In bytes: one for all lanes, or a flat int64 array with one for each.
Offset = int | Array
Owner = Literal["invocation", "group", "dispatch"]

_UNDEFINED_MODES: tuple[str, ...] = ("function_temp", "shader_temp", "shared", "shader_out")  # until they are written
_UNDEFINED_MODES += ("task_payload", "ray_hit_attrib", "hit_object_attrib")
_MOST_PIECES = 16  # that one access takes one at a time


class Cells(NamedTuple):
    """Each lane's place in all of a region's `data`: `base + units`, in units of `1 << shift` bytes."""

    base: int
    units: Array
    shift: int


class Region:
    """The memory of one buffer or variable. If `lanes_each` is not 0, each run of that many lanes has its own copy.

    Callers keep every lane's offset in bounds, even those of idle lanes.
    """

    def __init__(self, name: str, mode: str, data: Array, size: int = -1, copies: int = 1, lanes_each: int = 0) -> None:
        self.name = name
        self.mode = mode
        self.data = data
        self.size = len(data) if size < 0 else size
        self.copies = copies
        self.lanes_each = lanes_each
        self.is_callers = True  # as a buffer is, and a variable is not
        # These four are its shadow, which checking/values/contents.py keeps.
        self.is_defined = True
        self.undefined: Region | None = None
        self.origins: Array | None = None
        self.clean_reads = 0
        self._views: dict[Dtype, Array] = {}
        self._starts: dict[int, Array] = {}

    def view(self, dtype: Dtype) -> Array:
        view = self._views.get(dtype)
        if view is None:
            view = self._views[dtype] = self.data[: len(self.data) & -dtype.itemsize].view(dtype)
        return view

    @property
    def rows(self) -> Array:
        """The bytes, with a row for each copy."""
        return self.view(np.dtype(np.uint8)).reshape(self.copies, -1)[:, : self.size]

    def starts(self, shift: int = 0) -> Array:
        """A value that says where each lane's copy starts, in units of `1 << shift` bytes."""
        if shift not in self._starts:
            end, dtype = len(self.data) >> shift, "u4" if shift else "i8"
            self._starts[shift] = np.arange(0, end, end // self.copies, dtype=dtype).repeat(self.lanes_each)[None]
        return self._starts[shift]

    def absolute(self, offset: Offset | Cells) -> Offset:
        """An offset into each lane's own copy, as an offset into `data`."""
        if isinstance(offset, Cells):
            return np.asarray((offset.units + offset.base) << offset.shift)
        return offset if self.copies == 1 else self.starts()[0] + offset

    def spread_out(self, offset: Offset | Cells | range) -> Offset:
        """The plain form of an offset that took a shortcut."""
        if isinstance(offset, Cells):
            return self.absolute(offset) - self.absolute(0)
        return np.arange(offset.start, offset.stop, offset.step) if isinstance(offset, range) else offset

    def active_cells(self, offset: Offset | Cells, pattern: Pattern, mask: Mask) -> tuple[Array, Array]:
        """`cells`, for the lanes of a mask and offsets into their own copies."""
        if isinstance(offset, Cells):
            units = mask.pick(offset.units)
            return self.view(pattern.dtype)[offset.base :], units[None] if pattern.single else units + pattern.units
        offset = self.absolute(offset)
        return self.cells(offset if isinstance(offset, int) else mask.pick(offset), pattern)

    def cells(self, offset: Offset, pattern: Pattern) -> tuple[Array, Array]:
        """A flat view of `data`, and the indices in it, shaped as a value, of a pattern at absolute offsets."""
        misaligned = offset if isinstance(offset, int) else int(np.bitwise_or.reduce(offset))
        if misaligned & (pattern.unit - 1) or not pattern.aligned:
            at_every_byte = np.ndarray(len(self.data) - pattern.unit + 1, pattern.dtype, self.data, strides=(1,))
            return at_every_byte, offset + pattern.offsets
        first = offset >> pattern.shift
        single = pattern.single and not isinstance(first, int)
        return self.view(pattern.dtype), first[None] if single else first + pattern.units  # type: ignore[index]

    def read(self, offset: Offset | Cells, pattern: Pattern) -> Array:
        if isinstance(offset, Cells) and (view := self.view(pattern.dtype)).flags.aligned:
            value = np.empty((len(pattern.units), len(offset.units)), pattern.dtype)
            for row, (unit,) in zip(value, pattern.units.tolist(), strict=True):
                view[offset.base + unit :].take(offset.units, out=row, mode="wrap")  # the fastest mode
            return value
        if self.copies > 1 and isinstance(offset, int) and self._is_column(offset, pattern):
            columns = self.view(pattern.dtype).reshape(self.copies, -1).T
            value = columns[(offset >> pattern.shift) + pattern.units[:, 0]]
            return value if self.lanes_each == 1 else value.repeat(self.lanes_each, axis=1)
        view, index = self.cells(self.absolute(offset), pattern)
        value = view.take(index) if view.flags.c_contiguous and view.flags.aligned else view[index]
        return value

    def write(self, offset: Offset | Cells, pattern: Pattern, value: Array, mask: Mask) -> None:
        """Where lanes write to one place, the last of them wins."""
        if self.lanes_each == 1 and mask.full and isinstance(offset, int) and self._is_column(offset, pattern):
            columns = self.view(pattern.dtype).reshape(self.copies, -1).T
            columns[(offset >> pattern.shift) + pattern.units[:, 0]] = value
            return
        view, index = self.active_cells(offset, pattern, mask)
        value = mask.pick(value)[:, -index.shape[1] :]
        if pattern.single:
            view[index[0]] = value[0]
        else:
            view[index] = value

    def assign(self, type_: t.Type, value: Array) -> None:
        """Set each invocation's copy of a vector, or of an array of scalars, from a value of any integer width."""
        scalar = t.unwrap(type_)[0]
        assert isinstance(scalar, t.Vector)
        count = min(len(value), self.size // scalar.alignment)
        dtype = vector_pattern(scalar.bit_size, (0,)).dtype
        self.view(dtype).reshape(self.copies, -1).T[:count] = widen(value[:count], self.copies)

    @staticmethod
    def _is_column(offset: int, pattern: Pattern) -> bool:
        return pattern.aligned and not offset & (pattern.unit - 1)


class PrivateRegion(Region):
    """A copy for each lane. What all lanes reach at one offset is held aside as a value, until the bytes are needed.

    In `data` those pieces lie a whole variable apart, so each access would draw all of it through the cache.
    """

    def __init__(self, name: str, mode: str, data: Array, size: int, copies: int, lanes_each: int) -> None:
        super().__init__(name, mode, data, size, copies, lanes_each)
        self._held: dict[int, Array] = {}  # by offset, in units of `_dtype`
        self._changed: set[int] = set()
        self._dtype: Dtype = data.dtype

    def view(self, dtype: Dtype) -> Array:
        self._put_back()
        return super().view(dtype)

    def cells(self, offset: Offset, pattern: Pattern) -> tuple[Array, Array]:
        self._put_back()
        return super().cells(offset, pattern)

    def read(self, offset: Offset | Cells, pattern: Pattern) -> Array:
        units = self._units(offset, pattern)
        if not units:
            return super().read(offset, pattern)
        pieces = [self._piece(unit) for unit in units]
        lanes = max([piece.shape[1] for piece in pieces])
        return pieces[0] if len(pieces) == 1 else np.concatenate([widen(piece, lanes) for piece in pieces])

    def write(self, offset: Offset | Cells, pattern: Pattern, value: Array, mask: Mask) -> None:
        units = self._units(offset, pattern)
        if len(units) != len(value) or value.dtype != pattern.dtype:
            super().write(offset, pattern, value, mask)
            return
        for unit, piece in zip(units, value[:, None], strict=True):
            self._held[unit] = piece if mask.full else mask.merge(piece, self._piece(unit))
        self._changed.update(units)

    def _units(self, offset: Offset | Cells, pattern: Pattern) -> list[int]:
        """The pieces that an access takes, or none if it must go to the bytes."""
        if not isinstance(offset, int) or not self._is_column(offset, pattern) or len(pattern.units) > _MOST_PIECES:
            return []
        if pattern.dtype != self._dtype:
            self._put_back()
            self._dtype = pattern.dtype
        first = offset >> pattern.shift
        return [first + unit for (unit,) in pattern.units.tolist()]

    def _piece(self, unit: int) -> Array:
        if unit not in self._held:
            self._held[unit] = self._column(unit)[None].copy()
        return self._held[unit]

    def _column(self, unit: int) -> Array:
        return super().view(self._dtype).reshape(self.copies, -1)[:, unit]

    def _put_back(self) -> None:
        for unit in self._changed:
            self._column(unit)[:] = self._held[unit][0]
        self._changed.clear()
        self._held.clear()


def picked(region: Region, mask: Mask) -> Region:
    """For reading only: a region as a machine sees it that has just the lanes of a mask."""
    return region if region.copies == 1 else _PickedRegion(region, mask)


class _PickedRegion(Region):
    def __init__(self, whole: Region, mask: Mask) -> None:
        data = whole.view(whole.data.dtype)  # A private region puts back what it holds aside.
        super().__init__(whole.name, whole.mode, data, whole.size, whole.copies, whole.lanes_each)
        self._whole = whole
        self._mask = mask

    def starts(self, shift: int = 0) -> Array:
        if shift not in self._starts:
            self._starts[shift] = self._mask.pick(self._whole.starts(shift))
        return self._starts[shift]

    @staticmethod
    def _is_column(offset: int, pattern: Pattern) -> bool:
        return False


@dataclass(eq=False)
class Storage:
    """A variable's memory, before a machine allocates it. `owner` says who shares one copy."""

    name: str
    mode: str
    type: t.Type
    size: int
    owner: Owner
    variable: nir.Variable | None = None
    initial: Array | None = None  # bytes; empty for all zero

    def allocate(self, copies: int = 1, lanes_each: int = 0) -> Region:
        data = np.zeros((copies, t.align(self.size or 1, 4 if self.size <= 4 else 8)), np.uint8)
        if self.initial is not None:
            data[:, : len(self.initial)] = self.initial
        kind = PrivateRegion if lanes_each == 1 and copies > 1 else Region
        region = kind(self.name, self.mode, data.reshape(-1), self.size, copies, lanes_each)
        region.is_callers = False
        region.is_defined = self.initial is not None or self.mode not in _UNDEFINED_MODES
        return region


class AddressSpace:
    """Gives addresses, from `start` up to `end`, to the things that pointers point at.

    Each stands in the middle of a gap, so that an address that has strayed still tells what it was meant for.
    """

    def __init__(self, start: int = 1 << 16, end: int = 1 << 30, gap: int = 1 << 12) -> None:
        self.gap = gap
        self.end = end
        self.bounds = [start]  # window n lies between bounds n and n + 1
        self.owners: list[Storage | Region] = []
        self._addresses: dict[Storage | Region, int] = {}

    def address_of(self, owner: Storage | Region) -> int:
        if owner not in self._addresses:
            address = self.bounds[-1] + self.gap
            bound = t.align(address + owner.size + self.gap, self.gap)
            if bound > self.end:
                raise ExecutionError(f"{owner.name} does not fit in the {self.end:,} bytes that its pointers can reach")
            self.bounds.append(bound)
            self.owners.append(owner)
            self._addresses[owner] = address
        return self._addresses[owner]

    def window(self, address: int) -> int:
        """The index in `owners` of what lies at or near an address, or -1."""
        window = bisect_right(self.bounds, address) - 1
        return window if window < len(self.owners) else -1
