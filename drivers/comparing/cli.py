"""nir-diff: look for an input on which two shaders differ."""

import argparse
import json
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import drivers
import nir
import vtn
from drivers.cli import parse_kinds, parse_positive, parse_seed
from nir.edit.finding import find_pass
from vtn.cli import common, files, output
from vtn.cli.colour import paint, wants_colour
from vtn.cli.options import add_shader_options, parse_jobs, parse_value
from vtn.cli.workers import run_in_order, usual_jobs
from vtn.errors import printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.magic import is_nir

_PROGRAM = "nir-diff"
_PAIRS_A_PROCESS = 2
_BYTES_TO_JUDGE = 4096
_PASSED_ON = "groups count seed optimize reduce robust ignore subgroup_size defines include_dirs like"
_FORM_SUFFIX = re.compile(r"\.(spv|spvasm|nir|glsl|hlsl)$", re.IGNORECASE)
# By exit status: the word for one pair of many, its colour, and how the summary counts it.
_WORDS = {
    common.SUCCESS: ("OK", "green", "with no difference found"),
    common.REFUSED: ("DIFF", "red", "different"),
    common.NOTHING_RAN: ("SKIP", "yellow", "not compared"),
    common.WRONG_CALL: ("ERROR", "red", "with errors"),
}
_EPILOG = """\
A and B are shaders in any form that spirv2nir reads, Mesa's dumps included, or two folders. Several
Bs are compared with A in turn, up to the first that differs. With passes there is no B.

exit status: 0 no difference found, 1 they differ, 2 a wrong call or a bad file, 3 no input could be compared"""


class _Pair(NamedTuple):
    """A path is None where a folder lacks the file."""

    name: str
    a: str | None
    b: str | None


class _Answer(NamedTuple):
    status: int
    text: str
    script: str | None = None
    complaint: str | None = None  # why there is no script


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = (part.strip() for part in text.partition("="))
    try:
        numbers = json.loads(f"[{_as_json(value)}]")
    except (ValueError, OverflowError, RecursionError):
        numbers = []
    if not (name and numbers):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, such as count=4 or uv=0.5,1, found {text!r}")
    return name, numbers[0] if len(numbers) == 1 else numbers


def _as_json(value: str) -> str:
    """Numbers as --spec takes them, in lists with either kind of bracket."""
    value = value.replace("(", "[").replace(")", "]")
    return re.sub(r"[^\s,\[\]]+", lambda word: json.dumps(parse_value(word[0].lower())), value)


def _groups(text: str) -> list[int]:
    return [parse_positive(count) for count in re.split(r"\s*[,x]\s*", text.strip())]


def _parser() -> common.Parser:
    description = "Run two shaders on made-up inputs, and show one on which they differ."
    parser = common.Parser(prog=_PROGRAM, description=description, epilog=_EPILOG)
    add = parser.add_argument
    add("a", metavar="A")
    add("b", nargs="*", metavar="B")
    set_help = "fix an input, such as params.count=4 or uv=0.5,1"
    add("--set", dest="inputs", type=_setting, action="append", default=[], metavar="NAME=VALUE", help=set_help)
    add("--groups", type=_groups, metavar="X[,Y,Z]", help="fix the number of workgroups")
    count_help = "try this many inputs (default: up to 400, by their cost)"
    add("-n", "--count", type=parse_positive, metavar="N", help=count_help)
    add("--seed", type=parse_seed, default=0, metavar="N", help="try other inputs")
    add("-o", "--output", metavar="SCRIPT", help="save the first difference as an Amber script")
    pass_help = "compare A with what a pass makes of it: ours by name, FILE.py:NAME or module:NAME; in the order given"
    add("--pass", dest="passes", action="append", default=[], metavar="PASS", help=pass_help)
    add("-O", "--optimize", action="store_true", help="compare A with its optimised form, after any passes")
    add("--reduce", action="store_true", help="also print a small shader that the faulty pass changes")
    add("--like", metavar="MODULE", help="the module behind Mesa's dumps, if it is neither A nor B")
    add("--caps", default="all", metavar="P", help="the profile: a built-in name or a file (default: all)")
    add_shader_options(parser)
    add("--subgroup-size", type=parse_positive, metavar="N", help="4 to 128, in place of the profile's")
    add("--robust", action="store_true", help="accesses out of bounds read zero and write nothing")
    ignore_help = "take a kind of undefined behaviour for defined, as nir-sim does"
    add("--ignore", type=parse_kinds, action="extend", default=[], metavar="KIND", help=ignore_help)
    add("-j", "--jobs", type=parse_jobs, metavar="N", help="compare this many pairs at once; 0 is one for each core")
    return parser


def _is_shader(path: str) -> bool:
    return (
        files.is_module_file(path) or path.lower().endswith(".nir") or is_nir(files.first_bytes(path, _BYTES_TO_JUDGE))
    )


def _pairs(a: str, others: list[str]) -> list[_Pair]:
    if not others:
        return [_Pair(path, path, None) for path in files.expand([a], _is_shader)]
    if os.path.isdir(a):
        if len(others) > 1 or not os.path.isdir(others[0]):
            raise common.UsageError(f"{printable(a)} is a folder, so B must be one folder too")
        return _pairs_of_folders(a, others[0])
    first, *more = files.expand([a])
    if more:
        raise common.UsageError(f"{printable(a)} holds several shaders, so name one of them")
    series = (path for other in others for path in sorted(files.expand([other], _is_shader), key=_natural))
    return [_Pair(path, first, path) for path in series]


def _pairs_of_folders(*roots: str) -> list[_Pair]:
    """Files pair by their paths, or else by those without the suffix of their form."""
    left, right = ({os.path.relpath(path, root): path for path in files.expand([root], _is_shader)} for root in roots)
    spare = {_FORM_SUFFIX.sub("", name): name for name in right if name not in left}
    pairs = []
    for name, path in left.items():
        twin = name if name in right else spare.pop(_FORM_SUFFIX.sub("", name), "")
        pairs.append(_Pair(name, path, right.pop(twin, None)))
    return pairs + [_Pair(name, None, path) for name, path in right.items()]


def _natural(path: str) -> list[str | int]:
    """Puts dump9 before dump10."""
    return [int(part) if position % 2 else part for position, part in enumerate(re.split(r"([0-9]+)", path))]


def _keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    try:
        passes = [find_pass(name) for name in arguments.passes]  # Their files may add names that the profile uses.
    except ValueError as error:
        raise common.UsageError(error) from None
    profile = common.load_profile(_PROGRAM, arguments.caps)
    return {
        "caps": profile.replace(environment="opengl") if arguments.opengl else profile,
        "passes": passes,
        "inputs": dict(arguments.inputs),
        **{name: getattr(arguments, name) for name in _PASSED_ON.split()},
    }


def _answer(pair: _Pair, arguments: argparse.Namespace, keywords: dict[str, Any], piped: Input | None) -> _Answer:
    if pair.a is None or (pair.b is None and arguments.b):
        return _Answer(common.NOTHING_RAN, f"it is only in {'B' if pair.a is None else 'A'}")
    try:
        a, *b = (piped if piped and path == "-" else files.read_input(path) for path in (pair.a, pair.b) if path)
        with warnings.catch_warnings(action="ignore", category=vtn.SpirvWarning):
            result = drivers.compare(a, b[0] if b else None, **keywords, **files.choice(pair.a, arguments))
    except (vtn.Error, nir.Error, drivers.Error) as error:
        return _Answer(common.WRONG_CALL, str(error))
    answer = _Answer(result.status, str(result))
    try:
        return answer._replace(script=result.difference.script()) if result.difference and arguments.output else answer
    except drivers.Unsupported as error:
        return answer._replace(complaint=str(error))


def _answers(pairs: list[_Pair], arguments: argparse.Namespace) -> Iterator[_Answer]:
    keywords = _keywords(arguments)
    piped = files.read_input("-") if "-" in (arguments.a, *arguments.b) else None
    jobs = arguments.jobs or usual_jobs(len(pairs), _PAIRS_A_PROCESS)
    return run_in_order(lambda pair: _answer(pair, arguments, keywords, piped), pairs, jobs)


def _print(pair: _Pair, answer: _Answer, is_alone: bool) -> None:
    if is_alone and answer.status == common.WRONG_CALL:
        common.report(_PROGRAM, answer.text)
        return
    first, *rest = map(printable, answer.text.split("\n"))
    if not is_alone:
        word, colour, _ = _WORDS[answer.status]
        first = f"{paint(word, colour) if wants_colour(sys.stdout) else word} {printable(pair.name)}: {first}"
    print(first, *(line if is_alone else f"    {line}" for line in rest), sep="\n", flush=True)
    if answer.complaint:
        common.report(_PROGRAM, f"no script is saved: {answer.complaint}", "warning")


def _command(argv: list[str] | None) -> int:
    parser = _parser()
    arguments = parser.parse_with_files(argv)
    if bool(arguments.b) == bool(arguments.passes or arguments.optimize):
        parser.error("give either A and B, or A with --pass or --optimize")
    if arguments.reduce and arguments.b:
        parser.error("--reduce goes with --pass or --optimize")
    pairs, counts = _pairs(arguments.a, arguments.b), Counter[int]()
    is_series = bool(arguments.b) and not os.path.isdir(arguments.a)
    read = [path for pair in pairs for path in (pair.a, pair.b, arguments.like) if path]
    with output.output_to(arguments.output, read, output.SCRIPT) as stream:
        script = None
        for pair, answer in zip(pairs, _answers(pairs, arguments), strict=False):
            _print(pair, answer, is_alone=len(pairs) == 1 and not os.path.isdir(arguments.a))
            counts[answer.status] += 1
            script = script or answer.script
            if is_series and answer.status == common.REFUSED:
                break
        if len(pairs) > 1:
            print(", ".join(f"{counts[status]} {words[2]}" for status, words in _WORDS.items() if counts[status]))
        if script is None:
            raise output.Discard
        stream.write(script)
    return next(
        status for status in (common.REFUSED, common.WRONG_CALL, common.SUCCESS, common.NOTHING_RAN) if counts[status]
    )


def main(argv: list[str] | None = None) -> int:
    return common.run(_PROGRAM, lambda: _command(argv))


if __name__ == "__main__":
    sys.exit(main())
