"""The simulator beside lavapipe, with its shader cache off: a compile and a small dispatch, and a large dispatch.

    python benchmarks/dispatch.py [--repeat N] [--cpu-time]

It needs glslang on PATH, the `vulkan` extra, and lavapipe (tools/toolchain). Each figure is the best of N runs in a
process of its own, so that the peak memory is that run's. Both drivers must give the same results.
"""

import argparse
import hashlib
import multiprocessing
import os
import resource
import time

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
SMALL, LARGE = 64, 1 << 20


def measure(driver_name: str, module: bytes, repeat: int, cpu_time: bool) -> tuple[float, float, float, str]:
    """Seconds to compile and dispatch a few, seconds to dispatch many, peak MiB, and a digest of the results."""
    import numpy as np

    import drivers

    driver = drivers.Simulator(check=False) if driver_name == "simulator" else drivers.Vulkan("llvmpipe")
    clock = time.process_time if cpu_time else time.perf_counter
    small, large = [], []
    for _ in range(5 * repeat):
        data = np.arange(SMALL, dtype=np.uint32)
        start = clock()
        kernel = driver.compile(module)
        kernel.dispatch(SMALL // 64, {0: data})
        small.append(clock() - start)
    for _ in range(repeat):
        data = np.arange(LARGE, dtype=np.uint32)
        start = clock()
        kernel.dispatch(LARGE // 64, {0: data})
        large.append(clock() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return min(small), min(large), peak, hashlib.sha256(data).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--cpu-time", action="store_true", help="add up all threads' time: steadier on a busy machine")
    options = parser.parse_args()
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"

    import vtn
    from vtn.glslang import compile_source

    print(f"translator: {'compiled' if vtn.COMPILED else 'interpreted'}; cores: {len(os.sched_getaffinity(0))}\n")
    print("| Shader | Compile + 64: ours | lavapipe | Faster by | 2^20: ours | lavapipe | Slower by | Our peak |")
    print("|---|" + "--:|" * 7)
    for name, body in SHADERS.items():
        module = compile_source(PROLOGUE + body + "}", "compute")
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            ours, theirs = (
                pool.apply(measure, (driver, module, options.repeat, options.cpu_time))
                for driver in ("simulator", "lavapipe")
            )
        if ours[3] != theirs[3]:
            raise SystemExit(f"{name}: the two drivers give different results")
        print(
            f"| {name} | {ours[0] * 1e3:.2f} ms | {theirs[0] * 1e3:.1f} ms | {theirs[0] / ours[0]:.1f}x "
            f"| {ours[1] * 1e3:.0f} ms | {theirs[1] * 1e3:.1f} ms | {ours[1] / theirs[1]:.1f}x | {ours[2]:.0f} MiB |"
        )


if __name__ == "__main__":
    main()
