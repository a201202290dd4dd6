"""A draw, from its arguments to the targets."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.graphics.fragments import Fragments, Rectangle, candidate_quads
from drivers.graphics.geometry import shade_geometry
from drivers.graphics.primitives import BATCH_LANES, Primitives
from drivers.graphics.shapes import Setup
from drivers.graphics.state import Attribute, State, Viewport
from drivers.graphics.targets import Framebuffer
from drivers.graphics.tessellation import tessellate
from drivers.graphics.vertices import DrawCall, VertexBuffer, shade_vertices
from drivers.resources import Bindings, Image, PushConstants, Resources
from drivers.stage import Stage


class GraphicsPipeline:
    """Compiled stages, by name, and the state to draw with. `Simulator.compile_graphics` makes one."""

    def __init__(self, stages: Mapping[str, Stage], state: State | None = None, *, robust: bool = False) -> None:
        self.stages = stages
        self.state = state or State()
        self.robust = robust
        if "vertex" not in stages:
            raise UsageError("a graphics pipeline needs a vertex shader")
        if len({"tess_ctrl" in stages, "tess_eval" in stages, self.state.topology == "patch_list"}) > 1:
            raise UsageError("the two tessellation shaders and the patch_list topology go together")

    def draw(
        self,
        colors: Image | Sequence[Image] | Mapping[int, Image] = (),
        vertices: Mapping[int, Array | Attribute] | None = None,
        resources: Resources | None = None,
        *,
        count: int | None = None,
        indices: Array | None = None,
        depth_stencil: Image | None = None,
        push_constants: PushConstants | None = None,
        first_vertex: int = 0,
        instances: int = 1,
        first_instance: int = 0,
        size: tuple[int, int] | None = None,
    ) -> None:
        """Draw into `colors`, by location. `count` defaults to all the indices, or else all the vertices.

        An array in `vertices` has a row for each vertex. `first_vertex` is added to each index.
        """
        buffers = {location: VertexBuffer(location, given) for location, given in (vertices or {}).items()}
        if indices is not None:
            indices = np.asarray(indices).reshape(-1)
            if indices.dtype.kind not in "iu":
                raise UsageError(f"the indices are {indices.dtype}, expected integers")
        if count is None:
            held = [buffer.count - first_vertex for buffer in buffers.values() if not buffer.per_instance]
            if indices is None and not held:
                raise UsageError("a draw without vertex buffers or indices needs a count")
            count = min(held) if indices is None else len(indices)
        if min(count, instances, first_instance) < 0:
            raise UsageError(f"the draw has {count} vertices and {instances} instances from {first_instance} on")

        if not isinstance(colors, Mapping):
            colors = dict(enumerate(colors if isinstance(colors, Sequence) else [colors]))
        framebuffer = Framebuffer(colors, depth_stencil, self.state, size)
        call = DrawCall(count, first_vertex, instances, first_instance, indices, buffers, self.robust)
        bindings = Bindings.of(resources, push_constants)
        # Positions may be anything at all. What is not finite is dropped where it matters.
        with np.errstate(all="ignore"):
            for primitives in self._primitives(call, bindings):
                if not self.state.rasterizer_discard:
                    for batch in primitives.batches(BATCH_LANES):
                        self._rasterize(batch, framebuffer, bindings)

    def _primitives(self, call: DrawCall, bindings: Bindings) -> Iterator[Primitives]:
        stages = self.stages
        for assembled in shade_vertices(stages["vertex"], call, self.state, bindings):
            tessellated = "tess_ctrl" in stages
            for part in (
                tessellate(stages["tess_ctrl"], stages["tess_eval"], assembled, bindings)
                if tessellated
                else [assembled]
            ):
                if "geometry" in stages:
                    yield from shade_geometry(stages["geometry"], part, bindings)
                else:
                    yield part.without_adjacency()

    def _rasterize(self, primitives: Primitives, framebuffer: Framebuffer, bindings: Bindings) -> None:
        state, depth = self.state, framebuffer.depth_stencil
        viewport = Viewport(*state.viewport or (0, 0, framebuffer.width, framebuffer.height))
        setup = Setup(primitives, state, viewport, depth.format if depth else None)
        shapes = setup.shapes()
        bounds = self._bounds(framebuffer, viewport if len(shapes.corners) == 3 else None)
        if bounds[0] >= bounds[2] or bounds[1] >= bounds[3]:
            return
        lanes = min(BATCH_LANES, self.stages["fragment"].max_lanes if "fragment" in self.stages else BATCH_LANES)
        for quads in candidate_quads(shapes, bounds, lanes // 4 // framebuffer.samples):
            self._shade(Fragments.cover(setup, shapes, quads, bounds, framebuffer.samples), framebuffer, bindings)

    def _bounds(self, framebuffer: Framebuffer, viewport: Viewport | None) -> Rectangle:
        """The viewport stands for the sides of the view volume. Wide points and lines can reach past them."""
        areas = filter(None, [(0, 0, framebuffer.width, framebuffer.height), self.state.scissor, viewport])
        xs, ys = zip(*((sorted([x, x + w]), sorted([y, y + h])) for x, y, w, h, *_ in areas), strict=True)
        left, top = (math.ceil(max(start for start, _ in spans) - 0.5) for spans in (xs, ys))
        right, bottom = (math.ceil(min(end for _, end in spans) - 0.5) for spans in (xs, ys))
        return left, top, right, bottom

    def _shade(self, fragments: Fragments, framebuffer: Framebuffer, bindings: Bindings) -> None:
        stage = self.stages.get("fragment")
        if stage is None:
            framebuffer.test(fragments, fragments.coverage, {})
            return
        if stage.info.sample_shading:
            fragments = fragments.by_sample()
        if stage.info.early_fragment_tests:
            fragments = fragments.covering(framebuffer.test(fragments, fragments.coverage, {}))
            if stage.info.post_depth_coverage:
                fragments.sample_mask = fragments.coverage
        if not fragments.lanes:
            return
        outputs = stage.run(fragments, bindings)
        coverage = fragments.coverage if outputs.killed is None else fragments.coverage & ~outputs.killed
        if ("SampleMask", 0) in outputs.values:
            mask = outputs.values["SampleMask", 0].astype(np.int64)
            coverage = coverage & (mask >> np.arange(len(coverage))[:, None] & 1).astype(bool)
        if not stage.info.early_fragment_tests:
            coverage = framebuffer.test(fragments, coverage, outputs.values)
        framebuffer.write_colors(fragments, coverage, outputs.values)
