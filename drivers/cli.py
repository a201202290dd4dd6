"""nir-sim: run AmberScript and VkScript files."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from drivers.errors import KINDS, Error
from vtn.cli import common, files
from vtn.cli.colour import paint, wants_colour
from vtn.cli.options import add_source_options, parse_jobs
from vtn.cli.output import output_to
from vtn.cli.workers import run_in_order, usual_jobs
from vtn.errors import printable

if TYPE_CHECKING:
    from drivers.amber import Options, Result
    from drivers.sim.debug.coverage import Coverage

_SCRIPTS_A_PROCESS = 4  # with fewer, starting one does not pay
_COLOURS = {"PASS": "green", "FAIL": "red", "SKIP": "yellow"}
_EPILOG = "exit status: 0 success, 1 a script failed, 2 a wrong call or a bad profile, 3 every script was skipped"


def parse_positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def parse_seed(text: str) -> int:
    return 0 if text == "0" else parse_positive(text)


def _subgroup_size(text: str) -> int | str:
    if text not in ("4", "8", "16", "32", "64", "128", "all"):
        raise argparse.ArgumentTypeError(f"{text!r} is none of 4, 8, 16, 32, 64, 128 and all")
    return text if text == "all" else int(text)


def parse_kinds(text: str) -> list[str]:
    kinds = [kind.strip().lower() for kind in text.split(",")]
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is no kind of finding; they are {', '.join(KINDS)}")
    return kinds


def _parser() -> common.Parser:
    description = "Run AmberScript and VkScript files on a driver that executes NIR."
    parser = common.Parser(prog="nir-sim", description=description, epilog=_EPILOG)
    add = parser.add_argument
    add("scripts", nargs="+", metavar="SCRIPT", help="a script, a folder of them, or - for standard input")
    add("--caps", default="all", metavar="P", help="the profile: a built-in name or a file (default: all)")
    add("-t", "--target", metavar="ENV", help="what to compile shaders for, such as spv1.3 or vulkan1.2")
    add("-O", "--optimize", action="store_true", help="optimise the NIR before running it")
    pass_help = "run a pass on each shader, once it is in SSA form: ours by name, FILE.py:NAME or module:NAME"
    add("--pass", dest="passes", action="append", default=[], metavar="PASS", help=pass_help)
    sizes_help = "4 to 128, in place of the profile's; or all, to run at each size that the profile allows"
    add("--subgroup-size", type=_subgroup_size, metavar="N", help=sizes_help)
    add("--robust", action="store_true", help="accesses out of bounds read zero and write nothing, instead of failing")
    check_help = "fail on undefined behaviour, such as data races and uninitialised values (default: on)"
    add("--check", action=argparse.BooleanOptionalAction, default=True, help=check_help)
    ignore_help = f"pass over one kind of finding, or several with commas between: {', '.join(KINDS)}"
    add("--ignore", type=parse_kinds, action="extend", default=[], metavar="KIND", help=ignore_help)
    add("--keep-going", action="store_true", help="go on after a fault, and list every finding once")
    add("--seed", type=parse_seed, metavar="N", help="vary the order of workgroups, subgroups and atomics")
    add("--step-limit", type=parse_positive, metavar="N", help="stop a shader that runs longer than this")
    add("--png", metavar="DIR", help="save each script's last framebuffer in this folder")
    add("--coverage", metavar="FILE", help="write how often each line and branch ran, as lcov, and show the hottest")
    add("--device", metavar="NAME", help="use a real Vulkan device, by its index or a part of its name")
    jobs_help = "run this many scripts at once; 0 is one for each core (default: up to 8, for many scripts)"
    add("-j", "--jobs", type=parse_jobs, metavar="N", help=jobs_help)
    add_source_options(parser)
    return parser


def _options(arguments: argparse.Namespace) -> Options:
    from drivers.amber import Options, shaders
    from nir.edit.finding import find_pass

    names: tuple[str, ...] = ("target", "optimize", "subgroup_size", "robust", "check", "step_limit", "device")
    names += ("defines", "include_dirs", "ignore", "keep_going", "seed")
    try:
        if arguments.target is not None:
            shaders.spirv_version(arguments.target)
        if arguments.coverage is not None and (arguments.passes or arguments.device is not None):
            raise ValueError("--coverage simulates shaders as they are translated, without --pass or --device")
        passes = [find_pass(name) for name in arguments.passes]  # Their files may add names that the profile uses.
    except (Error, ValueError) as error:
        raise common.UsageError(error) from None
    profile = common.load_profile("nir-sim", arguments.caps)
    given = {name: getattr(arguments, name) for name in names}
    return Options(caps=profile, passes=passes, coverage=arguments.coverage is not None, **given)


def _run_one(path: str, options: Options, picture: str | None) -> Result:
    from drivers.amber import run_script, runner

    try:
        if options.device is not None:  # a device survives no fork, so each process opens its own
            runner.open_device(options.device, options.robust)
    except Error as error:
        raise common.UsageError(str(error)) from None
    result = run_script("<stdin>", options, files.read_input(path).data) if path == "-" else run_script(path, options)
    if picture is not None and result.framebuffer:
        os.makedirs(os.path.dirname(picture), exist_ok=True)
        result.framebuffer.save_png(picture)
    result.framebuffer = None
    return result


def _pictures(paths: list[str], folder: str | None) -> dict[str, str]:
    """Where each script's framebuffer goes. The scripts' own folders are kept, so that equal names do not collide."""
    if folder is None:
        return {}
    existing = os.path.abspath(folder)
    while not os.path.lexists(existing):
        existing = os.path.dirname(existing)
    if not (os.path.isdir(existing) and os.access(existing, os.W_OK)):
        raise common.UsageError(f"--png: {printable(existing)} is not a folder that can be written to")
    root = os.path.commonpath([os.path.dirname(os.path.abspath(path)) for path in paths])
    names = {path: "stdin" if path == "-" else os.path.relpath(path, root) for path in paths}
    return {path: os.path.join(folder or os.curdir, f"{name}.png") for path, name in names.items()}


def _results(paths: list[str], arguments: argparse.Namespace) -> Iterator[Result]:
    pictures, options = _pictures(paths, arguments.png), _options(arguments)
    jobs = arguments.jobs or (usual_jobs(len(paths), _SCRIPTS_A_PROCESS) if options.device is None else 1)
    return run_in_order(lambda path: _run_one(path, options, pictures.get(path)), paths, jobs)


def _print(result: Result, coloured: bool) -> None:
    """One line for the script. What does not fit on it goes to standard error."""
    first, *others = [" ".join(reason.split()) for reason in result.reasons] or [""]
    for line in "\n".join(result.output).splitlines():
        print(printable(line), file=sys.stderr)
    status = paint(result.status, _COLOURS[result.status]) if coloured else result.status
    print(status, printable(f"{result.path}: {first}" if first else result.path), flush=True)
    for reason in others:
        print("    " + printable(reason), file=sys.stderr)


@contextmanager
def _coverage_to(path: str | None, scripts: list[str]) -> Iterator[Coverage | None]:
    """The file is opened first, so that a wrong name is refused before any script runs."""
    if path is None:
        yield None
        return
    from drivers.sim.debug.coverage import Coverage

    with output_to(path, scripts) as stream:
        yield (coverage := Coverage())
        stream.write(coverage.lcov())
    print(coverage, file=sys.stderr)


def _command(argv: list[str] | None) -> int:
    arguments = _parser().parse_with_files(argv)
    paths = files.expand(arguments.scripts, lambda path: path.lower().endswith(files.SCRIPT_SUFFIXES), "scripts")
    for path in arguments.scripts:
        if path != "-" and not os.path.exists(path):
            raise common.UsageError(f"{printable(path)}: there is no such file or folder")
    counts: Counter[str] = Counter()
    with _coverage_to(arguments.coverage, paths) as coverage:
        for result in _results(paths, arguments):
            _print(result, wants_colour(sys.stdout))
            counts[result.status] += 1
            if coverage is not None and result.coverage is not None:
                coverage.merge(result.coverage)
    print(f"{counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIP']} skipped")
    return common.REFUSED if counts["FAIL"] else common.SUCCESS if counts["PASS"] else common.NOTHING_RAN


def main(argv: list[str] | None = None) -> int:
    return common.run("nir-sim", lambda: _command(argv))


if __name__ == "__main__":
    sys.exit(main())
