"""What atomics order: an access comes before another if a release follows it, at a place that the other acquires.

Atomics are only logged as they happen. The log is indexed and searched for the few pairs of accesses that no barrier
orders, so a shader that merely counts with atomics pays almost nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from drivers.formats import Array
from drivers.sim.checking.races.history import TIME_SHIFT, WHO, Touch
from drivers.sim.checking.races.ordering import Clock, Ordering, Scope, times_at

_MOST_LOGGED_LANES = 1 << 24
_PATIENCE = 1 << 22  # steps of search in a run; after them, only chains of one link are found

Place = tuple[int, int]  # an allocation's number, and an offset in it


class _Signal(NamedTuple):
    """One invocation's atomic access. `turn` counts all of them."""

    turn: int
    time: int
    who: int
    place: Place
    clock: Clock
    first: int  # the invocation in lane 0 of its batch

    def time_of(self, what: str, space: str, scope: int, who: int) -> int:
        return int(times_at(self.clock, what, space, scope, who - self.first))


class _Entry(NamedTuple):
    touch: Touch
    allocation: int
    turns: Array | None
    reads: bool
    writes: bool
    clock: Clock


class Question(NamedTuple):
    """Whether what `first` did at `time` is ordered before what `second` does now."""

    space: str
    scope: int
    time: int
    first: int
    second: int
    was_write: bool


class Signals:
    def __init__(self, ordering: Ordering) -> None:
        self._ordering = ordering
        self._log: list[_Entry] = []
        self._lanes = self._turns = self._steps = 0
        self._reads_by_invocation: defaultdict[int, list[_Signal]] = defaultdict(list)
        self._reads_by_group: defaultdict[int, list[_Signal]] = defaultdict(list)
        self._writes_by_place: defaultdict[Place, list[_Signal]] = defaultdict(list)
        self._writes_by_group: defaultdict[tuple[int, Place], list[_Signal]] = defaultdict(list)
        self.has_reads = False

    def log(self, touch: Touch, allocation: int, turns: Array | None, reads: bool, writes: bool) -> None:
        """`turns` ranks the lanes, if they do not go in order. An atomic whose result is unused reads nothing."""
        self._lanes += len(touch.mask.bits)
        self.has_reads |= reads
        if self._lanes <= _MOST_LOGGED_LANES:
            self._log.append(_Entry(touch, allocation, turns, reads, writes, self._ordering.clock))

    def order(self, question: Question, first_in_batch: int) -> bool:
        """Searches backwards from the second invocation. A log that has overflowed counts as a yes."""
        if self._lanes > _MOST_LOGGED_LANES:
            return True
        self._index()
        now = _Signal(self._turns + 1, 0, question.second, (0, 0), self._ordering.clock, first_in_batch)
        needs_acquire = question.was_write and self._ordering.needs_acquire
        acquired = now.time_of("acquired", question.space, question.scope, now.who)
        reads = (read for read in self._known_to(now, question.time) if not needs_acquire or read.time < acquired)
        known: dict[Place, int] = {}
        pending: list[Iterator[_Signal]] = [reads]
        for link in pending:
            for read in link:
                self._steps += 1
                if known.get(read.place, 0) < read.turn:
                    if self._is_released(question, read):
                        return True
                    pending.append(self._passed_on(read, known.get(read.place, 0), question.time))
                    known[read.place] = read.turn
            if self._steps > _PATIENCE:
                break
        return False

    def _known_to(self, signal: _Signal, after: int) -> Iterator[_Signal]:
        """The atomic reads that an invocation had made by then, or that its group had made before a barrier."""
        yield from _between(self._reads_by_invocation.get(signal.who, []), after, signal.turn + 1)
        met = signal.time_of("met", "", Scope.SUBGROUP, signal.who)
        if met > after:
            mates = self._reads_by_group.get(signal.who // self._ordering.group, [])
            yield from (read for read in _between(mates, after, signal.turn) if read.time < met)

    def _passed_on(self, read: _Signal, known_turn: int, after: int) -> Iterator[_Signal]:
        for write in _between(self._writes_by_place.get(read.place, []), after, read.turn):
            if write.turn < known_turn:
                return
            self._steps += 1
            yield from self._known_to(write, after)

    def _is_released(self, question: Question, read: _Signal) -> bool:
        """Whether a write that the read has seen comes after the access, and after a release that covers it."""
        space, scope, time, first, _, was_write = question
        writes = self._writes_by_group.get((first // self._ordering.group, read.place), [])
        for write in _between(writes, time, read.turn):
            met = write.time_of("met", "", Scope.WORKGROUP, write.who)
            if not was_write:
                is_covered = write.who == first or met > time
            elif write.who == first and write.time_of("released", space, scope, first) > time:
                is_covered = True
            else:  # After a barrier, one invocation may signal for its whole group.
                widens = write.time_of("released", space, scope, write.who) >= met
                needed = min(scope, Scope.WORKGROUP) if widens else scope
                is_covered = write.time_of("passed", space, needed, first) > time
            if is_covered:
                return True
        return False

    def _index(self) -> None:
        for touch, allocation, turns, reads, writes, clock in self._log:
            time, first, lanes, starts = touch.stamp >> TIME_SHIFT, touch.stamp & WHO, touch.mask.lanes, touch.starts
            order = slice(None) if turns is None else turns[lanes].argsort()
            for lane, start in zip(lanes[order].tolist(), starts[order].tolist(), strict=True):
                self._turns += 1
                signal = _Signal(self._turns, time, first + lane, (allocation, start), clock, first)
                group = signal.who // self._ordering.group
                if reads:
                    self._reads_by_invocation[signal.who].append(signal)
                    self._reads_by_group[group].append(signal)
                if writes:
                    self._writes_by_place[signal.place].append(signal)
                    self._writes_by_group[group, signal.place].append(signal)
        self._log.clear()


def _between(signals: list[_Signal], after_time: int, before_turn: int) -> Iterator[_Signal]:
    """The newest first."""
    for signal in reversed(signals):
        if signal.time <= after_time:
            return
        if signal.turn < before_turn:
            yield signal
