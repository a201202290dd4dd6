"""Makes a case that shows a difference small: few invocations, short arrays, and numbers that are 0 or plain."""

from collections.abc import Callable, Iterator

import numpy as np

from drivers.comparing.inputs.data import Case, Datum, LaneDatum, Leaf, Shape
from drivers.comparing.judging import Judge, Verdict
from drivers.formats import Array

_WORK = 400_000  # steps
_ROUNDS = 2  # Each attempt is judged in haste, and only the result in full.
Change = Callable[[Array], Array]

_PLAINER_FLOATS: tuple[Change, ...] = (np.ones_like, np.sign, np.trunc, lambda numbers: np.round(numbers, 1))
_PLAINER_INTEGERS: tuple[Change, ...] = (np.ones_like, np.sign, lambda n: np.fmod(n, 4), lambda n: np.fmod(n, 64))
_FEW = 8  # numbers of a member that are worth making plain one by one


def shrink(judge: Judge, verdict: Verdict) -> Verdict:
    shrinker = _Shrinker(judge, verdict)
    shrinker.run()
    history = shrinker.history
    while len(history) > 1:
        if (last := judge.judge(history[-1].case)).kind == "different":
            return last
        del history[len(history) // 2 :]
    return verdict


class _Shrinker:
    def __init__(self, judge: Judge, verdict: Verdict) -> None:
        self._judge = judge
        self._end = judge.work + _WORK
        self.history = [verdict]

    @property
    def case(self) -> Case:
        return self.history[-1].case

    def run(self) -> None:
        self._shrink_shape()
        data = self._judge.plan.data
        for datum in data:
            self._attempt(Case(self.case.shape, {**self.case.copy().data, datum: np.zeros_like(self.case.data[datum])}))
        self._shrink_shape()
        leaves = [(datum, leaf) for datum in data for leaf in datum.leaves]
        left = [pair for pair in leaves if not self._change(*pair, slice(None), np.zeros_like)]
        for datum, leaf in sorted(left, key=lambda pair: len(self._nonzero(*pair))):
            self._shrink_numbers(datum, leaf)

    def _attempt(self, case: Case) -> bool:
        """Whether the case still shows a difference of the same kind. If so, it is now the smallest."""
        if self._judge.work > self._end:
            return False
        case, old = self._judge.plan.settle(case), self.history[-1]
        if case.shape == old.case.shape and all(np.array_equal(case.data[d], old.case.data[d]) for d in case.data):
            return True
        verdict = self._judge.judge(case, _ROUNDS)
        if verdict.kind != "different" or bool(verdict.b.fault) != bool(old.b.fault):
            return False
        self.history.append(verdict)
        return True

    def _shrink_shape(self) -> None:
        for lanes in (lanes for lanes in (1, 4) if lanes < self.case.shape.lanes):
            for first in range(0, self.case.shape.lanes, lanes):
                case = self.case.copy()
                for datum, data in case.data.items():
                    if isinstance(datum, LaneDatum):
                        data[:] = np.roll(data, -first * datum.step)
                if self._attempt(case.resized(case.shape._replace(lanes=lanes))):
                    break
        for member in ("groups", "levels", "side", "length"):
            any(self._attempt(self.case.resized(shape)) for shape in _smaller(self.case.shape, member))

    def _nonzero(self, datum: Datum, leaf: Leaf) -> Array:
        return np.flatnonzero(leaf.view(self.case.data[datum]))

    def _change(self, datum: Datum, leaf: Leaf, where: Array | slice, how: Change) -> bool:
        if self._judge.work > self._end:
            return False
        case = self.case.copy()
        view = leaf.view(case.data[datum])
        with np.errstate(all="ignore"):
            view.flat[where] = how(view.flat[where])
        return self._attempt(case)

    def _shrink_numbers(self, datum: Datum, leaf: Leaf) -> None:
        """Zero halves, quarters and so on, and then make plain what has to stay."""
        if self._change(datum, leaf, slice(None), np.ones_like) and len(self._nonzero(datum, leaf)) > _FEW * _FEW:
            self._change(datum, leaf, slice(_FEW * _FEW, None), np.zeros_like)
        pending, kept = [self._nonzero(datum, leaf)], list[Array]()
        while pending and len(kept) <= _FEW:
            part = pending.pop()
            if len(part) and not self._change(datum, leaf, part, np.zeros_like):
                if len(part) == 1:
                    kept.append(part)
                else:
                    pending += np.array_split(part, 2)
        plainer = _PLAINER_FLOATS if leaf.dtype.kind == "f" else _PLAINER_INTEGERS
        for part in kept:
            any(self._change(datum, leaf, part, how) for how in plainer)


def _smaller(shape: Shape, member: str) -> Iterator[Shape]:
    """From the smallest up."""
    if member == "groups":
        yield from (shape._replace(groups=groups) for groups in ((1, 1, 1), (2, 1, 1)) if groups < shape.groups)
    else:
        sizes = {"levels": (1,), "side": (4, 16), "length": (1, 4, 16, 64, 256)}[member]
        yield from (shape._replace(**{member: size}) for size in sizes if size < getattr(shape, member))  # type: ignore[arg-type]
