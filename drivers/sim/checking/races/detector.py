"""Holds each access against the history of its memory. Two race if they come from different invocations, one writes,
they are not both atomic, and nothing orders them."""

from bisect import bisect_right
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.checking.findings import Namer, place_of
from drivers.sim.checking.races.history import TIME_SHIFT, WHO, Hazards, Hindsight, History, Kind, Touch
from drivers.sim.checking.races.ordering import CACHED_SPACES, SPACES, Fence, Gap, Ordering, Scope, times_at
from drivers.sim.checking.races.signals import Question, Signals
from drivers.sim.lanes import Mask, widen
from drivers.sim.memory.arrays import owner_of
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Offset, Region

_WRITES = (Kind.WRITE, Kind.ATOMIC_WRITE)
_RIVALS = {
    Kind.READ: _WRITES,
    Kind.WRITE: tuple(Kind),
    Kind.ATOMIC_READ: (Kind.WRITE,),
    Kind.ATOMIC_WRITE: (Kind.WRITE, Kind.READ),
}
_HINTS = {
    Gap.NO_RELEASE: "no memory barrier for {} memory comes before the control barrier",
    Gap.NO_ACQUIRE: "nothing acquires {} memory after it",
    Gap.NOT_COHERENT: "the {} memory is not coherent, so the write may stay in a cache",
    Gap.NARROW_ATOMIC: "the scope of the atomics does not hold both invocations",
}
_MOST_AGREEMENTS = 16
_HAZARDS_TRIED = 3  # The next hazard at a cell may be the reader's own write.


class Model(NamedTuple):
    """What a shader's memory model asks for."""

    needs_acquire: bool = False
    needs_availability: bool = False  # the Vulkan memory model
    has_narrow_atomics: bool = False
    signals_by_stores: bool = False  # It polls, so a coherent store counts as an atomic one.


class Site(NamedTuple):
    """An instruction that accesses memory."""

    instr: nir.Instr
    kind: Kind
    is_coherent: bool
    reach: int = -1  # the scope within which it is atomic
    polls: bool = False
    is_used: bool = True


class Conflict(NamedTuple):
    """A row for each cell at which a lane races: the lane, the cell, the other access and what is missing."""

    lanes: Array
    cells: Array
    others: Array
    gaps: Array

    def where(self, chosen: Array) -> "Conflict | None":
        return Conflict(*(column[chosen] for column in self)) if chosen.any() else None


class Races:
    """The accesses of one stage in one run. Invocations are numbered through all of its batches."""

    def __init__(self, stage: str, model: Model, group: int, subgroup: int, hindsight: Hindsight) -> None:
        self._stage = stage
        self._model = model
        self._hindsight = hindsight
        self._ordering = Ordering(group, subgroup, model.needs_acquire)
        self._signals = Signals(self._ordering)
        self._sites: list[Site | None] = [None]  # by time
        self._batches: list[tuple[int, Namer]] = []
        if not hindsight.knows_hazards:
            hindsight.records[stage] = self._sites, self._batches
        self._first = self._next = self._histories = 0
        self._lasting: dict[int, tuple[Array, History]] = {}  # by the address of the array that owns the memory
        self._regions: dict[Region, tuple[History, int]] = {}
        self._hazards: dict[Hashable, tuple[Array, Hazards]] = {}

    def start_batch(self, lanes: int, namer: Namer) -> None:
        self._first, self._next = self._next, self._next + lanes + -lanes % self._ordering.group
        self._batches.append((self._first, namer))
        self._ordering.clock, self._regions = {}, {}

    def fence(self, fence: Fence, mask: Mask, is_everyone: bool) -> None:
        now = self._tick(None)
        self._ordering.fence(fence, mask, is_everyone, now)
        if is_everyone and fence.team == Scope.WORKGROUP:
            for region, (history, _) in self._regions.items():
                if region.lanes_each and self._ordering.has_ordered_all(SPACES[region.mode], history.last_write):
                    history.forget(now)

    # Accesses

    def read(self, site: Site, region: Region, offset: Offset | range, pattern: Pattern, mask: Mask) -> Conflict | None:
        history, touch = self._touch(site, region, offset, pattern, mask)
        conflicts = self._conflicts(site, history, touch)[0]
        if (written := conflicts.get(Kind.WRITE)) and history.agreements:
            conflicts[Kind.WRITE] = written.where(~self._wrote_alike(history, written))
        foreseen = self._foreseen(history, touch) if self._hindsight.knows_hazards else None
        history.add(site.kind, touch)
        if site.kind == Kind.ATOMIC_READ or site.polls:
            self._signals.log(touch, history.key[1], None, reads=True, writes=False)
        return _joined(*conflicts.values(), foreseen) if conflicts or foreseen else None

    def update(
        self, site: Site, region: Region, offset: Offset | range, pattern: Pattern, mask: Mask, turns: Array | None
    ) -> Conflict | None:
        """An atomic operation or an atomic store."""
        history, touch = self._touch(site, region, offset, pattern, mask)
        conflicts = self._conflicts(site, history, touch)[0]
        self._note_hazards(history, conflicts.pop(Kind.READ, None))
        history.add(site.kind, touch)
        if self._model.has_narrow_atomics and site.reach < Scope.DEVICE:  # Its own lanes may race.
            conflicts[site.kind] = self._against(site, history, touch, site.kind)
        self._signals.log(touch, history.key[1], turns, reads=site.is_used, writes=True)
        return _joined(*conflicts.values()) if conflicts else None

    def write(
        self, site: Site, region: Region, offset: Offset | range, pattern: Pattern, mask: Mask, value: Array
    ) -> tuple[Conflict | None, Conflict | None]:
        """Call it before the write. Gives the races that decide what memory holds, and the harmless ones."""
        history, touch = self._touch(site, region, offset, pattern, mask)
        if self._model.signals_by_stores and site.is_coherent:
            self._signals.log(touch, history.key[1], None, reads=False, writes=True)
        conflicts, cells = self._conflicts(site, history, touch)
        if cells is None and isinstance(offset, range):
            history.add(Kind.WRITE, touch)
            return None, None
        cells = history.cells(touch) if cells is None else cells
        is_shared = history.add_write(touch, cells)
        for kind in (Kind.READ, Kind.ATOMIC_READ):
            self._note_hazards(history, conflicts.pop(kind, None))
        if not is_shared and not conflicts:
            return None, None

        new = _in_cells(value.astype(pattern.dtype, copy=False), mask, history.cell)
        differing, alike = _among_lanes(touch, cells, new) if is_shared else (None, None)
        if earlier := conflicts.get(Kind.WRITE):
            old = _in_cells(region.read(touch.offsets, pattern), mask, history.cell)
            changes = np.isin(earlier.cells, cells[new != old])
            differing, alike = _joined(differing, earlier.where(changes)), _joined(alike, earlier.where(~changes))
        if alike:
            self._note_agreement(history, touch, alike)
        return _joined(differing, conflicts.get(Kind.ATOMIC_WRITE)), alike

    def explain(self, conflict: Conflict, lane: int, mode: str) -> tuple[str, nir.Instr]:
        """The other access of one lane's race, in words and as an instruction."""
        row = int((conflict.lanes == lane).argmax())
        other, gap = int(conflict.others[row]), Gap(conflict.gaps[row])
        sites, batches = self._hindsight.records[self._stage]  # These reach past now, for a write that is yet to come.
        site, who = sites[other >> TIME_SHIFT], other & WHO
        assert site is not None
        first, namer = batches[bisect_right(batches, who, key=lambda batch: batch[0]) - 1]
        access = f"the {site.kind.value} by {namer(who - first).text} {place_of(site.instr)}"
        if gap == Gap.NONE:
            return f"nothing orders it before {access}", site.instr
        hint = f": {_HINTS[gap].format(SPACES[mode])}" if gap in _HINTS else ""
        return f"nothing orders it after {access}{hint}", site.instr

    def _tick(self, site: Site | None) -> int:
        self._sites.append(site)
        return len(self._sites) - 1

    def _touch(
        self, site: Site, region: Region, offset: Offset | range, pattern: Pattern, mask: Mask
    ) -> tuple[History, Touch]:
        history, base = self._regions.get(region) or self._open(region)
        now = self._tick(site)
        if site.kind in _WRITES:
            history.last_write = now
        return history, Touch((now << TIME_SHIFT) | self._first, region, base, offset, pattern, mask)

    def _open(self, region: Region) -> tuple[History, int]:
        """Buffers that share memory share a history. Also gives the region's offset in it."""
        owner = region.data if region.lanes_each else owner_of(region.data)
        low, high = np.lib.array_utils.byte_bounds(owner)
        if region.lanes_each or low not in self._lasting:
            self._histories += 1
            key = self._stage, self._histories
            history = History(
                key, region.name if region.lanes_each else key, high - low, self._ordering.group, self._hindsight
            )
            if not region.lanes_each:
                self._lasting[low] = owner, history
        else:
            history = self._lasting[low][1]
        self._regions[region] = history, region.data.ctypes.data - low
        return self._regions[region]

    # Races with earlier accesses

    def _conflicts(
        self, site: Site, history: History, touch: Touch
    ) -> tuple[dict[Kind, Conflict | None], Array | None]:
        """By the kind of the other access. Also gives the cells, if it had to work them out."""
        rivals = _RIVALS[site.kind]
        if self._model.has_narrow_atomics and site.kind == Kind.ATOMIC_READ:
            rivals = _WRITES
        kinds = [kind for kind in rivals if history.may_meet(kind, touch)]
        if not kinds:
            return {}, None
        cells = history.cells(touch)
        found = {kind: self._against(site, history, touch, kind, cells) for kind in kinds}
        return {kind: conflict for kind, conflict in found.items() if conflict}, cells

    def _against(
        self, site: Site, history: History, touch: Touch, kind: Kind, cells: Array | None = None
    ) -> Conflict | None:
        if cells is None:
            if not history.may_meet(kind, touch):
                return None
            cells = history.cells(touch)
        slots, found = history.slots(kind), []
        # A write that the last one raced with was reported then, so only another write needs to look at it.
        for slot in slots[:1] if kind == Kind.WRITE and site.kind != Kind.WRITE else slots:
            others = slot.take(cells)
            if others.max() <= history.floor:
                break
            is_foreign = (others > history.floor) & ((others & WHO) != touch.mask.lanes + self._first)
            if is_foreign.any():
                lanes, others = np.broadcast_to(touch.mask.lanes, cells.shape)[is_foreign], others[is_foreign]
                gaps = self._gaps(site, SPACES[touch.region.mode], lanes, others, kind in _WRITES)
                found.append(Conflict(lanes, cells[is_foreign], others, gaps).where(gaps != Gap.NONE))
        return _joined(*found)

    def _gaps(self, site: Site, space: str, lanes: Array, others: Array, was_write: bool) -> Array:
        times, whos, gaps = others >> TIME_SHIFT, others & WHO, np.full(len(lanes), Gap.NO_BARRIER, np.uint8)
        scopes = self._ordering.scope_between(whos, lanes + self._first)
        for scope in (Scope.SUBGROUP, Scope.WORKGROUP):
            if len(rows := np.flatnonzero(scopes == scope)):
                first = whos[rows] - self._first
                gaps[rows] = self._ordering.gaps(space, scope, times[rows], first, lanes[rows], was_write)
        needs_coherence = was_write and space in CACHED_SPACES
        if not needs_coherence and not gaps.any():
            return gaps

        distinct, inverse = np.unique(times, return_inverse=True)
        sites = [other for time in distinct.tolist() if (other := self._sites[time])]
        reaches, coherent, polls = np.array([(s.reach, s.is_coherent, s.polls) for s in sites]).T[:, inverse]
        was_atomic, reaches = reaches >= 0, np.minimum(reaches, site.reach)
        is_excused = (reaches >= scopes) | ((coherent if site.polls else polls * site.is_coherent) != 0)
        gaps[is_excused] = Gap.NONE
        if self._signals.has_reads and (not was_write or ("REL", space, Scope.SUBGROUP) in self._ordering.anywhere):
            answers: dict[Question, bool] = {}
            rows = np.flatnonzero(gaps)
            columns = (column[rows].tolist() for column in (scopes, times, whos, lanes + self._first))
            for row, *pair in zip(rows.tolist(), *columns, strict=True):
                question = Question(space, pair[0], pair[1], pair[2], pair[3], was_write)
                if question not in answers:
                    answers[question] = self._signals.order(question, self._first)
                gaps[row] *= not answers[question]
        gaps[(gaps != Gap.NONE) & (reaches >= 0)] = Gap.NARROW_ATOMIC
        if needs_coherence:
            is_seen = self._is_seen(site, space, lanes, scopes, times, coherent != 0, was_atomic)
            gaps[(gaps == Gap.NONE) & ~is_excused & ~is_seen] = Gap.NOT_COHERENT
        return gaps

    def _is_seen(
        self, site: Site, space: str, lanes: Array, scopes: Array, times: Array, coherent: Array, atomic: Array
    ) -> Array:
        """Whether writes that are ordered before an access have also left their invocations' caches."""
        is_seen: Array = coherent & site.is_coherent
        if self._model.needs_availability:
            available, visible = (
                np.array([self._ordering.anywhere.get((what, space, scope), 0) for scope in Scope])[scopes] > times
                for what in ("AVAILABLE", "VISIBLE")
            )
            is_seen &= (available | atomic) & (visible | (site.kind != Kind.READ))
        elif space == "image":  # Vulkan's conformance tests hold every driver to this within a workgroup.
            is_seen |= scopes < Scope.DEVICE
        else:  # HLSL and WGSL have no `coherent` for a workgroup: their barriers imply it.
            for scope in (Scope.SUBGROUP, Scope.WORKGROUP):
                is_seen |= (scopes == scope) & (times < times_at(self._ordering.clock, "flushed", space, scope, lanes))
        return is_seen

    # Writes of one value

    def _note_agreement(self, history: History, touch: Touch, agreed: Conflict) -> None:
        whos = np.concatenate([agreed.lanes + self._first, agreed.others & WHO])
        history.agreements[touch.stamp >> TIME_SHIFT] = (np.tile(agreed.cells, 2) << TIME_SHIFT) | whos
        if len(history.agreements) > _MOST_AGREEMENTS:
            del history.agreements[next(iter(history.agreements))]

    def _wrote_alike(self, history: History, conflict: Conflict) -> Array:
        """An invocation that wrote the same value itself reads that value, whichever write wins."""
        keys, times = (conflict.cells << TIME_SHIFT) | (conflict.lanes + self._first), conflict.others >> TIME_SHIFT
        alike = np.zeros(len(keys), bool)
        for time, agreed in history.agreements.items():
            if (times == time).any():
                alike |= (times == time) & np.isin(keys, agreed)
        return alike

    # Races with later writes. Whether such a read was used is found out by running again.

    def _note_hazards(self, history: History, conflict: Conflict | None) -> None:
        if conflict and not self._hindsight.knows_hazards:
            lanes, clock = conflict.lanes, self._ordering.clock
            stamps = lanes + (((len(self._sites) - 1) << TIME_SHIFT) | self._first)
            met = np.array([np.broadcast_to(times_at(clock, "met", "", scope, lanes), len(lanes)) for scope in (0, 1)])
            hazards = Hazards(conflict.cells * history.cell, history.cell, stamps, met)
            self._hindsight.hazards.setdefault(history.key, []).append(hazards)

    def _foreseen(self, history: History, touch: Touch) -> Conflict | None:
        if history.key not in self._hindsight.hazards:
            return None
        if history.key not in self._hazards:
            self._hazards[history.key] = _sorted(self._hindsight.hazards[history.key])
        keys, hazards = self._hazards[history.key]
        history.refine(hazards.size)
        cells, time = history.cells(touch), touch.stamp >> TIME_SHIFT
        lanes, cells = np.broadcast_to(touch.mask.lanes, cells.shape).ravel(), cells.ravel()
        starts = (cells * history.cell) & -hazards.size
        nearest, found = np.searchsorted(keys, (starts << (TIME_SHIFT - 1)) | time), []
        for further in range(_HAZARDS_TRIED):
            rows = np.minimum(nearest + further, len(keys) - 1)
            writers = hazards.stamps[rows] & WHO
            scopes = self._ordering.scope_between(writers, lanes + self._first)
            is_ordered = (scopes < Scope.DEVICE) & (hazards.met[np.minimum(scopes, Scope.WORKGROUP), rows] > time)
            is_later = (hazards.starts[rows] == starts) & ((hazards.stamps[rows] >> TIME_SHIFT) > time)
            races = is_later & (writers != lanes + self._first) & ~is_ordered
            found.append(Conflict(lanes, cells, hazards.stamps[rows], np.zeros(len(lanes), np.uint8)).where(races))
        return _joined(*found)


def _joined(*conflicts: Conflict | None) -> Conflict | None:
    found = [conflict for conflict in conflicts if conflict]
    return Conflict(*map(np.concatenate, zip(*found, strict=True))) if found else None


def _in_cells(value: Array, mask: Mask, cell: int) -> Array:
    """The active lanes of a value, shaped as `History.cells` gives their cells."""
    value = widen(mask.pick(value), mask.count)
    return np.ascontiguousarray(value.T).view(f"u{cell}").T


def _among_lanes(touch: Touch, cells: Array, values: Array) -> tuple[Conflict | None, Conflict | None]:
    """The races within one write: at the cells where its lanes disagree, and at those where they agree."""
    lanes, cells, values = np.broadcast_to(touch.mask.lanes, cells.shape).ravel(), cells.ravel(), values.ravel()
    distinct, inverse = np.unique(cells, return_inverse=True)
    winners, losers = np.zeros(len(distinct), np.int64), np.full(len(distinct), -1)
    winners[inverse] = rows = np.arange(len(cells))
    winner = winners[inverse]
    differs = values != values[winner]
    losers[inverse[differs]] = rows[differs]
    loser = losers[inverse]
    others = lanes[np.where(differs | (loser < 0), winner, loser)] + touch.stamp
    conflict = Conflict(lanes, cells, others, np.full(len(lanes), Gap.NO_BARRIER, np.uint8))
    return conflict.where(loser >= 0), conflict.where((loser < 0) & (winner != rows))


def _sorted(parts: list[Hazards]) -> tuple[Array, Hazards]:
    """All in cells of the smallest size, by place and then by time, with the keys that they are sorted by."""
    size = min(part.size for part in parts)
    starts = np.concatenate([(part.starts[:, None] + np.arange(0, part.size, size)).ravel() for part in parts])
    stamps = np.concatenate([part.stamps.repeat(part.size // size) for part in parts])
    met = np.concatenate([part.met.repeat(part.size // size, axis=1) for part in parts], axis=1)
    keys = (starts << (TIME_SHIFT - 1)) | (stamps >> TIME_SHIFT)
    order = np.argsort(keys, kind="stable")
    return keys[order], Hazards(starts[order], size, stamps[order], met[:, order])
