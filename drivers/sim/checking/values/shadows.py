"""A shadow says which bits of a value are undefined, and where they came from. A defined value has none."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.values.origins import Grade, are_of
from drivers.sim.lanes import Dtype, Mask


class Shadow(NamedTuple):
    """Both arrays have one shape, that of a value. `origins` is 0 exactly where `bits` is.

    Boolean `bits` stand for all the bits of a value of any width, and one row for all components.
    """

    bits: Array
    origins: Array

    def each(self, move: Callable[[Array], Array]) -> "Shadow | None":
        """The shadow of a value whose components or lanes are rearranged."""
        return shadow_of(move(self.bits), move(self.origins))

    def rows(self, rows: slice | Array | list[int]) -> "Shadow | None":
        bits = self.bits[rows]
        return Shadow(bits, self.origins[rows]) if bits.any() else None

    def graded(self, *grades: Grade) -> "Shadow | None":
        return shadow_of(self.bits * are_of(self.origins, grades), self.origins)

    def fit(self, value: Array) -> "Shadow":
        """With the type and the components of a value."""
        bits, origins = _as_type(self.bits, value.dtype), self.origins
        if len(bits) != len(value):
            bits, origins = bits.repeat(len(value), axis=0), origins.repeat(len(value), axis=0)
        return Shadow(bits, origins)


def shadow_of(bits: Array, origins: Array) -> Shadow | None:
    """The two need only broadcast. Origins are dropped where no bit is undefined."""
    if not bits.any():
        return None
    origins = np.where(bits, origins, 0)
    return Shadow(bits if bits.shape == origins.shape else np.broadcast_to(bits, origins.shape), origins)


def whole(origins: Array) -> Shadow | None:
    """Every bit is undefined where there is an origin."""
    bits = origins != 0
    return Shadow(bits, origins) if bits.any() else None


def union(first: Shadow | None, second: Shadow | None) -> Shadow | None:
    if first is None or second is None:
        return first or second
    dtype = np.result_type(first.bits, second.bits)
    bits = _as_type(first.bits, dtype) | _as_type(second.bits, dtype)
    return Shadow(bits, np.maximum(first.origins, second.origins))


def worst(shadows: Iterable[Shadow | None]) -> Array:
    """For each lane, the gravest origin of any component, as one row."""
    rows = [shadow.origins.max(axis=0, keepdims=True) for shadow in shadows if shadow]
    return reduce(np.maximum, rows, np.zeros((1, 1), np.int64))


def merge(mask: Mask, new: Shadow | None, old: Shadow | None) -> Shadow | None:
    """`new` in the lanes of a mask, and `old` in the others."""
    if new is old or mask.full:
        return new
    some = new or old
    assert some is not None
    blank = Shadow(np.zeros((1, 1), some.bits.dtype), np.zeros((1, 1), np.int64))
    bits, origins = (np.where(mask.bits, *pair) for pair in zip(new or blank, old or blank, strict=True))
    return Shadow(bits, origins) if bits.any() else None


def _as_type(bits: Array, dtype: Dtype) -> Array:
    return bits if bits.dtype == dtype else (bits != 0) * ~dtype.type(0)
