"""The other ways in: the command, the forms of `words`, the assembler beside spirv-as, the parser and the validator.

    python benchmarks/interfaces.py [--every N] FOLDER

Each figure is the best wall time of several runs. The command is the `spirv2nir` beside this Python.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from array import array
from contextlib import suppress
from pathlib import Path

import numpy as np
from mesa import TOOLCHAIN

import nir
import vtn

COMMAND = Path(sys.executable).with_name("spirv2nir")
EXAMPLE = Path(__file__).parents[1] / "examples/scale.spvasm"


def best(work, rounds=3):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments, rounds=3):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return best(lambda: subprocess.run(arguments, env=environment, check=False, **quiet), rounds)


def each(work, items):
    def run():
        for item in items:
            work(item)

    return best(run)


def start_up(scratch):
    binary = scratch / "scale.spv"
    binary.write_bytes(vtn.read_module(EXAMPLE))
    python = command(sys.executable, "-c", "pass", rounds=30)
    for name, arguments in {
        "a binary": [binary],
        "assembly": [EXAMPLE],
        "--caps vulkan-1.3": ["--caps", "vulkan-1.3", binary],
        "--lint": ["--lint", binary],
        "--emit spirv": ["--emit", "spirv", "--freeze-spec-const", binary],
    }.items():
        taken = command(COMMAND, *arguments, rounds=30)
        print(f"spirv2nir on one small file, {name}: {1e3 * taken:.1f} ms, {taken / python:.1f}x python -c pass")


def whole_folder(folder):
    def print_one(path):
        with suppress(vtn.Error):
            str(vtn.spirv_to_nir(path.read_bytes()))

    api, one, two = each(print_one, sorted(folder.rglob("*.spv"))), *(command(COMMAND, "-j", n, folder) for n in "12")
    print(f"spirv2nir, the folder: {one:.2f} s, {one / api:.2f}x the API's time; -j 2 is {one / two:.2f}x as fast")


def forms(modules):
    for name, convert in {
        "bytes": bytes,
        "array('I')": lambda module: array("I", module),
        "a NumPy array": lambda module: np.frombuffer(module, np.uint32),
        "a list": lambda module: array("I", module).tolist(),
    }.items():
        taken = each(vtn.spirv_to_nir, [convert(module) for module in modules])
        print(f"spirv_to_nir of {name}: {1e6 * taken / len(modules):.1f} us a module")


def text(modules, scratch):
    shaders = [vtn.spirv_to_nir(module) for module in modules]
    count = sum(1 for shader in shaders for _ in shader.instrs())
    for name, work, items in ("validate", nir.validate, shaders), ("parse", nir.parse, [*map(str, shaders)]):
        print(f"nir.{name}: {1e9 * each(work, items) / count:.0f} ns a NIR instruction")

    sources, tool = [vtn.disassemble(module) for module in modules], TOOLCHAIN / "bin/spirv-as"
    path, empty, theirs = scratch / "module.spvasm", command(tool, "--version", rounds=20), 0
    for source in sources:
        path.write_text(source)
        theirs += command(tool, path, "-o", os.devnull) - empty
    print(f"vtn.assemble: {theirs / each(vtn.assemble, sources):.1f}x the speed of spirv-as, its start-up aside")


def translates(module):
    try:
        vtn.spirv_to_nir(module)
    except vtn.Error:
        return False
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth file, but for the command")
    options = parser.parse_args()
    assert vtn.COMPILED, "install the compiled build first"
    warnings.simplefilter("ignore", vtn.SpirvWarning)
    sample = [path.read_bytes() for path in sorted(options.folder.rglob("*.spv"))[:: options.every]]
    sample = [module for module in sample if translates(module)]
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        whole_folder(options.folder)
        forms(sample)
        text(sample, Path(name))
