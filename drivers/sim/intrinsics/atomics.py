"""Atomic operations. Lanes that meet at one address take their turns in the order of their numbers, or of the seed."""

from collections.abc import Callable

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.intrinsics.memory import path_of
from drivers.sim.lanes import widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.access import Target
from drivers.sim.memory.layout import Pattern, vector_pattern

# Each operation's function, and the kind of number that it works on.
_UFUNCS: dict[str, tuple[np.ufunc, str]] = {
    "iadd": (np.add, "u"),
    "imin": (np.minimum, "i"),
    "umin": (np.minimum, "u"),
    "imax": (np.maximum, "i"),
    "umax": (np.maximum, "u"),
    "iand": (np.bitwise_and, "u"),
    "ior": (np.bitwise_or, "u"),
    "ixor": (np.bitwise_xor, "u"),
    "fadd": (np.add, "f"),
    "fmin": (np.fmin, "f"),
    "fmax": (np.fmax, "f"),
}
_SPACES = ("deref", "ssbo", "shared", "global", "task_payload")
_LONG_QUEUE = 16  # at an address with more lanes than this, they are worked through on their own


def _combine(op: str, old: Array, data: Array, compare: Array) -> Array:
    if op in _UFUNCS:
        new: Array = _UFUNCS[op][0](old, data)
        return new
    return data if op == "xchg" else np.where(old == compare, data, old)


def _states(op: str, first: Array, data: Array, compare: Array) -> Array:
    """What one address holds before each lane's turn, and after the last."""
    states = np.concatenate([first, data])
    if op in _UFUNCS:
        return _UFUNCS[op][0].accumulate(states, dtype=states.dtype)
    if op == "cmpxchg":
        held = states.tolist()
        for turn, expected in enumerate(compare.tolist()):
            if held[turn] != expected:
                held[turn + 1] = held[turn]
        return np.array(held, states.dtype)
    return states


def take_turns(op: str, memory: Array, cells: Array, data: Array, compare: Array) -> Array:
    """Apply each lane's operation to its cell of memory, and return what each found there."""
    order = np.argsort(cells, kind="stable")
    cells, data, compare = cells[order], data[order], compare[order]
    starts = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1]]))
    ends = np.append(starts[1:], len(cells))
    found, long = np.empty_like(data), ends - starts > _LONG_QUEUE
    for start, end in zip(starts[long].tolist(), ends[long].tolist(), strict=True):
        states = _states(op, memory[cells[start : start + 1]], data[start:end], compare[start:end])
        found[start:end], memory[cells[start]] = states[:-1], states[-1]
    turns, ends = starts[~long], ends[~long]
    while len(turns):
        found[turns] = old = memory[cells[turns]]
        memory[cells[turns]] = _combine(op, old, data[turns], compare[turns])
        waiting = turns + 1 < ends
        turns, ends = turns[waiting] + 1, ends[waiting]
    in_lane_order = np.empty_like(found)
    in_lane_order[order] = found
    return in_lane_order


def atomic_step(c: Compiler, instr: nir.Intrinsic, locate: Callable[[Machine, Pattern, bool], list[Target]]) -> Step:
    """The step of any atomic intrinsic. `locate` finds its memory."""
    named, op, is_used = instr.named, instr.indices["atomic_op"], bool(instr.uses)
    operands = c.slot(named["data"]), c.slot(named.get("compare", named["data"]))
    dest, pattern = c.define(instr), vector_pattern(instr.bit_size, tuple(range(instr.num_components)))
    number = np.dtype(f"{_UFUNCS[op][1] if op in _UFUNCS else 'u'}{pattern.unit}")

    def step(m: Machine) -> None:
        result = np.zeros((len(pattern.offsets), m.lanes), pattern.dtype)
        m.turns = m.random.permutation(m.lanes) if m.random else None
        for region, offset, mask in locate(m, pattern, op == "xchg"):
            memory, cells = region.active_cells(offset, pattern, mask)
            cells = widen(cells, mask.count).ravel()
            data, compare = (widen(mask.pick(m.values[slot]), mask.count).ravel().view(number) for slot in operands)
            order: Array | slice = slice(None)
            if m.turns is not None:
                order = m.turns[mask.lanes].argsort()
                cells, data, compare = (
                    each.reshape(-1, mask.count)[:, order].ravel() for each in (cells, data, compare)
                )
            if op in _UFUNCS and not is_used:
                _UFUNCS[op][0].at(memory.view(number), cells, data)
            else:
                found = take_turns(op, memory.view(number), cells, data, compare)
                result[:, mask.lanes[order]] = found.view(pattern.dtype).reshape(len(result), -1)
        m.values[dest] = result

    return step


@simulates(*(f"{space}_atomic{swap}" for space in _SPACES for swap in ("", "_swap")))
def atomic(c: Compiler, instr: nir.Intrinsic) -> Step:
    return atomic_step(c, instr, c.access(path_of(c, instr), instr.indices["access"], writes=True).atomic_targets)
