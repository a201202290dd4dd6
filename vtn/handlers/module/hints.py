"""Instructions that only promise something to an optimiser, and the clock."""

from nir.builder import shape
from nir.generated import intr
from vtn.core.dispatch import CORE
from vtn.core.signatures import Signature
from vtn.core.translator import Translator
from vtn.handlers.arithmetic.conversions import bitcast
from vtn.handlers.memory.barriers import next_scope
from vtn.spirv.generated import op
from vtn.tables.rules import INT32, UINTS


def promise(t: Translator) -> None:
    pass


CORE.add(promise, op.AssumeTrueKHR, op.LifetimeStart, op.LifetimeStop, op.LoopControlINTEL)
CORE.add(promise, op.UntypedPrefetchKHR, op.SubgroupBlockPrefetchINTEL)


def read_clock(t: Translator) -> None:
    t.define(bitcast(t, t.b.intrinsic(intr.shader_clock, shape(32, 2), [], [next_scope(t)]), t.type.shape))


CORE.add(read_clock, op.ReadClockKHR, takes=Signature(UINTS, INT32))
