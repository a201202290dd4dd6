"""A simulated draw, from its vertices to the targets."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from drivers.inputs.signature import Signature
from drivers.pipeline import DrawCall, Pipeline
from drivers.resources import Bindings
from drivers.sim.checking.interfaces import check_draw, check_ranges
from drivers.sim.checking.report import Report
from drivers.sim.lanes import any_row
from drivers.sim.raster.fragments import Fragments, Rectangle, candidate_quads
from drivers.sim.raster.geometry import shade_geometry
from drivers.sim.raster.primitives import BATCH_LANES, Primitives
from drivers.sim.raster.shapes import Setup
from drivers.sim.raster.stage import Slot, Stage
from drivers.sim.raster.targets import Framebuffer
from drivers.sim.raster.tessellation import tessellate
from drivers.sim.raster.vertices import shade_vertices
from drivers.sim.stages.graphics import GraphicsStage

_MODES = ("shader_in", "shader_out")


class SimulatedPipeline(Pipeline):
    def __init__(self, stages: Mapping[str, GraphicsStage], robust: bool = False) -> None:
        super().__init__(stages, Signature([stage.source for stage in stages.values()]), robust)
        self.stages = stages

    def run(self, call: DrawCall) -> None:
        if any(stage.rehearsal for stage in self.stages.values()):
            _draw({name: stage.rehearsal or stage for name, stage in self.stages.items()}, call)
        _draw(self.stages, call)


def _draw(stages: Mapping[str, GraphicsStage], call: DrawCall) -> None:
    settings = [stage.program.settings for stage in stages.values()]
    policy = next((each.policy for each in settings if each.policy.rehearsal), settings[0].policy)
    last = next(name for name in ("geometry", "tess_eval", "vertex") if name in stages)

    def work(report: Report) -> None:
        if all(each.check for each in settings):
            for image in filter(None, [*call.targets.colors.values(), call.targets.depth_stencil]):
                report.save(image.data)
            for stage in stages.values():
                check_ranges(report, stage.program.settings.profile, stage.shader, call.bindings)
            check_draw(report, call, *({name: each.slots(mode) for name, each in stages.items()} for mode in _MODES))
        needed = _needed_to_rasterize(stages, last, call)
        _Draw({name: stage.during(report, needed if name == last else {}) for name, stage in stages.items()}).run(call)

    Report.run(policy, work)


def _needed_to_rasterize(stages: Mapping[str, GraphicsStage], last: str, call: DrawCall) -> dict[Slot, str]:
    """The outputs of the last stage before the rasteriser that matter, and how."""
    if call.state.rasterizer_discard or ("fragment" not in stages and call.targets.depth_stencil is None):
        return {}
    stage = stages[last]
    needed: dict[Slot, str] = {("Position", axis): "is the position of a vertex" for axis in range(4)}
    is_points = {"geometry": stage.info.output_primitive == "points", "vertex": call.state.topology == "point_list"}
    names = ["ClipDistance", "CullDistance", *["Layer"] * (call.targets.layers > 1)]
    names += ["PointSize"] * is_points.get(last, stage.info.point_mode)
    used = stage.slots("shader_out", in_blocks=False)
    return needed | {slot: f"is the {slot[0]} of a vertex" for slot in used if slot[0] in names}


class _Draw:
    def __init__(self, stages: Mapping[str, Stage]) -> None:
        self.stages = stages

    def run(self, call: DrawCall) -> None:
        # Positions may be anything at all. What is not finite is dropped where it matters.
        with np.errstate(all="ignore"):
            for primitives in self._primitives(call):
                if not call.state.rasterizer_discard:
                    for batch in primitives.batches(BATCH_LANES):
                        self._rasterize(batch, call)

    def _primitives(self, call: DrawCall) -> Iterator[Primitives]:
        stages = self.stages
        stream = shade_vertices(stages["vertex"], call)
        if "tess_ctrl" in stages:
            shaders = stages["tess_ctrl"], stages["tess_eval"]
            stream = (part for patches in stream for part in tessellate(*shaders, patches, call.bindings))
        for primitives in stream:
            if "geometry" in stages:
                yield from shade_geometry(stages["geometry"], primitives, call.bindings)
            else:
                yield primitives.without_adjacency()

    def _rasterize(self, primitives: Primitives, call: DrawCall) -> None:
        depth, samples = call.targets.depth_stencil, call.targets.samples
        setup = Setup(primitives, call.state, call.viewport, depth.format if depth else None)
        shapes = setup.shapes()
        bounds = _bounds(call, filled=len(shapes.corners) == 3)
        if bounds[0] >= bounds[2] or bounds[1] >= bounds[3]:
            return
        framebuffer = Framebuffer(call.targets, call.state)
        lanes = min(BATCH_LANES, self.stages["fragment"].max_lanes if "fragment" in self.stages else BATCH_LANES)
        for quads in candidate_quads(shapes, bounds, lanes // 4 // samples):
            self._shade(Fragments.cover(setup, shapes, quads, bounds, samples), framebuffer, call.bindings)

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
        for slot in framebuffer.tested_slots & outputs.values.keys():
            outputs.require(slot, any_row(coverage), f"is the {slot[0]} of a fragment")
        if ("SampleMask", 0) in outputs.values:
            mask = outputs.values["SampleMask", 0].astype(np.int64)
            coverage = coverage & (mask >> np.arange(len(coverage))[:, None] & 1).astype(bool)
        if not stage.info.early_fragment_tests:
            coverage = framebuffer.test(fragments, coverage, outputs.values)
        for slot in sorted(framebuffer.color_slots & outputs.values.keys(), key=str):
            outputs.require(slot, any_row(coverage), "reaches a pixel")
        framebuffer.write_colors(fragments, coverage, outputs.values)


def _bounds(call: DrawCall, filled: bool) -> Rectangle:
    """The viewport stands for the sides of the view volume. Wide points and lines can reach past them."""
    whole = (0, 0, call.targets.width, call.targets.height)
    areas = filter(None, [whole, call.state.scissor, call.viewport if filled else None])
    xs, ys = zip(*((sorted([x, x + w]), sorted([y, y + h])) for x, y, w, h, *_ in areas), strict=True)
    left, top = (math.ceil(max(start for start, _ in spans) - 0.5) for spans in (xs, ys))
    right, bottom = (math.ceil(min(end for _, end in spans) - 0.5) for spans in (xs, ys))
    return left, top, right, bottom
