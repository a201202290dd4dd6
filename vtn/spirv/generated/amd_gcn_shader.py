# Generated from Khronos's extinst.spv-amd-gcn-shader grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of SPV_AMD_gcn_shader."""

from typing import Final

CubeFaceIndexAMD: Final = 1
CubeFaceCoordAMD: Final = 2
TimeAMD: Final = 3
