"""The output of check as text and as JSON."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from caps import Profile
from caps.needs import doubt, fix, needs_beyond, reason
from vtn.cli.colour import paint
from vtn.cli.common import table
from vtn.cli.verdicts.rows import Cell, Finding, Row
from vtn.cli.verdicts.shared import need_data
from vtn.errors import printable

_COLOURS = {"yes": "green", "accepted": "green", "unknown": "yellow"}
_HEADINGS = {"no": "{} lacks:", "unknown": "{} is unknown for:"}
_QUIET_ROWS = 20  # Unless the full list is asked for, a quiet table ends here.
_CAUSES = 3  # A title names no more than this.


def text(profiles: list[Profile], rows: dict[str, Row], quiet: bool, full: bool, colour: bool) -> Iterator[str]:
    listed = {path: row for path, row in rows.items() if not (quiet and row.passes)}
    shown = list(listed)[: _QUIET_ROWS if quiet and not full else None]
    yield from _table(profiles, {path: listed[path] for path in shown}, colour)
    if len(shown) < len(listed):
        yield f"and {len(listed) - len(shown)} more; --full lists them"
    for index, profile in enumerate(profiles):
        yield from _reasons(profile, {path: row.cells[index] for path, row in listed.items()}, rows, full)
    yield ""
    yield from summary(profiles, rows)


def summary(profiles: list[Profile], rows: dict[str, Row]) -> Iterator[str]:
    for index, profile in enumerate(profiles):
        verdicts = [row.cells[index].verdict() for row in rows.values()]
        others = "".join(f", {verdicts.count(word)} {word}" for word in ("accepted", "unknown") if word in verdicts)
        yield f"{profile.name}: {verdicts.count('yes')} of {len(rows)} pass{others}"


def _table(profiles: list[Profile], rows: dict[str, Row], colour: bool) -> Iterator[str]:
    names = list(map(printable, rows))
    cells = [[name, *(cell.verdict() for cell in row.cells)] for name, row in zip(names, rows.values(), strict=True)]
    heading, *lines = table([["shader", *(profile.name for profile in profiles)], *cells])
    yield heading
    for name, line in zip(names, lines, strict=True):
        yield name + re.sub(r"\w+", _painted, line[len(name) :]) if colour else line


def _painted(cell: re.Match[str]) -> str:
    return paint(cell[0], _COLOURS.get(cell[0], "red"))


def _reasons(profile: Profile, cells: dict[str, Cell], rows: dict[str, Row], full: bool) -> Iterator[str]:
    """Each reason once, the commonest first, with the shaders that have it. Errors are on standard error."""
    groups: dict[tuple[str, str], list[tuple[str, Finding]]] = {}
    hints: dict[str, list[str]] = {}
    for path, cell in cells.items():
        worst = cell.verdict()
        for finding in cell.findings:
            if not finding.accepted and (full or finding.verdict == worst):
                key = finding.key if finding.need else finding.text
                groups.setdefault((finding.verdict, key), []).append((path, finding))
        for hint in cell.hints:
            hints.setdefault(hint, []).append(printable(path))
    for verdict, heading in _HEADINGS.items():
        chosen = sorted((group for (word, _), group in groups.items() if word == verdict), key=len, reverse=True)
        yield from ["", heading.format(profile.name)] if chosen else []
        for group in chosen:
            title, remedy = _title(profile, [finding for _, finding in group])
            yield f"  {printable(title)}: {len(group)} shader{'s' * (len(group) > 1)}"
            yield from [f"      {remedy}"] if remedy else []
            yield from _some((_example(path, each, title, rows[path]) for path, each in group), len(group), full)
    for hint, paths in hints.items():
        yield from ["", f"hint: {hint}", *_some(iter(paths), len(paths), full)]


def _title(profile: Profile, findings: list[Finding]) -> tuple[str, str]:
    """The reason and the line of YAML that stand for all the findings. Of a limit, that is the greatest need."""
    first = findings[0]
    if first.need is None or first.need.section not in ("limits", "spirv_version"):
        return first.text, fix(profile, first.need) if first.need else ""
    causes = [cause for finding in findings if finding.need for cause in finding.need.requirements]
    need = next(need for need in needs_beyond(profile, causes) if need.key == first.key)
    if all(finding.text == first.text for finding in findings):
        return first.text, fix(profile, need)
    widest = need._replace(requirements=need.requirements[-_CAUSES:])
    text = reason(profile, widest) if first.verdict == "no" else doubt(profile, widest)
    return text if need.name.endswith(("_stages", "_matrices", "_vectors")) else f"up to {text}", fix(profile, need)


def _example(path: str, finding: Finding, title: str, row: Row) -> str:
    entries = finding.entry_points if row.has_several_entry_points else ()
    where = ", in " + ", ".join(f"{name} ({stage})" for name, stage in entries) if entries else ""
    what = f": {finding.need.what}{where}" if finding.need and (where or finding.text != title) else ""
    return printable(path + what)


def _some(shaders: Iterator[str], count: int, full: bool) -> list[str]:
    """A line for each shader, or else one line that names the first and counts the rest."""
    if full or count <= 2:
        return [f"    {shader}" for shader in shaders]
    return [f"    {next(shaders)}; and {count - 1} more"]


def as_json(profiles: list[Profile], rows: dict[str, Row], quiet: bool) -> list[str]:
    """A shader to a line: indented JSON takes longer to write than the shaders take to check."""
    names = [profile.name for profile in profiles]
    head = json.dumps({"ok": all(row.passes for row in rows.values()), "profiles": names})
    shaders = [_shader_json(path, names, row) for path, row in rows.items() if not (quiet and row.passes)]
    return [head.removesuffix("}") + ', "shaders": [', ",\n".join(shaders), "]}"]


def _shader_json(path: str, names: list[str], row: Row) -> str:
    head = json.dumps({"file": path, "ok": row.passes, "error": row.error and row.error.text})
    return (
        head.removesuffix("}")
        + ', "profiles": {'
        + ", ".join(() if row.error else map(_cell_json, names, row.cells))
        + "}}"
    )


@lru_cache(maxsize=1024)
def _cell_json(name: str, cell: Cell) -> str:
    verdict = cell.verdict(with_accepted=True)
    doubts = [finding for finding in cell.findings if finding.verdict == "unknown"]
    data = {
        "ok": cell.passes,
        "verdict": verdict,
        "unknown": "; ".join(each.text for each in doubts) if verdict == "unknown" else None,
        "reasons": [_finding_data(finding) for finding in cell.findings if finding.verdict == "no"],
        "doubts": list(map(_finding_data, doubts)),
        "hints": cell.hints,
    }
    return f"{json.dumps(name)}: {json.dumps(data)}"


def _finding_data(finding: Finding) -> dict[str, Any]:
    entries = [{"name": name, "stage": stage} for name, stage in finding.entry_points]
    setting = need_data(finding.need) if finding.need else {}
    return {**setting, "what": finding.text, "entry_points": entries, "accepted": finding.accepted}
