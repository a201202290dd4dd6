"""Derivatives, and the ways in which a fragment ends."""

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import floats
from drivers.sim.machine import Machine, Step
from nir.evaluate import prepare

# For each lane of a quad, the lanes whose difference it takes. Without a suffix they are coarse, as on most GPUs.
_DIFFERENCES = {
    "ddx_fine": ([1, 1, 3, 3], [0, 0, 2, 2]),
    "ddy_fine": ([2, 3, 2, 3], [0, 1, 0, 1]),
    **dict.fromkeys(["ddx", "ddx_coarse"], ([1] * 4, [0] * 4)),
    **dict.fromkeys(["ddy", "ddy_coarse"], ([2] * 4, [0] * 4)),
}


@simulates(*_DIFFERENCES)
def derivative(c: Compiler, instr: nir.Intrinsic) -> Step:
    (source,), dest, ends = c.slots(instr), c.define(instr), _DIFFERENCES[instr.op]
    subtract = prepare("fsub", instr.bit_size, c.info["float_controls_execution_mode"])
    c.look_across(4)

    def step(m: Machine) -> None:
        value = m.values[source]
        if value.shape[1] == 1:
            m.values[dest] = subtract(value, value)
        else:
            quads = value.reshape(len(value), -1, 4)
            m.values[dest] = subtract(*(quads.take(end, axis=2).reshape(value.shape) for end in ends))

    return step


@simulates("demote", "terminate")
def kill(c: Compiler, instr: nir.Intrinsic) -> None:
    c.emit(lambda m: m.kill(m.mask.bits))
    c.look_across(4)
    c.halt_unless(_serving if instr.op == "demote" else lambda m: np.zeros(1, bool))


def _serving(m: Machine) -> Array:
    """A quad of nothing but helpers serves no one, and could stay in a loop that only a real fragment leaves."""
    real = m.live.bits & ~m.system_value("helper_invocation")[0]
    return np.repeat(real.reshape(-1, 4).any(axis=1), 4)


@simulates("is_helper_invocation")
def is_helper(c: Compiler, instr: nir.Intrinsic) -> Step:
    dest = c.define(instr)

    def step(m: Machine) -> None:
        m.values[dest] = m.system_value("helper_invocation")

    return step


@simulates("begin_invocation_interlock")
def begin_interlock(c: Compiler, instr: nir.Intrinsic) -> None:
    """Of the quads that cover one place, the first runs the rest of the function before the next goes on."""

    def first_at_each_place(m: Machine) -> Array:
        quads = np.flatnonzero(m.mask.bits.reshape(-1, 4).any(axis=1))
        x, y = floats(m.system_value("frag_coord"))[:2, 4 * quads].astype(np.int64)
        chosen = np.zeros(m.lanes // 4, bool)
        chosen[quads[np.unique((y << 32) | x, return_index=True)[1]]] = True
        return chosen.repeat(4)

    c.look_across(4)
    c.take_turns(first_at_each_place)


@simulates("end_invocation_interlock")
def end_interlock(c: Compiler, instr: nir.Intrinsic) -> None:
    """A turn lasts to the end of the function."""
