"""The shadows of variables in memory: private and shared ones, and inputs and outputs."""

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.values.shadows import Shadow
from drivers.sim.lanes import Mask, widen, zeros
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Cells, Offset, Region

GRANULE = 4  # The bytes that share one origin.


def read(region: Region, offset: Offset | Cells, pattern: Pattern) -> tuple[Array, Array] | None:
    """The undefined bits, if there are any, and their origins. Where nothing was ever written, the origin is 0."""
    if region.is_defined:
        return None
    bits = bits_of(region).read(offset, pattern)
    if not bits.any():
        _look_for_the_end(region)
        return None
    if region.origins is None:
        return bits, np.zeros((1, 1), np.int64)
    return bits, region.origins[(region.absolute(offset) + pattern.offsets) // GRANULE]


def write(region: Region, offset: Offset | Cells, pattern: Pattern, shadow: Shadow | None, mask: Mask) -> None:
    if shadow is not None:
        bits_of(region).write(offset, pattern, shadow.bits, mask)
        lanes = len(mask.bits)
        undefined = (shadow.bits != 0) & mask.bits
        granules = widen((region.absolute(offset) + pattern.offsets) // GRANULE, lanes)
        origins_of(region)[granules[undefined]] = widen(shadow.origins, lanes)[undefined]
    elif not region.is_defined:
        bits_of(region).write(offset, pattern, zeros(8 * pattern.unit, len(pattern.offsets)), mask)


def copy(target: Region, copies: Array | slice, source: Region, chosen: Array) -> None:
    """Set some copies of a variable from the `chosen` ones of another: the bytes that both have, and their shadows."""
    width = min(target.size, source.size)
    target.rows[copies, :width] = source.rows[chosen, :width]
    if not (target.is_defined and source.is_defined):
        bits_of(target).rows[copies, :width] = 0 if source.is_defined else bits_of(source).rows[chosen, :width]
    if target.origins is not None or source.origins is not None:
        to, from_ = (origins_of(each).reshape(each.copies, -1)[:, : -(-width // GRANULE)] for each in (target, source))
        to[copies] = from_[chosen]


def forget(region: Region, mask: Mask) -> None:
    """The copies of some lanes are as if they had never been written."""
    bits_of(region).view(np.dtype(np.uint8)).reshape(region.copies, -1)[mask.lanes] = 0xFF
    origins_of(region).reshape(region.copies, -1)[mask.lanes] = 0


def bits_of(region: Region) -> Region:
    """A region of the same shape, with a bit set for each one that is undefined."""
    if region.undefined is None:
        data = np.full(len(region.data), 0 if region.is_defined else 0xFF, np.uint8)
        region.undefined = type(region)(region.name, region.mode, data, region.size, region.copies, region.lanes_each)
        region.is_defined = False
    return region.undefined


def origins_of(region: Region) -> Array:
    if region.origins is None:
        region.origins = np.zeros(len(region.data) // GRANULE, np.int64)
    return region.origins


def _look_for_the_end(region: Region) -> None:
    """Once all of a variable is defined, it needs no shadow. To look costs a scan, so it is done ever more seldom."""
    region.clean_reads += 1
    if region.clean_reads.bit_count() == 1:
        copies = bits_of(region).view(np.dtype(np.uint8)).reshape(region.copies, -1)
        if not copies[:, : region.size].max(initial=0):
            region.is_defined, region.undefined = True, None
