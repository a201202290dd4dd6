# Generated from Khronos's extinst.spv-amd-shader-explicit-vertex-parameter grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of SPV_AMD_shader_explicit_vertex_parameter."""

from typing import Final

InterpolateAtVertexAMD: Final = 1
