"""Runs a random program in each of its forms, and beside an answer that owes nothing to the project.

python -m tests.differential.compare flow 0 1000     # seeds 0 to 999; also `arithmetic`, `kernel` and `strict`
python -m tests.differential.compare flow 17 --show  # the assembly of one
"""

import argparse
import sys
from itertools import islice

import numpy as np

import drivers
import nir
import vtn

from .arithmetic import Arithmetic
from .interpreter import trace_of
from .programs import INVOCATIONS, Program
from .strict import Strict

KINDS = {
    "flow": Program,
    "kernel": lambda seed, size: Program(seed, size, kernel=True),
    "arithmetic": lambda seed, size: Arithmetic(seed, 2 * size),
    "strict": lambda seed, size: Strict(seed, 3 * size),
}
DEFAULT_SIZE = 6
# Mesa 26.2.3 loses two rare kinds of branch: see skipped_join and nested_switches in tests/vtn/semantics/cases/flow/.
ASTRAY = "on the device, which the interpreter contradicts too"


def module_of(program):
    return vtn.assemble(str(program), program.version)


def forms(shader):
    """The shader, changed in place from each form to the next."""
    yield "as translated", shader
    for name, passes in [
        ("to_ssa", ["to_ssa"]),
        ("optimize", ["optimize"]),
        ("lowering", ["lower_explicit_io", "optimize"]),
    ]:
        for each in passes:
            nir.PASSES[each](shader)
        yield f"after {name}", shader
    yield "after a trip through text", nir.parse(str(shader))


def ways_back(module):
    """The SPIR-V that is written from the shader, before and after its passes."""
    for name, shader in islice(forms(vtn.spirv_to_nir(module)), 0, 3, 2):
        yield name, vtn.nir_to_spirv(shader, freeze_spec_constants=True)


def run(kernel, program):
    data = program.data.copy() if isinstance(program, Arithmetic) else np.zeros((INVOCATIONS, 2), np.uint32)
    if isinstance(program, Program) and program.kernel:
        kernel.launch(INVOCATIONS, data, local_size=INVOCATIONS)
    else:
        kernel.dispatch(1, {0: data})
    return data


def differences(program, device=None):
    """Each pair that disagrees, in words. A kernel has no device, and arithmetic no interpretation."""
    module = module_of(program)
    simulator = drivers.Simulator(subgroup_size=device.subgroup_size if device else 8)
    results = {name: run(simulator.load(shader), program) for name, shader in forms(vtn.spirv_to_nir(module))}
    if device:
        results["on the device"] = run(device.compile(module), program)
    if not getattr(program, "kernel", False):
        for name, written in ways_back(module):
            results[f"when written {name}"] = run(simulator.compile(written), program)
            if device:
                results[f"on the device, when written {name}"] = run(device.compile(written), program)
    first = results["as translated"]
    if isinstance(program, Program):
        results["when interpreted"] = first.copy()
        traces = results["when interpreted"][:, 0] = [trace_of(program, index) for index in range(INVOCATIONS)]
        if device and results["on the device"][:, 0].tolist() != traces:
            results[ASTRAY] = results.pop("on the device")
    found = []
    for name, result in results.items():
        for place in np.argwhere(result != first)[:1].tolist():
            found.append(f"word {place} is {first[*place]:#x} as translated, and {result[*place]:#x} {name}")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int, nargs="?")
    parser.add_argument("--size", type=int, default=DEFAULT_SIZE, help="about how many constructs a program has")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--no-device", action="store_true")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.end or arguments.first + 1)
    if arguments.show:
        return print(KINDS[arguments.kind](arguments.first, arguments.size))
    device = None if arguments.no_device or arguments.kind in ("kernel", "strict") else drivers.Vulkan("llvmpipe")
    failed = astray = 0
    for seed in seeds:
        try:
            found = differences(KINDS[arguments.kind](seed, arguments.size), device)
        except (vtn.Error, nir.Error, drivers.ExecutionError) as error:
            found = [f"{type(error).__name__}: {error}"]
        failed += any(not difference.endswith(ASTRAY) for difference in found)
        astray += any(difference.endswith(ASTRAY) for difference in found)
        for difference in found:
            print(f"{arguments.kind} {seed}: {difference}", flush=True)
    print(f"{len(seeds)} programs, {failed} with a difference, and {astray} that the device gets wrong")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
