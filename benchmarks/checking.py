"""What the checks cost: a checked dispatch beside a plain one, and beside Oclgrind on the same kernels in OpenCL C.

    python benchmarks/checking.py [--repeat N]

It needs glslang on PATH, and `oclgrind-kernel` (Debian's package oclgrind) for the last columns. Times are CPU time
for each invocation, the best of N. Oclgrind looks for races and uninitialised values, on one thread. Its time is the
difference between a large and a small launch, which leaves out its start-up and its compiler.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from dispatch import SHADERS

import drivers
from vtn.glslang import compile_source

# Each body is valid in both languages. Those of dispatch.py come first, and the others stress the race detector.
KERNELS = {
    **SHADERS,
    "scatter": "v[i * 40503u & count - 1] = given[i] + 1;",
    "stencil": "v[i] = given[i] + given[i + 1 & count - 1] + given[i + count - 1 & count - 1];",
    "histogram": "atomicAdd(v[given[i] * 2654435761u >> 26], 1);",
    "tiles": """
        uint lane = gl_LocalInvocationIndex, total = 0;
        for (uint tile = 0; tile < 4; tile++) {
            sums[lane] = given[i + 64 * tile & count - 1];
            barrier();
            for (uint k = 0; k < 8; k++) total += sums[lane / 8 * 8 + k] * sums[k * 8 + lane % 8];
            barrier();
        }
        v[i] = total;""",
}
GLSL = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint v[]; };
layout(binding = 1) buffer Input { uint given[]; };
shared uint sums[64];
void main() { uint i = gl_GlobalInvocationID.x, count = gl_NumWorkGroups.x * 64;"""
OPENCL = """#define gl_LocalInvocationIndex get_local_id(0)
#define barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define atomicAdd(place, n) atomic_add(&place, n)
kernel void run(global uint *v, global uint *given) {
    local uint sums[64]; uint i = get_global_id(0), count = get_global_size(0);"""
OPENCL_BODIES = {
    "transform": """
        float4 p = convert_float4(as_uchar4(v[i] * 0x01010101u)) / 255, m[4] = {p, p.yzwx, p.zwxy, p.wxyz}, q = 1;
        for (int k = 0; k < 4; k++) q += (m[0] * m[k].x + m[1] * m[k].y + m[2] * m[k].z + m[3] * m[k].w) * m[k].x;
        q = normalize(q);
        v[i] = (uint)(dot(q, q) * 100 + 0.5f);"""
}
INVOCATIONS, OCLGRIND_FEW, OCLGRIND_MANY = 1 << 20, 64, 1 << 13


def ours(body: str, check: bool, repeat: int) -> tuple[float, bytes]:
    kernel = drivers.Simulator(check=check).compile(compile_source(GLSL + body + "}", "compute"))
    times = []
    for _ in range(repeat):
        data, given = np.arange(INVOCATIONS, dtype=np.uint32), np.arange(INVOCATIONS, dtype=np.uint32)
        start = time.process_time()
        kernel.dispatch(INVOCATIONS // 64, {0: data, 1: given})
        times.append(time.process_time() - start)
    return min(times) / INVOCATIONS, data.tobytes()


def oclgrind(body: str, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.cl").write_text(OPENCL + body + "}")
        buffers = f"<size={4 * count} range=0:1:{count - 1}>\n" * 2
        Path(folder, "run.sim").write_text(f"run.cl\nrun\n{count} 1 1\n64 1 1\n{buffers}")
        command = ["oclgrind-kernel", "--data-races", "--uninitialized", "--num-threads", "1", "run.sim"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or done.stderr:
        raise SystemExit(f"Oclgrind objects to a kernel: {done.stderr[:500]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    repeat = parser.parse_args().repeat
    print("| Kernel | Plain | Checked | Cost | Oclgrind | Faster by |\n|---|" + "--:|" * 5)
    costs, leads = [], []
    for name, body in KERNELS.items():
        (plain, expected), (checked, result) = (ours(body, check, repeat) for check in (False, True))
        if result != expected:
            raise SystemExit(f"{name}: the checks change the result")
        costs.append(checked / plain)
        rival = "- | -"
        if shutil.which("oclgrind-kernel"):
            few, many = (oclgrind(OPENCL_BODIES.get(name, body), count) for count in (OCLGRIND_FEW, OCLGRIND_MANY))
            theirs = max(many - few, 1e-3) / (OCLGRIND_MANY - OCLGRIND_FEW)
            leads.append(theirs / checked)
            rival = f"{theirs * 1e9:,.0f} ns | {leads[-1]:,.0f}x"
        print(f"| {name} | {plain * 1e9:.1f} ns | {checked * 1e9:.1f} ns | {costs[-1]:.1f}x | {rival} |", flush=True)
    lead = f"{statistics.geometric_mean(leads):,.0f}x" if leads else "-"
    print(f"| Geometric mean | | | {statistics.geometric_mean(costs):.1f}x | | {lead} |")


if __name__ == "__main__":
    main()
