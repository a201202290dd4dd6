"""Remembers, for each cell of one allocation, the latest accesses of each kind.

Most accesses can conflict with nothing, so they wait in a list, and reach the cells only when another kind of access
asks about them. Memory that is only read, or only updated atomically, never has any cells.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from drivers.formats import Array
from drivers.sim.lanes import Mask
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Cells, Offset, Region

# A stamp is the time of an access above the number of its invocation. 0 is none.
TIME_SHIFT = 32
WHO = (1 << TIME_SHIFT) - 1

_MOST_WAITING_LANES = 1 << 22
_LEAST_WEIGHT = 1 << 9  # so that the list stays short
_MOST_COMPARED = 32  # runs, before looking at cells is the cheaper


class Kind(Enum):
    READ = "read"
    WRITE = "write"
    ATOMIC_READ = "atomic read"
    ATOMIC_WRITE = "atomic operation"


class Repeat(Exception):
    """The run must start again, since it dropped what it now needs."""


class Hazards(NamedTuple):
    """Writes to what another invocation had read, with nothing to order the two."""

    starts: Array  # in bytes
    size: int
    stamps: Array
    met: Array  # the time of each writer's last subgroup barrier and last workgroup barrier, as two rows


@dataclass
class Hindsight:
    """What earlier attempts at the same run found out."""

    eager: set[Hashable] = field(default_factory=set)  # the memory whose accesses must not be dropped
    hazards: dict[Hashable, list[Hazards]] = field(default_factory=dict)
    records: dict[str, Any] = field(default_factory=dict)  # by stage: the instructions by time, and the batches
    knows_hazards: bool = False

    def learn(self) -> bool:
        """At the end of an attempt: whether another is needed, to see if the racing reads were used."""
        is_news = bool(self.hazards) and not self.knows_hazards
        self.knows_hazards |= is_news
        return is_news


class Touch(NamedTuple):
    """One instruction's access. A `range` of offsets is a run: the lanes take consecutive elements."""

    stamp: int  # of lane 0
    region: Region
    base: int  # where the region starts in the allocation
    offset: Offset | Cells | range
    pattern: Pattern
    mask: Mask

    @property
    def offsets(self) -> Offset:
        return self.region.spread_out(self.offset)

    @property
    def starts(self) -> Array:
        """Where in the allocation each active lane's access starts."""
        starts = self.region.absolute(self.offsets if isinstance(self.offset, range) else self.offset)
        if isinstance(starts, int):
            return np.full(self.mask.count, starts + self.base)
        return self.mask.pick(starts) + self.base if self.base else self.mask.pick(starts)

    @property
    def bounds(self) -> tuple[int, int]:
        if isinstance(self.offset, range):
            return self.base + self.offset.start, self.base + self.offset[-1] + self.pattern.span
        return self.base, self.base + len(self.region.data)

    def is_apart_from(self, other: "Touch") -> bool:
        """Whether it is plain that no two invocations meet in one cell."""
        (low, high), (other_low, other_high) = self.bounds, other.bounds
        if high <= other_low or other_high <= low:
            return True
        if not isinstance(self.offset, range) or not isinstance(other.offset, range):
            return False
        element = max(low + self.pattern.span, other_low + other.pattern.span) - min(low, other_low)
        return ((self.stamp ^ other.stamp) & WHO) == 0 and element <= self.offset.step == other.offset.step


class _Accesses:
    """Those of one kind. For each cell, `slots` has the last, one by another invocation, and one by another group."""

    def __init__(self) -> None:
        self.slots: list[Array] = []
        self.is_asked_for = False
        self.clear()

    def clear(self) -> None:
        self.waiting: list[Touch] = []
        self.weight = 0
        self.bounds = 1 << 62, 0  # of the bytes that `slots` know of
        self.is_dropped = False


class History:
    """`name` is the same for the copies of a shared variable in all batches, and `key` is not."""

    def __init__(self, key: tuple[str, int], name: Hashable, size: int, group: int, hindsight: Hindsight) -> None:
        self.key = key
        self.cell = 0  # in bytes
        self.floor = 0  # Stamps up to this are ordered before all that follows.
        self.last_write = 0
        self.agreements: dict[int, Array] = {}  # by the time of a write: the cells and invocations that wrote alike
        self._name = name
        self._size = size
        self._group = group
        self._hindsight = hindsight
        self._accesses: dict[Kind, _Accesses] = {}

    def forget(self, now: int) -> None:
        self.floor = now << TIME_SHIFT
        self.agreements.clear()
        for accesses in self._accesses.values():
            accesses.clear()

    def may_meet(self, kind: Kind, touch: Touch) -> bool:
        """Whether another invocation's access of a kind may share a cell with this one. If so, `slots` is current."""
        accesses = self._accesses.get(kind)
        if accesses is None:
            return False
        if accesses.is_dropped:
            self._hindsight.eager.add(self._name)
            raise Repeat
        accesses.is_asked_for = True
        if len(accesses.waiting) > _MOST_COMPARED or not all(map(touch.is_apart_from, accesses.waiting)):
            self._settle(accesses)
        low, high = touch.bounds
        return low < accesses.bounds[1] and accesses.bounds[0] < high

    def slots(self, kind: Kind) -> list[Array]:
        return self._accesses[kind].slots

    def add(self, kind: Kind, touch: Touch) -> None:
        accesses = self._accesses_of(kind)
        if accesses.is_dropped:
            return
        if accesses.waiting and isinstance(touch.offset, range) and _is_repeated(accesses.waiting[-1], touch):
            accesses.waiting[-1] = touch
            return
        accesses.waiting.append(touch)
        is_small = isinstance(touch.offset, range) and touch.mask.full
        accesses.weight += _LEAST_WEIGHT if is_small else max(len(touch.mask.bits), _LEAST_WEIGHT)
        if accesses.weight > _MOST_WAITING_LANES:
            if accesses.is_asked_for or self._name in self._hindsight.eager:
                self._settle(accesses)
            else:
                accesses.waiting, accesses.is_dropped = [], True

    def add_write(self, touch: Touch, cells: Array) -> bool:
        """`add`, at once. Tells whether two of its lanes share a cell."""
        return self._enter(self._accesses_of(Kind.WRITE), touch, cells)

    def cells(self, touch: Touch) -> Array:
        """Shaped (parts, active lanes). Cells are as large as all accesses so far allow."""
        starts, pattern = touch.starts, touch.pattern
        low_bits = int(np.bitwise_or.reduce(starts)) | pattern.low_bits
        self.refine(low_bits & -low_bits)
        first = starts >> (self.cell.bit_length() - 1)
        if pattern.span == self.cell:
            return first[None]
        return first + (pattern.offsets + np.arange(0, pattern.unit, self.cell)).reshape(-1, 1) // self.cell

    def refine(self, cell: int) -> None:
        if self.cell > cell:
            self.agreements.clear()
            for accesses in self._accesses.values():
                accesses.slots = [slot.repeat(self.cell // cell) for slot in accesses.slots]
        self.cell = min(self.cell or cell, cell)

    def _accesses_of(self, kind: Kind) -> _Accesses:
        if kind not in self._accesses:
            self._accesses[kind] = _Accesses()
        return self._accesses[kind]

    def _settle(self, accesses: _Accesses) -> None:
        for touch in accesses.waiting:
            self._enter(accesses, touch, self.cells(touch))
        accesses.waiting, accesses.weight = [], 0

    def _slot(self, accesses: _Accesses, number: int) -> Array:
        if number == len(accesses.slots):
            accesses.slots.append(np.zeros(-(-self._size // self.cell), np.int64))
        return accesses.slots[number]

    def _enter(self, accesses: _Accesses, touch: Touch, cells: Array) -> bool:
        stamps, last, (low, high) = touch.mask.lanes + touch.stamp, self._slot(accesses, 0), touch.bounds
        old = last.take(cells) if low < accesses.bounds[1] and accesses.bounds[0] < high else None
        accesses.bounds = min(low, accesses.bounds[0]), max(high, accesses.bounds[1])
        last[cells] = stamps
        kept = last.take(cells)
        is_shared = bool((kept != stamps).any())
        if is_shared or (old is not None and old.max() > self.floor):
            rivals = np.where(kept != stamps, stamps, 0 if old is None else old)
            chosen = (rivals > self.floor) & (((rivals ^ kept) & WHO) != 0)
            for number in (1, 2):
                if not chosen.any():
                    break
                # Of several assignments to one cell the last stays, and the lowest lane is the furthest from `kept`.
                cells, rivals, kept = cells[chosen], rivals[chosen], kept[chosen]
                self._slot(accesses, number)[cells[::-1]] = rivals[::-1]
                chosen = (rivals & WHO) // self._group != (kept & WHO) // self._group
        return is_shared


def _is_repeated(old: Touch, new: Touch) -> bool:
    """Whether a run does again all that an earlier one did, as in a loop."""
    same_places = isinstance(old.offset, range) and (old.base, old.offset) == (new.base, new.offset)
    same_lanes = ((old.stamp ^ new.stamp) & WHO) == 0 and (new.mask.full or new.mask is old.mask)
    return same_places and same_lanes and old.pattern is new.pattern
