"""The file of accepted failures: JSON of shader, then profile, then setting, with the value that the shader needed.

A shader's path is relative to the file, so that it does not matter where the command runs.
"""

import json
import os
from collections.abc import Iterator
from typing import Any

from caps import Profile
from caps.formats import values
from caps.rules import wider
from vtn.cli.common import UsageError
from vtn.cli.output import output_to
from vtn.cli.verdicts.rows import Cell, Finding, Row
from vtn.errors import printable


class Baseline:
    def __init__(self, path: str, may_be_new: bool) -> None:
        self.path = path
        self._folder = os.path.dirname(os.path.abspath(path))
        self._accepted: dict[str, dict[str, dict[str, Any]]] = {}
        try:
            with open(path, "rb") as stream:
                self._accepted = json.load(stream)
        except OSError as error:
            if not (may_be_new and isinstance(error, FileNotFoundError)):
                raise self._unusable(f"{error.strerror}; --update-baseline makes one") from None
        except (ValueError, RecursionError) as error:
            raise self._unusable(f"not JSON: {error}") from None
        if not _is_nested(self._accepted, 3):
            raise self._unusable("expected JSON objects of shader, then profile, then setting")

    def _unusable(self, why: str) -> UsageError:
        return UsageError(f"{printable(self.path)}: cannot use it as a baseline: {why}")

    def _name(self, shader: str) -> str:
        return os.path.relpath(shader, self._folder).replace(os.sep, "/")

    def _cells(self, profiles: list[Profile], rows: dict[str, Row]) -> Iterator[tuple[Cell, dict[str, Any]]]:
        """Each cell, with what is accepted of it."""
        for path, row in rows.items():
            by_profile = self._accepted.setdefault(self._name(path), {})
            for profile, cell in zip(profiles, row.cells, strict=True):
                yield cell, by_profile.setdefault(profile.name, {})

    def update(self, profiles: list[Profile], rows: dict[str, Row]) -> None:
        """Accept all that fails now. The shaders and profiles that this run did not look at keep their entries."""
        for cell, accepted in self._cells(profiles, {path: row for path, row in rows.items() if not row.is_missing}):
            accepted.clear()
            # A refusal comes first, and needs more of a limit than a doubt about the same one.
            accepted.update({each.key: each.need.value if each.need else True for each in reversed(cell.findings)})
        kept = {name: {key: each for key, each in found.items() if each} for name, found in self._accepted.items()}
        with output_to(self.path, rows) as output:
            print(
                json.dumps({name: each for name, each in kept.items() if each}, indent=1, sort_keys=True), file=output
            )

    def stale(self, profiles: list[Profile], rows: dict[str, Row]) -> int:
        """The number of accepted failures that no longer occur."""
        cells = self._cells(profiles, rows)
        return sum(len(accepted.keys() - {each.key for each in cell.findings}) for cell, accepted in cells)

    def applied(self, profiles: list[Profile], path: str, row: Row) -> Row:
        cells = [
            cell._replace(findings=tuple(each._replace(accepted=_covers(accepted, each)) for each in cell.findings))
            for cell, accepted in self._cells(profiles, {path: row})
        ]
        return row._replace(cells=cells)


def _is_nested(content: object, depth: int) -> bool:
    return depth == 0 or (isinstance(content, dict) and all(_is_nested(each, depth - 1) for each in content.values()))


def _covers(accepted: dict[str, Any], finding: Finding) -> bool:
    """A shader that needs more than was accepted of it has failed anew."""
    need = finding.need
    if finding.key not in accepted or need is None:
        return finding.key in accepted
    if need.section == "spirv_version":
        return values.spirv_version(finding.key, need.value) <= values.spirv_version(finding.key, accepted[finding.key])
    if need.section != "limits":
        return bool(accepted[finding.key] == need.value)
    most, needed = (values.limit(need.name, finding.key, value) for value in (accepted[finding.key], need.value))
    return bool(wider(need.name, most, needed) == most)
