"""CPU time of translation under a real profile, beside `all` and beside spirv-val, and how `check` grows.

    python benchmarks/profiles.py FOLDER...

Each figure is the best of several rounds in one process. Only the modules that both the profile and spirv-val's
library take are timed.
"""

import ctypes as c
import sys
import time
import warnings
from pathlib import Path

from mesa import TOOLCHAIN

import vtn

PROFILE = "nvidia"
ROUNDS = 5
TOOLS = c.CDLL(str(TOOLCHAIN / "lib/libSPIRV-Tools.so"))
TOOLS.spvContextCreate.restype = TOOLS.spvValidatorOptionsCreate.restype = c.c_void_p


def validator():
    """A function that says whether a module is valid for Vulkan 1.4 with scalar layouts."""
    environment = c.c_int()
    TOOLS.spvParseTargetEnv(b"vulkan1.4", c.byref(environment))
    context, options = c.c_void_p(TOOLS.spvContextCreate(environment)), c.c_void_p(TOOLS.spvValidatorOptionsCreate())
    TOOLS.spvValidatorOptionsSetScalarBlockLayout(options, True)

    def is_valid(module: bytes) -> bool:
        binary = (c.c_size_t * 2)(c.cast(module, c.c_void_p).value, len(module) // 4)
        return TOOLS.spvValidateWithOptions(context, options, binary, None) == 0

    return is_valid


is_valid = validator()


def validate(cases: list[tuple[bytes, str, str]]) -> None:
    for module, _, _ in cases:
        is_valid(module)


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
        modules = [m for m in modules[:: 1 + len(modules) // 500] if vtn.entry_points(m) and is_valid(m)]
        cases = [(m, *vtn.entry_points(m)[0]) for m in modules if not vtn.check(m, PROFILE).reasons]
        if not cases:
            print(f"{folder} holds no module that both sides take")
            continue
        jobs = [(translate, cases, profile) for profile in profiles] + [(validate, cases)]
        rounds = [[seconds(*job) for job in jobs] for _ in range(ROUNDS)]
        free, gated, theirs = (1e6 * min(times) / len(cases) for times in zip(*rounds, strict=True))
        print(
            f"{Path(folder).name} [{len(cases)}]: {free:.1f} us under all, {gated:.1f} us under {PROFILE}; "
            f"spirv-val takes {theirs / free:.1f}x and {theirs / gated:.1f}x as long"
        )
    for count in 1000, 2000, 4000, 8000:
        print(f"check of {count} entry points: {seconds(vtn.check, entry_points(count), PROFILE):.2f} s")
