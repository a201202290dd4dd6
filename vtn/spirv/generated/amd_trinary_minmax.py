# Generated from Khronos's extinst.spv-amd-shader-trinary-minmax grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of SPV_AMD_shader_trinary_minmax."""

from typing import Final

FMin3AMD: Final = 1
UMin3AMD: Final = 2
SMin3AMD: Final = 3
FMax3AMD: Final = 4
UMax3AMD: Final = 5
SMax3AMD: Final = 6
FMid3AMD: Final = 7
UMid3AMD: Final = 8
SMid3AMD: Final = 9
