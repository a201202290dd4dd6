"""Hit objects, which hold a traced ray until its closest-hit or miss shader is asked for."""

from collections.abc import Callable

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.checking.values import contents
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import Fault, Mask, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.rays.calls import Passed, Tracing, in_pipeline
from drivers.sim.rays.pipeline import RayInvocations, Traces
from drivers.sim.rays.scene import NOTHING
from drivers.sim.rays.searches import Holder, RayOperands, column_of, require_value

_HIT_FIELDS = ("instance", "geometry", "primitive", "kind")


def _is_hit(traces: Traces) -> Array:
    return np.asarray(traces.started & (traces.committed["type"] != NOTHING))


def _record_pointers(m: RayInvocations, traces: Traces) -> Array:
    hit, miss = (m.launch.record_addresses(table, traces.entry)[0] for table in ("hit", "miss"))
    return np.asarray(np.where(_is_hit(traces), hit, miss) * traces.started)


# What a ray query does not have. Each function gives a number for each lane.
_OWN_VALUES: dict[str, Callable[[RayInvocations, Traces], Array]] = {
    "is_empty": lambda m, traces: ~traces.started,
    "is_hit": lambda m, traces: _is_hit(traces),
    "is_miss": lambda m, traces: traces.started & ~_is_hit(traces),
    "sbt_index": lambda m, traces: traces.entry * traces.started,
    "shader_record_ptr": _record_pointers,
    "time": lambda m, traces: np.zeros(1),  # Nothing moves.
}


def _step(c: Compiler, instr: nir.Intrinsic, act: Callable[[RayInvocations, Traces, Mask], None]) -> Step:
    """A step that acts on each hit object that the lanes point at."""
    holder = Holder(c, instr.named["hit"], Traces)

    def step(m: Machine) -> None:
        for traces, mask in holder.each(m):
            act(in_pipeline(m), traces, mask)

    return step


def _words(m: Machine, slot: int) -> Array:
    return widen(m.values[slot], m.lanes).ravel()


@simulates("hit_object_trace_ray")
def trace_ray(c: Compiler, instr: nir.Intrinsic) -> Step:
    return _step(c, instr, Tracing(c, instr).find_hits)


@simulates("hit_object_execute_shader")
def execute(c: Compiler, instr: nir.Intrinsic) -> Step:
    passed = Passed(c, instr.named["payload"])

    def act(m: RayInvocations, traces: Traces, mask: Mask) -> None:
        for payload, part in passed.each(m, mask):
            if filled := part.where(traces.started):
                m.shade(traces, filled, payload)

    return _step(c, instr, act)


@simulates("hit_object_record_empty")
def record_empty(c: Compiler, instr: nir.Intrinsic) -> Step:
    return _step(c, instr, lambda m, traces, mask: traces.started.put(mask.lanes, False))


@simulates("hit_object_record_miss")
def record_miss(c: Compiler, instr: nir.Intrinsic) -> Step:
    operands = RayOperands(c, instr)

    def act(m: RayInvocations, traces: Traces, mask: Mask) -> None:
        rays = operands.rays(m)[mask.lanes]
        traces.reset(mask.lanes, rays)
        traces.entry[mask.lanes] = rays["miss_index"]

    return _step(c, instr, act)


@simulates("hit_object_record_hit", "hit_object_record_hit_with_index")
def record_hit(c: Compiler, instr: nir.Intrinsic) -> Step:
    named, operands, passed = instr.named, RayOperands(c, instr), Passed(c, instr.named["attributes"])
    slots = {name: c.slot(named[name]) for name in _HIT_FIELDS}
    index = c.slot(named["sbt_index"]) if "sbt_index" in named else None

    def act(m: RayInvocations, traces: Traces, mask: Mask) -> None:
        rays, hits = operands.rays(m), traces.committed
        for scene, lanes in operands.scenes(m, mask):
            traces.reset(lanes, rays[lanes], scene)
            for name, slot in slots.items():
                hits[name][lanes] = _words(m, slot)[lanes]
            if scene:
                hits["type"][lanes] = scene.types_of(hits[lanes])
        if strays := mask.where(hits["type"] == NOTHING):
            raise Fault(
                "a hit is recorded on a primitive that the acceleration structure does not have",
                strays.first,
                kind="out-of-bounds",
            )
        entries = traces.hit_entries(committed=True) if index is None else _words(m, index)
        traces.entry[mask.lanes] = entries[mask.lanes]
        for region, part in passed.each(m, mask):
            traces.keep_attributes(part.lanes, region)

    return _step(c, instr, act)


@simulates("hit_object_set_sbt_index")
def set_entry(c: Compiler, instr: nir.Intrinsic) -> Step:
    index = c.slot(instr.named["sbt_index"])
    return _step(c, instr, lambda m, traces, mask: np.copyto(traces.entry, _words(m, index), where=mask.bits))


@simulates("hit_object_get_attributes")
def get_attributes(c: Compiler, instr: nir.Intrinsic) -> Step:
    passed = Passed(c, instr.named["attributes"])

    def act(m: RayInvocations, traces: Traces, mask: Mask) -> None:
        for region, part in passed.each(m, mask):
            contents.copy(region, part.lanes, traces.attributes, part.lanes)

    return _step(c, instr, act)


@simulates("hit_object_load")
def load(c: Compiler, instr: nir.Intrinsic) -> Step:
    holder, dest, rows = Holder(c, instr.named["hit"], Traces), c.define(instr), column_of(instr)
    name = instr.indices["hit_object_value"]
    if name == "tmax":  # That of a hit is where it lies.
        name = "intersection_t"
    if name not in _OWN_VALUES:
        require_value(name)

    def step(m: Machine) -> None:
        def read(traces: Traces, mask: Mask) -> Array:
            if name in _OWN_VALUES:
                return _OWN_VALUES[name](in_pipeline(m), traces)[None]
            return traces.value(name, committed=True)[rows]

        holder.load(m, dest, read)

    return step


@simulates("reorder_thread", "reorder_thread_with_hit_object")
def reorder(c: Compiler, instr: nir.Intrinsic) -> None:
    """It is a hint, and lanes stay where they are."""
