"""`nir.optimize` beside a Mesa driver's usual loop, on folders of .spv files: what each leaves, and how long it takes.

    python benchmarks/optimize.py [--every N] FOLDER...

Both start from their own SSA form. Counts are ours over Mesa's, and speed is Mesa's CPU time over ours, the best of
three runs. Mesa's time includes a call through ctypes for each pass. Modules that Mesa refuses are left out.
"""

import argparse
import ctypes
import re
import struct
import time
import warnings
from collections import Counter
from pathlib import Path

from compare import in_child
from mesa import Mesa

import nir
import vtn
from nir.enums import Stage

LOOP = """split_array_vars shrink_vec_array_vars opt_deref lower_vars_to_ssa opt_copy_prop_vars opt_dead_write_vars
opt_copy_prop opt_remove_phis opt_dce opt_loop opt_copy_prop opt_dce opt_if opt_dead_cf opt_cse opt_peephole_select
opt_algebraic opt_constant_folding opt_undef opt_loop_unroll opt_shrink_vectors"""
LATE = "opt_algebraic_late opt_constant_folding opt_copy_prop opt_cse opt_dce"
FUNCTION_TEMP, MAX_UNROLL_ITERATIONS_AT = 0x800000, 0xB0

INSTRUCTION = re.compile(r"^\s*(?:(\d+)(?:x(\d+))?\s+%\S+ = )?(@\w+|\(\w+\)\w+|\w+)", re.MULTILINE)
FREE = ("load_const", "undefined", "mov", "vec", "deref_", "phi", "fneg", "fabs", "@")
MEMORY = ("(", "@load_deref", "@store_deref", "@copy_deref", "@deref_atomic", "@image")
PARTS = {"ffma": 2, "ffma_weak": 2, "fmad": 2, "flrp": 3, **{f"fdot{n}": 2 * n - 1 for n in (2, 3, 4, 5, 8, 16)}}
KINDS = ("scalar operations", "memory accesses", "ifs", "loops")


class OptimizingMesa(Mesa):
    """It unrolls up to 32 trips, and flattens ifs of up to 8 instructions."""

    def __init__(self):
        super().__init__()
        struct.pack_into("<I", self._backend_options, MAX_UNROLL_ITERATIONS_AT, 32)
        self._select_options = ctypes.create_string_buffer(struct.pack("<I???", 8, True, True, False), 16)
        arguments = dict.fromkeys(["split_array_vars", "shrink_vec_array_vars"], FUNCTION_TEMP)
        arguments |= {"opt_if": 1, "opt_peephole_select": ctypes.addressof(self._select_options)}
        signature = ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p
        self._loop, self._late = (
            [(self._function(f"nir_{name}", *signature), arguments.get(name)) for name in names.split()]
            for names in (LOOP, LATE)
        )

    def optimize(self, shader):
        for _ in range(30):
            if not sum(run(shader, argument) for run, argument in self._loop):
                break
        for run, argument in self._late:
            run(shader, argument)
        self._dead_variables(shader, FUNCTION_TEMP, None)


def count(text):
    """A compound opcode counts as its parts, so that neither side gains by its choice of opcodes."""
    counts = Counter()
    for bits, components, op in INSTRUCTION.findall(text[text.index("\nimpl ") :]):
        if op in ("if", "loop"):
            counts[f"{op}s"] += 1
        elif op.startswith(MEMORY):
            counts["memory accesses"] += 1
        elif bits and not op.startswith(FREE):
            counts["scalar operations"] += PARTS.get(op, 1) * int(components or 1)
    return counts


def measure(translate, to_ssa, optimize, text):
    times = []
    for _ in range(3):
        to_ssa(shader := translate())
        start = time.process_time()
        optimize(shader)
        times.append(time.process_time() - start)
    return Counter(count(text(shader)), seconds=min(times))


def both(mesa, module):
    entry, stage = vtn.entry_points(module)[0]
    ours = measure(lambda: vtn.spirv_to_nir(module, "all", entry_point=entry), nir.to_ssa, nir.optimize, str)
    arguments = module, entry, getattr(Stage, stage)
    return ours, measure(lambda: mesa.translate(*arguments), mesa.to_ssa, mesa.optimize, mesa.text)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth module")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    mesa = OptimizingMesa()
    nir.optimize(nir.Shader())  # So that no child has to load the optimiser.
    vtn.spirv_to_nir(vtn.read_module(Path(__file__).parents[1] / "examples/scale.spvasm"))
    for folder in arguments.folders:
        paths = sorted(folder.rglob("*.spv"))[:: arguments.every]
        results = [result for path in paths if (result := in_child(both, mesa, path.read_bytes()))]
        ours, theirs = (sum(side, Counter()) for side in zip(*results, strict=True))
        ratios = ", ".join(f"{kind} {ours[kind] / theirs[kind]:.2f}" for kind in KINDS if theirs[kind])
        print(f"{folder.name}: {len(results)} modules, {ratios}, speed {theirs['seconds'] / ours['seconds']:.1f}x")


if __name__ == "__main__":
    main()
