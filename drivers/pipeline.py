"""The drawing interface that the simulator and a real Vulkan device share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array, parse_format
from drivers.resources import Bindings, Image, PushConstants, Resources, TexelBuffer, as_bytes
from drivers.state import Attribute, State, Viewport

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


class Pipeline(ABC):
    """Compiled graphics shaders. `Driver.compile_graphics` makes one."""

    def __init__(self, stages: Iterable[str]) -> None:
        names = set(stages)
        self.tessellates = "tess_ctrl" in names
        if "vertex" not in names or self.tessellates != ("tess_eval" in names):
            raise UsageError("a graphics pipeline needs a vertex shader, and both tessellation shaders or neither")

    def draw(
        self,
        colors: Image | Sequence[Image] | Mapping[int, Image] = (),
        vertices: Mapping[int, Array | Attribute] | None = None,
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

        An array in `vertices` has a row for each vertex. `first_vertex` is added to each index.
        """
        state = state or State(topology="patch_list" if self.tessellates else "triangle_list")
        if self.tessellates != (state.topology == "patch_list"):
            raise UsageError("tessellation shaders and the patch_list topology go together")
        buffers = {location: VertexBuffer(location, given) for location, given in (vertices or {}).items()}
        if indices is not None:
            indices = np.asarray(indices).reshape(-1)
            if indices.dtype.kind not in "iu" or len(indices) < (count or 0):
                raise UsageError(
                    f"there are {len(indices)} indices of {indices.dtype}, expected {count or 'all'} integers"
                )
        if count is None:
            held = [buffer.count - first_vertex for buffer in buffers.values() if not buffer.per_instance]
            if indices is None and not held:
                raise UsageError("a draw without vertex buffers or indices needs a count")
            count = min(held) if indices is None else len(indices)
        if min(count, instances, first_instance) < 0 or count * instances > MAX_VERTICES:
            raise UsageError(
                f"the draw has {count:,} vertices in {instances:,} instances; the limit is {MAX_VERTICES:,}"
            )
        if not isinstance(colors, Mapping):
            colors = dict(enumerate(colors if isinstance(colors, Sequence) else [colors]))
        targets, bindings = Targets(colors, depth_stencil, size), Bindings.of(resources, push_constants)
        if count and instances:
            self.run(
                DrawCall(targets, state, bindings, buffers, indices, count, first_vertex, instances, first_instance)
            )

    @abstractmethod
    def run(self, call: DrawCall) -> None:
        """`draw`, once its arguments are checked and there is a vertex."""
