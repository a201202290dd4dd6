"""Ray pipelines. A shader that is called runs in a machine of its own, in the same lanes as its caller.

So a payload needs no copy: the callee's variable is the caller's memory.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from drivers.errors import ExecutionError
from drivers.formats import Array
from drivers.inputs.signature import Signature
from drivers.rays.pipeline import STAGES, Layout, RayPipeline, Records, table_bytes, table_of
from drivers.resources import Bindings
from drivers.sim.checking.findings import Invocation, Namer
from drivers.sim.checking.interfaces import check_recursion
from drivers.sim.checking.report import Report
from drivers.sim.checking.values import contents
from drivers.sim.lanes import Fault, Mask, partition, uniform
from drivers.sim.machine import Machine, Run, system_value_name
from drivers.sim.memory.layout import HANDLE
from drivers.sim.memory.regions import AddressSpace, Region, Storage
from drivers.sim.rays.scene import BOX, NOTHING, TRIANGLE
from drivers.sim.rays.searches import Searches, undefined_if
from drivers.sim.stages.compiled import CompiledStage, run_stages
from drivers.sim.stages.grid import MAX_INVOCATIONS, Triple, unravel
from drivers.sim.stages.schedule import first_batch
from nir.views.datatypes import align
from vtn.spirv.generated.enums import RayFlags

MAX_NESTING = 64  # of shaders that call each other, callables included
_BARYCENTRIC_BYTES = 8
_RECORD_ALIGNMENT = 32
_NO_SHADER = -1

# The value of a ray query that each system value is.
_SYSTEM_VALUES = {
    "ray_world_origin": "world_ray_origin",
    "ray_world_direction": "world_ray_direction",
    "ray_t_min": "tmin",
    "ray_t_max": "intersection_t",
    "ray_flags": "flags",
    "cull_mask": "cull_mask",
    "instance_id": "intersection_instance_id",
    "primitive_id": "intersection_primitive_index",
    "ray_object_origin": "intersection_object_ray_origin",
    "ray_object_direction": "intersection_object_ray_direction",
    **{
        f"ray_{name}": f"intersection_{name}"
        for name in (
            *("object_to_world", "world_to_object", "hit_kind", "geometry_index", "instance_custom_index"),
            "triangle_vertex_positions",
        )
    },
    **{f"ray_{name}_nv": f"intersection_{name}" for name in ("cluster_id", "is_sphere", "is_lss")},
}


class Traces(Searches):
    """Rays of a pipeline. `entry` is the place, in the hit or the miss table, of the shader that ends each."""

    def __init__(self, lanes: int) -> None:
        super().__init__(lanes)
        self.entry = np.zeros(lanes, np.int64)
        self.attributes = _attributes(lanes, _BARYCENTRIC_BYTES)  # of the committed hit

    def hit_entries(self, committed: bool) -> Array:
        """Where in the hit table each lane's hit or candidate leads."""
        geometry = (self.committed if committed else self.candidate)["geometry"].astype(np.int64)
        first = self.value("intersection_instance_sbt_index", committed)[0]
        entries: Array = first + geometry * self.rays["sbt_stride"] + self.rays["sbt_offset"]
        return entries

    def keep_attributes(self, lanes: Array, given: Region) -> None:
        if given.size > self.attributes.size:
            smaller, self.attributes = self.attributes, _attributes(given.copies, given.size)
            contents.copy(self.attributes, slice(None), smaller, np.arange(given.copies))
        contents.copy(self.attributes, lanes, given, lanes)


@dataclass(frozen=True)
class Call:
    """What a shader is given. `recursion` counts the rays that are being traced, and `nesting` all calls."""

    payload: Region | None = None
    traces: Traces | None = None
    attributes: Region | None = None
    accepted: Array | None = None  # An any-hit shader clears the lanes whose candidate it ignores.
    recursion: int = 0
    nesting: int = 0


class RayInvocations(Machine):
    """One run of one shader. `records` has the address of each lane's shader record."""

    has_workgroups = False

    def __init__(self, launch: "Launch", number: int, live: Array, records: Array, call: Call) -> None:
        stage = launch.stages[number]
        super().__init__(stage.program, launch.resources[number], launch.run, live, 1)
        self.launch = launch
        self.stage = stage.shader.stage
        self.records = records
        self.call = call

    @property
    def traces(self) -> Traces:
        if self.call.traces is None:
            raise Fault(f"a {self.stage} shader asks about its ray, and has none", self.mask.first)
        return self.call.traces

    @cached_property
    def namer(self) -> Namer:
        return self.launch.namer(self.stage)

    def make_system_value(self, name: str) -> Array:
        if name == "ray_launch_id":
            numbers = np.arange(self.launch.first, self.launch.first + self.lanes)
            return unravel(numbers, self.launch.size).astype(np.uint32)
        if name == "ray_launch_size":
            return uniform(self.launch.size)
        if name not in _SYSTEM_VALUES:
            return super().make_system_value(name)
        is_committed = self.stage in ("closest_hit", "miss") or (self.stage, name) == ("intersection", "ray_t_max")
        return self.traces.value(_SYSTEM_VALUES[name], is_committed)

    def region(self, storage: Storage) -> Region:
        return (
            self.call.payload if storage.mode == "shader_call_data" and self.call.payload else super().region(storage)
        )

    def fill(self, storage: Storage, region: Region) -> None:
        if storage.mode == "system" and storage.variable:  # It may be a matrix, which is filled as a row of words.
            region.assign(HANDLE, self.system_value(system_value_name(storage.variable)))
        elif storage.mode == "ray_hit_attrib" and self.call.attributes:
            contents.copy(region, slice(None), self.call.attributes, np.arange(self.lanes))

    def trace(self, traces: Traces, mask: Mask, payload: Region) -> None:
        """Take started rays through their candidates, with the intersection and any-hit shaders."""
        call, lanes = self._call_with_ray(traces, payload), mask.lanes
        while len(lanes := traces.proceed(lanes)):
            types, entries = traces.candidate["type"] * mask.bits, traces.hit_entries(committed=False)
            self._check_groups(entries, types)
            if triangles := Mask.of(types == TRIANGLE):
                self.judge(triangles, replace(call, attributes=_barycentrics(traces.candidate)))
            if boxes := Mask.of(types == BOX):
                self.launch.call("intersection", entries, boxes, call)
        types = traces.committed["type"] * mask.bits
        traces.keep_attributes(np.flatnonzero(types == TRIANGLE), _barycentrics(traces.committed))
        entries = np.where(types == NOTHING, traces.rays["miss_index"], traces.hit_entries(committed=True))
        traces.entry[mask.lanes] = entries[mask.lanes]

    def judge(self, mask: Mask, call: Call) -> Array:
        """Commit each lane's candidate unless its any-hit shader ignores it. Gives those lanes, as booleans."""
        traces, accepted = call.traces, mask.bits.copy()
        assert traces is not None
        if judged := mask.where(~traces.candidate["opaque"]):
            self.launch.call("any_hit", traces.hit_entries(committed=False), judged, replace(call, accepted=accepted))
        traces.commit(np.flatnonzero(accepted))
        return accepted

    def report_hits(self, t: Array, kind: Array, attributes: Region | None) -> Array:
        """An intersection shader's active lanes have found hits. Gives those that count, as booleans."""
        traces = self.traces
        mask = self.mask.where(traces.in_range(t))
        if mask is None:
            return np.zeros(self.lanes, bool)
        traces.candidate["t"][mask.lanes], traces.candidate["kind"][mask.lanes] = t[mask.lanes], kind[mask.lanes]
        accepted = self.judge(mask, replace(self.call, attributes=attributes))
        if attributes:
            traces.keep_attributes(np.flatnonzero(accepted), attributes)
        self._system_values.pop("ray_t_max", None)
        return accepted

    def shade(self, traces: Traces, mask: Mask, payload: Region) -> None:
        """End some rays with their closest-hit or miss shaders."""
        call, types = self._call_with_ray(traces, payload), traces.committed["type"]
        if missed := mask.where(types == NOTHING):
            self.launch.call("miss", traces.entry, missed, call)
        if hit := mask.where((types != NOTHING) & ((traces.rays["flags"] & RayFlags.SkipClosestHitShaderKHR) == 0)):
            self._check_groups(traces.entry, types * hit.bits)
            self.launch.call("closest_hit", traces.entry, hit, replace(call, attributes=traces.attributes))

    def _call_with_ray(self, traces: Traces, payload: Region) -> Call:
        if self.call.recursion >= (limit := self.launch.layout.max_recursion):
            what = f"a ray is traced at depth {self.call.recursion + 1}, and the pipeline's max_recursion is {limit}"
            raise Fault(what, self.mask.first, kind="limit")
        return Call(payload, traces, recursion=self.call.recursion + 1, nesting=self.call.nesting)

    def _check_groups(self, entries: Array, types: Array) -> None:
        expected = self.launch.group_types.take(entries, mode="clip")
        wrong = (types != NOTHING) & (expected != NOTHING) & (types != expected)
        undefined_if(
            self, wrong & (types == BOX), "a box leads to a hit group without an intersection shader", "mismatch"
        )
        undefined_if(self, wrong, "a triangle leads to a hit group with an intersection shader", "mismatch")


class Launch:
    """One call of `trace`. `first` is the number of the present batch's first invocation."""

    def __init__(
        self,
        layout: Layout,
        stages: Mapping[int, CompiledStage],
        size: Triple,
        bindings: Bindings,
        records: Records,
        report: Report,
    ) -> None:
        self.stages = stages
        self.layout = layout
        self.size = size
        self.first = 0
        # All that one invocation of the ray generation shader leads to counts as that invocation, so the shaders share
        # one history. One that writes no memory has no model of it.
        programs = [stage.program for stage in stages.values()]
        self.run = Run.of(max(programs, key=lambda each: bool(each.memory_model)), report, "rays", stages[0].group)
        space = AddressSpace(start=1 << 62, end=3 << 61, gap=1 << 32)
        self.resources = {
            number: stage.program.bind(bindings, stage.physical, space) for number, stage in stages.items()
        }
        self._records = {}
        for table, entries in records.items():
            rows = table_bytes(entries, 0, _RECORD_ALIGNMENT)
            rows.flags.writeable = False
            first = space.address_of(Region(f"the records of the {table} table", "global", rows.reshape(-1)))
            self._records[table] = first, rows.shape[1]
        self._shaders = {
            stage: np.array([group.get(stage, _NO_SHADER) for group in self.layout.tables[table_of(stage)]], np.int64)
            for stage in STAGES
        }
        self.has_any_hit = any(stage == "any_hit" for stage, _ in self.layout.shaders)
        types = [BOX if "intersection" in group else TRIANGLE * bool(group) for group in self.layout.tables["hit"]]
        self.group_types = np.array([*types, NOTHING])  # The last stands for every entry past the end.

    def namer(self, stage: str | None = None) -> Namer:
        return partial(_name, stage, self.first, self.size)

    def run_all(self) -> None:
        programs, total = [stage.program for stage in self.stages.values()], math.prod(self.size)
        multiple = max(program.lane_multiple for program in programs)
        most = min(program.groups_at_once(multiple) for program in programs)
        first = first_batch(any(program.has_loops for program in programs), total, most)
        for self.first, end in pairwise([0, *range(first * multiple, total, most * multiple), total]):
            live = np.arange(align(end - self.first, multiple)) < end - self.first
            if self.run.races:
                self.run.races.start_batch(len(live), self.namer())
            self.call("raygen", np.zeros(len(live), np.int64), Mask(live, end - self.first), Call())

    def record_addresses(self, table: str, entries: Array) -> Array:
        first, stride = self._records[table]
        return np.array([first + entries * stride], np.uint64)

    def call(self, stage: str, entries: Array, mask: Mask, call: Call) -> None:
        """Run the shader of a stage that each lane's entry of the table has, if it has one."""
        table, shaders = table_of(stage), self._shaders[stage]
        if strays := mask.where(entries >= len(shaders)):
            what = f"entry {entries[strays.first]} of the {table} table is used, which has {len(shaders)}"
            raise Fault(what, strays.first, kind="out-of-bounds")
        if call.nesting == MAX_NESTING:
            raise Fault(f"shaders call each other more than {MAX_NESTING} deep", mask.first, kind="limit")
        records, inner = self.record_addresses(table, entries), replace(call, nesting=call.nesting + 1)
        for number, part in partition(shaders.take(entries, mode="clip"), mask):
            if number != _NO_SHADER:
                m = RayInvocations(self, number, part.bits, records, inner)
                m.start(m.live)
                m.advance()


class SimulatedRayPipeline(RayPipeline):
    """`stages` are the layout's shaders, compiled."""

    def __init__(self, layout: Layout, stages: Sequence[CompiledStage]) -> None:
        sources = [stage.source for stage in stages]
        super().__init__(layout, Signature(sources), [source.shader for source in sources])
        self.stages = stages

    def run(self, size: Triple, bindings: Bindings, records: Records) -> None:
        if (total := math.prod(size)) > MAX_INVOCATIONS:
            raise ExecutionError(f"the launch has {total:,} invocations, and the limit is {MAX_INVOCATIONS:,}")

        def work(stages: Mapping[int, CompiledStage], report: Report) -> None:
            if (settings := stages[0].program.settings).check:
                check_recursion(report, settings.profile, self.layout.max_recursion)
            Launch(self.layout, stages, size, bindings, records, report).run_all()

        run_stages(dict(enumerate(self.stages)), bindings, work)


def _name(stage: str | None, first: int, size: Triple, lane: int) -> Invocation:
    id_ = tuple(unravel(np.array(first + lane), size).tolist())
    return Invocation(stage or "raygen", f"the {stage} shader of launch {id_}" if stage else f"launch {id_}", id_)


def _attributes(lanes: int, size: int) -> Region:
    return Storage("the hit attributes", "ray_hit_attrib", HANDLE, size, "invocation").allocate(lanes, 1)


def _barycentrics(hits: Array) -> Region:
    """The attributes of hits on triangles."""
    region = _attributes(len(hits), _BARYCENTRIC_BYTES)
    region.view(np.dtype(np.float32))[:], region.is_defined = hits["barycentrics"].ravel(), True
    return region
