"""The output of check for code review: SARIF 2.1.0, and the workflow commands of GitHub Actions."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from caps import Profile
from caps.needs import fix
from vtn.cli.verdicts.rows import Finding, Row
from vtn.cli.verdicts.shared import PROGRAM
from vtn.errors import Location, printable

_LEVELS = {"error": "error", "no": "error", "unknown": "warning"}
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


class _Note(NamedTuple):
    finding: Finding
    profile: str | None  # an error is the same under every profile
    shader: str
    message: str
    file: Path  # the source if the module names one, and otherwise the module
    line: int | None


def _notes(profiles: list[Profile], rows: dict[str, Row]) -> Iterator[_Note]:
    for path, row in rows.items():
        if row.error:
            yield _Note(row.error, None, path, row.error.text, *_position(path, row.places[row.error.text]))
            continue
        for profile, cell in zip(profiles, row.cells, strict=True):
            for finding in cell.findings:
                message = f"{path}: {finding.verdict} on {profile.name}: {finding.text}"
                message += f"\n{fix(profile, finding.need)}" if finding.need else ""
                yield _Note(finding, profile.name, path, message, *_position(path, row.places.get(finding.text)))


def _position(path: str, at: Location | None) -> tuple[Path, int | None]:
    """Both formats want a path from the root of the checkout, which is where CI runs the command."""
    file, line = path, None
    if at and at.source_line and at.source_file:
        file, line = at.source_file, at.source_line
    elif at and at.line:
        file, line = at.file or path, at.line
    whole = Path(os.path.abspath(file))
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole, line


def sarif(profiles: list[Profile], rows: dict[str, Row]) -> dict[str, Any]:
    notes = list(_notes(profiles, rows))
    keys = sorted({note.finding.key for note in notes})
    driver = {"name": PROGRAM, "rules": [{"id": key, "shortDescription": {"text": key}} for key in keys]}
    run = {"tool": {"driver": driver}, "results": list(map(_result, notes))}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(note: _Note) -> dict[str, Any]:
    uri = note.file.as_uri() if note.file.is_absolute() else quote(os.fsencode(note.file.as_posix()))
    region = {"region": {"startLine": note.line}} if note.line else {}
    return {
        "ruleId": note.finding.key,
        "level": _LEVELS[note.finding.verdict],
        "message": {"text": note.message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}],
        "suppressions": [{"kind": "external"}] if note.finding.accepted else [],
        "properties": {"verdict": note.finding.verdict, "profile": note.profile, "shader": note.shader},
    }


def github(profiles: list[Profile], rows: dict[str, Row]) -> Iterator[str]:
    for note in _notes(profiles, rows):
        if not note.finding.accepted:
            given = {"file": note.file.as_posix(), "line": note.line, "title": f"{PROGRAM}: {note.finding.key}"}
            properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in given.items() if value)
            yield f"::{_LEVELS[note.finding.verdict]} {properties}::{_escaped(note.message)}"


def _escaped(text: str, also: str = "") -> str:
    """A line break in a name would otherwise let it write a command of its own."""
    return printable(text.translate({ord(char): f"%{ord(char):02X}" for char in "%\r\n" + also}))
