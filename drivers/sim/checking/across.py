"""The instructions that read other lanes: when their results are undefined, and how shadows pass through them."""

from collections.abc import Callable

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.checking.sampling import in_divergent_quads
from drivers.sim.checking.values.following import Spread
from drivers.sim.checking.values.shadows import Shadow, union, whole, worst
from drivers.sim.intrinsics.subgroups import SOURCES, first_lanes, source_lanes
from drivers.sim.lanes import Fault, ballot_words, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.slots import Slots
from nir.tables.intrinsics import INTRINSICS

# The lanes in which the result is undefined, from the machine, the instruction, the size of a subgroup or quad, and
# the operands.
_Test = Callable[..., Array]

_UNDEFINED = {row.name: row.undefined for row in INTRINSICS if row.undefined}


def _absent_source(m: Machine, instr: nir.Intrinsic, size: int, value: Array, *index: Array) -> Array:
    lanes, is_inside = source_lanes(m, instr, size, *index)
    return np.asarray(~(is_inside & m.mask.bits[lanes]))


def _varying_last(m: Machine, instr: nir.Intrinsic, size: int, *operands: Array) -> Array:
    last = operands[-1]
    if last.shape[1] == 1:
        return np.zeros(1, bool)
    differs = (last != last[:, first_lanes(m, size)].repeat(size, axis=1)).any(axis=0) & m.mask.bits
    return np.repeat(differs.reshape(-1, size).any(axis=1), size)


def _empty_ballot(m: Machine, instr: nir.Intrinsic, size: int, ballot: Array) -> Array:
    return np.asarray(~(ballot & ballot_words(np.ones((1, size), bool))).any(axis=0))


_RULES: dict[str, tuple[str, str, _Test]] = {
    "divergent_quad": (
        "derivative",
        "it comes from a derivative in a quad that has diverged",
        lambda m, *_: in_divergent_quads(m),
    ),
    "absent_source": ("inactive-lane", "it was read from an invocation that is inactive or absent", _absent_source),
    "varying_index": ("non-uniform", "it comes from a subgroup operation whose operand must be uniform", _varying_last),
    "empty_ballot": ("inactive-lane", "it is the place of a bit in a ballot that has none", _empty_ballot),
    "index_past_subgroup": (
        "inactive-lane",
        "it is a ballot's bit for an invocation that is absent",
        lambda m, instr, size, ballot, index: index[0] >= size,
    ),
    "large_cluster": (
        "inactive-lane",
        "it comes from a cluster that is larger than the subgroup",
        lambda m, instr, size, *_: np.array([instr.indices["cluster_size"] > size]),
    ),
}


def _size(c: Slots, op: str) -> int:
    return 4 if op.startswith(("quad", "dd")) else c.settings.subgroup_size


def lane_checks(c: Slots, instr: nir.Intrinsic) -> list[Step]:
    """The steps that find the lanes in which an intrinsic's result is undefined."""

    def check(kind: str, what: str, test: _Test) -> Step:
        size, slots = _size(c, instr.op), c.slots(instr)

        def step(m: Machine) -> None:
            undefined = test(m, instr, size, *[m.values[slot] for slot in slots])
            if undefined.any():
                m.spoil(kind, undefined[None], lambda lane: Fault(what, lane, kind=kind))

        return step

    return [check(*_RULES[name]) for name in _UNDEFINED.get(instr.op, ())]


def spread_of(c: Slots, instr: nir.Intrinsic) -> Spread | None:
    """None for an instruction whose result depends on its own lane alone."""
    op, size = instr.op, _size(c, instr.op)
    run = min(instr.indices.get("cluster_size") or size, size)

    def moved(m: Machine, values: list[Array], shadows: list[Shadow | None]) -> Shadow | None:
        lanes = source_lanes(m, instr, size, *values[1:])[0] if op in SOURCES else first_lanes(m, size).repeat(size)
        taken = shadows[0] and shadows[0].each(lambda part: widen(part, m.lanes).take(lanes, axis=1))
        return union(taken, whole(worst(shadows[1:])))

    def combined(m: Machine, values: list[Array], shadows: list[Shadow | None]) -> Shadow | None:
        assert shadows[0] is not None
        is_vote = "vote" in op or op == "ballot"
        origins = np.where(m.mask.bits, worst(shadows) if is_vote else shadows[0].origins, 0)
        runs = origins.reshape(len(origins), -1, run)
        if op == "exclusive_scan":
            runs = np.pad(runs[..., :-1], ((0, 0), (0, 0), (1, 0)))
        runs = np.maximum.accumulate(runs, axis=2) if "scan" in op else runs.max(axis=2, keepdims=True).repeat(run, 2)
        return whole(runs.reshape(len(origins), -1))

    if op in SOURCES or op == "read_first_invocation":
        return moved
    is_combined = op in ("reduce", "inclusive_scan", "exclusive_scan", "ballot") or "vote" in op or op.startswith("dd")
    return combined if is_combined else None
