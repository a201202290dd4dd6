"""CPU time of translation under a real profile, beside the same with nothing to check, and how `check` grows.

    python benchmarks/profiles.py FOLDER...

Each figure is the best of several rounds in one process. Only the modules that the profile does not refuse are timed.
"""

import sys
import time
import warnings
from pathlib import Path

import vtn

PROFILE = "nvidia"
ROUNDS = 9


def seconds(run, *arguments) -> float:
    start = time.process_time()
    run(*arguments)
    return time.process_time() - start


def translate(cases: list[tuple[bytes, str, str]], profile: vtn.Profile) -> None:
    for module, name, stage in cases:
        vtn.spirv_to_nir(module, profile, entry_point=name, stage=stage)


def entry_points(count: int) -> bytes:
    """Each entry point has its own constant, type and variable."""
    sections = (
        'OpEntryPoint GLCompute %f{i} "k{i}"',
        "OpExecutionMode %f{i} LocalSize 1 1 1",
        "%n{i} = OpConstant %uint {i}\n%a{i} = OpTypeArray %uint %n{i}\n%p{i} = OpTypePointer Workgroup %a{i}\n"
        "%v{i} = OpVariable %p{i} Workgroup",
        "%f{i} = OpFunction %void None %fn\n%l{i} = OpLabel\n%e{i} = OpAccessChain %p %v{i} %zero\n"
        "OpStore %e{i} %n{i}\nOpReturn\nOpFunctionEnd",
    )
    entries, modes, variables, functions = ("\n".join(s.format(i=i + 1) for i in range(count)) for s in sections)
    return vtn.assemble(
        f"OpCapability Shader\nOpMemoryModel Logical GLSL450\n{entries}\n{modes}\n%void = OpTypeVoid\n"
        "%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%zero = OpConstant %uint 0\n"
        f"%p = OpTypePointer Workgroup %uint\n{variables}\n{functions}"
    )


if __name__ == "__main__":
    assert vtn.COMPILED, "install the compiled build first"
    warnings.simplefilter("ignore")
    profiles = [vtn.load_caps(name) for name in ("all", PROFILE)]
    for folder in sys.argv[1:]:
        modules = [path.read_bytes() for path in sorted(Path(folder).rglob("*.spv"))]
        cases = [(m, *entry) for m in modules for entry in vtn.entry_points(m)[:1] if not vtn.check(m, PROFILE).reasons]
        rounds = [[seconds(translate, cases, profile) for profile in profiles] for _ in range(ROUNDS)]
        free, gated = (1e6 * min(times) / len(cases) for times in zip(*rounds, strict=True))
        print(f"{Path(folder).name}: {free:.1f} us under all, {gated:.1f} us under {PROFILE} ({gated / free:.2f}x)")
    for count in 1000, 2000, 4000, 8000:
        print(f"check of {count} entry points: {seconds(vtn.check, entry_points(count), PROFILE):.2f} s")
