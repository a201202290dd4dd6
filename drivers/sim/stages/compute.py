"""Dispatches: workgroups, a batch of them at a time."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Self

import numpy as np

import nir
from drivers.api import Kernel
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.signature import Signature
from drivers.inputs.sources import Source
from drivers.resources import Bindings
from drivers.sim.checking.findings import Namer
from drivers.sim.checking.interfaces import check_dispatch, check_ranges
from drivers.sim.checking.report import Report
from drivers.sim.debug.twins import Twin, rehearse
from drivers.sim.lanes import uniform
from drivers.sim.machine import Machine, Program, Run
from drivers.sim.memory.regions import AddressSpace
from drivers.sim.resources import Resources
from drivers.sim.stages.grid import Grid, Triple, ravel, unravel
from drivers.sim.stages.schedule import batches, run_in_teams, threads_for
from drivers.sim.turns import Turn, run_side_by_side


class Workgroups(Machine):
    """The workgroups that have these `numbers`."""

    def __init__(self, program: Program, resources: Resources, run: Run, grid: Grid, numbers: Array) -> None:
        live = np.ones((len(numbers), grid.lanes), bool)
        live[:, grid.invocations :] = False
        super().__init__(program, resources, run, live.reshape(-1), grid.lanes)
        self.grid = grid
        self.numbers = numbers
        self.count = len(numbers)
        self._axes: dict[int, Array] = {}

    @property
    def subgroups_restart(self) -> int:
        return self.group

    @cached_property
    def _group_ids(self) -> Array:
        return unravel(self.numbers, self.grid.groups)

    def _in_each_group(self, value: Array) -> Array:
        return value if value.shape[1] == 1 or self.count == 1 else np.tile(value, self.count)

    def _for_each_lane(self, value: Array) -> Array:
        return value.repeat(self.group, axis=1)

    def _global_ids(self, axes: slice) -> Array:
        grid = self.grid
        ids: Array = self._for_each_lane(self._group_ids[axes] * uniform(grid.size[axes]))
        ids += self._in_each_group(grid.local_ids[axes])
        return ids + uniform(grid.offset[axes], 64) if any(grid.offset) else ids

    def system_components(self, name: str, rows: slice) -> Array:
        """Most shaders ask for one axis."""
        if name != "global_invocation_id" or rows.stop - rows.start > 1:
            return super().system_components(name, rows)
        if rows.start not in self._axes:
            self._axes[rows.start] = self._global_ids(rows)
        return self._axes[rows.start]

    def make_system_value(self, name: str) -> Array:
        grid, subgroup = self.grid, self.settings.subgroup_size
        match name:
            case "global_invocation_id":
                return self._global_ids(slice(3))
            case "local_invocation_id":
                return self._in_each_group(grid.local_ids)
            case "local_invocation_index":
                return self._in_each_group(ravel(grid.local_ids, grid.size))
            case "workgroup_id":
                return self._group_ids if self.count == 1 else self._for_each_lane(self._group_ids)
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

    @cached_property
    def namer(self) -> Namer:
        return partial(self.grid.name, self.numbers)

    def run(self) -> None:
        if self.races:
            self.races.start_batch(self.lanes, self.namer)
        if self.random:
            run_in_teams(self, self.random)
        else:
            self.start(self.live)
            self.advance()


class ComputeKernel(Kernel):
    """A compute shader that the simulator has compiled. `shader` is the NIR that it runs."""

    rehearsal: Self | None = None  # the kernel before any pass, which runs first for its findings
    twin: Twin | None = None

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        self.signature = Signature([source])
        self.shader = shader
        self.program = program
        self.physical = physical
        self._size = shader.workgroup_size
        self._in_quads = shader.info["derivative_group"] == "quads"

    def run(self, groups: Triple, bindings: Bindings) -> None:
        self._perform(lambda kernel: kernel._run_alone(groups, bindings))

    def _perform(self, run: Callable[[Self], None]) -> None:
        """Run the kernel, or its twin while something observes, after any rehearsal."""
        kernel = (self.twin and self.twin(None)) or self
        if kernel.rehearsal:
            rehearse(partial(run, kernel.rehearsal), None if kernel is self else partial(run, kernel))
        run(kernel)

    def _run_alone(self, groups: Triple, bindings: Bindings) -> None:
        if self._size is None:
            raise UsageError("the shader has no workgroup size")
        program, grid = self.program, Grid(groups, self._size, self.program.lane_multiple, self._in_quads)

        def work(report: Report) -> None:
            if program.settings.check:
                check_dispatch(report, program.settings.profile, groups)
                check_ranges(report, program.settings.profile, self.shader, bindings)
            run_grid(program, program.bind(bindings, self.physical), grid, report)

        Report.run(program.settings.policy, work)


def run_grid(program: Program, resources: Resources, grid: Grid, report: Report) -> None:
    run = Run.of(program, report, grid.stage, grid.lanes)

    def run_batch(numbers: Array, turn: Turn | None) -> None:
        own = Run.of(program, report, grid.stage, grid.lanes) if turn else run  # Threads share nothing that counts.
        m = Workgroups(program, resources, own, grid, numbers)
        m.turn = turn
        m.run()

    if (threads := threads_for(program, grid)) > 1:
        run_side_by_side(batches(program, grid, None), run_batch, threads)
    else:
        for numbers in batches(program, grid, run.random):
            run_batch(numbers, None)
