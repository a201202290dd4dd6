"""One of the two shaders, compiled with all the checks."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

import nir
from drivers.comparing.inputs.data import Case, Datum
from drivers.comparing.inputs.plan import Built, Plan
from drivers.comparing.running.graphics import run_graphics, run_mesh
from drivers.comparing.running.instruments import CountingCompiler, ShakingCompiler
from drivers.comparing.running.outcome import Outcome, Result, Results
from drivers.comparing.running.rays import run_rays
from drivers.errors import ExecutionError
from drivers.inputs.sources import Source
from drivers.sim.driver import Simulator
from drivers.sim.machine import Settings
from drivers.sim.stages.compute import ComputeKernel
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.meshes import MeshStage
from drivers.sim.stages.opencl import OpenCLKernel

_ONLY_WARNINGS = frozenset(["domain", "smoothstep", "dropped-store"])  # To follow these would only take time.
_LOCAL_SIZE = (4, 1, 1)  # of a kernel that requires none


class _Instrumented(Simulator):
    def __init__(self, source: Source, kind: type[CountingCompiler], **options: Any) -> None:
        self.printed: list[str] = []
        super().__init__(printf=self.printed.append, **options)
        policy = self._settings.policy
        quiet = replace(policy, ignored=policy.ignored | _ONLY_WARNINGS, rehearsed=True)
        self._settings, self._kind = replace(self._settings, policy=quiet), kind
        is_kernel = source.shader.stage in ("compute", "kernel")
        self.built: Built = self._build(source, self._kernel) if is_kernel else self._build(source, self._stage)

    def _compiler(self, shader: nir.Shader, settings: Settings) -> CountingCompiler:
        self.compiler = self._kind(shader, settings)
        return self.compiler


class Subject:
    """`options` are keywords of `Simulator`. What the reference `is_lax` about, the other shader may do as it likes."""

    def __init__(self, source: Source, is_lax: bool, options: dict[str, Any]) -> None:
        self.source = source
        self._is_lax = is_lax
        self.options = options
        self._plain = _Instrumented(source, CountingCompiler, **options)
        self.built = self._plain.built
        self.blocks = self._plain.compiler.blocks
        self._has_atomics = any("atomic" in instr.op for instr in self.built.shader.instrs())
        self.can_vary = self._has_atomics or self._plain.compiler.has_floats

    @cached_property
    def _shaking(self) -> _Instrumented:
        return _Instrumented(self.source, ShakingCompiler, seed=0 if self._has_atomics else None, **self.options)

    def run(self, plan: Plan, case: Case, step_limit: int, salt: int = 0, records: bool = False) -> Outcome:
        """Each `salt` but 0 gives another rounding, and another order of atomics."""
        own = self._shaking if salt or records else self._plain
        compiler, program, outcome = own.compiler, own.built.program, Outcome(case.shape, plan.lend(case))
        program.settings = replace(
            program.settings, step_limit=step_limit, seed=salt if salt and self._has_atomics else None
        )
        if isinstance(compiler, ShakingCompiler):
            compiler.salt, compiler.is_lax, compiler.writes = salt, self._is_lax, outcome.writes if records else None
        compiler.steps, own.built.physical = 0, plan.physical
        compiler.reached.clear()
        own.printed.clear()
        try:
            outcome.results = _run(own, plan, case, outcome)
        except ExecutionError as error:
            outcome.fault = error.finding
        if not records:  # A write is known by its address.
            plan.keep(outcome.memory)
        outcome.steps, outcome.blocks = compiler.steps, compiler.reached & compiler.blocks
        return outcome


def _run(own: _Instrumented, plan: Plan, case: Case, outcome: Outcome) -> Results:
    built, bindings = own.built, plan.bindings(case, outcome.memory)
    if isinstance(built, OpenCLKernel):
        _launch(built, plan, case, outcome)
        return _printed(own.printed)
    if isinstance(built, ComputeKernel):
        built.run(case.shape.groups, bindings)
        return {}
    if isinstance(built, GraphicsStage):
        assert plan.varyings is not None
        return run_graphics(built, plan.varyings, case, bindings)
    if isinstance(built, MeshStage):
        payload = plan.named.get("task_payload")
        return run_mesh(built, case, case.data[payload] if payload else None, bindings)
    return run_rays(built, plan.named, case, bindings)


def _launch(kernel: OpenCLKernel, plan: Plan, case: Case, outcome: Outcome) -> None:
    arguments: list[object] = [None] * (max(plan.arguments, default=-1) + 1)
    for number, (given, size) in plan.arguments.items():
        if isinstance(given, Datum):
            data = outcome.memory[given]
            arguments[number] = given.resource(data, case.shape) if size is None else data[:size].tobytes()
        else:
            arguments[number] = given
    local = kernel.shader.workgroup_size or (_LOCAL_SIZE if case.shape.lanes > 1 else (1, 1, 1))
    # A kernel keeps its program-scope variables, so each case gets a new one.
    fresh = OpenCLKernel(kernel.signature.sources[0], kernel.shader, kernel.program, plan.physical)
    fresh.launch(np.multiply(case.shape.groups, local).tolist(), *arguments, local_size=local)


def _printed(messages: list[str]) -> Results:
    """The invocations print in no particular order."""
    text = np.frombuffer("".join(sorted(messages)).encode(errors="replace") + b"\0", np.uint8)
    return {"printf": Result(text, np.ones((), bool), lambda index: f"byte {index[0]} of the sorted output of printf")}
