"""The drawing interface that the simulator and a real Vulkan device share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

import nir
from drivers.errors import MismatchError, UsageError
from drivers.formats import Array
from drivers.inputs.binding import Binder, PushConstants, Resources, three_counts
from drivers.inputs.signature import Compiled, Signature
from drivers.inputs.vertices import VertexBuffer, vertex_buffers
from drivers.resources import Bindings, Image, as_bytes
from drivers.state import MAX_VIEWS, Attribute, Scissor, State, Viewport
from nir.views.datatypes import unwrap

MAX_VERTICES = 1 << 22  # in one draw, over all of its instances
LAST_STAGES = ("mesh", "geometry", "tess_eval", "vertex")  # The first that a pipeline has feeds the rasteriser.

Colors = Image | Sequence[Image] | Mapping[int, Image]  # by location


class Targets:
    """The images that a draw writes, and the area that they share. With no image at all, `size` gives it."""

    def __init__(self, colors: Colors, depth_stencil: Image | None, size: tuple[int, int] | None) -> None:
        if not isinstance(colors, Mapping):
            colors = dict(enumerate(colors if isinstance(colors, Sequence) else [colors]))
        self.colors = colors
        self.depth_stencil = depth_stencil
        images = self.images = [*colors.values()] + ([] if depth_stencil is None else [depth_stencil])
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
class Rendering:
    """The checked arguments that every draw has. A `view_mask` of 0 draws without multiview."""

    targets: Targets
    state: State
    bindings: Bindings
    view_mask: int

    @property
    def whole(self) -> Scissor:
        return 0, 0, self.targets.width, self.targets.height

    @property
    def viewports(self) -> list[Viewport]:
        return [Viewport(*each) for each in self.state.viewports or [self.state.viewport or Viewport(*self.whole)]]

    @property
    def scissors(self) -> list[Scissor]:
        return list(self.state.scissors) or [self.state.scissor or self.whole] * len(self.viewports)

    def views(self) -> list[Self]:
        """The call once for each view, which its bindings name."""
        numbers = [view for view in range(MAX_VIEWS) if (self.view_mask >> view) & 1]
        return [replace(self, bindings=replace(self.bindings, view=view)) for view in numbers] or [self]


@dataclass
class MeshCall(Rendering):
    groups: tuple[int, int, int]


@dataclass
class DrawCall(Rendering):
    """The checked arguments of `Pipeline.draw`. `feedback` holds bytes."""

    buffers: Mapping[int, VertexBuffer]
    indices: Array | None
    count: int
    first_vertex: int
    instances: int
    first_instance: int
    feedback: Mapping[int, Array]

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
                    raise MismatchError(f"{which} reads {buffer.name}, whose buffer holds {buffer.count} values")


class _Drawing(Compiled):
    """What pipelines of vertices and of meshes share."""

    @property
    def last_shader(self) -> nir.Shader | None:
        """The one before rasterisation. It is None if only a device can take the modules."""
        shaders = {source.shader.stage: source.shader for source in self.signature.sources}
        return next((shaders[stage] for stage in LAST_STAGES if stage in shaders), None)

    def _view_mask(self, state: State, targets: Targets) -> int:
        mask = state.view_mask
        if mask is None:
            shaders = (source.shader for source in self.signature.sources)
            has_views = targets.layers > 1 and any(_uses_slot(shader, "_VIEW_INDEX") for shader in shaders)
            mask = (1 << min(targets.layers, MAX_VIEWS)) - 1 if has_views else 0
        if targets.images and mask >> targets.layers:
            raise UsageError(f"view_mask is {mask:#b}, and the targets have {targets.layers} layers")
        if mask and self.last_shader and _uses_slot(self.last_shader, "VARYING_SLOT_LAYER"):
            raise UsageError("a shader writes Layer, which multiview does not allow; view_mask=0 turns that off")
        return mask


class MeshPipeline(_Drawing, ABC):
    """Compiled task, mesh and fragment shaders, which `Driver.compile_mesh` makes."""

    def __init__(self, stages: Mapping[str, object], signature: Signature) -> None:
        if "mesh" not in stages:
            raise UsageError("a mesh pipeline needs a mesh shader")
        self.signature = signature

    def draw(
        self,
        colors: Colors = (),
        groups: int | Sequence[int] = 1,
        resources: Resources | None = None,
        *,
        state: State | None = None,
        depth_stencil: Image | None = None,
        push_constants: PushConstants | None = None,
        size: tuple[int, int] | None = None,
    ) -> None:
        """Run `groups` workgroups of the task shader, or else the mesh shader. The rest is as for `Pipeline.draw`."""
        counts, state, targets = three_counts(groups, "groups"), state or State(), Targets(colors, depth_stencil, size)
        binder = Binder(self.signature, resources, push_constants)
        if all(counts):
            self.run(MeshCall(targets, state, binder.bindings, self._view_mask(state, targets), counts))
            binder.finish()

    @abstractmethod
    def run(self, call: MeshCall) -> None:
        """`draw`, once its arguments are checked and no count is zero."""


class Pipeline(_Drawing, ABC):
    """Compiled graphics shaders, which `Driver.compile_graphics` makes. Printing it shows all that it takes."""

    def __init__(self, stages: Mapping[str, object], signature: Signature, robust: bool) -> None:
        self.signature = signature
        self.robust = robust
        self.tessellates = "tess_ctrl" in stages
        if "vertex" not in stages or self.tessellates != ("tess_eval" in stages):
            raise UsageError("a graphics pipeline needs a vertex shader, and both tessellation shaders or neither")

    def draw(
        self,
        colors: Colors = (),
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
        feedback: Mapping[int, Array] | None = None,
    ) -> dict[int, int]:
        """Draw into `colors`, by location. `count` defaults to all the indices, or else all the vertices.

        `vertices` go by name or location, and an array there has a row for each vertex. `first_vertex` is added to each
        index. Resources and push constants are as for `Kernel.dispatch`. `feedback` has an array for each transform
        feedback buffer, and the result tells how many bytes were written to each.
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
        targets = Targets(colors, depth_stencil, (1, 1) if state.rasterizer_discard else size)
        rendering = targets, state, binder.bindings, self._view_mask(state, targets)
        captured = self._feedback(feedback or {})
        call = DrawCall(*rendering, buffers, indices, count, first_vertex, instances, first_instance, captured)
        if captured and call.view_mask:
            raise UsageError("transform feedback and multiview do not go together")
        if not count or not instances:
            return dict.fromkeys(captured, 0)
        if not self.robust:
            call.check_vertices()
        written = self.run(call)
        binder.finish()
        return written

    @abstractmethod
    def run(self, call: DrawCall) -> dict[int, int]:
        """`draw`, once its arguments are checked and there is a vertex."""

    def _feedback(self, given: Mapping[int, Array]) -> dict[int, Array]:
        if not isinstance(given, Mapping):
            raise UsageError(f"feedback is a {type(given).__name__}, expected a dict of arrays by XfbBuffer")
        if given and self.last_shader and not self.last_shader.info["has_transform_feedback_varyings"]:
            raise UsageError(f"feedback is given, and the {self.last_shader.stage} shader captures no outputs")
        for number, array in given.items():
            if not isinstance(array, np.ndarray) or not array.flags.writeable:
                raise UsageError(f"feedback buffer {number} must be a NumPy array that can be written")
        return {number: as_bytes(array, f"feedback buffer {number}") for number, array in given.items()}


def used_parts(shader: nir.Shader, wanted: Callable[[nir.Variable], bool]) -> Iterator[nir.Variable]:
    """Those of some variables and members that an instruction refers to. Compilers declare built-in blocks whole."""
    for whole in (variable for variable in shader.variables if variable.uses):
        if wanted(whole):
            yield whole
        if any(map(wanted, whole.members)):
            block, derefs = unwrap(whole.type)[0], (each for each in shader.instrs() if isinstance(each, nir.Deref))
            used = {
                deref.member for deref in derefs if isinstance(deref.parent, nir.Deref) and deref.parent.type == block
            }
            yield from (member for index, member in enumerate(whole.members) if index in used and wanted(member))


def _uses_slot(shader: nir.Shader, ending: str) -> bool:
    return next(used_parts(shader, lambda part: part.slot.endswith(ending)), None) is not None


def _vertex_count(given: Mapping[int, VertexBuffer], read: Mapping[int, VertexBuffer]) -> int:
    """That of the longest buffer, so that a shorter one is reported and does not cut the draw short."""
    for buffers in (read, given):
        if counts := [buffer.count for buffer in buffers.values() if buffer.stride and not buffer.per_instance]:
            return max(counts)
    raise UsageError("a draw without vertex buffers or indices needs a count")
