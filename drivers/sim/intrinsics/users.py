"""How a user says what an intrinsic of their own does."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.sim.compiler import MAKERS, Compiler
from drivers.sim.lanes import bit_patterns
from drivers.sim.machine import Machine, Step
from nir.evaluate import DTYPES
from nir.tables.intrinsics import INTRINSIC_NUMBERS

_F = TypeVar("_F", bound=Callable[..., Any])
_USERS: set[str] = set()  # which may be given again, as when a notebook's cell is run twice


class Lanes(NamedTuple):
    """The invocations that run together. Each aligned run of `subgroup_size` lanes is a subgroup."""

    active: Array  # a boolean for each lane: whether it runs the instruction
    subgroup_size: int
    system_value: Callable[[str], Array]  # by a name such as "local_invocation_id"


def simulates(name: str) -> Callable[[_F], _F]:
    """Have every `Simulator` run an intrinsic by calling `function(lanes, *sources, **indices)`.

    A source is an array of bit patterns, shaped (components, lanes). The result is broadcast to that shape: floats give
    their bits, and integers wrap. What it holds in a lane that is not active does not matter.
    """
    if name not in INTRINSIC_NUMBERS:
        raise UsageError(f"there is no intrinsic {name!r}; nir.register_intrinsic adds one")
    if name in MAKERS and name not in _USERS:
        raise UsageError(f"the simulator runs {name} already")

    def register(function: _F) -> _F:
        MAKERS[name] = lambda c, instr: _step(c, instr, function)
        _USERS.add(name)
        return function

    return register


def _step(c: Compiler, instr: nir.Intrinsic, function: Callable[..., Any]) -> Step:
    sources, indices, op = c.slots(instr), instr.indices, instr.op
    bits, components = instr.bit_size, instr.num_components
    dest = c.define(instr) if bits else None
    c.look_across(c.settings.subgroup_size)

    def step(m: Machine) -> None:
        values = [np.broadcast_to(m.values[slot], (len(m.values[slot]), m.lanes)) for slot in sources]
        result = function(Lanes(m.mask.bits.copy(), m.settings.subgroup_size, m.system_value), *values, **indices)
        if dest is not None:
            m.values[dest] = _as_value(op, np.asarray(result), bits, (components, m.lanes))

    return step


def _as_value(op: str, result: Array, bits: int, shape: tuple[int, int]) -> Array:
    if result.dtype.kind == "f" and bits >= 16:
        result = bit_patterns(result.astype(f"f{bits // 8}"))
    if result.dtype.kind not in "biu":
        raise UsageError(f"the simulation of {op} gave {result.dtype} data, expected numbers of {bits} bits")
    try:
        return np.broadcast_to(result, shape).astype(DTYPES[bits], order="C")
    except ValueError:
        raise UsageError(f"the simulation of {op} gave the shape {result.shape}, expected {shape}") from None
