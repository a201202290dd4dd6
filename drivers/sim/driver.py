"""The simulated driver's entry point."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import nir
from caps import load_caps
from drivers.api import Driver
from drivers.errors import Unsupported, UsageError
from drivers.formats import Array
from drivers.inputs.sources import Code, Defines, IncludeDirs, Module, Source, SpecConstants, read_stages, translate
from drivers.sim.checking.compiler import CheckingCompiler
from drivers.sim.compiler import Compiler
from drivers.sim.machine import Program, Settings, print_to_stderr
from drivers.sim.memory.arrays import HostArrays
from drivers.sim.raster.pipeline import SimulatedPipeline
from drivers.sim.stages.compute import ComputeKernel
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.opencl import OpenCLKernel

DEFAULT_STEP_LIMIT = 3_000_000
SUBGROUP_SIZES = (4, 8, 16, 32, 64, 128)
GRAPHICS_STAGES = ("vertex", "tess_ctrl", "tess_eval", "geometry", "fragment")


class Simulator(Driver):
    """Runs shaders with no GPU, as the device that a profile describes.

    `caps`           a profile, or anything that `vtn.load_caps` takes
    `optimize`       run `nir.optimize` on each module
    `subgroup_size`  instead of the profile's
    `robust`         out-of-bounds reads give zero and writes do nothing, instead of raising ExecutionError
    `check`          also report uninitialised values and data races
    `step_limit`     how many instructions the invocations that run together may execute
    `printf`         takes each message of DebugPrintf or OpenCL's printf, instead of standard error
    """

    def __init__(
        self,
        caps: Any = "all",
        *,
        optimize: bool = False,
        subgroup_size: int | None = None,
        robust: bool = False,
        check: bool = False,
        step_limit: int = DEFAULT_STEP_LIMIT,
        printf: Callable[[str], None] | None = None,
    ) -> None:
        self.caps = load_caps(caps)
        self.optimize = optimize
        usual = max(self.caps.limits.subgroup_size, SUBGROUP_SIZES[0])  # files of requirements say 1, for "any"
        self.subgroup_size = usual if subgroup_size is None else subgroup_size
        if self.subgroup_size not in SUBGROUP_SIZES:
            raise UsageError(f"the subgroup size is {self.subgroup_size!r}, expected a power of two from 4 to 128")
        if not isinstance(step_limit, int) or step_limit < 1:
            raise UsageError(f"step_limit is {step_limit!r}, expected a positive integer")
        self._settings = Settings(int(self.subgroup_size), robust, check, step_limit, printf or print_to_stderr)
        self._physical = HostArrays()

    def compile(
        self,
        module: Module,
        *,
        entry_point: str | None = None,
        spec_constants: SpecConstants | None = None,
        defines: Defines | None = None,
        include_dirs: IncludeDirs = (),
    ) -> ComputeKernel:
        """As `Driver.compile`. The module may also hold an OpenCL kernel."""
        (source,) = self._translate({"compute": Code(module, entry_point, spec_constants, defines, include_dirs)})
        return self._kernel(source, self._after_passes(source))

    def compile_stage(self, module: Module, stage: str, **options: Any) -> GraphicsStage:
        """Compile one of a module's graphics shaders, with the keywords of `compile`."""
        (source,) = self._translate({stage: Code(module, **options)})
        return self._stage(source, self._after_passes(source))

    def link(self, stages: Mapping[str, Code]) -> SimulatedPipeline:
        compiled = [self._stage(source, self._after_passes(source)) for source in self._translate(stages)]
        return SimulatedPipeline(dict(zip(stages, compiled, strict=True)), self._settings.robust)

    def load(self, shader: nir.Shader) -> ComputeKernel:
        """Compile a copy of a compute shader or kernel as it is, in any form. No pass runs."""
        source = _loaded(shader)
        return self._kernel(source, source.shader.clone())

    def load_stage(self, shader: nir.Shader) -> GraphicsStage:
        """`load`, for a graphics shader."""
        source = _loaded(shader)
        return self._stage(source, source.shader.clone())

    def address_of(self, array: Array) -> int:
        """The address is valid for as long as the caller keeps the array, or any view of its memory."""
        return self._physical.address_of_array(array)

    def _translate(self, stages: Mapping[str, Code]) -> list[Source]:
        return [translate(code, stage, self.caps) for stage, code in read_stages(stages, self.caps).items()]

    def _after_passes(self, source: Source) -> nir.Shader:
        shader = source.shader.clone()
        # A report of an uninitialised value names the variable, so the checking mode keeps them.
        if self.optimize or not self._settings.check:
            nir.to_ssa(shader)
        if self.optimize:
            nir.optimize(shader)
        return shader

    def _program(self, shader: nir.Shader) -> Program:
        settings = self._settings
        if required := shader.info["subgroup_size"]:
            if required not in SUBGROUP_SIZES:
                raise Unsupported(f"the kernel requires subgroups of {required}, and the sizes are 4 to 128")
            settings = dataclasses.replace(settings, subgroup_size=required)
        if settings.check:
            return CheckingCompiler(shader, settings).compile()
        return Compiler(shader, settings).compile()

    def _kernel(self, source: Source, shader: nir.Shader) -> ComputeKernel:
        stage = _simulated_stage(shader, ("compute", "kernel"))
        kind = OpenCLKernel if stage == "kernel" else ComputeKernel
        return kind(source, shader, self._program(shader), self._physical)

    def _stage(self, source: Source, shader: nir.Shader) -> GraphicsStage:
        _simulated_stage(shader, GRAPHICS_STAGES)
        return GraphicsStage(source, shader, self._program(shader), self._physical)


def _loaded(shader: nir.Shader) -> Source:
    if not isinstance(shader, nir.Shader):
        raise UsageError(f"load takes a nir.Shader, not a {type(shader).__name__}; compile takes SPIR-V")
    return Source.of_nir(shader)


def _simulated_stage(shader: nir.Shader, expected: tuple[str, ...]) -> str:
    stage = shader.stage
    if stage not in ("compute", "kernel", *GRAPHICS_STAGES):
        raise Unsupported(f"{stage} shaders are not simulated")
    if stage not in expected:
        raise UsageError(f"this is a {stage} shader, but the call takes {' or '.join(expected)}")
    return stage
