"""Whether time and memory grow faster than the work, in translation, every pass, printing and parsing.

    python benchmarks/scaling.py [--scale N] [--all] [AXIS...]

Along each axis, one module of about 60,000 instructions is set beside ten of 6,000, which is the size of llama.cpp's
largest shader. A figure is the cost of the one over the cost of the ten, each for a unit of input plus output: a word
of SPIR-V, a node of NIR or a line of text. Time is CPU time, the best of several runs. Memory is the peak of the
resident set, input included. Each pass is run on the shader as translated, and on its SSA form. As with
timeit, the cycle collector is off; and memory that is freed is used again, so page faults are not timed.
"""

import argparse
import ctypes
import gc
import re
import time
from pathlib import Path

import large_modules as modules

import nir
import vtn
from nir._core import lib

# How many of each make about 6,000 instructions.
AXES = {
    modules.instructions: 6000,
    modules.blocks: 1600,
    modules.decided_branches: 660,
    modules.loops: 750,
    modules.exits: 660,
    modules.phis: 6000,
    modules.local_variables: 1200,
    modules.functions: 750,
    modules.call_depth: 850,
    modules.types: 660,
    modules.constants: 6000,
    modules.decorations: 3000,
    modules.cases: 1200,
    modules.depth: 660,
    modules.kernel_loops: 850,
    modules.kernel_depth: 850,
}
TIMES = 10
TARGET = 1.5
QUICK_SECONDS = 0.2  # a job is repeated while it has taken less than this
LEAST_SECONDS, LEAST_KILOBYTES = 1e-4, 4  # what can be told from nothing
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
LIBC = ctypes.CDLL(None)


def units(thing):
    if isinstance(thing, nir.Shader):
        return lib.nir_next_handle(thing.core)
    return thing.count("\n") if isinstance(thing, str) else len(thing) // 4


def kilobytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def copy_of(thing):
    return thing.clone() if isinstance(thing, nir.Shader) else (thing + thing[:1])[:-1]


def run(job, thing, copies):
    """The seconds that it takes, and the units of input plus output."""
    inputs = [copy_of(thing) for _ in range(copies)]
    start = time.process_time()
    outputs = [job(each) for each in inputs]
    seconds = time.process_time() - start
    return seconds, copies * (units(thing) + units(inputs[0] if isinstance(outputs[0], bool | None) else outputs[0]))


def memory_of(job, thing):
    LIBC.malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak
    before = kilobytes("VmRSS")
    _, total = run(job, thing, 1)
    return max(kilobytes("VmHWM") - before, LEAST_KILOBYTES) / total


def time_of(job, thing, copies):
    seconds, total = run(job, thing, copies)
    return max(seconds, LEAST_SECONDS) / total


def compare(job, small, large):
    """The two sizes take turns, so that a change in the machine's load touches both."""
    usual_memory, grown_memory = memory_of(job, small), memory_of(job, large)
    usual, grown, start = [], [], time.process_time()
    while len(usual) < 2 or (len(usual) < 7 and time.process_time() - start < QUICK_SECONDS):
        usual.append(time_of(job, small, TIMES))
        grown.append(time_of(job, large, 1))
    return min(grown) / min(usual), grown_memory / usual_memory


def forms(module):
    translated = vtn.spirv_to_nir(module)
    ssa = translated.clone()
    nir.to_ssa(ssa)
    return {"module": module, "translated": translated, "ssa": ssa, "text": str(translated)}


def jobs():
    """Of each: its column, its name, the form that it takes, and the function."""
    yield "translate", "translate", "module", vtn.spirv_to_nir
    yield "print", "print", "translated", str
    yield "parse", "parse", "text", nir.parse
    for name, pass_ in {"validate": nir.validate, **nir.PASSES}.items():
        yield "passes", name, "translated", pass_
        yield "passes", f"{name} of SSA", "ssa", pass_


def steady_memory():
    # Or only the large module would wait for the kernel to hand out fresh pages, which costs more than most passes.
    LIBC.mallopt(M_TRIM_THRESHOLD, 1 << 30)
    LIBC.mallopt(M_MMAP_MAX, 0)
    gc.disable()  # as timeit does


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("axes", nargs="*", metavar="AXIS", help=", ".join(axis.__name__ for axis in AXES))
    parser.add_argument("--scale", type=float, default=1, help="multiply both sizes by this")
    parser.add_argument("--all", action="store_true", help=f"also list each job that is past {TARGET}")
    arguments = parser.parse_args()
    assert vtn.COMPILED, "install the package, and run this from outside the checkout"
    steady_memory()
    print(f"{'time, memory':18}{'translate':>11}{'print':>11}{'parse':>11}{'passes':>11}  slowest pass")
    for axis, count in AXES.items():
        if arguments.axes and axis.__name__ not in arguments.axes:
            continue
        small, large = (forms(axis(int(count * arguments.scale) * times)) for times in (1, TIMES))
        columns = {}
        gc.collect()
        for column, name, form, job in jobs():
            columns.setdefault(column, []).append((*compare(job, small[form], large[form]), name))
        cells = [f"{max(rows)[0]:7.1f}{max(row[1] for row in rows):4.1f}" for rows in columns.values()]
        print(f"{axis.__name__:18}{''.join(cells)}  {max(columns['passes'])[2]}", flush=True)
        for rows in columns.values() if arguments.all else []:
            for time_, memory, name in rows:
                if max(time_, memory) > TARGET:
                    print(f"    {name:40}{time_:7.1f}{memory:5.1f}")


if __name__ == "__main__":
    main()
