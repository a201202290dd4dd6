"""spirv-caps check."""

import sys
from argparse import Namespace
from collections.abc import Iterable

import caps
from vtn.cli import common, files
from vtn.cli.colour import wants_colour
from vtn.cli.verdicts import annotations, reports
from vtn.cli.verdicts.baseline import Baseline
from vtn.cli.verdicts.rows import Finding, Row, judge
from vtn.cli.verdicts.shared import PROGRAM, idle_specs, json_text, progress, write
from vtn.cli.workers import run_in_order, usual_jobs
from vtn.errors import printable

_FILES_A_PROCESS = 200  # with fewer, starting one does not pay


def run_check(options: Namespace) -> int:
    if options.update_baseline and not options.baseline:
        raise common.UsageError("--update-baseline needs --baseline FILE")
    profiles = _columns(options.caps)
    baseline = Baseline(options.baseline, options.update_baseline) if options.baseline else None
    paths = list(dict.fromkeys(files.expand(options.files)))
    rows = _rows(options, profiles, paths)
    if baseline:
        if options.update_baseline:
            baseline.update(profiles, rows)
        elif stale := baseline.stale(profiles, rows):
            common.report(PROGRAM, f"accepted failures that are gone: {stale}; --update-baseline drops them", "note")
        rows = {path: baseline.applied(profiles, path, row) for path, row in rows.items()}
    for row in rows.values():
        if row.error and not row.passes:
            common.report(PROGRAM, row.error.text)
    if idle := idle_specs(options, {key for row in rows.values() for key in row.used_specs}):
        doubts = tuple(Finding("unknown", "spec", message) for message in idle)
        for row in rows.values():
            row.cells[:] = [cell._replace(findings=cell.findings + doubts) for cell in row.cells]
    write(options, _output(options, profiles, rows), [*paths, *filter(None, [options.baseline])])
    return _status(options, rows.values(), bool(idle))


def _columns(arguments: list[str]) -> list[caps.Profile]:
    """Each profile of each argument, under a name of its own."""
    columns: dict[str, caps.Profile] = {}
    for argument in dict.fromkeys(arguments):
        for profile in caps.load_all(argument):
            name = f"{profile.name} ({printable(argument)})" if profile.name in columns else profile.name
            columns[name] = profile if name == profile.name else profile.replace(name=name)
    return list(columns.values())


def _rows(options: Namespace, profiles: list[caps.Profile], paths: list[str]) -> dict[str, Row]:
    def judge_batch(batch: list[str]) -> dict[str, Row]:
        return {path: judge(options, profiles, path) for path in batch}

    jobs = options.jobs or usual_jobs(len(paths), _FILES_A_PROCESS)
    rows: dict[str, Row] = {}
    with progress(len(paths)) as advance:
        for judged in run_in_order(judge_batch, files.in_batches(paths, jobs), jobs):
            rows |= judged
            advance(len(judged))
    return rows


def _output(options: Namespace, profiles: list[caps.Profile], rows: dict[str, Row]) -> Iterable[str]:
    if options.json:
        return reports.as_json(profiles, rows, options.quiet)
    if options.sarif:
        return [json_text(annotations.sarif(profiles, rows))]
    if options.github:
        return [*annotations.github(profiles, rows), *reports.summary(profiles, rows)]
    colour = not options.output and wants_colour(sys.stdout)
    return reports.text(profiles, rows, options.quiet, options.full, colour)


def _status(options: Namespace, rows: Iterable[Row], has_idle_spec: bool) -> int:
    failing = [row for row in rows if row.is_missing or not row.passes]
    if any(row.is_missing for row in failing):
        return common.WRONG_CALL
    if has_idle_spec or any(cell.verdict() in ("no", "error") for row in failing for cell in row.cells):
        return common.REFUSED
    return int(options.unknown_status) if failing else common.SUCCESS
