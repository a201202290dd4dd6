"""Translating, optimising and writing SPIR-V beside `spirv-opt -O`, on folders of SPIR-V modules.

    python benchmarks/emit.py [--every N] FOLDER...

Times are CPU microseconds for a module, the best of three runs. Both sides freeze the specialisation constants.
spirv-opt is the library that tools/toolchain installs, called without its validator.
"""

import argparse
import ctypes as c
import multiprocessing
import time
import warnings
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

from mesa import TOOLCHAIN

import nir
import vtn

FLAGS = b"--freeze-spec-const", b"--fold-spec-const-op-composite", b"-O"
TOOLS = c.CDLL(str(TOOLCHAIN / "lib/libSPIRV-Tools.so"), c.RTLD_GLOBAL)
RIVAL = c.CDLL(str(TOOLCHAIN / "lib/libSPIRV-Tools-opt.so"))
TOOLS.spvOptimizerOptionsCreate.restype = RIVAL.spvOptimizerCreate.restype = c.c_void_p


def ours(module):
    """The seconds of each of the three steps, and the size of the output."""
    start = time.process_time()
    shader = vtn.spirv_to_nir(module)
    translated = time.process_time()
    nir.to_ssa(shader)
    nir.optimize(shader)
    optimised = time.process_time()
    size = len(vtn.nir_to_spirv(shader, freeze_spec_constants=True))
    return translated - start, optimised - translated, time.process_time() - optimised, size


def theirs(module):
    """The seconds, and the size of the output, which is 0 after a failure."""
    environment, binary = c.c_int(), c.POINTER(c.c_size_t)()  # A binary is a pointer and a count of words.
    TOOLS.spvParseTargetEnv(b"spv1.6", c.byref(environment))
    options = c.c_void_p(TOOLS.spvOptimizerOptionsCreate())
    TOOLS.spvOptimizerOptionsSetRunValidator(options, False)
    start = time.process_time()
    optimizer = c.c_void_p(RIVAL.spvOptimizerCreate(environment))
    for flag in FLAGS:
        RIVAL.spvOptimizerRegisterPassFromFlag(optimizer, flag)
    failed = RIVAL.spvOptimizerRun(optimizer, module, c.c_size_t(len(module) // 4), c.byref(binary), options)
    return time.process_time() - start, 0 if failed else 4 * binary[1]


def best(job, module):
    return [min(each) for each in zip(*(job(module) for _ in range(3)), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth module")
    arguments = parser.parse_args()
    assert vtn.COMPILED, "install the package, and run this from outside the checkout"
    warnings.simplefilter("ignore")
    print("set       modules translate optimise     emit  spirv-opt  ratio   bytes in       ours  spirv-opt")
    for folder in arguments.folders:
        rows = []
        for path in sorted(folder.glob("*.spv"))[:: arguments.every]:
            module = path.read_bytes()
            try:
                *steps, size = best(ours, module)
                # spirv-opt crashes on a few valid modules, so it has a process of its own.
                with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                    seconds, their_size = pool.submit(best, theirs, module).result()
            except (vtn.Error, BrokenExecutor):
                continue
            if their_size:
                rows.append((*steps, seconds, len(module), size, their_size))
        *seconds, given, size, their_size = map(sum, zip(*rows, strict=True))
        times = "".join(f"{each / len(rows) * 1e6:10.0f}" for each in seconds)
        ratio = seconds[3] / sum(seconds[:3])
        print(f"{folder.name:10}{len(rows):6}{times}{ratio:7.1f}{given:11}{size:11}{their_size:11}")


if __name__ == "__main__":
    main()
