"""The passes after `to_ssa`, and passes in Python, on folders of SPIR-V modules.

    python benchmarks/passes.py [--every N] FOLDER...

Each figure is CPU time in nanoseconds for each NIR instruction in SSA form, the best of three runs.
"""

import argparse
import time
import warnings
from contextlib import suppress
from pathlib import Path

import nir
import vtn


def read_opcodes(shader):
    return [instr.op for instr in shader.instrs()]


def read_operands(shader):
    return sum(len(instr.operands) for instr in shader.instrs())


@nir.instr_pass
def lower_fsub(b, instr):
    match instr:
        case nir.Alu("fsub", [x, y]):
            return b.fadd(x, b.fneg(y))


def load(paths):
    for path in paths:
        with suppress(vtn.Error):
            shader = vtn.spirv_to_nir(path.read_bytes(), "all")
            nir.to_ssa(shader)
            yield shader


def seconds(job, shaders):
    copies = [shader.clone() for shader in shaders]
    start = time.process_time()
    for shader in copies:
        job(shader)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth module")
    arguments = parser.parse_args()
    assert vtn.COMPILED, "install the package, and run this from outside the checkout"
    warnings.simplefilter("ignore")
    jobs = [
        *(nir.PASSES[name] for name in ("lower_explicit_io", "lower_io", "lower_alu_to_scalar", "convert_from_ssa")),
        nir.divergence_analysis,
        nir.register_pressure,
        read_opcodes,
        read_operands,
        lower_fsub,
    ]
    for folder in arguments.folders:
        shaders = list(load(sorted(folder.glob("*.spv"))[:: arguments.every]))
        count = sum(len(read_opcodes(shader)) for shader in shaders)
        print(f"{folder.name}: {len(shaders)} modules, {count:,} instructions")
        for job in jobs if count else []:
            print(f"  {job.__name__:20}{min(seconds(job, shaders) for _ in range(3)) / count * 1e9:8.0f}")


if __name__ == "__main__":
    main()
