"""spirv-caps: what shaders need, which devices have it, and the profiles that say so."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import caps
from vtn.cli import common
from vtn.cli.options import add_shader_options, parse_jobs
from vtn.cli.output import output_to
from vtn.errors import printable

PROGRAM = "spirv-caps"

_EPILOG = """\
A PROFILE is a built-in name (see `list`), a YAML file or a Vulkan Profiles JSON file, where
FILE.json#NAME chooses one of several. A shader FILE may be a folder, or - for standard input.

exit status: 0 success, 1 a shader failed, 2 a wrong call or a bad profile"""


def main(argv: list[str] | None = None) -> int:
    return common.run(PROGRAM, lambda: _main(argv))


def _main(argv: list[str] | None) -> int:
    parser = _parser()
    options, rest = parser.parse_known_args(argv)
    if rest and (not hasattr(options, "files") or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # files on both sides of an option
        options.files += rest
    with common.reading_profiles(PROGRAM):
        return int(options.run(options))


def _parser() -> common.Parser:
    parser = common.Parser(prog=PROGRAM, description="Will these shaders run on that device?", epilog=_EPILOG)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, summary: str) -> Any:
        sub = commands.add_parser(name, help=summary, description=summary, epilog=_EPILOG)
        sub.set_defaults(run=run)
        form = sub.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="print JSON")
        if name == "needs":
            form.add_argument("--yaml", action="store_true", help="print the needs as a profile")
        sub.add_argument("-o", "--output", metavar="OUT", help="write to a file")
        return sub

    needs = command("needs", _needs, "the least that shaders need, and the first instruction that needs each")
    check = command("check", _check, "a table of shaders against profiles, with every reason for each no")
    check.add_argument("--caps", action="append", required=True, metavar="PROFILE", help="give it once for each")
    check.add_argument("-q", "--quiet", action="store_true", help="leave out the shaders that pass everywhere")
    jobs_help = "use N processes; 0 is one for each core (default: up to 8, for hundreds of files)"
    check.add_argument("-j", "--jobs", type=parse_jobs, metavar="N", help=jobs_help)
    for sub in (needs, check):
        sub.add_argument("files", nargs="+", metavar="FILE")
        add_shader_options(sub)
    command("list", _list, "the built-in profiles")
    command("show", _show, "all that a profile has").add_argument("profile", metavar="PROFILE")
    command("diff", _diff, "where two profiles differ").add_argument("profiles", nargs=2, metavar="PROFILE")
    convert = command("import", _import, "Vulkan Profiles JSON as a YAML profile")
    convert.add_argument("file", metavar="JSON")
    convert.add_argument("--profile", metavar="NAME", help="which one, where the file holds several")
    return parser


def _needs(options: Namespace) -> int:
    from vtn.cli.verdicts import run_needs

    return run_needs(options)


def _check(options: Namespace) -> int:
    from vtn.cli.verdicts import run_check

    return run_check(options)


def _list(options: Namespace) -> int:
    from caps.features import dotted

    rows = [
        {
            "name": profile.name,
            "environment": profile.environment,
            "spirv_version": dotted(profile.spirv_version),
            "description": profile.description,
        }
        for profile in map(caps.load_caps, caps.builtin_names())
    ]
    lines = table([row["name"], f"SPIR-V {row['spirv_version']}", row["description"]] for row in rows)
    return write(options, [json_text(rows)] if options.json else lines)


def _show(options: Namespace) -> int:
    from caps.formats.writing import as_data, yaml_text

    profile = caps.load_caps(options.profile)
    text = json_text(as_data(profile)) if options.json else yaml_text(profile, implied=True).rstrip("\n")
    return write(options, [text])


def _diff(options: Namespace) -> int:
    from caps.formats.writing import flow

    a, b = map(caps.load_caps, options.profiles)
    found = caps.diff(a, b)
    if options.json:
        lines: Iterable[str] = [json_text({"profiles": [a.name, b.name], "differences": found})]
    elif found:
        lines = table([["", a.name, b.name], *([key, *map(flow, pair)] for key, pair in found.items())])
    else:
        lines = [f"{a.name} and {b.name} are the same"]
    return write(options, lines)


def _import(options: Namespace) -> int:
    from caps.formats.vulkan_json import nearest_core
    from caps.formats.writing import to_document

    profile = caps.load_caps(f"{options.file}#{options.profile}" if options.profile else options.file)
    base = nearest_core(profile)
    if options.json:
        text = json_text(to_document(profile, base))
    else:
        text = f"# Imported from {printable(options.file)}\n{caps.to_yaml(profile, base)}".rstrip("\n")
    return write(options, [text])


def write(options: Namespace, lines: Iterable[str], inputs: Iterable[str] = ()) -> int:
    with output_to(options.output, inputs) as output:
        output.write("".join(f"{line}\n" for line in lines))
    return common.SUCCESS


def json_text(data: object) -> str:
    return json.dumps(data, indent=2)


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Rows as lines with their columns aligned. A very long cell pushes only its own row."""
    rows = list(rows)
    lengths = [set(map(len, column)) for column in zip(*rows, strict=True)]
    widths = [max((length for length in column if length <= 100), default=0) for column in lengths]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


if __name__ == "__main__":
    raise SystemExit(main())
