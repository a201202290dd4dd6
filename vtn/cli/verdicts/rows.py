"""What check finds of one shader, as plain values that can cross from a worker process."""

from argparse import Namespace
from functools import lru_cache
from typing import Any, NamedTuple

from caps import Profile
from caps.needs import Need
from vtn.cli import common
from vtn.cli.verdicts.shared import read
from vtn.errors import Error, Location
from vtn.requirements.modules import EntryPoint
from vtn.requirements.verdicts import Verdict, check


class Finding(NamedTuple):
    """One thing that stands between a shader and a yes."""

    verdict: str  # the one that it alone would give: "no", "unknown" or "error"
    key: str  # the setting's path, such as "features.float64", or else a word for the kind of problem
    text: str
    need: Need | None = None
    entry_points: tuple[EntryPoint, ...] = ()
    accepted: bool = False  # by the baseline


class Cell(NamedTuple):
    """One shader under one profile."""

    findings: tuple[Finding, ...]
    hints: tuple[str, ...] = ()

    def verdict(self, with_accepted: bool = False) -> str:
        if not self.findings:
            return "yes"
        verdicts = {finding.verdict for finding in self.findings if with_accepted or not finding.accepted}
        return next((worst for worst in ("error", "no", "unknown") if worst in verdicts), "accepted")

    @property
    def passes(self) -> bool:
        return not self.findings or self.verdict() == "accepted"


class Row(NamedTuple):
    cells: list[Cell]  # one for each profile
    places: dict[str, Location]  # by a finding's text, and only where the output will show them
    has_several_entry_points: bool = False
    used_specs: tuple[Any, ...] = ()
    is_missing: bool = False

    @property
    def passes(self) -> bool:
        return all(cell.passes for cell in self.cells)

    @property
    def error(self) -> Finding | None:
        return next((finding for finding in self.cells[0].findings if finding.verdict == "error"), None)


def judge(options: Namespace, profiles: list[Profile], path: str) -> Row:
    specs: tuple[Any, ...] = ()
    try:
        module = read(options, path)
        specs = tuple(module.spec_constants or ())
        cells = [_cell(check(module, profile)) for profile in profiles]
    except Error as error:
        cell = Cell((Finding("error", "error", str(error)),))
        is_missing = common.status_of(error) == common.WRONG_CALL
        return Row([cell] * len(profiles), {str(error): error.location}, used_specs=specs, is_missing=is_missing)
    places = {}
    if (options.sarif or options.github) and (module.has_source_lines or not module.input.is_binary):
        for profile, cell in zip(profiles, cells, strict=True):
            for finding in cell.findings:
                if finding.need:
                    places[finding.text] = module.location(finding.need.requirements, profile.environment)
                elif module.untranslatable:
                    places[finding.text] = module.untranslatable.location
    return Row(cells, places, len(module.entry_points) > 1, specs)


@lru_cache(maxsize=1024)  # most shaders share their verdict with others
def _cell(verdict: Verdict) -> Cell:
    findings = [
        Finding(word, reason.need.key, reason.text, reason.need, reason.entry_points)
        for word, reasons in (("no", verdict.reasons), ("unknown", verdict.doubts))
        for reason in reasons
    ]
    if verdict.untranslatable:
        text = f"only what it declares was checked, as it has no translation: {verdict.untranslatable.message}"
        findings.append(Finding("unknown", "untranslatable", text))
    return Cell(tuple(findings), verdict.hints)
