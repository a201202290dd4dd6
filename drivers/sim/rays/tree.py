"""A bounding volume hierarchy, which is built and searched a level at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from drivers.formats import Array

_PAIRS_AT_ONCE = 1 << 14  # keeps the arrays of one step in the cache
_SLACK = np.float32(1 + 2**-21)  # covers the rounding of the slab test (Ize, "Robust BVH Ray Traversal")


class Probes(NamedTuple):
    """Rays in the space of a tree, shaped (3, probes). Several may stand for one `ray`, which indexes the ranges."""

    origin: Array
    direction: Array
    ray: Array


class Tree:
    """A complete binary tree, split at medians. The children of node `n` are `2n` and `2n + 1` of the next level.

    `low` and `high` are the items' boxes, shaped (3, items). An item with a NaN is never found.
    """

    def __init__(self, low: Array, high: Array) -> None:
        depth = max(low.shape[1] - 1, 0).bit_length()
        boxes = np.full((2, 3, 1 << depth), np.nan, np.float32)
        boxes[..., : low.shape[1]] = np.where(np.isnan(low + high).any(axis=0), np.nan, [low, high])
        centres, self.items = boxes[0] / 2 + boxes[1] / 2, np.arange(1 << depth)
        for level in range(depth):
            items = self.items.reshape(1 << level, -1)
            own = centres[:, items]
            widest = np.nan_to_num(np.fmax.reduce(own, axis=2) - np.fmin.reduce(own, axis=2)).argmax(axis=0)
            order = np.argpartition(own[widest, np.arange(len(items))], items.shape[1] // 2, axis=1)
            self.items = np.take_along_axis(items, order, axis=1).ravel()
        levels = [boxes[..., self.items]]
        for _ in range(depth):
            low, high = levels[-1]
            levels.append(np.array([np.fmin(low[:, 0::2], low[:, 1::2]), np.fmax(high[:, 0::2], high[:, 1::2])]))
        self.bounds = levels[-1][..., 0]
        # An empty node lies at infinity, where no ray gets to.
        self._levels = [np.where(np.isnan(level), np.float32(np.inf), level) for level in reversed(levels)]

    def search(self, probes: Probes, tmin: Array, tmax: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Batches of a probe, an item whose box it meets, and the t at which it enters.

        Nearer items tend to come first. The caller may lower the finite `tmax` between batches, which prunes the rest.
        """
        rows = np.vstack([probes.origin, 1 / probes.direction, tmin[probes.ray]])
        everyone = np.arange(len(probes.ray))
        pending: list[tuple[int, Array, Array, Array]] = [(0, everyone, np.zeros_like(everyone), rows[6])]
        while pending:
            level, probe, node, entry = pending.pop()
            if len(probe) > _PAIRS_AT_ONCE:
                nearer, farther = _halves(probe, entry)
                pending += [(level, probe[part], node[part], entry[part]) for part in (farther, nearer)]
                continue
            own = rows.take(probe, axis=1)
            ends = (self._levels[level].take(node, axis=2) - own[:3]) * own[3:6]
            # A ray that runs within a face gives a NaN, which `fmax` and `fmin` pass over.
            entry = np.fmax(np.fmax.reduce(np.minimum(*ends)), own[6])
            leaving = np.fmin(np.fmin.reduce(np.maximum(*ends)) * _SLACK, tmax[probes.ray[probe]] * _SLACK)
            met = np.flatnonzero((entry <= leaving) & (entry < np.inf))
            if not len(met):
                continue
            if level + 1 == len(self._levels):
                yield probe[met], self.items[node[met]], entry[met]
            else:
                children = (2 * node[met, None] + [0, 1]).ravel()
                pending.append((level + 1, probe[met].repeat(2), children, entry[met].repeat(2)))


def _halves(probe: Array, entry: Array) -> tuple[Array, Array]:
    """Split pairs, which are in the order of their probes, into each probe's nearer and farther ones."""
    starts = np.flatnonzero(np.diff(probe, prepend=-1))
    counts = np.diff(starts, append=len(probe))
    nearer = entry < (np.add.reduceat(entry, starts) / counts).repeat(counts)
    if not len(probe) // 4 <= np.count_nonzero(nearer) <= 3 * len(probe) // 4:
        nearer = np.arange(len(probe)) < len(probe) // 2
    return np.flatnonzero(nearer), np.flatnonzero(~nearer)
