"""Time and memory beside Mesa, on folders of .spv files.

    python benchmarks/compare.py [--every N] FOLDER...

A job runs from bytes in memory to a freed shader, on one thread, over the modules that both sides take. The two sides
take turns, and each ratio is the median of five rounds. Memory is the resident size of 2,000 shaders.
"""

import argparse
import ctypes
import itertools
import os
import pickle
import resource
import signal
import statistics
import time
import warnings
from pathlib import Path

from mesa import Mesa

import nir
import vtn
from nir.enums import Stage

ROUNDS = 5
HELD = 2000
JOBS = ("translate", "ssa", "text")
EVERYTHING = vtn.load_caps("all")


def in_child(work, *arguments):
    """The result, or None if the work fails, crashes or hangs."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            signal.alarm(60)
            os.write(writer, pickle.dumps(work(*arguments)))
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def ours(job, cases):
    for module, entry, _ in cases:
        shader = vtn.spirv_to_nir(module, EVERYTHING, entry_point=entry)
        if job == "ssa":
            nir.to_ssa(shader)
        elif job == "text":
            str(shader)


def theirs(job, cases):
    for case in cases:
        shader = MESA.translate(*case)
        if job == "ssa":
            MESA.to_ssa(shader)
        elif job == "text":
            MESA.text(shader)
        MESA.free(shader)


def case_of(path):
    """A module's first entry point, if both sides do every job on it."""
    module = path.read_bytes()
    entry, stage = vtn.entry_points(module)[0]
    cases = [(module, entry, getattr(Stage, stage))]
    for job in JOBS:
        ours(job, cases)
        theirs(job, cases)
    return cases[0][1:]


def cases_in(folder, every):
    paths = sorted(folder.rglob("*.spv"))[::every]
    return [(path.read_bytes(), *found) for path in paths if (found := in_child(case_of, path))]


def seconds(run, job, cases):
    start = time.perf_counter()
    run(job, cases)
    return time.perf_counter() - start


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def held_bytes(translate, cases):
    ctypes.CDLL(None).malloc_trim(0)  # or the shaders would fill what earlier jobs have freed
    before = resident_bytes()
    shaders = [translate(*case) for case in itertools.islice(itertools.cycle(cases), HELD)]
    return resident_bytes() - before if shaders else 0


def compare(name, cases):
    sides = MESA.translate, lambda module, entry, _: vtn.spirv_to_nir(module, EVERYTHING, entry_point=entry)
    mesa_bytes, our_bytes = (in_child(held_bytes, translate, cases) for translate in sides)
    cells = []
    for job in JOBS:
        pairs = [(seconds(theirs, job, cases), seconds(ours, job, cases)) for _ in range(ROUNDS)]
        ratio = statistics.median(mesa / own for mesa, own in pairs)
        mesa, own = (1e6 * statistics.median(side) / len(cases) for side in zip(*pairs, strict=True))
        cells.append(f"{job} {ratio:.1f}x ({own:.1f} against {mesa:.1f} us)")
    cells.append(f"memory {our_bytes / mesa_bytes:.2f} ({our_bytes >> 20} against {mesa_bytes >> 20} MiB)")
    print(f"{name}, {len(cases)} modules: {', '.join(cells)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth file")
    options = parser.parse_args()
    assert vtn.COMPILED, "install the compiled build first"
    warnings.simplefilter("ignore", vtn.SpirvWarning)
    MESA = Mesa()
    for folder in options.folders:
        if found := cases_in(folder, options.every):
            compare(folder.name, found)
        else:
            print(f"{folder} holds no module that both sides take")
