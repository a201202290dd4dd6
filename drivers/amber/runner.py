"""Run one script on the simulator or on a real device."""

import functools
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

import caps
from drivers.amber import drawing, expect, model, shaders
from drivers.amber.model import Attached, Binding, Command, Pipeline, Script
from drivers.amber.reader import Reader, decode, read_file
from drivers.amber.requirements import check_requirements
from drivers.amber.syntax.amberscript import parse_amberscript
from drivers.amber.syntax.vkscript import SECTION, parse_vkscript
from drivers.errors import Error, ExecutionError, Finding, ScriptError, ShaderWarning, Unsupported, UsageError
from drivers.inputs.binding import Resources
from drivers.inputs.sources import Code
from drivers.rays.pipeline import Layout, RayPipeline
from drivers.resources import Descriptor, Image, SampledImage, Sampler, TexelBuffer
from drivers.sim import DEFAULT_STEP_LIMIT, Simulator
from drivers.sim.debug.coverage import Coverage
from drivers.sim.driver import subgroup_sizes
from drivers.sim.printf import with_origin
from drivers.sim.raster.pipeline import SimulatedPipeline
from drivers.sim.rays.pipeline import SimulatedRayPipeline
from drivers.vulkan import Vulkan
from drivers.vulkan.program import after_passes
from nir.edit.finding import UserPass
from vtn import errors
from vtn.glslang import Defines, IncludeDirs

_MAX_FAILURES = 10
_ROBUST = {"robustBufferAccess": "buffers", "robustImageAccess": "images"}


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to run scripts. `target` is Amber's -t; `device` names a real one to use in place of the simulator."""

    caps: Any = "all"
    target: str | None = None
    optimize: bool = False
    passes: Sequence[UserPass | str] = ()
    subgroup_size: int | Literal["all"] | None = None
    robust: bool = False
    check: bool = True
    ignore: tuple[str, ...] = ()
    keep_going: bool = False
    seed: int | None = None
    step_limit: int | None = None
    device: str | None = None
    defines: Defines = None
    include_dirs: IncludeDirs = ()
    coverage: bool = False


@dataclass
class Result:
    """`reasons` says why a script failed or was skipped. `output` holds its DebugPrintf messages and warnings."""

    path: str
    status: Literal["PASS", "FAIL", "SKIP"] = "PASS"
    reasons: list[str] = field(default_factory=list)
    output: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # the faults and warnings of its shaders
    coverage: Coverage | None = None  # if the options ask for it; at the script's own lines
    framebuffer: Image | None = None  # the first colour target of the last draw or clear


def parse_script(path: str, data: bytes | None = None, defines: Defines = None) -> Script:
    """The script at `path`, or in `data`. A `#!amber` line or a section in brackets tells its format."""
    r = Reader(path, decode(path, read_file(path) if data is None else data))
    first = next((line for line in map(str.strip, r.lines) if line[:1] not in ("", "#") or "!amber" in line[:9]), "")
    with r.locating():
        is_vkscript = not first.startswith("#") and any(map(SECTION.fullmatch, r.lines))
        replacements = {token: value for token, value in (defines or {}).items() if value is not None}
        script = parse_vkscript(r, replacements) if is_vkscript else parse_amberscript(r)
    if not script.commands and not script.shaders:
        raise ScriptError(path, 0, "the script is empty: it has no shader and no command")
    return script


def run_script(path: str, options: Options | None = None, data: bytes | None = None) -> Result:
    """Parse and run a script. Whatever is wrong with it or its shaders is in the result, not raised."""
    options = options or Options()
    if options.subgroup_size == "all":
        return _at_each_subgroup_size(path, options, data)
    result = Result(path, coverage=Coverage() if options.coverage else None)
    try:
        with warnings.catch_warnings(action="ignore", category=errors.SpirvWarning):
            _Run(parse_script(path, data, options.defines), options, result).run()
    except (Unsupported, errors.UnsupportedFeature, errors.NotTranslatable) as error:
        if not result.reasons:
            result.status, result.reasons = "SKIP", [_skip_reason(error)]
    except ScriptError as error:
        place = f"line {error.line}: " if error.line else ""
        result.reasons.append(place + error.reason if error.path == path else str(error))
    if result.reasons and result.status != "SKIP":
        result.status = "FAIL"
    return result


def _at_each_subgroup_size(path: str, options: Options, data: bytes | None) -> Result:
    """The first result that is no pass, or else the last."""
    profile, device = caps.load_caps(options.caps), options.device and open_device(options.device, options.robust)
    lowest, highest = device.subgroup_sizes if device else (0, 0)
    coverage = Coverage() if options.coverage else None
    for size in [size for size in caps.SUBGROUP_SIZES if lowest <= size <= highest] or subgroup_sizes(profile):
        result = run_script(path, replace(options, caps=profile, subgroup_size=size), data)
        if coverage and result.coverage:
            coverage.merge(result.coverage)
            result.coverage = coverage
        if result.status == "FAIL":
            result.reasons = [f"with subgroups of {size}: {reason}" for reason in result.reasons]
        if result.status != "PASS":
            break
    return result


def _skip_reason(error: Exception) -> str:
    """One line. Under each thing that a profile lacks, the message says how to add it; spirv-caps shows that part."""
    heading, *lines = str(getattr(error, "message", error)).split("\n")
    lacking = [line.strip() for line in lines if not line.startswith("    ") and not line.endswith(":")]
    return f"{heading} {'; '.join(lacking)}".strip()


@functools.cache
def open_device(name: str, robust: bool) -> Vulkan:
    """Opening takes a second, so a device stays open for the scripts that follow."""
    return Vulkan(int(name) if name.isdecimal() else name, robust=robust)


class _Run:
    def __init__(self, script: Script, options: Options, result: Result) -> None:
        self.script = script
        self.options = options
        self.result = result
        self.profile = caps.load_caps(options.caps)
        required = [memory for word, memory in _ROBUST.items() if any(word in name for name in script.requirements)]
        self.robust = options.robust or required
        self.collected: list[Finding] = []
        self.collecting = ExitStack()
        self.device = None if options.device is None else open_device(options.device, bool(self.robust))
        self.modules: dict[model.Shader, bytes] = {}
        self.compiled: dict[object, Any] = {}
        self.clear_values: dict[Pipeline, dict[str, Any]] = {}
        self.handlers: dict[type, Callable[[Any], str | None]] = {
            model.Dispatch: self.dispatch,
            model.Draw: self.draw,
            model.TraceRays: self.trace_rays,
            model.SetClear: self.set_clear,
            model.Clear: self.clear,
            model.Copy: self.copy,
            model.Write: self.write,
            model.Repeat: self.repeat,
            model.ExpectValues: expect.check_values,
            model.ExpectPixels: expect.check_pixels,
            model.ExpectBuffers: expect.check_buffers,
        }

    def run(self) -> None:
        check_requirements(self.script, self.profile, self.device)
        how = self.options.target, self.options.defines, self.options.include_dirs
        self.modules = {shader: shaders.build(shader, *how) for shader in self.script.shaders.values()}
        if self.options.coverage:
            self.modules = {shader: shaders.with_assembly_lines(shader, own) for shader, own in self.modules.items()}
        with self.collecting:
            self.execute(self.script.commands)

    def execute(self, commands: list[Command]) -> None:
        for command in commands:
            if len(self.result.reasons) >= _MAX_FAILURES:
                return
            try:
                with self.noting_findings(command.line):
                    failure = self.handlers[type(command)](command)
            except (Unsupported, ScriptError):
                raise
            except Error as error:
                raise ScriptError(self.script.path, command.line, str(error)) from error
            if failure:
                self.result.reasons.append(f"line {command.line}: {failure}")

    @contextmanager
    def noting_findings(self, line: int) -> Iterator[None]:
        caught: list[warnings.WarningMessage] = []
        try:
            with warnings.catch_warnings(record=True, action="always", category=ShaderWarning) as caught:
                yield
        except ExecutionError as error:
            self.result.findings.append(error.finding)
            raise
        finally:
            warned = [each.message.finding for each in caught if isinstance(each.message, ShaderWarning)]
            for finding in [*warned, *self.collected]:
                if finding not in self.result.findings:
                    self.result.findings.append(finding)
                    if finding.severity == "fault":
                        self.result.reasons.append(f"line {line}: {finding}")
                    else:
                        self.result.output.append(f"{self.script.path}: line {line}: warning: {finding}")

    def repeat(self, command: model.Repeat) -> None:
        for _ in range(command.count):
            self.execute(command.commands)

    def subgroup_size(self, wanted: int | str | None) -> int | None:
        chosen = self.options.subgroup_size
        lowest, highest = self.device.subgroup_sizes if self.device else self.profile.limits.subgroup_size_range
        assert chosen != "all"
        if not isinstance(wanted, int):
            return chosen or {"MIN": lowest, "MAX": highest}.get(wanted or "")
        if self.profile.unrestricted and not self.device:
            lowest, highest = caps.SUBGROUP_SIZES[0], caps.SUBGROUP_SIZES[-1]
        if not lowest <= wanted <= highest:
            raise Unsupported(f"the script needs subgroups of {wanted}, and the sizes are {lowest} to {highest}")
        return wanted

    def compile(self, stages: dict[str, Attached]) -> Any:
        """A kernel or a graphics pipeline."""
        key = tuple(stages.items())
        if key not in self.compiled:
            self.compiled[key] = self.compile_anew(stages)
        return self.compiled[key]

    def compile_anew(self, stages: dict[str, Attached]) -> object:
        size = self.subgroup_size(next(filter(None, (own.subgroup_size for own in stages.values())), None))
        codes = {
            stage: Code(self.modules[own.shader], own.entry_point, dict(own.spec_constants))
            for stage, own in stages.items()
        }
        codes = {stage: self.for_device(stages[stage].shader, stage, code) for stage, code in codes.items()}
        if "compute" in stages:
            with shaders.placing(stages["compute"].shader):
                if self.device:
                    full = stages["compute"].full_subgroups
                    return self.device.compile(**codes["compute"]._asdict(), subgroup_size=size, full_subgroups=full)
                return self.simulator(size, stages["compute"].shader).compile(**codes["compute"]._asdict())
        if self.device:
            return self.device.link(codes)
        compiled = {stage: self.compile_stage(stages[stage].shader, stage, code, size) for stage, code in codes.items()}
        return SimulatedPipeline(compiled, self.robust is True or "buffers" in (self.robust or ()))

    def for_device(self, shader: model.Shader, stage: str, code: Code) -> Code:
        """A real device gets the module as it is, unless there are passes to run."""
        if not self.device or not (self.options.optimize or self.options.passes):
            return code
        with shaders.placing(shader):
            return after_passes(code, stage, self.options.passes, self.options.optimize)

    def compile_stage(self, shader: model.Shader, stage: str, code: Code, subgroup_size: int | None) -> Any:
        """The stages of a pipeline are compiled one at a time, so that an error is placed in its own shader."""
        with shaders.placing(shader):
            return self.simulator(subgroup_size, shader).compile_stage(stage=stage, **code._asdict())

    def compile_rays(self, command: model.TraceRays) -> RayPipeline:
        used = list(
            dict.fromkeys(own for table in command.tables.values() for group in table for own in group.values())
        )
        codes = [(own.stage, self.for_device(own, own.stage, Code(self.modules[own], "main"))) for own in used]
        layout = Layout(command.pipeline.max_recursion, codes)
        for name, table in command.tables.items():
            layout.tables[name] = [{stage: used.index(own) for stage, own in group.items()} for group in table]
        if self.device:
            return self.device.link_rays(layout)
        size = self.subgroup_size(None)
        return SimulatedRayPipeline(
            layout, [self.compile_stage(own, *given, size) for own, given in zip(used, layout.shaders, strict=True)]
        )

    def simulator(self, subgroup_size: int | None, shader: model.Shader) -> Simulator:
        options = self.options
        simulator = Simulator(
            self.profile,
            optimize=options.optimize,
            passes=options.passes,
            subgroup_size=subgroup_size,
            robust=self.robust,
            check=options.check,
            ignore=options.ignore,
            seed=options.seed,
            printf=lambda message: self.result.output.append(with_origin(message)),
            step_limit=options.step_limit or DEFAULT_STEP_LIMIT,
        )
        if options.keep_going:
            self.collecting.enter_context(simulator.collect(self.collected))
        if self.result.coverage is not None:
            counts = self.collecting.enter_context(simulator.coverage())
            self.collecting.callback(self.result.coverage.merge, counts, functools.partial(shaders.script_line, shader))
        return simulator

    def dispatch(self, command: model.Dispatch) -> None:
        self.compile({"compute": command.shader}).dispatch(command.groups, **_bindings(command.pipeline))

    def draw(self, command: model.Draw) -> None:
        unrestricted = "VK_EXT_depth_range_unrestricted" in self.script.requirements
        compiled = self.compile(command.shaders)
        self.result.framebuffer = drawing.draw(command, compiled, _bindings(command.pipeline), unrestricted)

    def trace_rays(self, command: model.TraceRays) -> None:
        if command.line not in self.compiled:
            self.compiled[command.line] = self.compile_rays(command)
        self.compiled[command.line].trace(command.size, **_bindings(command.pipeline))

    def set_clear(self, command: model.SetClear) -> None:
        self.clear_values.setdefault(command.pipeline, {})[command.aspect] = command.value

    def clear(self, command: model.Clear) -> None:
        self.result.framebuffer = drawing.clear(command.pipeline, **self.clear_values.get(command.pipeline, {}))

    def copy(self, command: model.Copy) -> None:
        source, target = command.source, command.target
        if source.contents.size != target.contents.size:
            sizes = [f"{buffer.name} has {buffer.contents.size} bytes" for buffer in (source, target)]
            raise UsageError(", but ".join(sizes))
        target.contents[:] = source.contents

    def write(self, command: model.Write) -> None:
        command.buffer.data[command.offset : command.offset + command.data.size] = command.data


def _bindings(pipeline: Pipeline) -> dict[str, Any]:
    resources: Resources = {place: list(map(_descriptor, bindings)) for place, bindings in pipeline.bindings.items()}
    constants = pipeline.push_constants
    return {"resources": resources, "push_constants": constants.data if constants else np.zeros(0, np.uint8)}


def _descriptor(binding: Binding) -> Descriptor:
    buffer, sampler = binding.buffer, binding.sampler or Sampler()
    if buffer is None:
        return binding.top_level or sampler
    if not buffer.data.size:
        raise UsageError(f"buffer {buffer.name} is bound but has no size")
    if binding.kind.endswith("texel_buffer"):
        return TexelBuffer(buffer.data, buffer.format)
    if "image" in binding.kind:
        image = buffer.image().view(binding.level)
        return SampledImage(image, sampler) if binding.sampler else image
    end = buffer.data.size if binding.size is None else binding.offset + binding.size
    if not binding.offset < end <= buffer.data.size:
        raise UsageError(
            f"bytes {binding.offset} to {end} are bound of buffer {buffer.name}, which has {buffer.data.size}"
        )
    return buffer.data[binding.offset : end]
