"""Conversions that round or saturate, and questions about generic pointers."""

import numpy as np

import nir
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import uniform, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.access import Access
from drivers.sim.memory.paths import Path
from nir.evaluate import evaluate
from nir.tables.conversions import conversion_chain


@simulates("convert_alu_types")
def convert_alu_types(c: Compiler, instr: nir.Intrinsic) -> Step:
    (source,), dest, bits = c.slots(instr), c.define(instr), instr.operands[0].bit_size
    chain = [
        (op, [] if limit is None else [uniform(limit % (1 << bits), bits)])
        for op, limit in conversion_chain(**instr.indices)
    ]
    controls = c.info["float_controls_execution_mode"]

    def step(m: Machine) -> None:
        value = m.values[source]
        for op, limits in chain:
            value = evaluate(op, value, *limits, float_controls=controls)
        m.values[dest] = value

    return step


@simulates("deref_mode_is")
def deref_mode_is(c: Compiler, instr: nir.Intrinsic) -> Step:
    """A null pointer is of no mode."""
    (source,), dest, modes = c.slots(instr), c.define(instr), instr.indices["mem_modes"]
    pointer = Access(c, Path(instr.operands[0], "generic"))

    def step(m: Machine) -> None:
        answer = m.values[dest] = np.zeros((1, m.lanes), bool)
        mask = m.mask.where(widen(m.values[source], m.lanes)[0] != 0)
        for owner, _, part in pointer.owners(m, 0, mask) if mask else ():
            answer[0, part.lanes] = owner.mode in modes

    return step
