"""The names of the shader stages."""

from vtn.spirv.enums import ExecutionModel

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
