# Generated from Khronos's extinst.spv-amd-shader-explicit-vertex-parameter grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of SPV_AMD_shader_explicit_vertex_parameter."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Final

InterpolateAtVertexAMD: Final = 1
