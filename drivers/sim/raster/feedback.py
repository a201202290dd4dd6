"""Transform feedback: the vertices of each primitive go into buffers, in order."""

from collections.abc import Mapping

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.sim.raster.primitives import Primitives
from drivers.sim.raster.stage import Slot
from drivers.sim.stages.interface import Capture


class Feedback:
    """`buffers` are bytes, by their XfbBuffer. `written` counts the bytes that each has taken."""

    def __init__(self, captures: list[Capture], buffers: Mapping[int, Array]) -> None:
        if unused := set(buffers) - {capture.buffer for capture in captures}:
            raise UsageError(f"no output is captured in feedback buffer {unused.pop()!r}")
        self._captures = [capture for capture in captures if capture.buffer in buffers]
        for scalar, buffer, stride, _ in self._captures:
            if scalar.offset + scalar.dtype.itemsize > stride:
                raise UsageError(
                    f"an output at byte {scalar.offset} of feedback buffer {buffer} passes its XfbStride of {stride}"
                )
        self.buffers = buffers
        self.rewind()

    def rewind(self) -> None:
        self.written = dict.fromkeys(self.buffers, 0)

    def needed(self) -> dict[int, dict[Slot, str]]:
        """By stream, the outputs that must be defined."""
        found: dict[int, dict[Slot, str]] = {}
        for scalar, buffer, _, stream in self._captures:
            found.setdefault(stream, {})[scalar.slot] = f"is captured in feedback buffer {buffer}"
        return found

    def record(self, primitives: Primitives) -> None:
        """A primitive that does not fit one of its stream's buffers goes into none of them."""
        captures = [capture for capture in self._captures if capture.stream == primitives.stream]
        strides = {capture.buffer: capture.stride for capture in captures}
        if not captures:
            return
        room = min((len(self.buffers[buffer]) - self.written[buffer]) // stride for buffer, stride in strides.items())
        vertices = primitives.corners[:, : room // len(primitives.corners)].T.ravel()
        for scalar, buffer, stride, _ in captures:
            if scalar.slot in primitives.values:
                rows = self.buffers[buffer][self.written[buffer] :][: len(vertices) * stride].reshape(-1, stride)
                numbers = primitives.values[scalar.slot][vertices, None]
                rows[:, scalar.offset : scalar.offset + numbers.itemsize] = numbers.view(np.uint8)
        for buffer, stride in strides.items():
            self.written[buffer] += len(vertices) * stride
