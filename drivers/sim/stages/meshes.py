"""Task and mesh shaders: workgroups that launch other workgroups, or that put out vertices and primitives."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

import nir
from drivers.errors import ExecutionError, Finding, UsageError
from drivers.formats import Array
from drivers.inputs.sources import Source
from drivers.resources import Bindings
from drivers.sim.checking.findings import Invocation, Namer
from drivers.sim.checking.values import contents
from drivers.sim.checking.values.shadows import whole
from drivers.sim.lanes import Fault, Mask, Spot, uniform, widen
from drivers.sim.machine import Program, Run
from drivers.sim.memory.regions import AddressSpace, Offset, Region, Storage
from drivers.sim.raster.primitives import spread_in_windows
from drivers.sim.raster.stage import Slot, Values, origin_slot
from drivers.sim.resources import Resources
from drivers.sim.stages.cells import read_outputs, unwritten
from drivers.sim.stages.compiled import CompiledStage
from drivers.sim.stages.compute import Workgroups
from drivers.sim.stages.grid import Grid, Triple, unravel
from drivers.sim.stages.interface import Port
from drivers.sim.stages.schedule import first_batch

MAX_LAUNCHED = 1 << 22  # by a draw or by one task workgroup; every device takes that many


class _Names(NamedTuple):
    """Names a batch's workgroups. Each has an id, and may come from a workgroup of the batch that `launchers` names."""

    stage: str
    ids: Array
    launch: Array
    launchers: "_Names | None"

    def group(self, group: int) -> str:
        origin = f" of {self.launchers.group(self.launch[group])}" if self.launchers else ""
        return f"{self.stage} workgroup {tuple(self.ids[:, group].tolist())}{origin}"

    def invocation(self, grid: Grid, lane: int) -> Invocation:
        group, local = lane // grid.lanes, grid.local_ids[:, lane % grid.lanes]
        text = f"invocation {tuple(local.tolist())} of {self.group(group)}"
        return Invocation(self.stage, text, tuple((self.ids[:, group] * grid.size + local).tolist()))


class Launches(NamedTuple):
    """Grids of workgroups. Column `n` of `counts` is the size of one, and copy `n` of `payload` is what it gets."""

    counts: Array
    payload: Region | None = None
    launchers: _Names | None = None  # the task workgroups that they come from


class MeshGroups(Workgroups):
    """A batch of task or mesh workgroups. Each is number `place` of the grid that `launch` gives."""

    def __init__(
        self, stage: "MeshStage", resources: Resources, run: Run, launches: Launches, launch: Array, place: Array
    ) -> None:
        super().__init__(stage.program, resources, run, stage.grid, place)
        self.stage = stage
        self._launches = launches
        self._group_ids = unravel(place, tuple(launches.counts[:, launch])).astype(np.uint32)
        self._names = _Names(stage.shader.stage, self._group_ids, launch, launches.launchers)
        # What each workgroup asks for: a grid in a task shader, and so many vertices and primitives in a mesh shader.
        self.asked = np.zeros((3, self.count), np.int64)
        self._lane_has_asked = np.zeros(self.lanes, bool)
        self._ports: dict[Region, Port] = {}

    def make_system_value(self, name: str) -> Array:
        if name == "num_workgroups":
            return np.asarray(self._launches.counts[:, self._names.launch].repeat(self.group, axis=1), np.uint32)
        return uniform(0) if name == "draw_id" else super().make_system_value(name)

    @property
    def _global_size(self) -> Triple:
        """That of the largest launch."""
        x, y, z = (self._launches.counts.max(axis=1) * self.grid.size).tolist()
        return x, y, z

    def fill(self, storage: Storage, region: Region) -> None:
        super().fill(storage, region)
        if storage.mode == "shader_out":
            self._ports[region] = self.stage.ports[storage]
        if storage.mode == "task_payload" and self._launches.payload:
            contents.copy(region, slice(None), self._launches.payload, self._names.launch)

    @cached_property
    def namer(self) -> Namer:
        return partial(self._names.invocation, self.grid)

    def ask(self, counts: Array, what: str) -> None:
        """Record some counts for each workgroup with an active lane. All of its lanes must give the same."""
        lanes = self.mask.lanes
        own, groups = widen(counts, self.lanes)[:, lanes], lanes // self.group
        has_asked = np.asarray(self._lane_has_asked.reshape(self.count, self.group).any(axis=1))
        first = np.flatnonzero((np.diff(groups, prepend=-1) != 0) & ~has_asked[groups])
        self.asked[: len(own), groups[first]] = own[:, first]
        if self.settings.check and (differ := (self.asked[: len(own), groups] != own).any(axis=0)).any():
            self.fail(
                Fault(f"the invocations of a workgroup differ in {what}", lanes[differ.argmax()], kind="non-uniform")
            )
        if self.stage.sets_its_size and (again := self.mask.where(self._lane_has_asked)):
            self.fail(Fault("SetMeshOutputsEXT is called a second time", again.first, kind="mesh"))
        self._lane_has_asked[lanes] = True

    def check_output(self, region: Region, last_byte: Offset, mask: Mask, spot_of: Callable[[int], Spot]) -> None:
        port = self._ports[region]
        if not self.stage.sets_its_size or not port.vertex_step:
            return
        if (early := mask.where(~self._lane_has_asked)) and not self.stage.initializes_outputs:
            spot = spot_of(early.first)
            self.fail(Fault(f"{spot.text} is written before SetMeshOutputsEXT", early.first, kind="mesh", spot=spot))
        counts = self._for_each_lane(self.asked[[int(port.per_primitive)]])[0]
        if strays := mask.where(self._lane_has_asked & (last_byte >= counts * port.vertex_step)):
            spot, things = spot_of(strays.first), "primitive" if port.per_primitive else "vertex"
            what = f"out-of-bounds write of {spot.text}: SetMeshOutputsEXT gave a {things} count of"
            self.fail(Fault(f"{what} {counts[strays.first]}", strays.first, kind="out-of-bounds", spot=spot))

    # Once they have run

    def outputs(self, per_primitive: bool) -> Values:
        """Each slot is shaped (vertices or primitives, workgroups)."""
        values: Values = {}
        for storage, port in self.stage.ports.items():
            if port.per_primitive == per_primitive:
                values |= read_outputs(self, self._names.stage, storage, port, lambda cells: cells)
        return values

    def take(self, outputs: Values, slot: Slot, element: Array, group: Array, use: str) -> Array:
        """Some cells of a slot, which must be defined. `use` says how they matter."""
        if self.settings.check and len(group) and (origin_slot(slot) in outputs or slot not in outputs):
            origins = np.zeros(self.lanes, np.int64)
            own = (
                outputs[origin_slot(slot)][element, group]
                if slot in outputs
                else unwritten(self, self._names.stage, None, slot)
            )
            np.maximum.at(origins, group * self.group, own)
            self.require(whole(origins[None]), use)
        return outputs[slot][element, group] if slot in outputs else np.zeros(len(group), np.uint32)

    def refuse(self, group: int, what: str, kind: str) -> None:
        """Report a fault of a whole workgroup."""
        message = f"{self._names.group(group)} {what}"
        self.report.fail(kind, self._names.stage, lambda: Finding(kind=kind, message=message, stage=self._names.stage))

    def launches(self) -> Launches:
        """What a task shader's workgroups have launched."""
        counts, outputs, groups = self.asked, self.outputs(per_primitive=False), np.arange(self.count)
        if ("TaskCountNV", 0) in outputs:
            counts = np.ones_like(counts)
            counts[0] = self.take(outputs, ("TaskCountNV", 0), 0 * groups, groups, "is the number of mesh workgroups")
        payloads = [storage for storage in self.program.storages.values() if storage.mode == "task_payload"]
        return Launches(counts, self.region(payloads[0]) if payloads else None, self._names)


class MeshStage(CompiledStage):
    """A task or mesh shader."""

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        super().__init__(source, shader, program, physical)
        if shader.workgroup_size is None:
            raise UsageError(f"the {shader.stage} shader has no workgroup size")
        self.grid = Grid(
            (1, 1, 1), shader.workgroup_size, program.lane_multiple, shader.info["derivative_group"] == "quads"
        )
        self.group = self.grid.lanes
        is_nv = "MeshShadingNV" in (shader.info["spirv_declares"] or "")  # These have no SetMeshOutputsEXT.
        self.sets_its_size = shader.stage == "mesh" and not is_nv and program.settings.is_for_checking
        # An initializer has become stores that stand before that call.
        outputs = (variable for variable in source.shader.variables if variable.mode == "shader_out")
        self.initializes_outputs = any(variable.initializer is not None for variable in outputs)

    def run(self, launches: Launches, bindings: Bindings) -> Iterator[MeshGroups]:
        """Each batch of workgroups, in order, once it has run."""
        assert self._run is not None
        resources, totals = self.program.bind(bindings, self.physical), self._totals(launches, self._run)
        most = self.program.groups_at_once(self.group)
        first = first_batch(self.program.has_loops, int(totals.sum()) * self.group, most)
        for launch, place in spread_in_windows(totals, most, first):
            groups = MeshGroups(self, resources, self._run, launches, launch, place)
            groups.run()
            groups.mask, groups.instr = groups.live, None
            yield groups

    def _totals(self, launches: Launches, run: Run) -> Array:
        """The workgroups of each launch, which the profile and the simulator both limit."""
        stage, profile, counts = self.shader.stage, self.program.settings.profile, launches.counts
        totals = counts.prod(axis=0, dtype=np.float64)

        def too_many(launch: int, limit: str) -> str:
            who = launches.launchers.group(launch) if launches.launchers else "the draw"
            return f"{who} launches {' x '.join(map(str, counts[:, launch]))} {stage} workgroups, and {limit}"

        limits = profile.limits  # A profile does not limit the task workgroups of a draw.
        sides, total = (
            (limits.max_mesh_workgroup_count, limits.max_mesh_workgroup_total) if stage == "mesh" else (None, None)
        )
        beyond = ((sides or np.inf) < counts.T).any(axis=1) | (totals > (total or np.inf))
        if self.program.settings.check and beyond.any():
            allowed = " and ".join(map(str, filter(None, [sides, total and f"{total:,} in all"])))
            run.report.refuse("limit", too_many(beyond.argmax(), f"profile {profile.name} allows {allowed}"), stage)
        if totals.max() > MAX_LAUNCHED:
            raise ExecutionError(too_many(totals.argmax(), f"the simulator's limit is {MAX_LAUNCHED:,} in all"))
        return np.asarray(totals, np.int64)
