"""NonSemantic.DebugPrintf and NonSemantic.DebugBreak."""

from nir import intr
from nir.builder import B32
from vtn.handlers.debug import string_node
from vtn.spirv import debug_printf
from vtn.table import DEBUG_BREAK, DEBUG_PRINTF
from vtn.translator import Translator

_DEBUG_BREAK = 1  # the set's one instruction


@DEBUG_PRINTF.handles(debug_printf.DebugPrintf)
def printf(t: Translator) -> None:
    text = string_node(t, t.next_id())
    arguments = [t.ssa() for _ in range(t.remaining())]
    t.b.intrinsic(intr.printf, B32, arguments, [text])


@DEBUG_BREAK.handles(_DEBUG_BREAK)
def debug_break(t: Translator) -> None:
    t.b.intrinsic(intr.debug_break, 0, [])
