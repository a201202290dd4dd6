# Generated from Khronos's extinst.spv-amd-shader-ballot grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of SPV_AMD_shader_ballot."""

from typing import Final

SwizzleInvocationsAMD: Final = 1
SwizzleInvocationsMaskedAMD: Final = 2
WriteInvocationAMD: Final = 3
MbcntAMD: Final = 4
