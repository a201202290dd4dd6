"""The table of what the simulator can run: intrinsics by name, and texture instructions as "tex".

To add one, write a function that makes its step, in the module of its topic:

    @simulates("elect")
    def elect(c: Compiler, instr: nir.Intrinsic) -> Step:
        dest = c.define(instr)            # once, when the shader is compiled; `c.slots(instr)` are its operands

        def step(m: Machine) -> None:     # on each run, for the lanes of `m.mask`
            m.values[dest] = ...

        return step

A function that has nothing to run, or that calls `c.emit` itself, returns None.
"""

from drivers.sim.compiler import MAKERS
from drivers.sim.intrinsics import (  # noqa: F401  (importing a topic registers its intrinsics)
    atomics,
    counters,
    debug,
    fragment,
    heaps,
    images,
    kernels,
    lowered,
    memory,
    meshes,
    subgroups,
    textures,
    varyings,
)
from drivers.sim.intrinsics.cooperative import matrices, tensors, vectors  # noqa: F401
from drivers.sim.rays import calls, hit_objects, queries  # noqa: F401


def simulated_intrinsics() -> frozenset[str]:
    """The names of the NIR intrinsics that the simulator runs."""
    return frozenset(MAKERS) - {"tex"}
