"""Indices, vertex input and the vertex shader."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.inputs.vertices import VertexBuffer
from drivers.pipeline import DrawCall
from drivers.sim.raster.primitives import BATCH_LANES, Primitives, assemble, concatenate
from drivers.sim.raster.stage import Inputs, Interpolation, Slot, Stage, Values, convert


def _fetch(buffer: VertexBuffer, index: Array) -> Array:
    """Values, shaped (4, lanes). Only a robust draw gets here with an index outside the buffer, which reads zero."""
    inside = (index >= 0) & (index < buffer.count)
    texels = np.zeros((len(index), buffer.format.size), np.uint8)
    texels[inside] = buffer.data[index[inside, None] * buffer.stride + np.arange(buffer.format.size)]
    return buffer.format.unpack(texels)


class _VertexInputs(Inputs):
    def __init__(self, call: DrawCall, vertex: Array, instance: Array) -> None:
        built_ins: Values = {
            ("VertexIndex", 0): vertex,
            ("InstanceIndex", 0): instance,
            ("BaseVertex", 0): np.full(len(vertex), call.first_vertex),
            ("IndexedBaseVertex", 0): np.full(len(vertex), 0 if call.indices is None else call.first_vertex),
            ("BaseInstance", 0): np.full(len(vertex), call.first_instance),
        }
        super().__init__(len(vertex), built_ins)
        self.call = call

    def read(
        self, slot: Slot, dtype: np.dtype[Any], interpolation: Interpolation = "smooth", offset: Array | None = None
    ) -> Array:
        location = slot[0]
        if isinstance(location, int) and slot not in self.values:
            wide = dtype.itemsize == 8
            # The second half of a dvec3 or dvec4 takes the next location.
            buffer = self.call.buffers.get(location) or (self.call.buffers.get(location - 1) if wide else None)
            if buffer is None:
                raise UsageError(f"the vertex shader reads location {location}, and no vertex buffer is bound to it")
            index = self.values["InstanceIndex" if buffer.per_instance else "VertexIndex", 0]
            for component, value in enumerate(_fetch(buffer, index)):
                if wide and buffer.location + component // 2 == location:
                    self.values[location, component % 2 * 2] = value
                elif not wide:
                    self.values[location, component] = value
        return convert(self.values.get(slot, np.zeros(self.lanes, dtype)), dtype)


def shade_vertices(stage: Stage, call: DrawCall) -> Iterator[Primitives]:
    """Each vertex that a primitive uses is shaded once an instance."""
    state = call.state
    indices = np.arange(call.count) if call.indices is None else call.indices[: call.count]
    breaks = np.zeros(0, np.int64)
    if state.primitive_restart and call.indices is not None:
        breaks = np.flatnonzero(indices == np.iinfo(indices.dtype).max)
    starts = np.append(0, breaks + 1)
    places = assemble(state.topology, starts, np.append(breaks, call.count) - starts, state.patch_control_points)
    used, corners = np.unique(indices[places].astype(np.int64) + call.first_vertex, return_inverse=True)
    if not len(used):
        return

    lanes = min(BATCH_LANES, stage.max_lanes)
    together = max(lanes // len(used), 1)
    for first in range(0, call.instances, together):
        instances = np.arange(first, min(first + together, call.instances))
        vertex, instance = np.tile(used, len(instances)), np.repeat(instances + call.first_instance, len(used))
        batches = [
            _VertexInputs(call, vertex[start : start + lanes], instance[start : start + lanes])
            for start in range(0, len(vertex), lanes)
        ]
        outputs = [stage.run(inputs, call.bindings).values for inputs in batches]
        values = concatenate(outputs, [inputs.lanes for inputs in batches])
        shifted = corners.reshape(len(places), 1, -1) + (instances - first)[:, None] * len(used)
        yield Primitives(values, shifted.reshape(len(places), -1), np.tile(np.arange(places.shape[1]), len(instances)))
