"""The two commands of spirv-caps that read shaders: needs and check."""

from __future__ import annotations

import json
import re
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import caps
from caps.features import dotted
from caps.needs import Need, reflection_notes
from vtn.cli import common, files
from vtn.cli.caps import PROGRAM, json_text, table, write
from vtn.cli.colour import paint, wants_colour
from vtn.cli.workers import run_in_order, usual_jobs
from vtn.errors import Error, Location, printable
from vtn.requirements.needs import Module, Needs, Reason, Verdict, check

_PATIENCE = 0.5  # seconds before a progress bar is worth importing
_FILES_A_PROCESS = 200  # with fewer, starting one does not pay


class _Failure(NamedTuple):
    path: str
    message: str
    status: int


class _Row(NamedTuple):
    """All that one shader adds to the output of check."""

    cells: list[str]
    text: str  # its reasons and hints, or its JSON
    failure: _Failure | None


def _read(options: Namespace, path: str) -> Module:
    return Module(files.read_input(path, options), opengl=options.opengl, **files.choice(path, options))


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """A function to call with the number of files just done."""
    deadline = time.monotonic() + _PATIENCE
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    done = 0
    bar = None

    def advance(count: int) -> None:
        nonlocal done, bar
        done += count
        if bar:
            bar.update(bar.task_ids[0], completed=done)
        elif on_terminal and time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            bar.add_task("Reading shaders", total=total, completed=done)

    common.keep_heap()
    with ExitStack() as stack:
        yield advance


def run_needs(options: Namespace) -> int:
    paths = files.expand(options.files)
    needs = Needs()
    failures = []
    with _progress(len(paths)) as advance:
        for path in paths:
            try:
                needs.add(_read(options, path))
            except Error as error:
                common.report(PROGRAM, error)
                failures.append(_Failure(path, str(error), common.status_of(error)))
            advance(1)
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
    paths = list(dict.fromkeys(files.expand(options.files)))
    jobs = options.jobs or usual_jobs(len(paths), _FILES_A_PROCESS)

    def judge(batch: list[str]) -> dict[str, _Row]:
        return {path: _row(options, profiles, path) for path in batch}

    rows: dict[str, _Row] = {}
    with _progress(len(paths)) as advance:
        for judged in run_in_order(judge, files.in_batches(paths, jobs), jobs):
            rows |= judged
            advance(len(judged))
    failures = [row.failure for row in rows.values() if row.failure]
    for failure in failures:
        common.report(PROGRAM, failure.message)

    refused = {path: row for path, row in rows.items() if set(row.cells) != {"yes"}}
    listed = refused if options.quiet else rows
    if options.json:
        head = json.dumps({"ok": not refused, "profiles": [profile.name for profile in profiles]})
        # A shader to a line: indented JSON takes longer to write than the shaders take to check.
        lines = [head.removesuffix("}") + ', "shaders": [', ",\n".join(row.text for row in listed.values()), "]}"]
    else:
        lines = list(_verdict_table(profiles, listed, colour=not options.output and wants_colour(sys.stdout)))
        lines += [*(row.text for row in listed.values() if row.text), ""]
        for index, profile in enumerate(profiles):
            passed = sum(row.cells[index] == "yes" for row in rows.values())
            lines.append(f"{profile.name}: {passed} of {len(paths)} pass")
    write(options, lines, paths)
    return max([common.REFUSED if refused else common.SUCCESS, *(failure.status for failure in failures)])


def _row(options: Namespace, profiles: list[caps.Profile], path: str) -> _Row:
    try:
        module = _read(options, path)
        verdicts = [check(module, profile) for profile in profiles]
    except Error as error:
        failure = _Failure(path, str(error), common.status_of(error))
        text = _shader_json(path, [], failure) if options.json else ""
        return _Row(["error"] * len(profiles), text, failure)
    if options.json:
        text = _shader_json(path, verdicts, None)
    else:
        text = "\n".join(_details(path, verdicts, name_entries=len(module.entry_points) > 1))
    return _Row(list(map(str, verdicts)), text, None)


def _columns(arguments: list[str]) -> list[caps.Profile]:
    """Each profile of each argument, under a name of its own."""
    columns: dict[str, caps.Profile] = {}
    for argument in dict.fromkeys(arguments):
        for profile in caps.load_all(argument):
            name = f"{profile.name} ({printable(argument)})" if profile.name in columns else profile.name
            columns[name] = profile if name == profile.name else profile.replace(name=name)
    return list(columns.values())


def _verdict_table(profiles: list[caps.Profile], rows: dict[str, _Row], colour: bool) -> Iterator[str]:
    names = list(map(printable, rows))
    cells = [[name, *row.cells] for name, row in zip(names, rows.values(), strict=True)]
    heading, *lines = table([["shader", *(profile.name for profile in profiles)], *cells])
    yield heading
    for name, line in zip(names, lines, strict=True):
        yield name + re.sub(r"\w+", _paint, line[len(name) :]) if colour else line


def _paint(cell: re.Match[str]) -> str:
    return paint(cell[0], "green" if cell[0] == "yes" else "red")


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


def _shader_json(path: str, verdicts: list[Verdict], failure: _Failure | None) -> str:
    head = json.dumps({"file": path, "ok": not failure and all(verdicts), "error": failure and failure.message})
    return head.removesuffix("}") + ', "profiles": {' + ", ".join(map(_verdict_json, verdicts)) + "}}"


@lru_cache(maxsize=1024)  # most shaders share their verdict with others
def _verdict_json(verdict: Verdict) -> str:
    data = {
        "ok": bool(verdict),
        "unknown": verdict.unknown and str(verdict.unknown),
        "reasons": list(map(_reason_data, verdict.reasons)),
        "hints": verdict.hints,
    }
    return f"{json.dumps(verdict.profile.name)}: {json.dumps(data)}"


def _reason_data(reason: Reason) -> dict[str, Any]:
    entries = [{"name": name, "stage": stage} for name, stage in reason.entry_points]
    return {**_need_data(reason.need), "what": reason.text, "entry_points": entries}
