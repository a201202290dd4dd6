"""printf, for shaders and kernels, and the clock."""

from functools import cache, partial

import nir
from drivers.sim.checking.findings import place_of
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import Fault, Mask, at_lane, uniform
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.access import Access
from drivers.sim.memory.layout import vector_pattern
from drivers.sim.memory.paths import Path
from drivers.sim.printf import Message, format_message


@simulates("printf")
def printf(c: Compiler, instr: nir.Intrinsic) -> Step:
    is_kernel, place = c.stage == "kernel", cache(partial(place_of, instr))
    text, slots, separator = instr.indices["text"], c.slots(instr), "," if is_kernel else ", "
    strings = [Access(c, Path(value, "generic")) for value in instr.operands]
    c.define_constant(instr, uniform(0))

    def step(m: Machine) -> None:
        mask = m.without_helpers(m.mask)
        for lane in mask.lanes.tolist() if mask else ():
            if not m.report.may_print():
                continue
            arguments = [at_lane(m.values[slot], lane) for slot in slots]
            message = format_message(text, arguments, partial(_string, m, strings, lane), separator)
            if not is_kernel:  # A kernel's output is its own, to the letter.
                message = Message(message)
                message.origin = f"{m.describe(lane)} {place()}"
            m.settings.printf(message)

    return step


def _string(m: Machine, pointers: list[Access], lane: int, index: int) -> str:
    alone = Mask(m.mask.bits & False, 1)
    alone.bits[lane] = True
    ((region, offset, _),) = pointers[index].roots(m, 0, alone)
    start, text, byte = offset if isinstance(offset, int) else int(offset[lane]), bytearray(), vector_pattern(8, (0,))
    for at in range(start if start >= 0 else region.size, region.size):
        if not (code := int(at_lane(region.read(at, byte), lane)[0])):
            break
        text.append(code)
    return text.decode(errors="replace")


@simulates("shader_clock")
def shader_clock(c: Compiler, instr: nir.Intrinsic) -> Step:
    """It counts how often it has been read, so that runs repeat."""
    dest = c.define(instr)

    def step(m: Machine) -> None:
        m.resources.clock += 1
        m.values[dest] = uniform(divmod(m.resources.clock, 1 << 32)[::-1])

    return step


@simulates("abort")
def abort(c: Compiler, instr: nir.Intrinsic) -> Step:
    def step(m: Machine) -> None:
        raise Fault("the shader is aborted", m.mask.first, kind="abort")

    return step


@simulates("unreachable")
def unreachable(c: Compiler, instr: nir.Intrinsic) -> Step:
    def step(m: Machine) -> None:
        if real := m.without_helpers(m.mask):
            m.fail(Fault("OpUnreachable is reached", real.first, kind="unreachable"))

    return step


@simulates("debug_break")
def debug_break(c: Compiler, instr: nir.Intrinsic) -> Step | None:
    """Only those that drivers.sim.debug has put in do anything."""
    maker = c.settings.probes.get(instr.handle)
    return maker(c) if maker else None
