"""OpenGL's atomic counters: words at the offsets that their variables give, in the buffer of a binding."""

import numpy as np

import nir
from drivers.errors import UsageError
from drivers.resources import COUNTERS
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.intrinsics.atomics import take_turns
from drivers.sim.lanes import Fault, uniform, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.layout import vector_pattern
from drivers.sim.memory.regions import Storage
from drivers.sim.resources import table_place

_ADDENDS = {"read": 0, "inc": 1, "post_dec": 0xFFFFFFFF}
_OPERATIONS = {
    **dict.fromkeys([*_ADDENDS, "add"], "iadd"),
    **{"min": "umin", "max": "umax", "and": "iand", "or": "ior", "xor": "ixor"},
    **{"exchange": "xchg", "comp_swap": "cmpxchg"},
}
_WORD = vector_pattern(32, (0,))


@simulates(*(f"atomic_counter_{name}_deref" for name in _OPERATIONS))
def counter(c: Compiler, instr: nir.Intrinsic) -> Step:
    name, named = instr.op.removeprefix("atomic_counter_").removesuffix("_deref"), instr.named
    data = c.constant(uniform(_ADDENDS[name])) if name in _ADDENDS else c.slot(named["data"])
    operands = data, c.slot(named["compare"]) if "compare" in named else data
    access, dest = c.access(c.pointers.path(named["counter"])), c.define(instr)
    first = c.buffer_index(*table_place(COUNTERS))

    def step(m: Machine) -> None:
        result = m.values[dest] = np.zeros((1, m.lanes), np.uint32)
        real = m.without_helpers(m.mask)
        offset, valid = access.displacement(m, real, "atomic operation") if real else (0, None)
        for storage, offsets, mask in access.owners(m, offset, valid) if valid else ():
            assert isinstance(storage, Storage) and storage.variable is not None
            region = m.resources.buffer(first + storage.variable.binding, mask.first)
            if not region.data.flags.writeable:
                raise UsageError(f"the shader writes to {region.name}, which is read-only")
            places = widen(mask.pick(np.atleast_1d(offsets + storage.variable.fields["offset"])), mask.count)
            if (last := places.max()) + _WORD.span > region.size:
                where = f"bytes {last} to {last + _WORD.span - 1} of {region.name}, which has {region.size}"
                raise Fault(
                    f"out-of-bounds atomic operation on a counter: {where}",
                    mask.lanes[places.argmax()],
                    kind="out-of-bounds",
                )
            if m.settings.check:
                m.report.save(region.data)
            memory, cells = region.cells(places, _WORD)
            given = (widen(mask.pick(m.values[slot]), mask.count)[0] for slot in operands)
            result[0, mask.lanes] = take_turns(_OPERATIONS[name], memory, cells[0], *given)

    return step
