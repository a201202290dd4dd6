"""Descriptor heaps. A heap has no bytes here: what is read from it is the resource index of the place that is read."""

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.resources import HEAPS
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.layout import HANDLE
from drivers.sim.memory.paths import Path
from drivers.sim.resources import LAST_ELEMENT, table_place


def heap_index_step(c: Compiler, instr: nir.Intrinsic, path: Path) -> Step:
    """The result is a buffer's pointer, or the handle of an acceleration structure."""
    if instr.op == "load_deref" and (instr.bit_size, instr.num_components) != (64, 1):
        raise Unsupported("reading plain data from a descriptor heap is not simulated")
    access, dest = c.access(path), c.define(instr)
    firsts = {heap: c.buffer_index(*table_place(heap)) for heap in HEAPS}

    def step(m: Machine) -> None:
        result = blank = m.program.values[dest]
        offset, valid = access.displacement(m, m.mask, "use")
        for heap, offsets, mask in access.owners(m, offset, valid) if valid else ():
            elements = np.atleast_1d(offsets // HANDLE.size)
            value = np.zeros((len(blank), len(elements)), blank.dtype)
            value[0] = firsts[heap.mode] + np.where(elements < 0, LAST_ELEMENT, np.minimum(elements, LAST_ELEMENT))
            result = value if mask is m.mask else mask.merge(value, result)
        m.values[dest] = result

    return step


@simulates("load_buffer_ptr_deref")
def buffer_pointer(c: Compiler, instr: nir.Intrinsic) -> Step:
    path = c.pointers.path(instr.named["descriptor"])
    if path.mode not in HEAPS:
        raise Unsupported(f"a buffer's descriptor in {path.mode} memory is not simulated")
    return heap_index_step(c, instr, path)
