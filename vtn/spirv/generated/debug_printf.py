# Generated from Khronos's extinst.nonsemantic.debugprintf grammar by tools/generate_spirv.py.
# fmt: off
"""The instructions of NonSemantic.DebugPrintf."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from typing import Final

DebugPrintf: Final = 1
