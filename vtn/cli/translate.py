"""spirv2nir: translate SPIR-V to NIR, run passes on it, and print it."""

from __future__ import annotations

import atexit
import gc
import warnings
from argparse import Namespace
from collections.abc import Callable
from typing import TextIO

import nir
import vtn
from vtn.cli import common, files
from vtn.cli.colour import highlight, wants_colour
from vtn.cli.options import parse_options
from vtn.cli.output import Discard, output_to
from vtn.errors import EntryPointError, Error, InputError, Location, SpirvWarning, printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import is_nir, lookalike
from vtn.spirv.words import spec_ids

PROGRAM = "spirv2nir"


def main(argv: list[str] | None = None) -> int:
    if argv is None:  # the process is ours, and walking all that is imported would take a tenth of a short run
        gc.set_threshold(20_000)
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

    job = Job(options)
    paths = files.expand(options.files, _is_input_file)
    job.headings = paths != options.files or len(paths) > 1
    with output_to(options.output, [*paths, *filter(None, [options.like])]) as output:
        status = _process(job, paths, output)
        if status != common.SUCCESS:
            raise Discard
    return status


def _is_input_file(path: str) -> bool:
    return path.lower().endswith(".nir") or files.is_module_file(path)


def _process(job: Job, paths: list[str], output: TextIO) -> int:
    options = job.options
    paint = highlight if wants_colour(output) and not (options.stats or options.dot) else str

    def write(outcomes: list[Outcome]) -> int:
        for outcome in outcomes:
            for kind, message in outcome.messages:
                common.report(PROGRAM, message, kind)
            output.writelines(map(paint, outcome.texts))
        output.flush()
        return max((outcome.status for outcome in outcomes), default=common.SUCCESS)

    common.keep_heap()
    if options.jobs == 1:
        return max(write([job.process(path)]) for path in paths)

    from vtn.cli.workers import run_in_order

    batches = files.in_batches(paths, options.jobs)
    return int(max(run_in_order(lambda batch: list(map(job.process, batch)), batches, options.jobs, write)))


def _find_pass(name: str) -> Callable[[nir.Shader], object]:
    found = nir.PASSES.get(name.replace("-", "_").removeprefix("nir_"))
    if found is None:
        from difflib import get_close_matches

        advice = "".join(f"did you mean {near}? " for near in get_close_matches(name, nir.PASSES, n=1))
        raise common.UsageError(f"unknown pass {name!r}; {advice}--list-passes prints them all")
    return found


class Outcome:
    """All that one input adds to the output, to standard error and to the exit status."""

    def __init__(self) -> None:
        self.texts: list[str] = []  # kept apart, since joining would copy a large text
        self.messages: list[tuple[str, str]] = []  # "error" or "warning", and what to say
        self.status = common.SUCCESS


class Job:
    """What the options ask to be done with each input."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.passes = [_find_pass(name) for name in options.passes]
        self.headings = False
        self.profile = common.load_profile(PROGRAM, "all" if options.caps is None else options.caps)
        if options.opengl:
            self.profile = self.profile.with_environment("opengl")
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
            for run_pass in self.passes:
                run_pass(shader)
                if self.options.validate:
                    nir.validate(shader)
            outcome.texts = [self._render(shader)]
            if self.headings:
                outcome.texts.insert(0, f"// {printable(source.name or '')}\n")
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
        with warnings.catch_warnings(record=True, action="always", category=SpirvWarning) as caught:
            shader = vtn.spirv_to_nir(module, self.profile, **files.choice(path, options))
        if options.validate:
            nir.validate(shader)
        notes = [each.message for each in caught]
        if options.spec_constants and not self.headings:  # among many modules, some are bound to lack it
            known = spec_ids(module)
            for number in options.spec_constants.keys() - known:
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
        if options.caps is not None and any("noinline" in function.flags for function in shader.functions):
            nir.Editor(shader).set_info(honor_dont_inline=shader.stage in self.profile.options.dont_inline)
        for flag, given in ("--spec", options.spec_constants), ("-g", options.opengl):
            if given and self.like is None:
                outcome.messages.append(("warning", f"{source.name}: {flag} has no effect on NIR text"))
        return shader

    def _render(self, shader: nir.Shader) -> str:
        if self.options.stats:
            return nir.stats(shader)
        return nir.dot(shader) if self.options.dot else nir.to_text(shader, locations=self.options.locations)


def _is_nir(source: Input) -> bool:
    return not source.is_binary and (is_nir(source.data) or (source.name or "").lower().endswith(".nir"))
