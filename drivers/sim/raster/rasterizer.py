"""From primitives to the targets: viewports, coverage, the fragment shader and the tests."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from drivers.formats import Array
from drivers.pipeline import Rendering
from drivers.sim.checking.report import Report
from drivers.sim.lanes import any_row
from drivers.sim.raster.fragments import Fragments, Rectangle, candidate_quads
from drivers.sim.raster.primitives import BATCH_LANES, Primitives
from drivers.sim.raster.shapes import Setup
from drivers.sim.raster.stage import Stage
from drivers.sim.raster.targets import Framebuffer


class Rasterizer:
    """Draws one view of a call. `stage` is the fragment shader, if there is one."""

    def __init__(self, stage: Stage | None, call: Rendering, report: Report) -> None:
        self.stage = stage
        self.call = call
        self.report = report
        self.framebuffer = Framebuffer(call.targets, call.state)

    def draw(self, primitives: Primitives) -> None:
        if self.call.state.rasterizer_discard or primitives.stream or not len(primitives.ids):
            return
        if self.call.view_mask:  # A view's number is that of its layer.
            view = np.broadcast_to(np.int32(self.call.bindings.view), primitives.corners.max() + 1)
            primitives = primitives._replace(values=primitives.values | {("Layer", 0): view, ("ViewIndex", 0): view})
        for batch in primitives.batches(BATCH_LANES):
            for viewport, part in self._by_viewport(batch):
                self._rasterize(part, viewport)

    def _by_viewport(self, primitives: Primitives) -> Iterator[tuple[int, Primitives]]:
        """Primitives keep their order wherever two of them could meet."""
        if ("ViewportIndex", 0) not in primitives.values:
            yield 0, primitives
            return
        index, count = primitives.values["ViewportIndex", 0][primitives.corners[0]], len(self.call.viewports)
        if (strays := (index < 0) | (index >= count)).any():
            stray = strays.argmax()
            self.report.refuse(
                "out-of-bounds", f"primitive {primitives.ids[stray]} is for viewport {index[stray]}, of {count}"
            )
            index = np.where(strays, 0, index)
        filled = len(primitives.corners) == 3 and self.call.state.polygon_mode == "fill"
        areas = [self._bounds(viewport, filled) for viewport in range(count)]
        order: Array = np.arange(len(index))
        if not any(_overlap(*pair) for pair in combinations(areas, 2)):
            order = np.argsort(index, kind="stable")
        for run in np.split(order, np.flatnonzero(np.diff(index[order])) + 1):
            yield int(index[run[0]]), primitives.take(run)

    def _bounds(self, viewport: int, filled: bool) -> Rectangle:
        """The viewport stands for the sides of the view volume. Wide points and lines can reach past them."""
        call = self.call
        areas = [call.whole, call.scissors[viewport], *[call.viewports[viewport]] * filled]
        xs, ys = zip(*((sorted([x, x + w]), sorted([y, y + h])) for x, y, w, h, *_ in areas), strict=True)
        left, top = (math.ceil(max(start for start, _ in spans) - 0.5) for spans in (xs, ys))
        right, bottom = (math.ceil(min(end for _, end in spans) - 0.5) for spans in (xs, ys))
        return left, top, right, bottom

    def _rasterize(self, primitives: Primitives, viewport: int) -> None:
        call = self.call
        depth, samples = call.targets.depth_stencil, call.targets.samples
        setup = Setup(primitives, call.state, call.viewports[viewport], depth.format if depth else None)
        shapes = setup.shapes()
        bounds = self._bounds(viewport, filled=len(shapes.corners) == 3)
        if not _overlap(bounds, bounds):
            return
        lanes = min(BATCH_LANES, self.stage.max_lanes if self.stage else BATCH_LANES)
        for quads in candidate_quads(shapes, bounds, lanes // 4 // samples):
            self._shade(Fragments.cover(setup, shapes, quads, bounds, samples))

    def _shade(self, fragments: Fragments) -> None:
        stage, framebuffer, bindings = self.stage, self.framebuffer, self.call.bindings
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
        for slot in framebuffer.tested_slots & outputs.values.keys():
            outputs.require(slot, any_row(coverage), f"is the {slot[0]} of a fragment")
        if ("SampleMask", 0) in outputs.values:
            mask = outputs.values["SampleMask", 0].astype(np.int64)
            coverage = coverage & ((mask >> np.arange(len(coverage))[:, None]) & 1).astype(bool)
        if not stage.info.early_fragment_tests:
            coverage = framebuffer.test(fragments, coverage, outputs.values)
        for slot in sorted(framebuffer.color_slots & outputs.values.keys(), key=str):
            outputs.require(slot, any_row(coverage), "reaches a pixel")
        framebuffer.write_colors(fragments, coverage, outputs.values)


def _overlap(a: Rectangle, b: Rectangle) -> bool:
    return max(a[0], b[0]) < min(a[2], b[2]) and max(a[1], b[1]) < min(a[3], b[3])
