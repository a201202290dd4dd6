"""Finds data races: two invocations touch one byte, one writes, not both are atomic, and nothing orders them.

Each cell of memory remembers its last write, and of the reads since, those by the lowest and the highest invocation.
An earlier access is ordered before the present one if
  - a control barrier that both invocations took part in lies between them, or
  - the first invocation wrote atomically afterwards, and the second has since read an atomic that is at least as new.
    Barriers pass both of these on within a workgroup.
Every ordering that the memory model gives is among these, so each report is a true race. Not every race is found:
scopes, semantics and storage classes are taken to be strong enough.
"""

import math
from collections.abc import Callable

import numpy as np

import nir
from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.sim.lanes import Fault
from drivers.sim.machine import MEMORY_LIMIT, Machine, place_of
from drivers.sim.memory.access import Target
from drivers.sim.memory.arrays import owner_of
from drivers.sim.memory.layout import Pattern
from drivers.sim.memory.regions import Region
from drivers.sim.stages.grid import Grid

# `time` is 0 for none. `site` indexes `Races._sites`.
_ACCESS = np.dtype([("time", np.uint32), ("who", np.uint32), ("site", np.uint32), ("atomic", bool)], align=True)
_WRITE, _LOWEST_READ, _HIGHEST_READ = range(3)
_WATCHED_MODES = ("ssbo", "global", "shared")
MAX_INVOCATIONS = 1 << 24


class _History:
    """What has happened to each `cell` bytes of one allocation."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.cell = 0
        self.accesses: Array = np.zeros((3, 0), _ACCESS)
        self.stamps: Array = np.zeros(0, np.uint32)  # when each was last written atomically

    def refine(self, cell: int) -> None:
        """Make cells no larger than that."""
        if self.cell and self.cell <= cell:
            return
        count = -(-self.size // cell)
        if count * 3 * _ACCESS.itemsize > 4 * MEMORY_LIMIT:
            raise ExecutionError(f"a buffer of {self.size:,} bytes is too large to check for races")
        if self.cell:
            self.accesses = self.accesses.repeat(self.cell // cell, axis=1)
            self.stamps = self.stamps.repeat(self.cell // cell)
        else:
            self.accesses, self.stamps = np.zeros((3, count), _ACCESS), np.zeros(count, np.uint32)
        self.cell = cell


class Races:
    """The history of one dispatch. Invocations are numbered through all of it, with `group` to a workgroup."""

    def __init__(self, grid: Grid, subgroup_size: int) -> None:
        workgroups, group = math.prod(grid.groups), grid.lanes
        if workgroups * group > MAX_INVOCATIONS:
            raise ExecutionError(f"the checking mode takes at most {MAX_INVOCATIONS:,} invocations in a dispatch")
        self.grid = grid
        self.group = group
        self.first = 0  # the number of the present batch's first invocation
        self.subgroup_size = subgroup_size
        self.now = 0
        # For each invocation, the time of its last workgroup barrier, its last barrier of any kind, its last atomic
        # write, and the newest atomic write that it knows of.
        self.met_group, self.met_subgroup, self.released, self.known = np.zeros((4, workgroups * group), np.uint32)
        self._group_released = np.zeros(workgroups, np.uint32)
        self._sites: dict[nir.Instr, int] = {}
        self._histories: dict[int, tuple[Array, _History]] = {}  # by the address of the array that owns the memory
        self._shared: dict[Region, _History] = {}

    def start_batch(self, first_workgroup: int) -> None:
        self.first = first_workgroup * self.group
        self._shared = {}

    def barrier(self, m: Machine, subgroup: bool) -> None:
        self.now += 1
        who = m.mask.lanes + self.first
        self.met_subgroup[who] = self.now
        if not subgroup:
            self.met_group[who] = self.now
        teams = self._subgroup(who) if subgroup else who // self.group
        starts = np.flatnonzero(np.diff(teams, prepend=-1))
        self.known[who] = np.maximum.reduceat(self.known[who], starts).repeat(np.diff(starts, append=len(who)))

    def synchronize(self, targets: list[Target], *, reads: bool, writes: bool) -> None:
        """An atomic access to memory whose races are not looked for."""
        self.now += 1
        for target in targets:
            history, cells, who = self._cells(target, Pattern(np.dtype(np.uint32), np.zeros(1, np.int64)))
            self._pass_on(history, cells, who, reads, writes)

    def record(
        self,
        instr: nir.Instr,
        name: Callable[[int], str],
        targets: list[Target],
        pattern: Pattern,
        *,
        reads: bool,
        writes: bool,
        atomic: bool,
    ) -> None:
        """Check an access against those before it, and remember it. `name` spells what a lane points at."""
        self.now += 1
        site = self._sites.setdefault(instr, len(self._sites))
        verb = "atomic operation" if reads and writes else f"{'atomic ' * atomic}{'write' if writes else 'read'}"
        for target in targets:
            if target.region.mode not in _WATCHED_MODES:
                continue
            history, cells, who = self._cells(target, pattern)
            present = np.empty(len(cells), _ACCESS)
            present["time"], present["who"], present["site"], present["atomic"] = self.now, who, site, atomic

            conflict = self._first_conflict(history, cells, present, range(3) if writes else [_WRITE])
            if writes and not conflict:
                history.accesses[_WRITE, cells] = present
                conflict = self._first_conflict(history, cells, present, [_WRITE])  # two lanes of this very write
            elif not conflict:
                self._remember_reads(history, cells, present)
            if conflict:
                lane = int(who[conflict[0]]) - self.first
                what = f"data race: {verb} of {name(lane)} in {target.region.name}"
                raise Fault(what, lane, f"nothing orders it after {self._describe(*conflict[1:])}")
            if atomic:  # only now, as an atomic does not order itself
                self._pass_on(history, cells, who, reads, writes)

    def _first_conflict(
        self, history: _History, cells: Array, present: Array, kinds: range | list[int]
    ) -> tuple[int, int, np.void] | None:
        """The place in `cells` of an access that races, and the kind and record of the other."""
        for kind in kinds:
            earlier = history.accesses[kind].take(cells)
            suspects = np.flatnonzero((earlier["time"] != 0) & (earlier["who"] != present["who"]))
            if present["atomic"][0]:
                suspects = suspects[~earlier["atomic"][suspects]]
            if len(suspects) and len(racing := suspects[~self._ordered(earlier[suspects], present["who"][suspects])]):
                return racing[0], kind, earlier[racing[0]]
        return None

    def _ordered(self, earlier: Array, second: Array) -> Array:
        time, first = earlier["time"], earlier["who"]
        in_group = (first // self.group == second // self.group) & (self.met_group[second] > time)
        in_subgroup = (self._subgroup(first) == self._subgroup(second)) & (self.met_subgroup[second] > time)
        met = (in_group | in_subgroup) & (self.met_subgroup[first] > time)
        passed_on = (self.met_subgroup[first] > time) & (self._group_released[first // self.group] > time)
        signalled = ((self.released[first] > time) | passed_on) & (self.known[second] > time)
        ordered: Array = (first == second) | met | signalled
        return ordered

    def _remember_reads(self, history: _History, cells: Array, present: Array) -> None:
        """`present` is in the order of invocations, and of two writes to an array element the later stays."""
        for kind, beats in ((_LOWEST_READ, np.less), (_HIGHEST_READ, np.greater)):
            earlier = history.accesses[kind].take(cells)
            better = (earlier["time"] == 0) | beats(present["who"], earlier["who"])
            rest = np.flatnonzero(~better)
            better[rest] = self._ordered(earlier[rest], present["who"][rest])
            chosen = np.flatnonzero(better)[:: -1 if kind == _LOWEST_READ else 1]
            history.accesses[kind, cells[chosen]] = present[chosen]

    def _pass_on(self, history: _History, cells: Array, who: Array, reads: bool, writes: bool) -> None:
        if writes:
            history.stamps[cells] = self.released[who] = self._group_released[who // self.group] = self.now
        if reads:
            np.maximum.at(self.known, who, history.stamps[cells])

    def _cells(self, target: Target, pattern: Pattern) -> tuple[_History, Array, Array]:
        """The cells that an access touches, lane by lane, and the invocation that touches each."""
        region, offset, mask = target
        history, start = self._history(region)
        offsets = np.broadcast_to(mask.pick(np.atleast_1d(region.absolute(offset))), mask.count) + start
        low_bits = int(np.bitwise_or.reduce(offsets) | np.bitwise_or.reduce(pattern.offsets[:, 0])) | pattern.unit
        history.refine(low_bits & -low_bits)
        parts = (pattern.offsets + np.arange(0, pattern.unit, history.cell)).ravel()
        cells = (offsets[:, None] + parts).ravel() // history.cell
        return history, cells, (mask.lanes + self.first).repeat(len(parts))

    def _history(self, region: Region) -> tuple[_History, int]:
        """Buffers that share memory share a history. Also gives the region's offset in it."""
        if region.mode == "shared":
            return self._shared.setdefault(region, _History(len(region.data))), 0
        owner = owner_of(region.data)
        low, high = np.lib.array_utils.byte_bounds(owner)
        return self._histories.setdefault(low, (owner, _History(high - low)))[1], region.data.ctypes.data - low

    def _subgroup(self, who: Array) -> Array:
        """The number of the first invocation in each one's subgroup."""
        first: Array = who - who % self.group % self.subgroup_size
        return first

    def _describe(self, kind: int, access: np.void) -> str:
        verb = f"{'atomic ' * bool(access['atomic'])}{'write' if kind == _WRITE else 'read'}"
        return f"the {verb} by {self.grid.describe(int(access['who']))} {place_of(list(self._sites)[access['site']])}"
