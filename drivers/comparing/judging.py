"""Whether B refines A on one case: where A is defined, B must be too, and give a result that A could have given."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

import numpy as np

from drivers.comparing.inputs.data import Case, Index
from drivers.comparing.inputs.plan import Plan
from drivers.comparing.running.outcome import InMemory, Outcome, Result
from drivers.comparing.running.subject import Subject
from drivers.formats import Array
from drivers.sim.raster.stage import convert

ROUNDS = 24  # of shaken runs, before a gap counts as a difference
_MARGIN = 4  # A gap is explained by movements this many times smaller.
_SLACK = 2  # epsilons, by which any two floats may differ
_FIRST_STEP_LIMIT = 10_000
_PATIENCE, _LEAST_PATIENCE = 30, 100_000  # B may take this many times the steps of A, and at least that many.
_STEPS_OF_A_RUN = 80  # what starting one costs
_COST_OF_SHAKING = 5


class Verdict(NamedTuple):
    """If they differ, `key` and `at` say where, unless B has a fault. `b` is `a` if the case does not count."""

    kind: Literal["undefined", "same", "rounding", "different"]
    case: Case
    a: Outcome
    b: Outcome
    key: Hashable = None
    at: Index = ()


class Judge:
    """`work` counts the steps of all runs. It stands in for time, so that a seed always gives the same answer."""

    def __init__(self, a: Subject, b: Subject, plan: Plan) -> None:
        self.a, self.b, self.plan = a, b, plan
        self.step_limit = _FIRST_STEP_LIMIT  # for A
        self.work = 0

    def run(self, side: Subject, case: Case, limit: int, salt: int = 0) -> Outcome:
        outcome = side.run(self.plan, case, limit, salt)
        self.work += _STEPS_OF_A_RUN + outcome.steps * (_COST_OF_SHAKING if salt else 1)
        return outcome

    def judge(self, case: Case, rounds: int = ROUNDS) -> Verdict:
        a = self.run(self.a, case, self.step_limit)
        if a.fault:
            return Verdict("undefined", case, a, a)
        limit = patience(a)
        b = self.run(self.b, case, limit)
        gaps = {} if b.fault else _gaps(a, b)
        if not gaps and not b.fault:
            return Verdict("same", case, a, b)
        room = {key: _slack(a.result(key), gap) for key, gap in gaps.items()}
        moved = [{key: np.zeros(gap.shape) for key, gap in gaps.items()} for _ in "ab"]

        def unexplained() -> dict[Hashable, Array]:
            beyond = {key: gap > room[key] + _MARGIN * (moved[0][key] + moved[1][key]) for key, gap in gaps.items()}
            return {key: where for key, where in beyond.items() if where.any()}

        left, never_ends = unexplained(), bool(b.fault and b.fault.kind == "step-limit")
        for salt in range(1, 1 + (min(rounds, 2) if never_ends else rounds)):
            for side, base, own in ((self.a, a, moved[0]), (self.b, b, moved[1])):
                if not (left or b.fault) or not side.can_vary:
                    continue
                shaken = self.run(side, case, limit, salt)
                if bool(shaken.fault) != bool(base.fault) and (base is a or base.fault):
                    return Verdict("undefined", case, shaken if shaken.fault else b, a)  # It is on the brink.
                for key in left if not shaken.fault else ():
                    np.maximum(own[key], _distance(a.result(key), base.result(key), shaken.result(key)), out=own[key])
                left = unexplained()
        if b.fault:
            return Verdict("different", case, a, b)
        if not left:
            return Verdict("rounding", case, a, b)
        key, where = next(iter(left.items()))
        return Verdict("different", case, a, b, key, tuple(map(int, np.unravel_index(where.argmax(), where.shape))))


def patience(a: Outcome) -> int:
    """The step limit for other runs of a case that A has finished."""
    return max(_PATIENCE * a.steps, _LEAST_PATIENCE)


def _gaps(a: Outcome, b: Outcome) -> dict[Hashable, Array]:
    """The distances in each result whose defined bits are not the same in both. Padding is in no result."""
    changed = [datum for datum, data in a.memory.items() if datum.is_output and (data != b.memory[datum]).any()]
    gaps = {}
    for key in [*a.results, *(InMemory(datum, leaf) for datum in changed for leaf in datum.leaves)]:
        first = a.result(key)
        assert first is not None
        values, defined = aligned(b.result(key), first)
        if values.tobytes() != first.values.tobytes() or not defined.all():
            bits = f"u{values.itemsize}"
            if (first.defined & ((values.view(bits) != first.values.view(bits)) | ~defined)).any():
                gaps[key] = np.where(first.defined, _distance(first, first, b.result(key)), 0)
    return gaps


def aligned(result: Result | None, like: Result) -> tuple[Array, Array]:
    """A result's values, and whether each is defined, in another's type and shape. What it lacks is undefined."""
    shape, dtype = like.values.shape, like.values.dtype
    if result and result.values.shape == shape:
        return convert(result.values, dtype), result.defined
    values, defined = np.zeros(shape, dtype), np.zeros(shape, bool)
    if result and result.values.ndim == len(shape):
        common = tuple(map(slice, np.minimum(shape, result.values.shape)))
        values[common] = convert(result.values, dtype)[common]
        defined[common] = np.broadcast_to(result.defined, result.values.shape)[common]
    return values, defined


def _distance(like: Result | None, one: Result | None, other: Result | None) -> Array:
    """It is infinite where only one is defined, or is a NaN."""
    assert like is not None
    (x, x_is_defined), (y, y_is_defined) = aligned(one, like), aligned(other, like)
    with np.errstate(all="ignore"):
        distance = np.abs(x.astype(np.float64) - y)
        distance = np.where(np.isnan(distance), np.inf, np.maximum(distance, x.dtype.kind != "f"))
        is_same = (x == y) | ((x != x) & (y != y))
    return np.where(x_is_defined != y_is_defined, np.inf, np.where(is_same | ~x_is_defined, 0, distance))


def _slack(result: Result | None, gap: Array) -> Array:
    if result is None or result.values.dtype.kind != "f":
        return np.zeros(gap.shape)
    with np.errstate(all="ignore"):
        limits, size = np.finfo(result.values.dtype), np.abs(result.values.astype(np.float64))
    return np.where(np.isfinite(size), size * (_SLACK * float(limits.eps)) + float(limits.tiny), 0)
