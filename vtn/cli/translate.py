"""spirv2nir: translate SPIR-V to NIR, run passes on it, and print it."""

from __future__ import annotations

import atexit
import gc
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any, TextIO

import nir
import vtn
from vtn.cli import common, files
from vtn.cli.colour import highlight, wants_colour
from vtn.cli.options import parse_options
from vtn.cli.output import ASSEMBLY, MODULE, Discard, output_to
from vtn.core.options import Options
from vtn.errors import EntryPointError, Error, InputError, Location, SpirvWarning, printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import is_nir, lookalike
from vtn.spirv.words import spec_ids

PROGRAM = "spirv2nir"


def main(argv: list[str] | None = None) -> int:
    if argv is None:  # the process is ours, and walking all that is imported would take a tenth of a short run
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    return common.run(PROGRAM, lambda: _main(parse_options(argv)))


def _main(options: Namespace) -> int:
    if options.version:
        from importlib.metadata import distributions

        print(PROGRAM, next((found.version for found in distributions(name="spirv2nir")), "(not installed)"))
        return common.SUCCESS
    if options.list_passes:
        print(*sorted(nir.PASSES), sep="\n")
        return common.SUCCESS

    if options.compare:
        from vtn.cli.statistics import comparison_report

        with output_to(options.output, options.files) as output:
            output.write(comparison_report(options.files[0], options.files[1], options.json))
        return common.SUCCESS

    job = Job(options)
    paths = files.expand(options.files, _is_input_file)
    if options.emits_module and len(paths) != 1:
        raise common.UsageError(f"--emit {options.emit} writes one module, and there are {len(paths)} inputs")
    if options.emits_module and job.profile.environment == "opengl":
        raise common.UsageError(f"--emit {options.emit} writes modules for Vulkan, and the environment is OpenGL")
    job.headings = (paths != options.files or len(paths) > 1) and not options.emits_module
    kind = {"spirv": MODULE, "spvasm": ASSEMBLY}.get(options.emit)
    pass_files = [name.rpartition(":")[0] for name in options.passes if ".py:" in name]
    with output_to(options.output, [*paths, *filter(None, [options.like, *pass_files])], kind) as output:
        _check_form(options, output)
        status = (_count if options.stats else _print)(job, paths, output)
        if status != common.SUCCESS:
            raise Discard
    return status


def _check_form(options: Namespace, output: TextIO) -> None:
    for suffix, form in (".spv", "spirv"), (".spvasm", "spvasm"):
        if (options.output or "").lower().endswith(suffix) and options.emit != form:
            raise common.UsageError(f"{printable(options.output)}: a {suffix} file is written with --emit {form}")
    if options.emit == "spirv" and output.isatty():
        raise common.UsageError("a SPIR-V module is not for a terminal: name a file with -o, or use --emit spvasm")


def _is_input_file(path: str) -> bool:
    return path.lower().endswith(".nir") or files.is_module_file(path)


def _print(job: Job, paths: list[str], output: TextIO) -> int:
    paint = highlight if wants_colour(output) and not (job.options.dot or job.options.emits_module) else str

    def write(outcomes: list[Outcome]) -> int:
        for outcome in outcomes:
            outcome.report()
            output.writelines(map(paint, outcome.texts))
            if outcome.module:
                output.buffer.write(outcome.module)
        output.flush()
        return max(outcome.status for outcome in outcomes)

    return int(max(_process(job, paths, write)))


def _count(job: Job, paths: list[str], output: TextIO) -> int:
    from vtn.cli.statistics import run_report

    outcomes: list[Outcome] = []
    for batch in _process(job, paths):
        outcomes += batch
        for outcome in batch:
            outcome.report()
    run = {path: outcome.statistics for path, outcome in zip(paths, outcomes, strict=True)}
    output.write(run_report(run, job.options.json, job.headings))
    return max(outcome.status for outcome in outcomes)


def _process(job: Job, paths: list[str], deliver: Callable[[list[Outcome]], int] | None = None) -> Iterator[Any]:
    """The outcomes of each batch of paths or, as `run_in_order` has it, what `deliver` makes of them."""
    common.keep_heap()
    jobs = job.options.jobs
    if jobs == 1:
        batches = ([job.process(path)] for path in paths)
        return map(deliver, batches) if deliver else batches
    from vtn.cli.workers import run_in_order

    return run_in_order(lambda batch: list(map(job.process, batch)), files.in_batches(paths, jobs), jobs, deliver)


def _find_pass(name: str) -> Callable[[nir.Shader], object]:
    if name in nir.PASSES:
        return nir.PASSES[name]
    from nir.edit.finding import find_pass

    try:
        return find_pass(name)
    except ValueError as error:
        raise common.UsageError(printable(str(error))) from None


class Outcome:
    """All that one input adds to the output, to standard error and to the exit status."""

    def __init__(self) -> None:
        self.texts: list[str] = []  # kept apart, since joining would copy a large text
        self.statistics: dict[str, Any] | None = None  # with --stats, in place of the texts
        self.module = b""  # With --emit spirv, this takes their place too.
        self.messages: list[tuple[str, str]] = []  # "error" or "warning", and what to say
        self.status = common.SUCCESS

    def report(self) -> None:
        for kind, message in self.messages:
            common.report(PROGRAM, message, kind)


class Job:
    """What the options ask to be done with each input."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.passes = [_find_pass(name) for name in options.passes]
        self.headings = False
        self.profile = common.load_profile(PROGRAM, "all" if options.caps is None else options.caps)
        if options.opengl:
            self.profile = self.profile.with_environment("opengl")
        if options.emits_module and self.profile.options.mediump_16bit_alu:  # The device's own compiler does that.
            self.profile = self.profile.replace(options=self.profile.options.replace(mediump_16bit_alu=False))
        self.like = None if options.like is None else self._translate_like(options.like)

    def _translate_like(self, path: str) -> nir.Shader:
        try:
            return self._translate(path, files.read_input(path, self.options), Outcome())
        except Error as error:
            raise common.UsageError(f"--like: {error}") from None

    def process(self, path: str) -> Outcome:
        outcome = Outcome()
        source = None
        try:
            source = files.read_input(path, self.options)
            shader = self._parse(source, outcome) if _is_nir(source) else self._translate(path, source, outcome)
            if self.options.emits_module:
                # The driver that reads the module decides what to inline, and its device may be robust.
                nir.Editor(shader).set_info(honor_dont_inline=True)
                nir.Editor(shader).set_options(robust_buffer_access=True)
            for run_pass in self.passes:
                run_pass(shader)
                if self.options.validate:
                    nir.validate(shader)
            if self.options.lint:
                outcome.messages += _lint_messages(shader, source.name or path)
            elif self.options.emit == "spirv":
                outcome.module = vtn.nir_to_spirv(shader, self.options.freeze_spec_const)
            elif self.options.stats:
                outcome.statistics = nir.statistics(shader)
            else:
                heading = f"// {printable(source.name or '')}\n" if self.headings else ""
                outcome.texts = [heading, self._render(shader)]
        except Error as error:
            if isinstance(error, EntryPointError):
                error = Error(error.message.replace("by name or stage", "by name (-e) or stage (-s)"))
            if source:
                source.place(error)
            outcome.messages.append(("error", str(error)))
            outcome.status = common.status_of(error)
        except nir.Error as error:
            outcome.messages.append(("error", f"{printable((source and source.name) or path)}: {error}"))
            outcome.status = common.REFUSED
        return outcome

    def _translate(self, path: str, source: Input, outcome: Outcome) -> nir.Shader:
        options = self.options
        opengl = self.profile.environment == "opengl"
        module = source.module(stage=options.stage, entry_point=options.entry, opengl=opengl)
        choice = files.choice(path, options)
        if options.spec_constants and self.headings:
            choice["spec_constants"] = files.known_specs(module, choice["spec_constants"])
        with warnings.catch_warnings(record=True, action="always", category=SpirvWarning) as caught:
            shader = vtn.spirv_to_nir(module, self.profile, origins=options.origins and source.quote, **choice)
        if options.validate:
            nir.validate(shader)
        notes = [each.message for each in caught]
        if options.spec_constants and not self.headings:
            known = spec_ids(module)
            for number in (key for key in options.spec_constants if isinstance(key, int) and key not in known):
                listed = ", ".join(map(str, sorted(known))) or "none"
                notes.append(SpirvWarning(f"--spec {number} has no effect: the module's SpecIds are {listed}"))
        for note in notes:
            if isinstance(note, SpirvWarning):
                source.place(note)
            outcome.messages.append(("warning", str(note)))
        return shader

    def _parse(self, source: Input, outcome: Outcome) -> nir.Shader:
        if mistake := lookalike(source.data):
            raise InputError(mistake)
        try:
            shader = nir.parse(source.data, like=self.like)
        except nir.ParseError as error:
            message = error.message.replace("like=", "--like")
            raise InputError(message, Location(line=error.line, column=error.column)) from None
        options = self.options
        if options.stage or options.entry is not None:
            stage, name = shader.stage, shader.info["name"] or "main"
            if options.stage not in (None, stage) or options.entry not in (None, name):
                raise InputError(f'-s and -e do not fit this NIR, whose entry point is "{name}" ({stage})')
        if for_passes := Options(self.profile).for_passes:
            nir.Editor(shader).set_info(options=for_passes.decode())
        if options.caps is not None and any("noinline" in function.flags for function in shader.functions):
            nir.Editor(shader).set_info(honor_dont_inline=shader.stage in self.profile.options.dont_inline)
        for flag, given in ("--spec", options.spec_constants), ("-g", options.opengl):
            if given and self.like is None:
                outcome.messages.append(("warning", f"{source.name}: {flag} has no effect on NIR text"))
        return shader

    def _render(self, shader: nir.Shader) -> str:
        if self.options.emits_module:
            return vtn.disassemble(vtn.nir_to_spirv(shader, self.options.freeze_spec_const))
        if self.options.interface:
            from nir.text.interface import describe_interface

            return describe_interface(shader)
        if self.options.dot:
            return nir.dot(shader)
        return nir.to_text(shader, locations=self.options.locations or self.options.origins)


def _lint_messages(shader: nir.Shader, name: str) -> Iterator[tuple[str, str]]:
    for found in nir.lint(shader):
        for note in found.what, *found.causes:
            text = str(note) if note.location and note.location.file else f"{name}: {note}"
            yield "warning" if note is found.what else "note", printable(text)


def _is_nir(source: Input) -> bool:
    return not source.is_binary and (is_nir(source.data) or (source.name or "").lower().endswith(".nir"))
