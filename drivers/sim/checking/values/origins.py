"""Numbers for the events that make values undefined, so that an array can say where each lane's value came from."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from enum import IntEnum

import numpy as np

from drivers.formats import Array
from drivers.sim.checking.findings import Event


class Grade(IntEnum):
    """Where two undefined values meet, the result takes after the higher."""

    FLOAT = 1  # The result is a NaN or an infinity on a GPU too, so it is worth a warning at most.
    ACCESS = 2  # An access that races or is out of bounds. It is itself the fault, once its value is used.
    VALUE = 3  # The use is the fault.


_GRADES = {"domain": Grade.FLOAT, "race": Grade.ACCESS, "out-of-bounds": Grade.ACCESS}

# From the top, an origin holds a grade, an instruction's number, the number of one run of it, and a lane.
_GRADE_SHIFT, _SITE_SHIFT, _RUN_SHIFT = 60, 43, 20
_MOST_SITES, _MOST_RUNS, MOST_LANES = 1 << 17, 1 << 23, 1 << 20
_KEPT_LANES = 1 << 22  # An explanation holds a few values of each lane, so only the newest are kept.
_LEAST_WEIGHT = 256

Explain = Callable[[int], Event]  # of a lane


def grade_of(origin: int) -> Grade:
    return Grade(origin >> _GRADE_SHIFT)


def are_of(origins: Array, grades: tuple[Grade, ...]) -> Array:
    return np.isin(origins >> _GRADE_SHIFT, grades)


def lowest(grade: Grade) -> int:
    """All origins of this grade or a higher one are at least this."""
    return grade << _GRADE_SHIFT


class Origins:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._firsts: list[Event] = []  # of each instruction, to stand in for the runs that are forgotten
        self._used: set[int] = set()
        self._runs: OrderedDict[int, tuple[Explain, int]] = OrderedDict()
        self._count = self._weight = 0

    def add(self, kind: str, site: Hashable, explain: Explain, first_lane: int, lanes: int) -> int:
        """The origin for lane 0 of an event. That of lane `n` is `n` more."""
        if (kind, site) not in self._numbers and len(self._firsts) < _MOST_SITES:
            self._numbers[kind, site] = len(self._firsts)
            self._firsts.append(explain(first_lane))
        self._count += 1
        number, run = self._numbers.get((kind, site), 0), self._count % _MOST_RUNS
        origin = lowest(_GRADES.get(kind, Grade.VALUE)) | (number << _SITE_SHIFT) | (run << _RUN_SHIFT)
        self._runs[origin] = explain, max(lanes, _LEAST_WEIGHT)
        self._weight += self._runs[origin][1]
        while self._weight > _KEPT_LANES:
            self._weight -= self._runs.popitem(last=False)[1][1]
        return origin

    @staticmethod
    def to_report(origins: Array) -> list[int]:
        """Of a flat array: the first lane for each instruction that it names, with the gravest first."""
        if not origins.any():
            return []
        sites, lanes = np.unique(origins >> _SITE_SHIFT, return_index=True)
        return [int(lane) for lane in lanes[sites != 0][::-1]]

    def use(self, origin: int) -> Event:
        number, lane = (origin >> _SITE_SHIFT) % _MOST_SITES, origin % MOST_LANES
        self._used.add(number)
        run = self._runs.get(origin - lane)
        return run[0](lane) if run else self._firsts[number]

    def unused(self) -> list[Event]:
        """The accesses that broke a rule, and whose values never came to matter."""
        events = (event for number, event in enumerate(self._firsts) if number not in self._used)
        return [event for event in events if _GRADES.get(event.fault.kind) == Grade.ACCESS]
