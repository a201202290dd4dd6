"""What the shaders of graphics, mesh and ray pipelines share."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from typing import Self, TypeVar

import nir
from drivers.inputs.sources import Source
from drivers.resources import Bindings
from drivers.sim.checking.interfaces import check_ranges
from drivers.sim.checking.report import Report
from drivers.sim.debug.twins import Twin, rehearse
from drivers.sim.lanes import Dtype
from drivers.sim.machine import Program, Run
from drivers.sim.memory.regions import AddressSpace
from drivers.sim.raster.stage import Slot
from drivers.sim.stages.interface import port_of
from vtn.errors import printable

Needed = Mapping[int, Mapping[Slot, str]]  # by vertex stream, the outputs that the fixed functions use, and how


class CompiledStage:
    """A shader of a pipeline that the simulator has compiled. `shader` is the NIR that it runs."""

    rehearsal: Self | None = None  # the stage before any pass, which runs first for its findings
    twin: Twin | None = None
    _run: Run | None = None

    def __init__(self, source: Source, shader: nir.Shader, program: Program, physical: AddressSpace) -> None:
        self.source = source
        self.shader = shader
        self.program = program
        self.physical = physical
        self.group = program.settings.subgroup_size  # the most lanes that a barrier can order
        self.needed: Needed = {}
        self.ports = dict(program.ports)
        for storage in program.storages.values():
            if storage.mode in ("shader_in", "shader_out") and storage not in self.ports:
                self.ports[storage] = port_of(shader.stage, storage)

    def slots(self, mode: str, in_blocks: bool = True) -> dict[Slot, tuple[str | None, Dtype]]:
        """The name and type of each scalar of its inputs or outputs. A block that is not split may have unused ones."""
        return {
            scalar.slot: (printable(storage.variable.name) if storage.variable else None, scalar.dtype)
            for storage, port in self.ports.items()
            if storage.mode == mode and (in_blocks or not (storage.variable and storage.variable.members))
            for scalar in port.scalars.values()
        }

    def during(self, report: Report, needed: Needed) -> Self:
        """The stage within one draw."""
        stage = copy(self)
        stage._run, stage.needed = Run.of(self.program, report, self.shader.stage, self.group), needed
        return stage


_Key = TypeVar("_Key")
_Stage = TypeVar("_Stage", bound=CompiledStage)


def run_stages(
    stages: Mapping[_Key, _Stage],
    bindings: Bindings,
    work: Callable[[Mapping[_Key, _Stage], Report], None],
    size: tuple[int, int] | None = None,
) -> None:
    """Do the work of one draw or trace, after its rehearsal if it has one. `work` may be undone and repeated.

    `size` is a draw's, for whatever observes it.
    """

    def attempt(chosen: Mapping[_Key, _Stage], report: Report) -> None:
        for stage in chosen.values():
            if stage.program.settings.check:
                check_ranges(report, stage.program.settings.profile, stage.shader, bindings)
        work(chosen, report)

    def run(chosen: Mapping[_Key, _Stage]) -> None:
        policies = [stage.program.settings.policy for stage in chosen.values()]
        Report.run(next((policy for policy in policies if policy.rehearsal), policies[0]), partial(attempt, chosen))

    running = {key: (stage.twin and stage.twin(size)) or stage for key, stage in stages.items()}
    rehearsals = {key: stage.rehearsal or stage for key, stage in running.items()}
    if rehearsals != running:
        rehearse(partial(run, rehearsals), None if running == stages else partial(run, running))
    run(running)
