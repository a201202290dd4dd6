"""Vertices joined into primitives (Vulkan, "Primitive Topologies")."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from drivers.formats import Array
from drivers.sim.raster.stage import Inputs, Interpolation, Slot, Values, convert, origin_slot

BATCH_LANES = 1 << 16

# The vertices of a primitive, and how far the next one starts.
_SHAPES = {
    "point_list": (1, 1),
    "line_list": (2, 2),
    "line_strip": (2, 1),
    "triangle_list": (3, 3),
    "triangle_strip": (3, 1),
    "triangle_fan": (3, 1),
    "line_list_with_adjacency": (4, 4),
    "line_strip_with_adjacency": (4, 1),
    "triangle_list_with_adjacency": (6, 6),
    "triangle_strip_with_adjacency": (6, 2),
}


class Primitives(NamedTuple):
    """`corners` is (vertices, primitives) and indexes `values`. The first corner is the provoking vertex."""

    values: Values
    corners: Array
    ids: Array
    stream: int = 0  # of a geometry shader. Only stream 0 is rasterised.

    def take(self, chosen: Array | slice) -> "Primitives":
        return self._replace(corners=self.corners[:, chosen], ids=self.ids[chosen])

    def batches(self, size: int) -> Iterator["Primitives"]:
        return (self.take(slice(start, start + size)) for start in range(0, len(self.ids), size))

    def without_adjacency(self) -> "Primitives":
        kept = {4: slice(1, 3), 6: slice(0, 6, 2)}.get(len(self.corners), slice(None))
        return self._replace(corners=self.corners[kept])


class Gathered(Inputs):
    """Built-ins, and the previous stage's outputs, of which lane `i` sees those at `index[..., i]`."""

    def __init__(self, built_ins: Values, outputs: Values, index: Array) -> None:
        super().__init__(index.shape[-1], built_ins)
        self.outputs = outputs
        self.index = index

    def read(
        self, slot: Slot, dtype: np.dtype[Any], interpolation: Interpolation = "smooth", offset: Array | None = None
    ) -> Array:
        if slot in self.outputs and slot not in self.values:
            return convert(self.outputs[slot][..., self.index], dtype)
        return super().read(slot, dtype)

    def origins(self, slot: Slot, interpolation: Interpolation) -> Array | None:
        if origin_slot(slot) in self.outputs and slot not in self.values:
            return self.outputs[origin_slot(slot)][..., self.index]
        return super().origins(slot, interpolation) if slot in self.outputs or slot in self.values else None


def spread(counts: Array) -> tuple[Array, Array]:
    """For counts (2, 3): owners (0, 0, 1, 1, 1), and places (0, 1, 0, 1, 2) within each."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def spread_in_windows(counts: Array, size: int, first: int = 0) -> Iterator[tuple[Array, Array]]:
    """`spread`, `size` items at a time. The first window has only `first`, unless that is 0."""
    ends, total = np.cumsum(counts), int(counts.sum())
    for start, end in pairwise([0, *range(first or size, total, size), total] if total else []):
        items = np.arange(start, end)
        owner = np.searchsorted(ends, items, side="right")
        yield owner, items - (ends - counts)[owner]


def assemble(topology: str, starts: Array, lengths: Array, patch_size: int = 0) -> Array:
    """The corners of the primitives in some runs of vertices. Vertices that complete no primitive are dropped."""
    size, step = _SHAPES.get(topology, (patch_size, patch_size))
    counts = np.maximum((lengths - size) // step + 1, 0)
    run, i = spread(counts)
    odd = i % 2
    if topology == "triangle_strip":
        corners = np.array([i, i + 1 + odd, i + 2 - odd])
    elif topology == "triangle_fan":
        corners = np.array([i + 1, i + 2, 0 * i])
    elif topology == "triangle_strip_with_adjacency":
        before, after = np.where(i == 0, 1, -2), np.where(i == counts[run] - 1, 5, 6)
        one = np.ones_like(i)
        even_order = [0 * one, before, 2 * one, after, 4 * one, 3 * one]
        corners = 2 * i + np.where(odd, [even_order[corner] for corner in (0, 5, 4, 3, 2, 1)], even_order)
    else:
        corners = i * step + np.arange(size)[:, None]
    placed: Array = corners + starts[run]
    return placed


def concatenate(parts: list[Values], sizes: list[int]) -> Values:
    """The parts end to end. A slot that a part lacks is zero there."""
    dtypes = {slot: value.dtype for part in parts for slot, value in part.items()}
    return {
        slot: np.concatenate(
            [np.broadcast_to(part.get(slot, dtype.type(0)), size) for part, size in zip(parts, sizes, strict=True)]
        )
        for slot, dtype in dtypes.items()
    }
