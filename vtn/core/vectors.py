"""Cheap ways to make and fill a `vec`."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

_ZEROS: Final = vec[i64]([0] * 32768)


def zeros(count: i64) -> vec[i64]:
    """A slice is copied at once, where a new vec is filled item by item."""
    return _ZEROS[:count] if count <= len(_ZEROS) else vec[i64]([0] * count)


def cleared(spare: vec[i64], count: i64) -> vec[i64]:
    """A vec that starts with `count` zeros: `spare`, if that is long enough."""
    if count > len(spare):
        return zeros(count)
    for index in range(count):
        spare[index] = 0
    return spare


def put(table: vec[i64], index: i64, value: i64) -> None:
    """A store straight into an attribute's vec counts a reference to it, and one into an argument does not."""
    table[index] = value
