"""The geometry shader: from each lane's emitted vertices to primitives, in order."""

from collections.abc import Iterator

import numpy as np

from drivers.errors import UsageError
from drivers.resources import Bindings
from drivers.sim.raster.primitives import BATCH_LANES, Gathered, Primitives, assemble, concatenate
from drivers.sim.raster.stage import Emission, Stage, Values

MAX_INVOCATIONS = 128
MAX_EMITTED = 1024


def shade_geometry(stage: Stage, primitives: Primitives, bindings: Bindings) -> Iterator[Primitives]:
    info = stage.info
    invocations = info.invocations
    if not info.output_primitive:
        raise UsageError("the geometry shader declares no output primitive")
    if invocations > MAX_INVOCATIONS or info.output_vertices > MAX_EMITTED:
        raise UsageError(
            f"a geometry shader has at most {MAX_INVOCATIONS} Invocations and {MAX_EMITTED} OutputVertices"
        )
    lanes = min(BATCH_LANES // max(info.output_vertices // 8, 1), stage.max_lanes)
    for batch in primitives.batches(max(lanes // invocations, 1)):
        primitive, invocation = np.divmod(np.arange(len(batch.ids) * invocations), invocations)
        built_ins: Values = {("PrimitiveId", 0): batch.ids[primitive], ("InvocationId", 0): invocation}
        emissions = stage.run(Gathered(built_ins, batch.values, batch.corners[:, primitive]), bindings).emissions
        topology = "point_list" if info.output_primitive == "points" else info.output_primitive
        for stream in sorted({emission.stream for emission in emissions if emission.values is not None}):
            own = [emission for emission in emissions if emission.stream == stream]
            yield _join(own, len(primitive), topology)._replace(stream=stream)


def _join(emissions: list[Emission], lanes: int, topology: str) -> Primitives:
    strip = np.arange(lanes) << 32  # Sorting by this puts lanes in order, and each lane's strips.
    parts, strips = [], []
    for emission in emissions:
        if emission.values is None:
            strip = strip + emission.mask
            continue
        mask = emission.mask
        strips.append(strip[mask])
        parts.append({slot: np.broadcast_to(value, lanes)[mask] for slot, value in emission.values.items()})
    keys = np.concatenate(strips)
    order = np.argsort(keys, kind="stable")
    _, starts, lengths = np.unique(keys[order], return_index=True, return_counts=True)
    corners = order[assemble(topology, starts, lengths)]
    values = concatenate(parts, [len(part) for part in strips])
    return Primitives(values, corners, values.get(("PrimitiveId", 0), np.zeros(len(keys), np.int32))[corners[0]])
