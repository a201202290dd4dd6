# Generated from Khronos's extinst.nonsemantic.debugprintf grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of NonSemantic.DebugPrintf."""

from typing import Final

DebugPrintf: Final = 1
