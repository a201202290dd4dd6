"""What the passes of a back end make: registers, scratch memory, system values and the addresses of buffers."""

import numpy as np

import nir
from drivers.errors import ExecutionError, Unsupported
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.intrinsics.memory import load_step, store_step, system_value_step
from drivers.sim.lanes import uniform
from drivers.sim.machine import MEMORY_LIMIT, Machine, Step
from drivers.sim.memory.paths import Index, Path
from nir.tables.intrinsics import INTRINSIC_NUMBERS
from nir.tables.slots import SYSTEM_VALUE_LOADS

_SYSTEM_VALUES = {op: slot.removeprefix("SYSTEM_VALUE_").lower() for slot, op in SYSTEM_VALUE_LOADS.items()}


@simulates(*(op for op in _SYSTEM_VALUES if op in INTRINSIC_NUMBERS))
def load_system_value(c: Compiler, instr: nir.Intrinsic) -> Step:
    first = instr.indices.get("column", 0) * instr.num_components
    return system_value_step(c, instr, _SYSTEM_VALUES[instr.op], first)


@simulates("load_scratch", "store_scratch")
def scratch(c: Compiler, instr: nir.Intrinsic) -> Step:
    size = c.info["scratch_size"]
    if size > MEMORY_LIMIT:
        raise ExecutionError(f"scratch memory takes {size:,} bytes, and the simulator's limit is {MEMORY_LIMIT:,}")
    memory = c.pointers.whole("function_temp", size, "scratch memory")
    return _access(c, instr, Path(memory, memory.mode, indices=(Index(instr.named["offset"], 1),)))


@simulates("decl_reg")
def declare_register(c: Compiler, instr: nir.Intrinsic) -> None:
    c.define_constant(instr, uniform(0))


@simulates("load_reg", "store_reg")
def register(c: Compiler, instr: nir.Intrinsic) -> Step:
    """A register is a variable of its own."""
    declaration = instr.named["register"]
    if not isinstance(declaration, nir.Intrinsic) or declaration.op != "decl_reg":
        raise Unsupported(f"the register of a {instr.op} is no decl_reg")
    declared = declaration.indices
    size = (declared["bit_size"] // 8 or 4) * declared["num_components"]
    total = min(size * max(declared["num_array_elems"], 1), MEMORY_LIMIT)
    memory = c.pointers.whole("function_temp", total, f"register {declaration.handle}")
    return _access(c, instr, Path(memory, memory.mode, offset=size * instr.indices["base"]))


def _access(c: Compiler, instr: nir.Intrinsic, path: Path) -> Step:
    return (load_step if instr.bit_size else store_step)(c, instr, path)


@simulates("load_ubo_address", "load_ssbo_address")
def buffer_address(c: Compiler, instr: nir.Intrinsic) -> Step:
    block, offset = instr.operands
    access, offsets, dest = c.access(Path(block, "ssbo")), c.slot(offset), c.define(instr)

    def step(m: Machine) -> None:
        addresses = m.values[dest]
        for region, _, mask in access.roots(m, 0, m.mask):
            address = uniform(m.resources.address_of(region), 64) + m.values[offsets].astype(np.uint64)
            addresses = address if mask is m.mask else mask.merge(address, addresses)
        m.values[dest] = addresses

    return step
