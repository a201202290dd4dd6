"""Ray queries, in any stage."""

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import Fault, Mask, floats, widen
from drivers.sim.machine import Machine, Step
from drivers.sim.rays.scene import BOX, TRIANGLE
from drivers.sim.rays.searches import Holder, RayOperands, Searches, column_of, require_value, undefined_if


def _require_started(m: Machine, searches: Searches, mask: Mask) -> None:
    undefined_if(m, mask.bits & ~searches.started, "a ray query is used before it is initialised")


@simulates("rq_initialize")
def initialize(c: Compiler, instr: nir.Intrinsic) -> Step:
    query, operands = Holder(c, instr.named["query"], Searches), RayOperands(c, instr)

    def step(m: Machine) -> None:
        rays = operands.rays(m)
        for searches, mask in query.each(m):
            for scene, lanes in operands.scenes(m, mask):
                searches.start(lanes, rays[lanes], scene, m.random)

    return step


@simulates("rq_proceed")
def proceed(c: Compiler, instr: nir.Intrinsic) -> Step:
    query, dest = Holder(c, instr.named["query"], Searches), c.define(instr)

    def step(m: Machine) -> None:
        goes_on = np.zeros((1, m.lanes), bool)
        for searches, mask in query.each(m):
            _require_started(m, searches, mask)
            goes_on[0, searches.proceed(mask.lanes)] = True
        m.values[dest] = goes_on

    return step


@simulates("rq_terminate")
def terminate(c: Compiler, instr: nir.Intrinsic) -> Step:
    query = Holder(c, instr.named["query"], Searches)

    def step(m: Machine) -> None:
        for searches, mask in query.each(m):
            _require_started(m, searches, mask)
            searches.stop(mask.lanes)

    return step


@simulates("rq_confirm_intersection")
def confirm(c: Compiler, instr: nir.Intrinsic) -> Step:
    query = Holder(c, instr.named["query"], Searches)

    def step(m: Machine) -> None:
        for searches, mask in query.each(m):
            fits = searches.candidate["type"] == TRIANGLE
            undefined_if(m, mask.bits & ~fits, "a ray query confirms a hit, and its candidate is no triangle")
            searches.commit(np.flatnonzero(mask.bits & fits))

    return step


@simulates("rq_generate_intersection")
def generate(c: Compiler, instr: nir.Intrinsic) -> Step:
    query, source = Holder(c, instr.named["query"], Searches), c.slot(instr.named["t"])

    def step(m: Machine) -> None:
        t = floats(widen(m.values[source], m.lanes))[0]
        for searches, mask in query.each(m):
            fits, in_range = searches.candidate["type"] == BOX, searches.in_range(t)
            undefined_if(m, mask.bits & ~fits, "a ray query generates a hit, and its candidate is no box")
            undefined_if(m, mask.bits & ~in_range, "a ray query generates a hit before tmin or past the committed hit")
            lanes = np.flatnonzero(mask.bits & fits & in_range)
            searches.candidate["t"][lanes] = t[lanes]
            searches.commit(lanes)

    return step


@simulates("rq_load")
def load(c: Compiler, instr: nir.Intrinsic) -> Step:
    query, dest, rows = Holder(c, instr.named["query"], Searches), c.define(instr), column_of(instr)
    name, committed = instr.indices["ray_query_value"], instr.indices["committed"]
    if name != "intersection_type":
        require_value(name)

    def explain(lane: int) -> Fault:
        hit = "committed hit" if committed else "candidate"
        return Fault(
            f"it comes from a ray query without a {hit} that has {name.removeprefix('intersection_')}", lane, kind="ray"
        )

    def step(m: Machine) -> None:
        def read(searches: Searches, mask: Mask) -> Array:
            _require_started(m, searches, mask)
            if name != "intersection_type":
                if m.settings.check:
                    m.spoil("ray", (mask.bits & searches.lacks(name, committed))[None], explain)
                return searches.value(name, committed)[rows]
            types: Array = searches.committed["type"].copy() if committed else searches.candidate["type"] == BOX
            return types[None]

        query.load(m, dest, read)

    return step
