"""The shader stages of SPIR-V and of source files, and every usual way to write one."""

from caps.stages import SHORT_NAMES, STAGE_BITS
from vtn.spirv.generated.enums import ExecutionModel

STAGES = {
    ExecutionModel.Vertex: "vertex",
    ExecutionModel.TessellationControl: "tess_ctrl",
    ExecutionModel.TessellationEvaluation: "tess_eval",
    ExecutionModel.Geometry: "geometry",
    ExecutionModel.Fragment: "fragment",
    ExecutionModel.GLCompute: "compute",
    ExecutionModel.Kernel: "kernel",
    ExecutionModel.TaskNV: "task",
    ExecutionModel.MeshNV: "mesh",
    ExecutionModel.TaskEXT: "task",
    ExecutionModel.MeshEXT: "mesh",
    ExecutionModel.RayGenerationKHR: "raygen",
    ExecutionModel.IntersectionKHR: "intersection",
    ExecutionModel.AnyHitKHR: "any_hit",
    ExecutionModel.ClosestHitKHR: "closest_hit",
    ExecutionModel.MissKHR: "miss",
    ExecutionModel.CallableKHR: "callable",
}

# The file suffix of GLSL source, which is also glslang's name for the stage.
SOURCE_SUFFIXES = {
    "vertex": "vert",
    "tess_ctrl": "tesc",
    "tess_eval": "tese",
    "geometry": "geom",
    "fragment": "frag",
    "compute": "comp",
    "task": "task",
    "mesh": "mesh",
    "raygen": "rgen",
    "any_hit": "rahit",
    "closest_hit": "rchit",
    "miss": "rmiss",
    "intersection": "rint",
    "callable": "rcall",
}

# All in lower case and without separators. The first few are those of glslc and of SPIR-V.
_SPELLINGS = {
    "tesscontrol": "tess_ctrl",
    "closest": "closest_hit",
    "intersect": "intersection",
    "glcompute": "compute",
    "raygeneration": "raygen",
    **SHORT_NAMES,
    **{name.lower().replace("_", ""): stage for name, stage in STAGE_BITS.items()},
    **{stage.replace("_", ""): stage for stage in STAGES.values()},
    **{suffix: stage for stage, suffix in SOURCE_SUFFIXES.items()},
}


def stage_named(text: str) -> str:
    """Our name of a stage, from any of its usual ones. Raises ValueError."""
    spelling = text.lower().removeprefix("mesa_shader_").replace("_", "").replace("-", "").replace(" ", "")
    if spelling not in _SPELLINGS:
        known = ", ".join(dict.fromkeys(STAGES.values()))
        raise ValueError(f"unknown stage {text!r}, expected vs, tcs, tes, gs, fs, cs, cl, {known}")
    return _SPELLINGS[spelling]
