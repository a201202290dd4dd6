"""The table of what the simulator can run: intrinsics by name, and texture instructions as "tex".

To add one, write a function that makes its step, in one of the modules of TOPICS:

    @simulates("elect")
    def elect(c: Compiler, instr: nir.Intrinsic) -> Step:
        dest = c.define(instr)            # once, when the shader is compiled; `c.slots(instr)` are its operands

        def step(m: Machine) -> None:     # on each run, for the lanes of `m.mask`
            m.values[dest] = ...

        return step

A function that has nothing to run, or that calls `c.emit` itself, returns None.
"""

import importlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import nir
from drivers.errors import Unsupported
from drivers.sim.machine import Step

if TYPE_CHECKING:
    from drivers.sim.compiler import Compiler

TOPICS = (
    *("memory", "atomics", "subgroups", "images", "textures", "fragment", "varyings", "debug", "kernels"),
    *("matrices", "tensors"),
)

Maker = Callable[["Compiler", Any], Step | None]
_M = TypeVar("_M", bound=Maker)
_MAKERS: dict[str, Maker] = {}


def simulates(*names: str) -> Callable[[_M], _M]:
    def register(maker: _M) -> _M:
        for name in names:
            if _MAKERS.setdefault(name, maker) is not maker:
                raise ValueError(f"{name} is simulated twice")
        return maker

    return register


@cache
def _maker(name: str) -> Maker | None:
    """Topics load in order, until one has the name."""
    for topic in TOPICS:
        if name in _MAKERS:
            break
        importlib.import_module(f"{__name__}.{topic}")
    return _MAKERS.get(name)


def simulated_intrinsics() -> frozenset[str]:
    """The names of the NIR intrinsics that the simulator runs."""
    _maker("")
    return frozenset(_MAKERS) - {"tex"}


def step_for(c: "Compiler", instr: nir.Intrinsic | nir.Tex) -> Step | None:
    maker = _maker("tex" if isinstance(instr, nir.Tex) else instr.op)
    if maker is None:
        raise Unsupported(f"the intrinsic {instr.op} is not simulated")
    return maker(c, instr)
