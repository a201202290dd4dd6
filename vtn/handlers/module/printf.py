"""NonSemantic.DebugPrintf, NonSemantic.DebugBreak and OpAbortKHR."""

from nir.builder import B32
from nir.enums import Jump
from nir.generated import intr
from vtn.core import memory
from vtn.core.dispatch import CORE, DEBUG_BREAK, DEBUG_PRINTF
from vtn.core.matching import is_alike
from vtn.core.translator import Translator
from vtn.core.values import next_value
from vtn.handlers.module.debug import string_node
from vtn.spirv.generated import debug_printf, op

DEBUG_BREAK_NUMBER = 1  # The set has this one instruction.


def printf(t: Translator) -> None:
    text = string_node(t, t.next_id())
    arguments = [t.ssa() for _ in range(t.remaining())]
    t.b.intrinsic(intr.printf, B32, arguments, [text])


DEBUG_PRINTF.add(printf, debug_printf.DebugPrintf)


def debug_break(t: Translator) -> None:
    t.b.intrinsic(intr.debug_break, 0, [])


DEBUG_BREAK.add(debug_break, DEBUG_BREAK_NUMBER)


def abort(t: Translator) -> None:
    """The local's type says how the message is laid out for the client."""
    type_ = t.next_type()
    value = next_value(t)
    if not is_alike(t, t.operand_type(), type_):
        raise t.unexpected(t.operand, f"a value with the same parts as {type_.describe()}")
    message = memory.temporary(t, type_, t.b.string(b"abort_message"))
    memory.store(t, message, type_, value, 0)
    t.b.intrinsic(intr.abort, 0, [message])
    t.leaves_by = Jump.halt


CORE.add(abort, op.AbortKHR)
