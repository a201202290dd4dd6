"""The simulated driver's entry point."""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from numbers import Integral
from typing import Any, Self, TypeVar

import nir
from caps import SUBGROUP_SIZES, Profile, load_caps
from drivers.api import Driver
from drivers.errors import KINDS, ExecutionError, Finding, Unsupported, UsageError
from drivers.formats import Array
from drivers.inputs.sources import Code, Defines, IncludeDirs, Module, Source, SpecConstants, read_stages, translate
from drivers.rays.pipeline import STAGES as RAY_STAGES
from drivers.rays.pipeline import Layout
from drivers.rays.structures import TopLevel
from drivers.sim.checking.compiler import CheckingCompiler
from drivers.sim.checking.preparing import prepare
from drivers.sim.checking.report import Policy
from drivers.sim.compiler import Compiler
from drivers.sim.debug.session import Debugger
from drivers.sim.machine import Probes, Program, Settings
from drivers.sim.memory.arrays import HostArrays
from drivers.sim.printf import print_to_stderr
from drivers.sim.raster.pipeline import SimulatedMeshPipeline, SimulatedPipeline
from drivers.sim.rays.pipeline import SimulatedRayPipeline
from drivers.sim.rays.scene import address_of_top_level
from drivers.sim.stages.compiled import CompiledStage
from drivers.sim.stages.compute import ComputeKernel
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.meshes import MeshStage
from drivers.sim.stages.opencl import OpenCLKernel
from nir.edit.finding import UserPass, find_pass, run_passes
from vtn import SpirvWarning

DEFAULT_STEP_LIMIT = 3_000_000
_STAGE_KINDS: dict[str, type[CompiledStage]] = {
    **dict.fromkeys(("vertex", "tess_ctrl", "tess_eval", "geometry", "fragment"), GraphicsStage),
    **dict.fromkeys(("task", "mesh"), MeshStage),
    **dict.fromkeys(RAY_STAGES, CompiledStage),
}
# What a pass may break, and lockstep would hide. Passes may rely on NIR's own meaning for the other kinds.
_KINDS_AFTER_PASSES = {"out-of-bounds", "barrier", "race"}
_MEMORIES = ("buffers", "images", "variables")

_T = TypeVar("_T")
_Built = TypeVar("_Built", ComputeKernel, CompiledStage)


class Simulator(Debugger, Driver):
    """Runs shaders with no GPU, as the device that a profile describes.

    `caps`           a profile, or anything that `vtn.load_caps` takes
    `optimize`       run `nir.optimize` on each module
    `passes`         functions, or names that `spirv2nir --pass` takes, to run on each module once it is in SSA form
    `subgroup_size`  instead of the profile's
    `robust`         out-of-bounds reads give zero and writes do nothing: True, or only for "buffers" or "images"
    `check`          look for all that is undefined, and not just for accesses out of bounds
    `ignore`         the kinds of finding to pass over; `drivers.errors.KINDS` lists them
    `seed`           vary the order of workgroups, subgroups and atomics
    `step_limit`     how many instructions the invocations that run together may execute
    `printf`         takes each message of DebugPrintf or OpenCL's printf, instead of standard error
    """

    def __init__(
        self,
        caps: Any = "all",
        *,
        optimize: bool = False,
        passes: Iterable[UserPass | str] = (),
        subgroup_size: int | None = None,
        robust: bool | str | Iterable[str] = False,
        check: bool = True,
        ignore: str | Iterable[str] = (),
        seed: int | None = None,
        step_limit: int = DEFAULT_STEP_LIMIT,
        printf: Callable[[str], None] | None = None,
    ) -> None:
        super().__init__()
        self.caps = load_caps(caps)
        self.optimize = optimize
        self.passes = _found_passes(passes)
        usual = self.caps.limits.usual_subgroup_size
        subgroup_size = usual if subgroup_size is None else subgroup_size
        if subgroup_size not in SUBGROUP_SIZES:
            raise UsageError(f"the subgroup size is {subgroup_size!r}, expected a power of two from 4 to 128")
        if not isinstance(step_limit, int) or step_limit < 1:
            raise UsageError(f"step_limit is {step_limit!r}, expected a positive integer")
        if seed is not None and (not isinstance(seed, Integral) or seed < 0):
            raise UsageError(f"seed is {seed!r}, expected an integer of 0 or more")
        self._settings = Settings(
            subgroup_size=int(subgroup_size),
            profile=self.caps,
            robust=_chosen("robust", robust, _MEMORIES)
            if isinstance(robust, Iterable)
            else frozenset(_MEMORIES * bool(robust)),
            check=check,
            step_limit=step_limit,
            printf=printf or print_to_stderr,
            policy=Policy(_chosen("ignore", ignore, KINDS)),
            seed=seed,
        )
        self._physical = HostArrays()

    @property
    def subgroup_size(self) -> int:
        return self._settings.subgroup_size

    @contextmanager
    def collect(self, into: list[Finding] | None = None) -> Iterator[list[Finding]]:
        """Within the block, runs go on after a fault, and the list gets each finding once for each place."""
        collections = self._settings.policy.collections
        collections.append([] if into is None else into)
        try:
            yield collections[-1]
        finally:
            collections.pop()

    def at_each_subgroup_size(self, run: Callable[[Self], _T]) -> dict[int, _T]:
        """Call a function with a simulator like this one for each size that the profile allows."""
        results = {}
        for size in subgroup_sizes(self.caps):
            simulator = copy(self)
            simulator._settings = replace(self._settings, subgroup_size=size)
            try:
                results[size] = run(simulator)
            except ExecutionError as error:
                raise type(error)(replace(error.finding, message=f"with subgroups of {size}: {error}")) from None
        return results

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
        (source,) = self._translate(("compute", Code(module, entry_point, spec_constants, defines, include_dirs)))
        return self._build(source, self._kernel)

    def compile_stage(self, module: Module, stage: str, **options: Any) -> Any:
        """Compile one shader of a graphics, mesh or ray pipeline, with the keywords of `compile`."""
        return self._stages((stage, Code(module, **options)))[0]

    def link(self, stages: Mapping[str, Code]) -> SimulatedPipeline:
        compiled = dict(zip(stages, self._stages(*stages.items()), strict=True))
        return SimulatedPipeline(compiled, "buffers" in self._settings.robust)

    def link_mesh(self, stages: Mapping[str, Code]) -> SimulatedMeshPipeline:
        return SimulatedMeshPipeline(dict(zip(stages, self._stages(*stages.items()), strict=True)))

    def link_rays(self, layout: Layout) -> SimulatedRayPipeline:
        return SimulatedRayPipeline(layout, self._stages(*layout.shaders))

    def load(self, shader: nir.Shader) -> ComputeKernel:
        """Compile a copy of a compute shader or kernel as it is, in any form. No pass runs."""
        source = _loaded(shader)
        return self._observable(self._kernel(source, source.shader.clone(), self._settings), source, self._kernel)

    def load_stage(self, shader: nir.Shader) -> Any:
        """`load`, for a shader of a pipeline."""
        source = _loaded(shader)
        return self._observable(self._stage(source, source.shader.clone(), self._settings), source, self._stage)

    def address_of(self, array: Array | TopLevel) -> int:
        """The address is valid for as long as the caller keeps the array, or any view of its memory."""
        if isinstance(array, TopLevel):
            return address_of_top_level(array)
        return self._physical.address_of_array(array)

    def _translate(self, *stages: tuple[str, Code]) -> list[Source]:
        given = [
            (stage, code._replace(module=code.module.source.shader) if isinstance(code.module, CompiledStage) else code)
            for stage, code in stages
        ]
        return [translate(code, stage, self.caps) for stage, code in read_stages(given, self.caps)]

    def _stages(self, *stages: tuple[str, Code]) -> list[Any]:
        return [self._build(source, self._stage) for source in self._translate(*stages)]

    def _build(self, source: Source, make: Callable[[Source, nir.Shader, Settings], _Built]) -> _Built:
        """Passes may hide what is undefined, so the checks run on a shader that none has touched."""
        settings = self._settings
        if settings.check and not self.optimize and not self.passes:
            built = make(source, self._for_checking(source), replace(settings, is_for_checking=bool(source.translate)))
        else:
            built = self._rehearsed(source, make, self._after_passes(source))
        if self.passes:
            built.twin = self._refuse_observers
            return built
        return self._observable(built, source, make)

    def _rehearsed(
        self, source: Source, make: Callable[..., _Built], shader: nir.Shader, probes: Probes | None = None
    ) -> _Built:
        """A changed form of the source's shader. If there are checks, a rehearsal of the unchanged one makes them."""
        settings = self._settings
        own = replace(settings, probes=probes) if probes else settings
        if not settings.check:
            return make(source, shader, own)
        # An observed run stops at an access out of bounds, or its trace would show a store that never took place.
        wanted = _KINDS_AFTER_PASSES if self.passes else {"out-of-bounds"} if probes else set()
        ignored = settings.policy.ignored | (KINDS.keys() - wanted)
        policy = replace(settings.policy, ignored=frozenset(ignored), rehearsed=True)
        built = make(source, shader, replace(own, check=bool(self.passes), policy=policy))
        checked = replace(
            settings, is_for_checking=bool(source.translate), policy=replace(settings.policy, rehearsal=True)
        )
        built.rehearsal = make(source, self._for_checking(source), checked)
        return built

    def _observable(self, built: _Built, source: Source, make: Callable[..., _Built]) -> _Built:
        built.twin = partial(self._twin, source, partial(self._rehearsed, source, make))
        return built

    def _for_checking(self, source: Source) -> nir.Shader:
        if source.translate and source.module:
            with warnings.catch_warnings(action="ignore", category=SpirvWarning):  # It has been translated before.
                shader = source.translate(source.module, caps=_keeping_undefined(self.caps))
        else:
            shader = source.shader.clone()
        prepare(shader)
        return shader

    def _after_passes(self, source: Source) -> nir.Shader:
        shader = source.shader.clone()
        if "buffers" in self._settings.robust:
            nir.Editor(shader).set_options(robust_buffer_access=True)
        nir.to_ssa(shader)
        run_passes(shader, self.passes)
        if self.optimize:
            nir.optimize(shader)
        return shader

    def _kernel(self, source: Source, shader: nir.Shader, settings: Settings) -> ComputeKernel:
        stage = _expect_stage(shader, ("compute", "kernel"))
        kind = OpenCLKernel if stage == "kernel" else ComputeKernel
        return kind(source, shader, self._program(shader, settings), self._physical)

    def _stage(self, source: Source, shader: nir.Shader, settings: Settings) -> CompiledStage:
        kind = _STAGE_KINDS[_expect_stage(shader, tuple(_STAGE_KINDS))]
        return kind(source, shader, self._program(shader, settings), self._physical)

    def _program(self, shader: nir.Shader, settings: Settings) -> Program:
        if required := shader.info["subgroup_size"]:
            if required not in SUBGROUP_SIZES:
                raise Unsupported(f"the kernel requires subgroups of {required}, and the sizes are 4 to 128")
            settings = replace(settings, subgroup_size=required)
        return self._compiler(shader, settings).compile()

    def _compiler(self, shader: nir.Shader, settings: Settings) -> Compiler:
        return (CheckingCompiler if settings.check else Compiler)(shader, settings)


def subgroup_sizes(profile: Profile) -> list[int]:
    """Those that a pipeline can ask for."""
    limits = profile.limits
    lowest, highest = limits.subgroup_size_range
    says_nothing = profile.unrestricted and limits.min_subgroup_size is None
    if says_nothing or (limits.max_subgroup_size or limits.subgroup_size) == 1:  # Requirements say 1, for "any".
        return list(SUBGROUP_SIZES)
    return [size for size in SUBGROUP_SIZES if lowest <= size <= highest]


@lru_cache(maxsize=16)
def _keeping_undefined(profile: Profile) -> Profile:
    return profile.replace(options=profile.options.replace(keep_undefined=True))


def _found_passes(passes: Iterable[UserPass | str]) -> list[UserPass]:
    given = [passes] if isinstance(passes, str) or callable(passes) else passes
    try:
        found = [find_pass(each) if isinstance(each, str) else each for each in given]
    except ValueError as error:
        raise UsageError(str(error)) from None
    if wrong := [each for each in found if not callable(each)]:
        raise UsageError(f"passes has {wrong[0]!r}, expected a function that takes a shader, or the name of a pass")
    return found


def _chosen(what: str, given: str | Iterable[str], choices: Collection[str]) -> frozenset[str]:
    names = frozenset([given] if isinstance(given, str) else given)
    if unknown := sorted(map(repr, names.difference(choices))):
        raise UsageError(f"{what} has {unknown[0]}, expected any of {', '.join(choices)}")
    return names


def _loaded(shader: nir.Shader) -> Source:
    if not isinstance(shader, nir.Shader):
        raise UsageError(f"load takes a nir.Shader, not a {type(shader).__name__}; compile takes SPIR-V")
    return Source.of_nir(shader)


def _expect_stage(shader: nir.Shader, expected: tuple[str, ...]) -> str:
    stage = shader.stage
    if stage not in expected:
        raise UsageError(f"this is a {stage} shader, but the call takes {' or '.join(expected)}")
    return stage
