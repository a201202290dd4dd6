"""Translating, optimising and writing SPIR-V beside `spirv-opt -O`, on folders of SPIR-V modules.

    python benchmarks/emit.py [--every N] FOLDER...

Times are CPU microseconds for a module, the best of three runs. Both sides freeze the specialisation constants.
spirv-opt is the command on PATH, without validation and less the time that it takes on an empty shader.
"""

import argparse
import os
import subprocess
import time
import warnings
from pathlib import Path

import nir
import vtn

RIVAL = [
    "spirv-opt",
    "--skip-validation",
    "--freeze-spec-const",
    "--fold-spec-const-op-composite",
    "-O",
    "-",
    "-o",
    "-",
]
EMPTY = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
OpReturn
OpFunctionEnd
"""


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
    with subprocess.Popen(RIVAL, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        child.stdin.write(module)
        child.stdin.close()
        size = len(child.stdout.read())
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, size


def best(job, module):
    return [min(each) for each in zip(*(job(module) for _ in range(3)), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth module")
    arguments = parser.parse_args()
    assert vtn.COMPILED, "install the package, and run this from outside the checkout"
    warnings.simplefilter("ignore")
    starting = sorted(best(theirs, vtn.assemble(EMPTY))[0] for _ in range(21))[10]
    print("set       modules translate optimise     emit  spirv-opt  ratio   bytes in       ours  spirv-opt")
    for folder in arguments.folders:
        rows = []
        for path in sorted(folder.glob("*.spv"))[:: arguments.every]:
            module = path.read_bytes()
            try:
                *steps, size = best(ours, module)
            except vtn.Error:
                continue
            seconds, their_size = best(theirs, module)
            if their_size:
                rows.append((*steps, seconds - starting, len(module), size, their_size))
        *seconds, given, size, their_size = map(sum, zip(*rows, strict=True))
        times = "".join(f"{each / len(rows) * 1e6:10.0f}" for each in seconds)
        ratio = seconds[3] / sum(seconds[:3])
        print(f"{folder.name:10}{len(rows):6}{times}{ratio:7.1f}{given:11}{size:11}{their_size:11}")


if __name__ == "__main__":
    main()
