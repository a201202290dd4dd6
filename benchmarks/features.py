"""What each feature costs through the interface that its users call.

    python benchmarks/features.py [--every N] [--only JOB...] FOLDER...   on folders of SPIR-V modules
    python benchmarks/features.py --comparing [--every N] FOLDER...       one run of nir-diff -O on each
    python benchmarks/features.py --growth [--only JOB...]                on a module ten times as large
    python benchmarks/features.py --debugging                             tracing, watching and coverage

Times are CPU time, the best of three runs. On folders, a figure is nanoseconds for each NIR instruction in SSA form.
A command's includes reading and translating, but not start-up. Growth is along the axes of scaling.py, from 1,800 to
18,000 instructions, and a figure is that of the worst axis. Its memory is Python's, without the C core's.
"""

import argparse
import gc
import os
import tempfile
import time
import tracemalloc
import warnings
from contextlib import nullcontext, redirect_stderr, suppress
from functools import partial
from pathlib import Path
from statistics import median

import fossilize
import numpy as np
import scaling

import drivers
import nir
import vtn
from vtn.cli.translate import main as spirv2nir

STEP_LIMIT = 100_000  # One axis never ends on an input of zero.
COMMANDS = ["", "--lint", "--ssa --stats", "--origins"]
LOWERINGS = "lower_explicit_io lower_io lower_alu_to_scalar convert_to_lcssa convert_from_ssa"
LOOP = b"""#version 450
#pragma shader_stage(compute)
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
layout(push_constant) uniform Count { int trips; };
void main() {
    float x = values[gl_GlobalInvocationID.x];
    for (int i = 0; i < trips; i++) {
        if (x > 2)
            x *= 0.5;
        x += sin(x);
    }
    values[gl_GlobalInvocationID.x] = x;
}"""
LINE_OF_SINE = 11


def read_opcodes(shader):
    return [instr.op for instr in shader.instrs()]


def read_operands(shader):
    return sum(len(instr.operands) for instr in shader.instrs())


@nir.instr_pass
def lower_fsub(b, instr):
    match instr:
        case nir.Alu("fsub", [x, y]):
            return b.fadd(x, b.fneg(y))


@nir.instr_pass
def commute(b, instr):
    match instr:
        case nir.Alu("iadd" | "imul" | "fadd" | "fmul" as op, [x, y]):
            return b.alu(op, y, x)


JOBS = {name: nir.PASSES[name] for name in LOWERINGS.split()} | {
    job.__name__: job
    for job in (
        *(nir.divergence_analysis, nir.liveness, nir.register_pressure, nir.lint, nir.statistics),
        *(read_opcodes, read_operands, lower_fsub, commute),
    )
}


def best(job, make_inputs):
    times = []
    for _ in range(3):
        inputs = make_inputs()
        start = time.process_time()
        for each in inputs:
            job(each)
        times.append(time.process_time() - start)
    return min(times)


def command(arguments):
    with open(os.devnull, "w") as nowhere, redirect_stderr(nowhere):
        spirv2nir([*map(str, arguments), "-o", os.devnull])


def load(paths):
    for path in paths:
        with suppress(vtn.Error):
            shader = vtn.spirv_to_nir(path.read_bytes())
            nir.to_ssa(shader)
            yield path, shader


def on_folder(folder, every, only):
    paths, shaders = zip(*load(sorted(folder.glob("*.spv"))[::every]), strict=True)
    count = sum(len(read_opcodes(shader)) for shader in shaders)
    print(f"{folder.name}: {len(shaders)} modules, {count:,} instructions")

    def show(name, job, make_inputs):
        print(f"  {name:26}{best(job, make_inputs) / count * 1e9:8.0f}", flush=True)

    for name in only or JOBS:
        show(name, JOBS[name], lambda: [shader.clone() for shader in shaders])
    if only:
        return
    show("parse", nir.parse, lambda: [*map(str, shaders)])
    for words in map(str.split, COMMANDS):
        show(" ".join(["spirv2nir", *words]), command, partial(list, [[*words, *paths]]))
    with tempfile.NamedTemporaryFile(suffix=".foz") as archive:
        records = [fossilize.module(number, path.read_bytes()) for number, path in enumerate(paths)]
        Path(archive.name).write_bytes(b"".join([fossilize.HEADER, *records]))
        show("spirv2nir on an archive", command, lambda: [[archive.name]])


def comparing(folder, every):
    times = []
    for path, _ in load(sorted(folder.glob("*.spv"))[::every]):
        start = time.process_time()
        with suppress(vtn.Error, drivers.Error):
            drivers.compare(path, optimize=True)
            times.append(time.process_time() - start)
    print(f"{folder.name}: {len(times)} modules, median {median(times):.2f} s, longest {max(times):.1f} s")


def observed(observe, module):
    simulator = drivers.Simulator(step_limit=STEP_LIMIT)
    kernel = simulator.compile(module)
    with observe(simulator) as observer:
        kernel.dispatch(1, {0: np.zeros(1, np.uint32)})
    str(observer)


def growth(only, scale):
    jobs = {name: ("ssa", job) for name, job in JOBS.items()} | {
        "nir_to_spirv": ("ssa", vtn.nir_to_spirv),
        "origins": ("module", partial(vtn.spirv_to_nir, origins=True)),
        "trace": ("module", partial(observed, lambda simulator: simulator.trace(0))),
        "coverage": ("module", partial(observed, drivers.Simulator.coverage)),
        "compare": ("module", partial(drivers.compare, optimize=True, count=2)),
    }
    sizes = {
        axis.__name__: [scaling.forms(axis(int(count * scale) * times)) for times in (1, scaling.TIMES)]
        for axis, count in scaling.AXES.items()
    }
    scaling.steady_memory()
    for name in only or jobs:
        (form, job), rows = jobs[name], []
        for axis, (small, large) in sizes.items():
            gc.collect()
            with suppress(vtn.Error, drivers.Error):  # Not every job takes a kernel or a vertex shader.
                rows.append((*grown(job, small[form], large[form]), axis))
        (time_, _, slowest), (_, memory, largest) = max(rows), max(rows, key=lambda row: row[1])
        print(f"{name:22}time {time_:4.1f} ({slowest}), memory {memory:4.1f} ({largest})", flush=True)


def grown(job, small, large):
    """How many times the time and the memory grow, for a unit of input."""

    def run(thing):  # It gives no output for `scaling` to count.
        job(thing)

    def peak(thing):
        copy = scaling.copy_of(thing)
        tracemalloc.start()
        job(copy)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return max(most, 1024 * scaling.LEAST_KILOBYTES) / scaling.units(thing)

    usual, seconds = (min(scaling.time_of(run, thing, 1) for _ in range(3)) for thing in (small, large))
    return seconds / usual, peak(large) / peak(small)


def debugging():
    simulator = drivers.Simulator()
    kernel = simulator.compile(LOOP)
    observers = {
        "plain": nullcontext,
        "trace": partial(simulator.trace, 5),
        "watch": partial(simulator.watch, LINE_OF_SINE, "x"),
        "coverage": simulator.coverage,
    }

    def run(count, trips, observe):
        data = np.linspace(0, 4, count, dtype=np.float32)
        with observe() as observer:
            kernel.dispatch(count // 64, {"Data": data}, push_constants={"trips": trips})
        str(observer)

    print(f"{'invocations, trips':20}" + "".join(f"{name + ', ms':>14}" for name in observers))
    for count, trips in (1 << 16, 10), (10 << 16, 10), (64, 300), (64, 3000):
        times = [best(partial(run, count, trips), partial(list, [observe])) for observe in observers.values()]
        print(f"{count:11,}{trips:7,}  " + "".join(f"{1e3 * each:14.0f}" for each in times))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth module")
    parser.add_argument("--only", nargs="+", metavar="JOB", help="run just these, and no command")
    parser.add_argument("--comparing", action="store_true")
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("--scale", type=float, default=0.3, help="of scaling.py's sizes, for --growth")
    parser.add_argument("--debugging", action="store_true")
    arguments = parser.parse_args()
    assert vtn.COMPILED, "install the package, and run this from outside the checkout"
    warnings.simplefilter("ignore")
    for folder in arguments.folders:
        if arguments.comparing:
            comparing(folder, arguments.every)
        else:
            on_folder(folder, arguments.every, arguments.only)
    if arguments.debugging:
        debugging()
    if arguments.growth:
        growth(arguments.only, arguments.scale)


if __name__ == "__main__":
    main()
