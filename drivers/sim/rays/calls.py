"""The intrinsics by which the shaders of a ray pipeline call each other."""

from collections.abc import Iterator

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import Fault, Mask, floats, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.regions import Region
from drivers.sim.rays.pipeline import Call, RayInvocations, Traces
from drivers.sim.rays.searches import STEPS_OF_A_RAY, RayOperands

_LAST_HIT_KIND = 127  # Those above are the implementation's.


def in_pipeline(m: Machine) -> RayInvocations:
    if not isinstance(m, RayInvocations):
        raise Unsupported("only the shaders of a ray pipeline trace rays and call each other")
    return m


class Passed:
    """A variable that an instruction hands over whole: a payload, callable data or hit attributes."""

    def __init__(self, c: Compiler, deref: nir.Instr) -> None:
        self._access = c.access(c.pointers.path(deref))

    def each(self, m: Machine, mask: Mask) -> Iterator[tuple[Region, Mask]]:
        """Past a call or a phi, the lanes may point at different variables."""
        for region, offset, part in self._access.roots(m, self._access.displacement(m, mask, "use")[0], mask):
            if np.any(part.pick(np.atleast_1d(offset))):
                raise Unsupported(f"passing only a part of {region.name} to another shader is not simulated")
            yield region, part


class Tracing:
    """An instruction that traces a ray."""

    def __init__(self, c: Compiler, instr: nir.Intrinsic) -> None:
        self._operands = RayOperands(c, instr)
        self.payload = Passed(c, instr.named["payload"])

    def find_hits(self, m: RayInvocations, traces: Traces, mask: Mask) -> None:
        rays = self._operands.rays(m)
        for scene, lanes in self._operands.scenes(m, mask):
            traces.start(lanes, rays[lanes], scene, m.random, accepts_all=not m.launch.has_any_hit)
        for payload, part in self.payload.each(m, mask):
            m.trace(traces, part, payload)


@simulates("trace_ray")
def trace_ray(c: Compiler, instr: nir.Intrinsic) -> Step:
    tracing = Tracing(c, instr)

    def step(machine: Machine) -> None:
        m, traces = in_pipeline(machine), Traces(machine.lanes)
        tracing.find_hits(m, traces, m.mask)
        for payload, mask in tracing.payload.each(m, m.mask):
            m.shade(traces, mask, payload)

    return step


@simulates("execute_callable")
def execute_callable(c: Compiler, instr: nir.Intrinsic) -> Step:
    index, data = c.slot(instr.named["sbt_index"]), Passed(c, instr.named["payload"])

    def step(machine: Machine) -> None:
        m = in_pipeline(machine)
        m.spend(STEPS_OF_A_RAY)
        entries = widen(m.values[index], m.lanes)[0].astype(np.int64)
        for payload, mask in data.each(m, m.mask):
            m.launch.call("callable", entries, mask, Call(payload, recursion=m.call.recursion, nesting=m.call.nesting))

    return step


@simulates("report_ray_intersection")
def report(c: Compiler, instr: nir.Intrinsic) -> None:
    """A hit that ends the search ends the intersection shader too."""
    sources, dest = [c.carried(value) for value in instr.operands], c.define(instr)
    used = [variable for variable in c.shader.variables if variable.mode == "ray_hit_attrib" and variable.uses]
    storage = c.pointers.storage(used[0]) if used else None

    def step(machine: Machine) -> None:
        m = in_pipeline(machine)
        for slot in sources:
            m.require(m.shadows.get(slot), "is reported as a hit")
        t, kind = (widen(m.values[slot], m.lanes)[0] for slot in sources)
        if m.settings.check and (odd := m.mask.where(kind > _LAST_HIT_KIND)):
            m.warn(Fault(f"a hit is reported with a kind above {_LAST_HIT_KIND}", odd.first, kind="ray"))
        m.values[dest] = m.report_hits(floats(t), kind, m.region(storage) if storage else None)[None]

    c.emit(step)
    c.halt_unless(lambda m: ~in_pipeline(m).traces.stopped)


@simulates("ignore_ray_intersection")
def ignore(c: Compiler, instr: nir.Intrinsic) -> Step:
    def step(m: Machine) -> None:
        if (accepted := in_pipeline(m).call.accepted) is not None:
            accepted[m.mask.lanes] = False

    return step


@simulates("terminate_ray")
def terminate(c: Compiler, instr: nir.Intrinsic) -> Step:
    return lambda m: in_pipeline(m).traces.stop(m.mask.lanes)


@simulates("load_shader_record_ptr")
def record_pointer(c: Compiler, instr: nir.Intrinsic) -> Step:
    dest = c.define(instr)

    def step(m: Machine) -> None:
        m.values[dest] = in_pipeline(m).records

    return step
