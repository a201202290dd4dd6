"""nir-sim: run AmberScript and VkScript files."""

from __future__ import annotations

import argparse
import functools
import os
import sys
from collections import Counter
from typing import TYPE_CHECKING

from drivers.errors import Error
from vtn.cli import common
from vtn.errors import printable

if TYPE_CHECKING:
    from collections.abc import Iterator

    from drivers.amber import Options, Result

_SUFFIXES = (".amber", ".vkscript", ".shader_test")
_SCRIPTS_A_PROCESS = 4  # with fewer, starting one does not pay
_MOST_PROCESSES = 8  # unless more are asked for
_COLORS = {"PASS": "\x1b[32m", "FAIL": "\x1b[1;31m", "SKIP": "\x1b[33m"}


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def _parser() -> common.Parser:
    parser = common.Parser(
        prog="nir-sim", description="Run AmberScript and VkScript files on a driver that executes NIR."
    )
    add = parser.add_argument
    add("scripts", nargs="+", metavar="SCRIPT", help="a script, a folder of them, or - for standard input")
    add("--caps", default="all", metavar="P", help="the profile: a built-in name or a file (default: all)")
    add("-t", "--target", metavar="ENV", help="what to compile shaders for, such as spv1.3 or vulkan1.2")
    add("-O", "--optimize", action="store_true", help="optimise the NIR before running it")
    add("--subgroup-size", type=int, choices=[4, 8, 16, 32, 64, 128], metavar="N", help="in place of the profile's")
    add("--robust", action="store_true", help="accesses out of bounds read zero and write nothing, instead of failing")
    add("--check", action="store_true", help="fail on data races and reads of uninitialised values")
    add("--step-limit", type=_positive, metavar="N", help="stop a shader that runs longer than this")
    add("--png", metavar="DIR", help="save each script's last framebuffer in this folder")
    add("--device", metavar="NAME", help="use a real Vulkan device, by its index or a part of its name")
    jobs_help = "run this many scripts at once (default: up to 8, for many scripts)"
    add("-j", "--jobs", type=_positive, metavar="N", help=jobs_help)
    return parser


def _options(arguments: argparse.Namespace) -> Options:
    from drivers.amber import Options, runner, shaders

    names = ("target", "optimize", "subgroup_size", "robust", "check", "step_limit", "device")
    try:
        if arguments.target is not None:
            shaders.spirv_version(arguments.target)
        if arguments.device is not None:
            runner.open_device(arguments.device, arguments.robust)
    except Error as error:
        raise common.UsageError(error) from None
    profile = common.load_profile("nir-sim", arguments.caps)
    return Options(caps=profile, **{name: getattr(arguments, name) for name in names})


def _run_one(options: Options, folder: str | None, job: tuple[str, bytes | None, str]) -> Result:
    from drivers.amber import run_script

    path, data, picture = job
    result = run_script(path, options, data)
    if folder is not None and result.framebuffer:
        destination = os.path.join(folder, picture)
        os.makedirs(os.path.dirname(destination), exist_ok=True)
        result.framebuffer.save_png(destination)
    result.framebuffer = None
    return result


def _results(paths: list[str], options: Options, arguments: argparse.Namespace) -> Iterator[Result]:
    """In the order of `paths`. Pictures keep the scripts' folders, so that equal names do not collide."""
    root = os.path.commonpath([os.path.dirname(os.path.abspath(path)) for path in paths])
    jobs = [
        ("<stdin>", common.read_input(path).data, "stdin.png")
        if path == "-"
        else (path, None, os.path.relpath(path, root) + ".png")
        for path in paths
    ]
    run = functools.partial(_run_one, options, arguments.png)
    usual = min(os.cpu_count() or 1, _MOST_PROCESSES, len(jobs) // _SCRIPTS_A_PROCESS) if options.device is None else 1
    processes = min(arguments.jobs or usual, len(jobs))
    if processes <= 1:
        yield from map(run, jobs)
        return
    import multiprocessing
    import signal
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context(None if options.device is None else "spawn")  # A device survives no fork.
    pool = ProcessPoolExecutor(processes, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))
    try:
        yield from pool.map(run, jobs)
    except BrokenExecutor:
        raise OSError("a worker process ended while it ran a script") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _print(result: Result, colored: bool) -> None:
    """One line for the script. What does not fit on it goes to standard error."""
    first, *others = [" ".join(reason.split()) for reason in result.reasons] or [""]
    for line in "\n".join(result.output).splitlines():
        print(printable(line), file=sys.stderr)
    status = f"{_COLORS[result.status]}{result.status}\x1b[0m" if colored else result.status
    print(status, printable(f"{result.path}: {first}" if first else result.path), flush=True)
    for reason in others:
        print("    " + printable(reason), file=sys.stderr)


def _command(argv: list[str] | None) -> int:
    arguments = _parser().parse_with_files(argv)
    paths = common.expand(arguments.scripts, lambda path: path.lower().endswith(_SUFFIXES), "scripts")
    for path in paths:
        if path != "-" and not os.path.exists(path):
            raise common.UsageError(f"{printable(path)}: there is no such file or folder")
    colored = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    counts: Counter[str] = Counter()
    for result in _results(paths, _options(arguments), arguments):
        _print(result, colored)
        counts[result.status] += 1
    print(f"{counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIP']} skipped")
    return common.REFUSED if counts["FAIL"] else common.SUCCESS


def main(argv: list[str] | None = None) -> int:
    return common.run("nir-sim", lambda: _command(argv))


if __name__ == "__main__":
    sys.exit(main())
