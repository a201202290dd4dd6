"""Indices, vertex input and the vertex shader."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from drivers.errors import ExecutionError, UsageError
from drivers.formats import Array, parse_format
from drivers.graphics.primitives import BATCH_LANES, Primitives, assemble, concatenate
from drivers.graphics.state import Attribute, State
from drivers.resources import Bindings, TexelBuffer, as_bytes
from drivers.stage import Inputs, Interpolation, Slot, Stage, Values, convert

MAX_VERTICES = 1 << 22  # in one draw, over all of its instances


class VertexBuffer:
    """A checked attribute. `count` is how many values of it the buffer holds."""

    def __init__(self, location: int, given: Attribute | Array) -> None:
        if not isinstance(given, Attribute | np.ndarray):
            raise UsageError(f"location {location} holds a {type(given).__name__}, expected a NumPy array or Attribute")
        attribute = given if isinstance(given, Attribute) else Attribute(given, TexelBuffer(given).format)
        self.location = location
        self.format = parse_format(attribute.format) if isinstance(attribute.format, str) else attribute.format
        self.stride = self.format.size if attribute.stride is None else attribute.stride
        if min(self.stride, attribute.offset) < 0:
            raise UsageError(f"location {location} has a negative offset or stride")
        self.per_instance = attribute.per_instance
        self.data = as_bytes(attribute.data, f"location {location}")[attribute.offset :]
        room = self.data.size - self.format.size
        self.count = 0 if room < 0 else room // self.stride + 1 if self.stride else 1 << 32

    def fetch(self, index: Array, robust: bool) -> Array:
        """Values, shaped (4, lanes)."""
        inside = (index >= 0) & (index < self.count)
        if not robust and not inside.all():
            which = f"{'instance' if self.per_instance else 'vertex'} {index[~inside][0]}"
            raise ExecutionError(f"{which} reads location {self.location}, whose buffer holds {self.count} values")
        texels = np.zeros((len(index), self.format.size), np.uint8)
        texels[inside] = self.data[index[inside, None] * self.stride + np.arange(self.format.size)]
        return self.format.unpack(texels)


@dataclass
class DrawCall:
    count: int
    first_vertex: int
    instances: int
    first_instance: int
    indices: Array | None
    buffers: Mapping[int, VertexBuffer]
    robust: bool


class _VertexInputs(Inputs):
    def __init__(self, call: DrawCall, vertex: Array, instance: Array) -> None:
        built_ins: Values = {
            ("VertexIndex", 0): vertex,
            ("InstanceIndex", 0): instance,
            ("BaseVertex", 0): np.full(len(vertex), call.first_vertex),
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
            for component, value in enumerate(buffer.fetch(index, self.call.robust)):
                if wide and buffer.location + component // 2 == location:
                    self.values[location, component % 2 * 2] = value
                elif not wide:
                    self.values[location, component] = value
        return convert(self.values.get(slot, np.zeros(self.lanes, dtype)), dtype)


def shade_vertices(stage: Stage, call: DrawCall, state: State, bindings: Bindings) -> Iterator[Primitives]:
    """Each vertex that a primitive uses is shaded once an instance."""
    if call.count * call.instances > MAX_VERTICES:
        raise UsageError(f"the draw has {call.count * call.instances:,} vertices, and the limit is {MAX_VERTICES:,}")
    indices = np.arange(call.count) if call.indices is None else call.indices[: call.count]
    if len(indices) < call.count:
        raise UsageError(f"the draw takes {call.count} indices, and the buffer holds {len(indices)}")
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
        outputs = [stage.run(inputs, bindings).values for inputs in batches]
        values = concatenate(outputs, [inputs.lanes for inputs in batches])
        shifted = corners.reshape(len(places), 1, -1) + (instances - first)[:, None] * len(used)
        yield Primitives(values, shifted.reshape(len(places), -1), np.tile(np.arange(places.shape[1]), len(instances)))
