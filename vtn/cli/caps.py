"""spirv-caps: what shaders need, which devices have it, and the profiles that say so."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable
from typing import Any

import caps
from caps.features import dotted
from caps.formats.vulkan_json import nearest_core
from caps.formats.writing import as_data, flow, to_document, yaml_text
from vtn.cli import common
from vtn.cli.common import table
from vtn.cli.options import add_shader_options, parse_jobs
from vtn.cli.verdicts.check import run_check
from vtn.cli.verdicts.needs import run_needs
from vtn.cli.verdicts.shared import PROGRAM, json_text, write
from vtn.errors import printable

_EPILOG = """\
A PROFILE is a built-in name (see `list`), a YAML file or a Vulkan Profiles JSON file, where
FILE.json#NAME chooses one of several. A shader FILE may be a folder, or - for standard input.

exit status: 0 success, 1 a shader failed or its verdict is unknown, 2 a wrong call or a bad profile"""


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
        if name == "check":
            form.add_argument("--sarif", action="store_true", help="print SARIF, with source lines")
            form.add_argument("--github", action="store_true", help="print GitHub annotations, with source lines")
        sub.add_argument("-o", "--output", metavar="OUT", help="write to a file")
        return sub

    needs = command("needs", run_needs, "the least that shaders need, and the first instruction that needs each")
    check = command(
        "check", run_check, "a table of shaders against profiles, and the reasons for each that is not a yes"
    )
    check.add_argument("--caps", action="append", required=True, metavar="PROFILE", help="give it once for each")
    check.add_argument("-q", "--quiet", action="store_true", help="leave out the shaders that pass everywhere")
    check.add_argument("--full", action="store_true", help="list every shader under each reason, not just the first")
    check.add_argument("--baseline", metavar="FILE", help="let the failures that this file accepts pass")
    check.add_argument("--update-baseline", action="store_true", help="accept all that fails now, in that file")
    unknown_help = "the exit status when nothing is worse than unknown (default: 1)"
    check.add_argument("--unknown-status", type=_parse_status, default=common.REFUSED, metavar="N", help=unknown_help)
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


def _parse_status(text: str) -> int:
    if text not in map(str, range(126)):  # shells give the higher ones meanings of their own
        raise ArgumentTypeError(f"expected a number from 0 to 125, found {text!r}")
    return int(text)


def _list(options: Namespace) -> int:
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
    profile = caps.load_caps(options.profile)
    text = json_text(as_data(profile)) if options.json else yaml_text(profile, implied=True).rstrip("\n")
    return write(options, [text])


def _diff(options: Namespace) -> int:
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
    profile = caps.load_caps(f"{options.file}#{options.profile}" if options.profile else options.file)
    base = nearest_core(profile)
    if options.json:
        text = json_text(to_document(profile, base))
    else:
        text = f"# Imported from {printable(options.file)}\n{caps.to_yaml(profile, base)}".rstrip("\n")
    return write(options, [text])


if __name__ == "__main__":
    raise SystemExit(main())
