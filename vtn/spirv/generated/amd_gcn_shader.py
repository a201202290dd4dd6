# Generated from Khronos's extinst.spv-amd-gcn-shader grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of SPV_AMD_gcn_shader."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Final

CubeFaceIndexAMD: Final = 1
CubeFaceCoordAMD: Final = 2
TimeAMD: Final = 3
