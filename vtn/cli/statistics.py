"""spirv2nir --stats and --compare: the statistics of many shaders, and what changed between two runs of them."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from nir.text.reports import statistics_text
from vtn.cli.common import UsageError, table
from vtn.errors import InputError, printable
from vtn.spirv.inputs.reading import Input

Statistics = dict[str, Any]  # of one shader, as `nir.statistics` gives them
Run = dict[str, Statistics | None]  # by path; None for a shader that was refused

_LISTED = 5  # how many of the most helped and of the most hurt shaders the text names


def run_report(run: Run, as_json: bool, headings: bool) -> str:
    counted = {path: each for path, each in run.items() if each is not None}
    if as_json:
        refused = [path for path in run if path not in counted]
        return json.dumps({"shaders": counted, "refused": refused, "totals": _totals(counted)}, indent=1) + "\n"
    if not headings:
        return "".join(map(statistics_text, counted.values()))
    sections = [*counted.items(), (f"total of {len(counted)} shaders", _totals(counted))]
    return "".join(f"// {printable(heading)}\n{statistics_text(each)}" for heading, each in sections)


def _totals(shaders: dict[str, Statistics]) -> Statistics:
    totals: Counter[str] = Counter()
    operations: Counter[str] = Counter()
    for each in shaders.values():
        totals.update(_figures(each))
        operations.update(each["operations"])
    return {**totals, "operations": dict(operations.most_common())}


def _figures(statistics: Statistics) -> dict[str, int]:
    return {name: value for name, value in statistics.items() if name != "operations"}


def comparison_report(before_path: str, after_path: str, as_json: bool) -> str:
    before, after = _read_run(before_path), _read_run(after_path)
    if before.keys().isdisjoint(after):  # as when two builds of the shaders are in different folders
        before, after = _without_folder(before), _without_folder(after)
    if before.keys().isdisjoint(after):
        raise UsageError("the two runs have no shader in common")
    comparison = _compare(before, after)
    return json.dumps(comparison, indent=1) + "\n" if as_json else "".join(f"{line}\n" for line in _lines(comparison))


def _read_run(path: str) -> dict[str, dict[str, int]]:
    """The figures of each shader that was not refused."""
    try:
        run = {name: _figures(each) for name, each in json.loads(Input(path).data)["shaders"].items()}
        if all(type(value) is int and 0 <= value < (1 << 64) for each in run.values() for value in each.values()):
            return run
    except InputError as error:
        raise UsageError(error) from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise UsageError(f"{printable(path)}: expected what spirv2nir --stats --json prints")


def _without_folder(run: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """A lone shader loses its whole name, so that any two can be compared."""
    parts = [path.split(os.sep) for path in run]
    shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*parts, strict=False)))
    return {os.sep.join(names[shared:]) or "the shader": each for names, each in zip(parts, run.values(), strict=True)}


def _compare(before: dict[str, dict[str, int]], after: dict[str, dict[str, int]]) -> dict[str, Any]:
    """Only what both runs have is summed, so that a shader that one of them lost does not look like a gain."""
    shared = [path for path in before if path in after]
    figures = {}
    for name in before[shared[0]]:
        if all(name in before[path] and name in after[path] for path in shared):
            pairs = {path: (before[path][name], after[path][name]) for path in shared}
            ranked = sorted(pairs.items(), key=lambda row: -abs(row[1][1] - row[1][0]) / max(row[1][0], 1))
            figures[name] = {
                "before": sum(old for old, _ in pairs.values()),
                "after": sum(new for _, new in pairs.values()),
                "helped": {path: (old, new) for path, (old, new) in ranked if new < old},
                "hurt": {path: (old, new) for path, (old, new) in ranked if new > old},
            }
    lost, gained = [path for path in before if path not in after], [path for path in after if path not in before]
    return {"compared": len(shared), "figures": figures, "lost": lost, "gained": gained}


def _lines(comparison: dict[str, Any]) -> Iterator[str]:
    rows = [["", "total", "in affected shaders", "helped", "hurt"]]
    details = []
    for name, figure in comparison["figures"].items():
        affected = [*figure["helped"].values(), *figure["hurt"].values()]
        among = _change(*map(sum, zip(*affected, strict=True))) if affected else ""
        counts = [str(len(figure[kind])) for kind in ("helped", "hurt")]
        rows.append([printable(name), _change(figure["before"], figure["after"]), among, *counts])
        for kind in ("helped", "hurt"):
            for path, pair in list(figure[kind].items())[:_LISTED]:
                details.append([f"{printable(name)} {kind}:", printable(path), _change(*pair)])
    details += [[f"{kind}:", printable(path), ""] for kind in ("lost", "gained") for path in comparison[kind]]
    yield from [*table(details), ""] if details else []
    yield from table(rows)
    yield f"\n{comparison['compared']} compared, {len(comparison['lost'])} lost, {len(comparison['gained'])} gained"


def _change(old: int, new: int) -> str:
    if old == new:
        return str(old)
    return f"{old} -> {new}" + (f" ({(new - old) / old:+.2%})" if old else "")
