"""The names of the shader stages: ours, which are Mesa's, and those of Vulkan and of everyday use."""

CORE_STAGES = ("vertex", "tess_ctrl", "tess_eval", "geometry", "fragment", "compute")  # Vulkan 1.0 has these.
RAY_STAGES = ("raygen", "any_hit", "closest_hit", "miss", "intersection", "callable")
STAGES = (*CORE_STAGES, "task", "mesh", *RAY_STAGES, "kernel")  # in the order of Mesa's numbers and of Vulkan's bits

# The middle of each VK_SHADER_STAGE_*_BIT, in the order of the bits, and the stage that it means.
_LONGER_IN_VULKAN = {"tess_ctrl": "tessellation_control", "tess_eval": "tessellation_evaluation"}
STAGE_BITS = {_LONGER_IN_VULKAN.get(stage, stage).upper(): stage for stage in STAGES if stage != "kernel"}

# Mesa's short names, then Direct3D's.
SHORT_NAMES = {"vs": "vertex", "tcs": "tess_ctrl", "tes": "tess_eval", "gs": "geometry", "fs": "fragment"}
SHORT_NAMES |= {"cs": "compute", "cl": "kernel", "hs": "tess_ctrl", "ds": "tess_eval", "ps": "fragment"}
SHORT_NAMES["pixel"] = "fragment"
