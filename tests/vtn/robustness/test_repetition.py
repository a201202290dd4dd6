"""Many translations: in a row, side by side in threads, and in other processes."""

import ctypes
import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import fuzz
import pytest

import nir
import vtn
from vtn.core.types import NO_TYPE, Details, Kind, Type
from vtn.core.vectors import zeros

pytestmark = pytest.mark.filterwarnings("ignore::vtn.SpirvWarning")

LONG_VECTORS = """
OpCapability Shader
OpCapability LongVectorEXT
OpExtension "SPV_EXT_long_vector"
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%long = OpTypeVector %float 7
%main = OpFunction %void None %signature
%start = OpLabel
%x = OpUndef %long
%sum = OpFAdd %long %x %x
OpReturn
OpFunctionEnd
"""


def modules(count):
    """Sound ones and damaged ones."""
    fuzzer = fuzz.Fuzzer(fuzz.own_seeds(), seed=1)
    return [fuzzer.mutant() if index % 2 else fuzzer.rng.choice(fuzzer.seeds).module for index in range(count)]


def outcome(module):
    texts = []
    for caps in "all", "vulkan-1.0":
        try:
            shader = vtn.spirv_to_nir(module, caps)
            for name in "to_ssa", "optimize", "lower_explicit_io", "lower_io":
                texts.append(str(shader))
                nir.PASSES[name](shader)
            texts.append(str(shader))
        except (vtn.Error, nir.LimitError) as error:
            texts.append(str(error))
    return "\n".join(texts)


def run(script, **environment):
    """In a new process, with this file's names."""
    start = f"import sys; sys.path[:] = {[*sys.path, str(Path(__file__).parent)]}; from test_repetition import *\n"
    command = [sys.executable, "-W", "ignore", "-c", start + script]
    return subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def resident_bytes_after(rounds, sample):
    for _ in range(rounds):
        for module in sample:
            for caps in "all", "vulkan-1.0":
                with suppress(vtn.Error, nir.LimitError):
                    shader = vtn.spirv_to_nir(module, caps)
                    nir.to_ssa(shader)
                    str(shader)
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # glibc keeps megabytes of freed heap in some runs and not in others
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


@pytest.mark.slow
def test_memory_stays_flat():
    """Over 4,000 translations, a leak of 50 bytes in each would show. The heap takes more before it settles."""
    script = "sample = modules(100); print(resident_bytes_after(60, sample), resident_bytes_after(20, sample))"
    warm, later = map(int, run(script).split())
    assert later - warm < 200_000


def in_threads(sample):
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(outcome, sample))


@pytest.mark.slow
def test_output_is_the_same_in_threads_and_under_any_hash_seed():
    """The threads start cold, so that they also race to fill the tables that are filled on first use."""
    alone = run("print(*map(outcome, modules(100)))", PYTHONHASHSEED="1")
    assert "impl " in alone
    assert "word " in alone
    assert run("print(*reversed([*map(outcome, reversed(modules(100)))]))", PYTHONHASHSEED="2") == alone
    assert run("print(*in_threads(modules(100)))", PYTHONHASHSEED="3") == alone


@pytest.mark.slow
def test_threads_that_first_meet_long_vectors_together_all_get_their_handlers():
    sample = f"[{vtn.assemble(LONG_VECTORS, '1.4')}] * 32"
    together = run(f"print(*in_threads({sample}))")
    assert "fadd" in together
    assert together == run(f"print(*map(outcome, {sample}))")


def test_a_type_that_is_used_again_keeps_nothing():
    def fields(type_):
        return {
            name: getattr(type_, name) for name in dir(type_) if name[0] != "_" and not callable(getattr(type_, name))
        }

    used = Type(Kind.struct, 7, NO_TYPE)
    for name, value in fields(used).items():
        setattr(used, name, {int: 99, list: [used], Type: used, Details: Details()}.get(type(value)) or zeros(3))
    used.reset(Kind.array, 5, NO_TYPE)
    assert fields(used) == fields(Type(Kind.array, 5, NO_TYPE))
