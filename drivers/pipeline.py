"""The drawing interface that the simulator and a real Vulkan device share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from drivers.errors import ShortBuffer, Unsupported, UsageError
from drivers.formats import Array
from drivers.inputs.binding import Binder, PushConstants, Resources
from drivers.inputs.signature import Compiled, Signature
from drivers.inputs.vertices import VertexBuffer, vertex_buffers
from drivers.resources import Bindings, Image
from drivers.state import Attribute, State, Viewport

MAX_VERTICES = 1 << 22  # in one draw, over all of its instances


class Targets:
    """The images that a draw writes, and the area that they share. With no image at all, `size` gives it."""

    def __init__(self, colors: Mapping[int, Image], depth_stencil: Image | None, size: tuple[int, int] | None) -> None:
        self.colors = colors
        self.depth_stencil = depth_stencil
        images = [*colors.values()] + ([] if depth_stencil is None else [depth_stencil])
        if not all(isinstance(image, Image) for image in images):
            raise UsageError("a colour or depth target must be an Image; Image.of(array) makes one")
        if not images and size is None:
            raise UsageError("a draw needs a colour or depth target, or a size")
        for image in images:
            if (image is depth_stencil) != (image.format.channels[0].name in "DS"):
                raise UsageError(f"{image.format.name} is no {'depth' if image is depth_stencil else 'colour'} format")
            if not image.data.flags.writeable:
                raise UsageError(f"the target {image!r} is read-only, or made of an array that is not contiguous")
            if image.samples != images[0].samples:
                raise UsageError(f"one target has {image.samples} samples and another has {images[0].samples}")
        sizes = [(image.width, image.height) for image in images] + ([size] if size else [])
        self.width, self.height = (min(sides) for sides in zip(*sizes, strict=True))
        self.layers = min((image.layers * image.depth for image in images), default=1)
        self.samples = images[0].samples if images else 1


@dataclass
class DrawCall:
    """The checked arguments of `Pipeline.draw`."""

    targets: Targets
    state: State
    bindings: Bindings
    buffers: Mapping[int, VertexBuffer]
    indices: Array | None
    count: int
    first_vertex: int
    instances: int
    first_instance: int

    @property
    def viewport(self) -> Viewport:
        return Viewport(*self.state.viewport or (0, 0, self.targets.width, self.targets.height))

    def check_vertices(self) -> None:
        """Refuse a draw that would read past the end of a vertex buffer."""
        first, last = 0, self.count - 1
        if self.indices is not None:
            used = self.indices[: self.count]
            used = used[used != np.iinfo(used.dtype).max] if self.state.primitive_restart else used
            if not len(used):
                return
            first, last = int(used.min()), int(used.max())
        vertices = first + self.first_vertex, last + self.first_vertex
        for buffer in self.buffers.values():
            for index in [self.first_instance + self.instances - 1] if buffer.per_instance else vertices:
                if not 0 <= index < buffer.count:
                    which = f"{'instance' if buffer.per_instance else 'vertex'} {index}"
                    raise ShortBuffer(f"{which} reads {buffer.name}, whose buffer holds {buffer.count} values")


class Pipeline(Compiled, ABC):
    """Compiled graphics shaders, which `Driver.compile_graphics` makes. Printing it shows all that it takes."""

    def __init__(self, stages: Mapping[str, object], signature: Signature, robust: bool) -> None:
        self.signature = signature
        self.robust = robust
        self.tessellates = "tess_ctrl" in stages
        if "vertex" not in stages or self.tessellates != ("tess_eval" in stages):
            raise UsageError("a graphics pipeline needs a vertex shader, and both tessellation shaders or neither")
        for source in signature.sources:
            if any(each.slot.endswith("_VIEW_INDEX") and each.uses for each in source.shader.variables):
                raise Unsupported(f"multiview is not supported, and the {source.shader.stage} shader reads ViewIndex")

    def draw(
        self,
        colors: Image | Sequence[Image] | Mapping[int, Image] = (),
        vertices: Mapping[Any, Array | Attribute] | None = None,
        resources: Resources | None = None,
        *,
        state: State | None = None,
        depth_stencil: Image | None = None,
        push_constants: PushConstants | None = None,
        indices: Array | None = None,
        count: int | None = None,
        first_vertex: int = 0,
        instances: int = 1,
        first_instance: int = 0,
        size: tuple[int, int] | None = None,
    ) -> None:
        """Draw into `colors`, by location. `count` defaults to all the indices, or else all the vertices.

        `vertices` go by name or location, and an array there has a row for each vertex. `first_vertex` is added to each
        index. Resources and push constants are as for `Kernel.dispatch`.
        """
        state = state or State(topology="patch_list" if self.tessellates else "triangle_list")
        if self.tessellates != (state.topology == "patch_list"):
            raise UsageError("tessellation shaders and the patch_list topology go together")
        given = vertex_buffers(self.signature, vertices or {})
        buffers = {location: buffer for location, buffer in given.items() if buffer.is_read}
        binder = Binder(self.signature, resources, push_constants, given)
        if indices is not None:
            indices = np.asarray(indices).reshape(-1)
            if indices.dtype.kind not in "iu" or len(indices) < (count or 0):
                raise UsageError(
                    f"there are {len(indices)} indices of {indices.dtype}, expected {count or 'all'} integers"
                )
        if count is None:
            count = _vertex_count(given, buffers) - first_vertex if indices is None else len(indices)
        if min(count, instances, first_instance) < 0 or count * instances > MAX_VERTICES:
            raise UsageError(
                f"the draw has {count:,} vertices in {instances:,} instances; the limit is {MAX_VERTICES:,}"
            )
        if not isinstance(colors, Mapping):
            colors = dict(enumerate(colors if isinstance(colors, Sequence) else [colors]))
        targets, bindings = Targets(colors, depth_stencil, size), binder.bindings
        if count and instances:
            call = DrawCall(targets, state, bindings, buffers, indices, count, first_vertex, instances, first_instance)
            if not self.robust:
                call.check_vertices()
            self.run(call)
            binder.finish()

    @abstractmethod
    def run(self, call: DrawCall) -> None:
        """`draw`, once its arguments are checked and there is a vertex."""


def _vertex_count(given: Mapping[int, VertexBuffer], read: Mapping[int, VertexBuffer]) -> int:
    """That of the longest buffer, so that a shorter one is reported and does not cut the draw short."""
    for buffers in (read, given):
        if counts := [buffer.count for buffer in buffers.values() if buffer.stride and not buffer.per_instance]:
            return max(counts)
    raise UsageError("a draw without vertex buffers or indices needs a count")
