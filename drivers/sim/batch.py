"""The lanes of a batch: which of them are active, what is undefined in their values, and what is found of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.findings import Event, Namer, Place
from drivers.sim.checking.report import Report
from drivers.sim.checking.values.origins import MOST_LANES
from drivers.sim.checking.values.shadows import Shadow, merge, union, whole
from drivers.sim.lanes import Fault, Mask, any_row
from drivers.sim.turns import Turn

Copies = list[tuple[int, int]]  # the slots to and from which values move

RESULT = -1  # the key in `Batch.shadows` of what the running step has found undefined in its result


class NotPlain(Exception):
    """Packed lanes have something to report, which only a machine that has all the lanes can do."""


class Batch(ABC):
    """`live` leaves out the lanes that are padding."""

    instr: Place | None = None  # what is running
    turn: Turn | None = None  # if other batches run beside this one

    def __init__(self, report: Report, live: Array) -> None:
        self.lanes = len(live)
        self.live = self.mask = Mask(live, int(np.count_nonzero(live)))
        self.helpers: Array | None = None
        self.shadows: dict[int, Shadow] = {}  # of the slots that hold something undefined
        self._report = report
        self._is_packed = False

    @cached_property
    @abstractmethod
    def namer(self) -> Namer:
        """Names the invocation in a lane."""

    def describe(self, lane: int) -> str:
        return self.namer(lane).text

    def kill(self, lanes: Array) -> None:
        """Make helpers of some lanes, given as booleans."""
        self.helpers = lanes if self.helpers is None else self.helpers | lanes

    def without_helpers(self, mask: Mask) -> Mask | None:
        return mask if self.helpers is None else mask.where(~self.helpers)

    # Findings

    @property
    def report(self) -> Report:
        if self._is_packed:
            raise NotPlain
        if self.turn:
            self.turn.take()
        return self._report

    def event(self, fault: Fault) -> Event:
        return Event(fault, self.namer(fault.lane), self.instr)

    def fail(self, fault: Fault) -> None:
        """Report a fault. This returns if the run ignores it, or collects its findings."""
        self.report.fail(fault.kind, self.instr, lambda: self.event(fault).finding())

    def warn(self, fault: Fault) -> None:
        self.report.warn(fault.kind, self.instr, lambda: self.event(fault).finding())

    def stray(self, lanes: Mask, is_read: bool, explain: Callable[[int], Fault]) -> None:
        """An access is out of bounds. Helpers run on made-up inputs, so they may stray."""
        if real := self.without_helpers(lanes):
            if is_read:
                self.spoil("out-of-bounds", real.bits[None], explain)
            else:
                self.fail(explain(real.first))

    def origins(self, kind: str, undefined: Array, explain: Callable[[int], Fault]) -> Array:
        """Number an event that leaves values undefined. `undefined` says where, as booleans shaped like a value."""
        lanes = self.mask.where(any_row(undefined)) if self.report.wants(kind) else None
        if lanes is None:
            return np.zeros((1, 1), np.int64)
        namer, instr = self.namer, self.instr

        def event(lane: int) -> Event:
            return Event(explain(lane), namer(lane), instr)

        origin = self.report.origins.add(kind, instr, event, lanes.first, self.lanes)
        if undefined.shape[1] == 1:
            return np.where(undefined, origin + lanes.first % MOST_LANES, 0)
        return np.where(undefined & lanes.bits, origin + np.arange(self.lanes) % MOST_LANES, 0)

    def spoil(self, kind: str, undefined: Array, explain: Callable[[int], Fault]) -> None:
        """The result of the running step is undefined in some places."""
        self.add_to_result(whole(self.origins(kind, undefined, explain)))

    def add_to_result(self, shadow: Shadow | None) -> None:
        if shadow := union(self.shadows.get(RESULT), shadow):
            self.shadows[RESULT] = shadow

    def take_result(self, value: Array) -> Shadow | None:
        """The shadow of what a step has just loaded, if it is not the step's result."""
        shadow = self.shadows.pop(RESULT, None)
        return shadow and shadow.fit(value)

    def require(self, shadow: Shadow | None, use: str, mask: Mask | None = None) -> None:
        """A value matters in the active lanes, or in those of `mask`. `use` says how, as "decides a branch" does."""
        if shadow and (real := self.without_helpers(mask or self.mask)):
            origins = np.where(real.bits, shadow.origins.max(axis=0), 0)
            for lane in self.report.origins.to_report(origins):
                self.report.used(int(origins[lane]), self.event(Fault(use, lane)))

    def copy_shadows(self, copies: Copies, mask: Mask | None = None) -> None:
        shadows = self.shadows
        for to, source in copies:
            if source in shadows or to in shadows:
                shadow = merge(mask, shadows.get(source), shadows.get(to)) if mask else shadows.get(source)
                if shadow:
                    shadows[to] = shadow
                else:
                    shadows.pop(to, None)
