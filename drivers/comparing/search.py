"""Tries cases until one shows a difference. Those that reach new blocks, in either shader, are mutated further."""

from collections import Counter

from drivers.comparing.inputs.data import Case
from drivers.comparing.inputs.filling import ALONE, OPENINGS, USUAL, Filler
from drivers.comparing.judging import Judge, Verdict
from drivers.errors import Finding
from drivers.sim import DEFAULT_STEP_LIMIT

_USUAL_COUNT = 200  # and twice that while some block is not reached
_LEAST_COUNT = 16  # tried, unless they take `_MOST_WORK`
_WORK = 40_000  # steps, after which the search ends unless it has a reason to go on
_MORE_WORK = 5  # times as much, while few cases count or new blocks are still being reached
_MOST_WORK = 400_000
_SHORT_LENGTH, _LONG_LENGTH = 8, 5000  # of unsized arrays, if A loops over them or strays past them
_LONG_SIDE = 64  # of images
_ENOUGH_COUNTED, _ENOUGH_WITHOUT_NEWS = 8, 16
_TIMEOUTS = 4  # in a row, after which A gets more steps


class Search:
    def __init__(self, judge: Judge, seed: int) -> None:
        self.judge = judge
        self.tried = self.counted = self.within_rounding = 0
        self.reached: tuple[set[int], set[int]] = set(), set()
        self.faults: Counter[str] = Counter()  # of A, by kind
        self.first_faults: dict[str, Finding] = {}
        self._filler = Filler(judge.plan, seed)
        self._kept: list[Case] = []
        self._shape = USUAL  # changes to suit A
        self._last_news = 0

    def run(self, count: int | None) -> Verdict | None:
        """Without a `count`, it tries as many cases as the shaders' cost allows."""
        while self.tried < count if count else not self._has_tried_enough():
            verdict = self.judge.judge(self._next_case())
            self.tried += 1
            if verdict.a.fault:
                self._learn_from(verdict.a.fault, verdict.case)
                continue
            self.counted += 1
            self.within_rounding += verdict.kind == "rounding"
            if not (verdict.a.blocks <= self.reached[0] and verdict.b.blocks <= self.reached[1]):
                self.reached[0].update(verdict.a.blocks)
                self.reached[1].update(verdict.b.blocks)
                self._kept.append(verdict.case)
                self._last_news = self.tried
            if verdict.kind == "different":
                return verdict
        return None

    def _has_tried_enough(self) -> bool:
        if self.tried < _LEAST_COUNT:
            return self.judge.work > _MOST_WORK
        is_eager = self.counted < _ENOUGH_COUNTED or self.tried - self._last_news < _ENOUGH_WITHOUT_NEWS
        is_partial = len(self.reached[0]) < len(self.judge.a.blocks) or len(self.reached[1]) < len(self.judge.b.blocks)
        most = _USUAL_COUNT * (2 if is_partial and self.counted else 1)
        has_few_inputs = not self.judge.plan.data  # Only the shapes differ.
        return has_few_inputs or self.tried >= most or self.judge.work > _WORK * (_MORE_WORK if is_eager else 1)

    def _next_case(self) -> Case:
        filler = self._filler
        if self.tried < len(OPENINGS):
            return filler.fresh(self._shape, OPENINGS[self.tried])
        chance = filler.random.random()
        if self._kept and chance < 0.5:
            return filler.mutated(filler.choose(self._kept + self._kept[-2:]))
        return filler.fresh(self._shape if chance < 0.8 else filler.any_shape(), filler.any_style())

    def _learn_from(self, fault: Finding, case: Case) -> None:
        """Until a case counts, each fault of A changes the usual shape or the step limit."""
        self.faults[fault.kind] += 1
        self.first_faults.setdefault(fault.kind, fault)
        if self.counted:
            return
        if fault.kind == "out-of-bounds":
            self._shape = self._shape._replace(length=_LONG_LENGTH, side=_LONG_SIDE)
        elif fault.kind != "step-limit":
            self._shape = self._shape._replace(groups=ALONE.groups, lanes=ALONE.lanes if case.shape.lanes <= 4 else 4)
        elif self.faults[fault.kind] == 1:
            self._shape = self._shape._replace(length=_SHORT_LENGTH)
        elif self.faults[fault.kind] % _TIMEOUTS == 0 and self.faults[fault.kind] <= 2 * _TIMEOUTS:
            self.judge.step_limit = min(self.judge.step_limit * 4, DEFAULT_STEP_LIMIT)
