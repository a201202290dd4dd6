"""The simulator beside lavapipe, with its shader cache off: a compile and a small dispatch, and a large dispatch.

    python benchmarks/dispatch.py [--repeat N] [NAME...]

It needs glslang on PATH, the `vulkan` extra, and lavapipe (tools/toolchain). Each figure is the best of N runs in a
process of its own, so that the peak memory is that run's. The drivers must give the same results. A name is that of a
shader or of a group. Keep the group `untuned` out of profiles: it shows what other shaders may expect.
"""

import argparse
import multiprocessing
import os
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import drivers
import vtn
from drivers.formats import Array
from vtn.glslang import compile_source

SHADERS = {
    "saxpy": "v[i] = v[i] * 3 + i;",
    "hash": """
        uint h = v[i];
        for (int round = 0; round < 16; round++) { h ^= h >> 15; h *= 0x2c1b3c6du; h += round; }
        v[i] = h;""",
    "collatz": """
        uint n = v[i] % 64 + 1, steps = 0;
        while (n != 1) { n = (n & 1) != 0 ? 3 * n + 1 : n / 2; steps++; }
        v[i] = steps;""",
    "reduce": """
        uint lane = gl_LocalInvocationIndex;
        sums[lane] = v[i];
        for (uint stride = 32; stride > 0; stride >>= 1) {
            barrier();
            if (lane < stride) sums[lane] += sums[lane + stride];
        }
        barrier();
        v[i] = sums[0];""",
    "sort": """
        uint a[8];
        for (int k = 0; k < 8; k++) a[k] = v[i] * (k + 3) * 2654435761u >> 8;
        for (int pass = 0; pass < 7; pass++)
            for (int k = 0; k < 7 - pass; k++)
                if (a[k] > a[k + 1]) { uint larger = a[k]; a[k] = a[k + 1]; a[k + 1] = larger; }
        v[i] = a[3];""",
    "transform": """
        vec4 p = unpackUnorm4x8(v[i] * 0x01010101u);
        mat4 m = mat4(p, p.yzwx, p.zwxy, p.wxyz);
        vec4 q = normalize(m * m * p + 1);
        v[i] = uint(dot(q, q) * 100 + 0.5);""",
}
PROLOGUE = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint v[]; };
shared uint sums[64];
void main() { uint i = gl_GlobalInvocationID.x;"""
LARGE = 1 << 20
# The floats of bindings 0 and 1, for the files of shaders/. A shader without buffers has an image at binding 2.
BUFFERS = {
    **dict.fromkeys(["blur", "scan", "life"], (LARGE, LARGE)),
    **dict.fromkeys(["mandelbrot", "bitonic", "march"], (LARGE,)),
    **dict.fromkeys(["plasma", "tonemap"], ()),
    "matmul": (LARGE, 1 << 16),
    "particles": (8 * LARGE,),
    "nbody": (4 * LARGE, 4 * LARGE),
    "options": (LARGE, 4 * LARGE),
    "sparse": (LARGE, 8 * LARGE),
}
DRIVERS = {
    "plain": lambda: drivers.Simulator(check=False),
    "checked": drivers.Simulator,
    "lavapipe": lambda: drivers.Vulkan("llvmpipe"),
}


class Figures(NamedTuple):
    small: float  # seconds to compile, and to dispatch one workgroup
    large: float  # seconds to dispatch 2^20 invocations
    peak: float  # in MiB
    result: Array


def sources() -> Iterator[tuple[str, str, str]]:
    """Each shader's group, name and text."""
    yield from (("short", name, PROLOGUE + body + "}") for name, body in SHADERS.items())
    for path in sorted(Path(__file__).parent.glob("shaders/*/*.comp")):
        yield path.parent.name, path.stem, path.read_text()


def inputs(name: str, count: int = LARGE) -> dict[int, Any]:
    random = np.random.default_rng(1)
    if name in SHADERS:
        return {0: np.arange(count, dtype=np.uint32)}
    if name == "histogram":
        return {0: np.zeros(256, np.uint32), 1: random.random(LARGE, np.float32)}
    buffers = {binding: random.random(floats, np.float32) for binding, floats in enumerate(BUFFERS[name])}
    return buffers or {2: drivers.Image.of(random.integers(256, size=(1024, 1024, 4), dtype=np.uint8))}


def groups_of(module: bytes) -> tuple[int, int]:
    width, height, _ = vtn.spirv_to_nir(module).workgroup_size or (1, 1, 1)
    return (LARGE // width, 1) if height == 1 else (1024 // width, 1024 // height)


def measure(driver_name: str, name: str, module: bytes, repeat: int) -> Figures:
    driver, groups = DRIVERS[driver_name](), groups_of(module)
    small, large = [], []
    for _ in range(5 * repeat if name in SHADERS else 1):
        resources = inputs(name, 64)
        start = time.perf_counter()
        kernel = driver.compile(module)
        kernel.dispatch(1, resources)
        small.append(time.perf_counter() - start)
    for _ in range(repeat):
        resources = inputs(name)
        start = time.perf_counter()
        kernel.dispatch(groups, resources)
        large.append(time.perf_counter() - start)
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    return Figures(min(small), min(large), peak, resources[0] if 0 in resources else resources[2].data)


def agree(ours: Array, theirs: Array) -> bool:
    """Drivers may round floats otherwise, which changes the odd decision too."""
    if ours.dtype == np.uint32:
        return np.array_equal(ours, theirs)
    return bool(np.isclose(ours, theirs, 1e-3, 1 if ours.dtype == np.uint8 else 1e-4).mean() > 0.995)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"

    print(f"translator: {'compiled' if vtn.COMPILED else 'interpreted'}; cores: {len(os.sched_getaffinity(0))}\n")
    print("| Shader | Ours | Lavapipe | Ratio | Checked | Cost | Our peak |\n|---|" + "--:|" * 6)
    ratios: dict[str, list[tuple[float, float]]] = {}
    starts = []
    for group, name, text in sources():
        if options.names and not {group, name}.intersection(options.names):
            continue
        module = compile_source(text, "compute", target="spv1.5")
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            ours, checked, theirs = (pool.apply(measure, (driver, name, module, options.repeat)) for driver in DRIVERS)
        if not np.array_equal(ours.result, checked.result) or not agree(ours.result, theirs.result):
            raise SystemExit(f"{name}: the drivers give different results")
        ratio, cost = ours.large / theirs.large, checked.large / ours.large
        ratios.setdefault(group, []).append((ratio, cost))
        print(
            f"| {name} | {ours.large * 1e3:.1f} ms | {theirs.large * 1e3:.1f} ms | {ratio:.1f}x "
            f"| {checked.large * 1e3:.0f} ms | {cost:.1f}x | {ours.peak:.0f} MiB |",
            flush=True,
        )
        if name in SHADERS:
            lead = theirs.small / ours.small
            starts.append(f"| {name} | {ours.small * 1e3:.2f} ms | {theirs.small * 1e3:.1f} ms | {lead:.1f}x |")
    for group, rows in ratios.items():
        ratio, cost = map(statistics.geometric_mean, zip(*rows, strict=True))
        print(f"| Geometric mean of `{group}` | | | {ratio:.1f}x | | {cost:.1f}x | |")
    print("\n| Compile + 64 | Ours | Lavapipe | Faster by |\n|---|--:|--:|--:|", *starts, sep="\n")


if __name__ == "__main__":
    main()
