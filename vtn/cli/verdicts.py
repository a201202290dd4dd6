"""The two commands of spirv-caps that read shaders: needs and check."""

from __future__ import annotations

import json
import re
import sys
import time
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import caps
from caps.features import dotted
from caps.needs import Need, reflection_notes
from vtn.cli import common
from vtn.cli.caps import PROGRAM, json_text, table, write
from vtn.errors import Error, Location, SpirvWarning, printable
from vtn.needs import Module, Needs, Reason, Verdict, check

_PATIENCE = 0.5  # seconds before a progress bar is worth importing


class _Failure(NamedTuple):
    path: str
    message: str
    status: int


def _read_each(options: Namespace, paths: list[str], use: Callable[[str, Module], None]) -> list[_Failure]:
    """Hand over each module that can be read. One that cannot is reported, and does not stop the rest."""
    choice = {"entry_point": options.entry, "stage": options.stage, "spec_constants": options.spec_constants}
    failures = []
    with warnings.catch_warnings(action="ignore", category=SpirvWarning):  # spirv2nir shows them
        for path in _with_progress(paths):
            try:
                use(path, Module(common.read_input(path), opengl=options.opengl, **choice))
            except Error as error:
                common.report(PROGRAM, error)
                failures.append(_Failure(path, str(error), common.status_of(error)))
    return failures


def _with_progress(paths: list[str]) -> Iterator[str]:
    deadline = time.monotonic() + _PATIENCE
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    for done, path in enumerate(paths):
        if on_terminal and time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
                yield from bar.track(paths[done:], len(paths), completed=done, description="Reading shaders")
            return
        yield path


def run_needs(options: Namespace) -> int:
    paths = common.expand(options.files)
    needs = Needs()
    failures = _read_each(options, paths, lambda _, module: needs.add(module))
    status = max((failure.status for failure in failures), default=common.SUCCESS)
    if options.json:
        lines = [json_text(_needs_data(needs, failures))]
    elif not needs.requirements:
        return status
    elif options.yaml:
        unread = [f"# Incomplete: {printable(failure.path)} could not be read." for failure in failures]
        lines = [*unread, caps.to_yaml(needs.profile()).rstrip("\n")]
    else:
        lines = list(_needs_text(needs))
    if not (status and options.output):  # as with spirv2nir, a file is complete or is left alone
        write(options, lines, paths)
    return status


def _needs_text(needs: Needs) -> Iterator[str]:
    for need in needs:
        if need.section == "spirv_version":
            yield need.what + (f" ({need.vulkan})" if needs.vulkan_version else "")
        else:
            yield ""
            yield f"{need.name}: {need.shown_value}" if need.section == "limits" else need.name or need.section
            yield f"    for     {need.what}"
            if needs.vulkan_version:
                yield f"    Vulkan  {need.vulkan or 'has no way to enable it'}"
            location = needs.location(need)
            yield f"    first   {location}"
            if location.instruction:
                yield f"            {printable(location.instruction)}"
    for note in reflection_notes(needs.requirements):
        yield f"\nhint: {note}"


def _needs_data(needs: Needs, failures: list[_Failure]) -> dict[str, Any]:
    return {
        "environment": needs.environment,
        "spirv_version": dotted(needs.spirv_version),
        "vulkan_version": needs.vulkan_version and dotted(needs.vulkan_version),
        "features": needs.features,
        "needs": [{**_need_data(need), "first": _location_data(needs.location(need))} for need in needs],
        "hints": reflection_notes(needs.requirements),
        "errors": [{"file": failure.path, "message": failure.message} for failure in failures],
    }


def _need_data(need: Need) -> dict[str, Any]:
    return {
        "section": need.section,
        "name": need.name or None,
        "value": need.value,
        "what": need.what,
        "yaml": need.yaml,
        "vulkan": need.vulkan or None,
    }


def _location_data(location: Location) -> dict[str, Any]:
    return {key: value for key, value in vars(location).items() if value is not None}


def run_check(options: Namespace) -> int:
    profiles = _columns(options.caps)
    paths = common.expand(options.files)
    verdicts: dict[str, list[Verdict]] = {}
    several_entries = set()

    def judge(path: str, module: Module) -> None:
        verdicts[path] = [check(module, profile) for profile in profiles]
        if len(module.entry_points) > 1:
            several_entries.add(path)

    failures = {failure.path: failure for failure in _read_each(options, paths, judge)}
    refused = {path for path, row in verdicts.items() if not all(row)}
    paths = list(dict.fromkeys(paths))
    listed = [path for path in paths if not options.quiet or path in refused or path in failures]
    if options.json:
        shaders = [_shader_data(path, verdicts.get(path, []), failures.get(path)) for path in listed]
        head = json.dumps({"ok": not (refused or failures), "profiles": [profile.name for profile in profiles]})
        # A shader to a line: indented JSON takes longer to write than the shaders take to check.
        lines = [head.removesuffix("}") + ', "shaders": [', ",\n".join(map(json.dumps, shaders)), "]}"]
    else:
        lines = list(_verdict_table(profiles, listed, verdicts, colour=not options.output and _wants_colour()))
        for path in listed:
            lines += _details(path, verdicts.get(path, []), path in several_entries)
        lines.append("")
        for index, profile in enumerate(profiles):
            passed = sum(bool(row[index]) for row in verdicts.values())
            lines.append(f"{profile.name}: {passed} of {len(paths)} pass")
    write(options, lines, [*paths, *options.caps])
    return max([common.REFUSED if refused else common.SUCCESS, *(failure.status for failure in failures.values())])


def _columns(arguments: list[str]) -> list[caps.Profile]:
    """Each profile of each argument, under a name of its own."""
    columns: dict[str, caps.Profile] = {}
    for argument in dict.fromkeys(arguments):
        for profile in caps.load_all(argument):
            name = f"{profile.name} ({printable(argument)})" if profile.name in columns else profile.name
            columns[name] = profile if name == profile.name else profile.replace(name=name)
    return list(columns.values())


def _wants_colour() -> bool:
    if not sys.stdout.isatty():
        return False
    from vtn.cli.highlight import wants_colour

    return wants_colour(sys.stdout)


def _verdict_table(
    profiles: list[caps.Profile], paths: list[str], verdicts: dict[str, list[Verdict]], colour: bool
) -> Iterator[str]:
    def cells(path: str) -> list[str]:
        return list(map(str, verdicts[path])) if path in verdicts else ["error"] * len(profiles)

    names = [printable(path) for path in paths]
    rows = [[name, *cells(path)] for name, path in zip(names, paths, strict=True)]
    heading, *lines = table([["shader", *(profile.name for profile in profiles)], *rows])
    yield heading
    for name, line in zip(names, lines, strict=True):
        yield name + re.sub(r"\w+", _paint, line[len(name) :]) if colour else line


def _paint(cell: re.Match[str]) -> str:
    from rich.color import ColorSystem
    from rich.style import Style

    return Style.parse("green" if cell[0] == "yes" else "bold red").render(cell[0], color_system=ColorSystem.STANDARD)


def _details(path: str, verdicts: list[Verdict], name_entries: bool) -> list[str]:
    lines = []
    for verdict in verdicts:
        if verdict.reasons:
            lines.append(f"  {verdict.profile.name} lacks:")
            for reason in verdict.reasons:
                lines.append(f"    {reason.text}{_entry_text(reason) if name_entries else ''}\n      {reason.fix}")
        if verdict.unknown:
            lines.append(f"  {verdict.profile.name} has what it declares, but the rest could not be checked:")
            lines += (f"    {line}" for line in str(verdict.unknown).splitlines())
        lines += (f"  hint: {hint}" for hint in verdict.hints)
    return ["", printable(path), *lines] if lines else []


def _entry_text(reason: Reason) -> str:
    return ", in " + ", ".join(f"{printable(name)} ({stage})" for name, stage in reason.entry_points)


def _shader_data(path: str, verdicts: list[Verdict], failure: _Failure | None) -> dict[str, Any]:
    return {
        "file": path,
        "ok": not failure and all(verdicts),
        "error": failure and failure.message,
        "profiles": {verdict.profile.name: _verdict_data(verdict) for verdict in verdicts},
    }


def _verdict_data(verdict: Verdict) -> dict[str, Any]:
    return {
        "ok": bool(verdict),
        "unknown": verdict.unknown and str(verdict.unknown),
        "reasons": list(map(_reason_data, verdict.reasons)),
        "hints": verdict.hints,
    }


@cache
def _reason_data(reason: Reason) -> dict[str, Any]:
    entries = [{"name": name, "stage": stage} for name, stage in reason.entry_points]
    return {**_need_data(reason.need), "what": reason.text, "entry_points": entries}
