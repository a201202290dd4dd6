"""Instructions that only promise something to an optimiser, and the clock."""

from nir import intr
from nir.builder import shape
from vtn.handlers.barriers import next_scope
from vtn.handlers.conversions import bitcast
from vtn.spirv import op
from vtn.table import CORE
from vtn.translator import Translator


@CORE.handles(op.AssumeTrueKHR, op.LifetimeStart, op.LifetimeStop, op.LoopControlINTEL)
@CORE.handles(op.UntypedPrefetchKHR, op.SubgroupBlockPrefetchINTEL)
def promise(t: Translator) -> None:
    pass


@CORE.handles(op.ReadClockKHR)
def read_clock(t: Translator) -> None:
    t.define(bitcast(t, t.b.intrinsic(intr.shader_clock, shape(32, 2), [], [next_scope(t)]), t.type.shape))
