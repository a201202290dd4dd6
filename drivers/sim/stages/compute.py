"""Dispatches: workgroups, a batch of them at a time."""

import math
from functools import cached_property

import numpy as np

import nir
from drivers.api import Kernel
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.signature import Signature
from drivers.inputs.sources import Source
from drivers.resources import Bindings
from drivers.sim.checking.races import Races
from drivers.sim.lanes import uniform
from drivers.sim.machine import Machine, Program
from drivers.sim.memory.regions import AddressSpace
from drivers.sim.resources import Resources
from drivers.sim.stages.grid import Grid, Triple, ravel, unravel

_PROBE_LANES = 1 << 12  # past this, a loop that never ends is found sooner by running one workgroup first


class Workgroups(Machine):
    """`count` workgroups, from number `first` on."""

    def __init__(self, program: Program, resources: Resources, grid: Grid, first: int, count: int) -> None:
        live = np.ones((count, grid.lanes), bool)
        live[:, grid.invocations :] = False
        super().__init__(program, resources, live.reshape(-1), grid.lanes)
        self.grid = grid
        self.first = first
        self.count = count

    @property
    def subgroups_restart(self) -> int:
        return self.group

    @cached_property
    def _group_ids(self) -> Array:
        return unravel(np.arange(self.first, self.first + self.count, dtype=np.uint32), self.grid.groups)

    def _in_each_group(self, value: Array) -> Array:
        return value if value.shape[1] == 1 else np.tile(value, self.count)

    def make_system_value(self, name: str) -> Array:
        grid, subgroup = self.grid, self.settings.subgroup_size
        match name:
            case "global_invocation_id":
                corners = self._group_ids * uniform(grid.size)
                if any(grid.offset):
                    corners = corners + uniform(grid.offset, 64)
                ids: Array = corners[:, :, None] + grid.local_ids[:, None]
                return ids.reshape(3, -1)
            case "local_invocation_id":
                return self._in_each_group(grid.local_ids)
            case "local_invocation_index":
                return self._in_each_group(ravel(grid.local_ids, grid.size))
            case "workgroup_id":
                return self._group_ids if self.count == 1 else self._group_ids.repeat(self.group, axis=1)
            case "subgroup_id":
                return self._in_each_group((np.arange(self.group, dtype=np.uint32) // subgroup)[None])
            case "global_invocation_index":
                return ravel(self.system_value("global_invocation_id") - uniform(grid.offset, 64), self._global_size)
        constants = {
            "num_workgroups": grid.groups,
            "workgroup_size": grid.size,
            "num_subgroups": -(-grid.invocations // subgroup),
            "global_group_size": self._global_size,
            "base_global_invocation_id": grid.offset,
            "work_dim": grid.dimensions,
        }
        return uniform(constants[name], 64) if name in constants else super().make_system_value(name)

    @property
    def _global_size(self) -> Triple:
        x, y, z = (groups * size for groups, size in zip(self.grid.groups, self.grid.size, strict=True))
        return x, y, z

    def describe(self, lane: int) -> str:
        return self.grid.describe(self.first * self.group + lane)


class ComputeKernel(Kernel):
    """A compute shader that the simulator has compiled. `shader` is the NIR that it runs."""

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        self.signature = Signature([source])
        self.shader = shader
        self.program = program
        self.physical = physical
        self._size = shader.workgroup_size
        self._in_quads = shader.info["derivative_group"] == "quads"

    def run(self, groups: Triple, bindings: Bindings) -> None:
        if self._size is None:
            raise UsageError("the shader has no workgroup size")
        grid = Grid(groups, self._size, self.program.lane_multiple, self._in_quads)
        run_grid(self.program, self.program.bind(bindings, self.physical), grid)


def run_grid(program: Program, resources: Resources, grid: Grid) -> None:
    total, most = math.prod(grid.groups), program.groups_at_once(grid.lanes)
    if program.may_wait:  # in one batch, a workgroup could spin forever on another that waits for it to catch up
        most = 1
    races = None
    if program.settings.check:
        races = Races(grid, program.settings.subgroup_size)
    first, count = 0, 1 if program.has_loops and total * grid.lanes > _PROBE_LANES else most
    while first < total:
        machine = Workgroups(program, resources, grid, first, min(count, total - first))
        if races:
            machine.races = races
            races.start_batch(first)
        machine.run()
        first, count = first + count, most
