"""CPU time of `spirv-caps check` on a folder of .spv files against five profiles, beside Mesa translating them once.

    python benchmarks/check.py FOLDER

Each figure is the best of five rounds, in one process and start-up aside. Ours include finding and reading the files
and writing the report. Mesa gets each module's first entry point, from memory, and must take them all.
"""

import os
import sys
import time
from pathlib import Path

from mesa import Mesa

import vtn
from nir.enums import Stage
from vtn.cli.caps import main
from vtn.cli.verdicts import reports, rows
from vtn.requirements import verdicts

PROFILES = ("vulkan-1.3", "android-baseline-2022", "radv", "nvidia", "moltenvk")
ROUNDS = 5


def ours(*arguments: str) -> None:
    for memo in (verdicts._judge, verdicts._verdict, verdicts._reason, rows._cell, reports._cell_json):
        memo.cache_clear()  # each round judges as a new process would
    main([*arguments, "-o", os.devnull])


def theirs(mesa: Mesa, cases: list[tuple[bytes, str, int]]) -> None:
    for case in cases:
        mesa.free(mesa.translate(*case))


def seconds(run, *arguments) -> float:
    start = time.process_time()
    run(*arguments)
    return time.process_time() - start


if __name__ == "__main__":
    assert vtn.COMPILED, "install the compiled build first"
    folder = sys.argv[1]
    modules = [path.read_bytes() for path in sorted(Path(folder).rglob("*.spv"))]
    cases = [(each, name, getattr(Stage, stage)) for each in modules for name, stage in vtn.entry_points(each)[:1]]
    check = ["check", *(word for name in PROFILES for word in ("--caps", name)), "-j1", folder]
    jobs = {
        "Mesa": (theirs, Mesa(), cases),
        "check": (ours, *check),
        "check --json": (ours, *check, "--json"),
        "needs": (ours, "needs", folder),
    }
    rounds = [[seconds(*job) for job in jobs.values()] for _ in range(ROUNDS)]
    for name, times in zip(jobs, zip(*rounds, strict=True), strict=True):
        print(f"{name:14}{min(times):.2f} s")
