"""The command line of spirv2nir, and the options that the other commands share with it."""

from __future__ import annotations

import argparse
import os
from typing import Any

from vtn.cli.common import Parser
from vtn.spirv.stages import stage_named

_MAX_JOBS = 256

_EPILOG = """\
A FILE is a SPIR-V binary, assembly, a C array or hex words, GLSL or HLSL (through glslang), or NIR
text. It may also be a folder, a Fossilize archive, or - for standard input.

exit status: 0 success, 1 an input was refused, 2 a wrong call or a bad profile"""


def parse_options(argv: list[str] | None) -> argparse.Namespace:
    description = "Translate SPIR-V to NIR, and print it."
    parser = Parser(prog="spirv2nir", usage="%(prog)s [OPTIONS] FILE...", description=description, epilog=_EPILOG)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE")
    add("--caps", metavar="P", help="the profile: a built-in name or a file (default: all)")
    add_shader_options(parser)
    add("--like", metavar="MODULE", help="the module behind NIR that Mesa printed, for what Mesa leaves out")
    add("--ssa", action="store_true", help="inline, fold, split I/O blocks and put locals in SSA form")
    add("--optimize", action="store_true", help="do what --ssa does, and last of all run the optimisation loop")
    pass_help = "run a pass, ours or FILE.py:NAME or module:NAME; in the order given, after --ssa"
    add("--pass", dest="passes", action="append", metavar="NAME", help=pass_help)
    add("--list-passes", action="store_true", help="print the names of the passes")
    add("--validate", action="store_true", help="validate the NIR after translation and after each pass")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--locations", action="store_true", help="print where each instruction stands in the source")
    form("--origins", action="store_true", help="print also the SPIR-V instruction that each came from")
    form("--stats", action="store_true", help="print instruction counts in place of the NIR")
    form("--compare", action="store_true", help="report what changed between two FILEs from --stats --json")
    form("--interface", action="store_true", help="print all that the shader takes and gives in place of the NIR")
    form("--lint", action="store_true", help="warn of what divergence makes undefined, in place of the NIR")
    form("--dot", action="store_true", help="print the control-flow graph for Graphviz in place of the NIR")
    form("--emit", choices=("nir", "spirv", "spvasm"), help="write NIR text, a SPIR-V module or SPIR-V assembly")
    freeze_help = "with --emit, let each specialisation constant that has no --spec keep its default for good"
    add("--freeze-spec-const", action="store_true", help=freeze_help)
    add("--json", action="store_true", help="with --stats or --compare, print JSON")
    add("-o", "--output", metavar="OUT", help="write to a file, which is left alone if any input is refused")
    add("-j", "--jobs", type=parse_jobs, default=1, metavar="N", help="use N processes; 0 is one for each core")
    add("--version", action="store_true", help="print the version")

    options = parser.parse_with_files(argv)
    if not (options.files or options.list_passes or options.version):
        parser.error("no FILE was given")
    if options.json and not (options.stats or options.compare):
        parser.error("--json goes with --stats or --compare")
    if options.compare and len(options.files) != 2:
        parser.error("--compare takes two files: the earlier run and the later one")
    options.emits_module = options.emit in ("spirv", "spvasm")
    if options.freeze_spec_const and not options.emits_module:
        parser.error("--freeze-spec-const goes with --emit spirv or --emit spvasm")
    first = ["to_ssa"] if options.ssa or options.optimize else []
    options.passes = first + (options.passes or []) + (["optimize"] if options.optimize else [])
    return options


def add_shader_options(parser: argparse.ArgumentParser) -> None:
    """What picks one shader out of a module: `stage`, `entry`, `opengl` and `spec_constants`."""
    add = parser.add_argument
    add("-s", "--stage", type=parse_stage, help="the entry point's stage, such as vs, fs, cs or compute")
    add("-e", "--entry", metavar="NAME", help="the entry point's name")
    add("-g", "--opengl", action="store_true", help="use the OpenGL environment, not Vulkan's")
    spec_help = "set a specialisation constant, by its SpecId or its name"
    add("--spec", dest="spec_constants", type=parse_spec, action=_AddSpec, metavar="ID=VALUE", help=spec_help)
    add_source_options(parser)


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """How GLSL and HLSL are compiled: `defines` and `include_dirs`."""
    add = parser.add_argument
    define_help, include_help = "define a macro for GLSL and HLSL", "look here too for #include"
    add("-D", dest="defines", type=_parse_define, action=_AddDefine, metavar="NAME[=VALUE]", help=define_help)
    add("-I", dest="include_dirs", type=_parse_folder, action="append", default=[], metavar="DIR", help=include_help)


class _AddDefine(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, macro: Any, _: Any = None) -> None:
        options.defines = {**(options.defines or {}), **macro}


def _parse_define(text: str) -> dict[str, str | None]:
    name, equals, value = text.partition("=")
    if not name.partition("(")[0].isidentifier():
        raise argparse.ArgumentTypeError(f"expected NAME or NAME=VALUE, found {text!r}")
    return {name: value if equals else None}


def _parse_folder(text: str) -> str:
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder")
    return text


class _AddSpec(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, spec: Any, _: Any = None) -> None:
        number, value = spec
        constants = options.spec_constants = options.spec_constants or {}
        if repr(constants.setdefault(number, value)) != repr(value):
            parser.error(f"--spec gives constant {number} two values")


def parse_stage(text: str) -> str:
    try:
        return stage_named(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def parse_spec(text: str) -> tuple[int | str, bool | int | float]:
    key, equals, value = (part.strip() for part in text.partition("="))
    is_id = key.isdecimal() and len(key) <= 10 and int(key) < (1 << 32)
    if not (equals and (is_id or key[:1].isidentifier())):
        raise argparse.ArgumentTypeError(f"expected ID=VALUE with a SpecId or a name, such as 3=64, found {text!r}")
    try:
        return int(key) if is_id else key, parse_value(value.lower())
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"expected true, false, an integer or a float, found {value!r}") from None


def parse_value(text: str) -> bool | int | float:
    if text in ("true", "false"):
        return text == "true"
    magnitude = text.lstrip("+-")
    if magnitude.startswith("0x"):
        return float.fromhex(text) if "p" in text else int(text.removesuffix("u"), 16)
    if magnitude.removesuffix("u").isdecimal():
        return int(text.removesuffix("u"))
    return float(text if magnitude == "inf" else text.removesuffix("f"))


def parse_jobs(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise argparse.ArgumentTypeError(f"expected a number of processes, found {text!r}")
    return min(int(text) or os.cpu_count() or 1, _MAX_JOBS)
