"""Simulated draws: the stages before rasterisation, of vertices or of meshes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from drivers.errors import Unsupported
from drivers.inputs.signature import Signature
from drivers.pipeline import LAST_STAGES, DrawCall, MeshCall, MeshPipeline, Pipeline, Rendering, used_parts
from drivers.sim.checking.interfaces import check_draw
from drivers.sim.checking.report import Report
from drivers.sim.raster.assembly.geometry import shade_geometry
from drivers.sim.raster.assembly.meshes import assemble_meshes
from drivers.sim.raster.assembly.tessellation import tessellate
from drivers.sim.raster.assembly.vertices import shade_vertices
from drivers.sim.raster.feedback import Feedback
from drivers.sim.raster.primitives import Primitives
from drivers.sim.raster.rasterizer import Rasterizer
from drivers.sim.raster.stage import Slot
from drivers.sim.stages.compiled import CompiledStage, run_stages
from drivers.sim.stages.graphics import GraphicsStage
from drivers.sim.stages.interface import captures_of
from drivers.sim.stages.meshes import Launches, MeshGroups, MeshStage

_MODES = ("shader_in", "shader_out")
_Call = TypeVar("_Call", bound=Rendering)

# The flags of variables that ask for a fixed function that is not modelled, with SPIR-V's names.
_UNMODELLED_FLAGS = {
    "passthrough": "PassthroughNV",
    "per_view": "PerViewNV",
    "override_coverage": "OverrideCoverageNV",
    "viewport_relative": "ViewportRelativeNV",
    "secondary_viewport_relative": "SecondaryViewportRelativeNV",
    "tile_attachment": "TileAttachmentQCOM",
}


class SimulatedPipeline(Pipeline):
    def __init__(self, stages: Mapping[str, GraphicsStage], robust: bool = False) -> None:
        super().__init__(stages, _signature(stages.values()), robust)
        self.stages = stages

    def run(self, call: DrawCall) -> dict[int, int]:
        captures = captures_of(self.last_shader) if call.feedback and self.last_shader else []
        feedback = Feedback(captures, call.feedback)
        _draw(self.stages, call, _of_vertices, feedback)
        return feedback.written


class SimulatedMeshPipeline(MeshPipeline):
    """The task and mesh stages are `MeshStage`s, and the fragment stage is a `GraphicsStage`."""

    def __init__(self, stages: Mapping[str, CompiledStage]) -> None:
        super().__init__(stages, _signature(stages.values()))
        self.stages = stages

    def run(self, call: MeshCall) -> None:
        _draw(self.stages, call, _of_meshes, Feedback([], {}))


def _draw(
    compiled: Mapping[str, CompiledStage],
    call: _Call,
    primitives_of: Callable[[Mapping[str, Any], _Call], Iterator[Primitives]],
    feedback: Feedback,
) -> None:
    last = next(name for name in LAST_STAGES if name in compiled)

    def work(stages: Mapping[str, CompiledStage], report: Report) -> None:
        if all(stage.program.settings.check for stage in stages.values()):
            for memory in [*(image.data for image in call.targets.images), *feedback.buffers.values()]:
                report.save(memory)
            check_draw(report, call, *({name: each.slots(mode) for name, each in stages.items()} for mode in _MODES))
        feedback.rewind()
        needed = feedback.needed()
        needed[0] = needed.get(0, {}) | _needed_to_rasterize(stages[last], "fragment" in stages, call)
        running: dict[str, Any] = {
            name: each.during(report, needed if name == last else {}) for name, each in stages.items()
        }
        # Positions may be anything at all. What is not finite is dropped where it matters.
        with np.errstate(all="ignore"):
            for view in call.views():
                rasterizer = Rasterizer(running.get("fragment"), view, report)
                for primitives in primitives_of(running, view):
                    feedback.record(primitives)
                    rasterizer.draw(primitives)

    run_stages(compiled, call.bindings, work, (call.targets.width, call.targets.height))


def _needed_to_rasterize(stage: CompiledStage, shades: bool, call: Rendering) -> dict[Slot, str]:
    """The outputs of the last stage before the rasteriser that matter, and how."""
    if call.state.rasterizer_discard or (not shades and call.targets.depth_stencil is None):
        return {}
    info = stage.shader.info
    is_points = info["point_mode"] or "POINTS" in (info["output_primitive"], info["primitive_type"])
    is_points |= info["stage"] == "vertex" and call.state.topology == "point_list"
    needed: dict[Slot, str] = {("Position", axis): "is the position of a vertex" for axis in range(4)}
    names = ["ClipDistance", "CullDistance", *["Layer"] * (call.targets.layers > 1), *["PointSize"] * is_points]
    names += ["ViewportIndex"] * (len(call.viewports) > 1)
    used = stage.slots("shader_out", in_blocks=False)
    return needed | {slot: f"is the {slot[0]} of a vertex" for slot in used if slot[0] in names}


def _of_vertices(stages: Mapping[str, GraphicsStage], call: DrawCall) -> Iterator[Primitives]:
    stream = shade_vertices(stages["vertex"], call)
    if "tess_ctrl" in stages:
        shaders = stages["tess_ctrl"], stages["tess_eval"]
        stream = (part for patches in stream for part in tessellate(*shaders, patches, call.bindings))
    for primitives in stream:
        if "geometry" in stages:
            yield from shade_geometry(stages["geometry"], primitives, call.bindings)
        else:
            yield primitives.without_adjacency()


def _of_meshes(stages: Mapping[str, MeshStage], call: MeshCall) -> Iterator[Primitives]:
    launched: Iterable[Launches] = [drawn := Launches(np.array(call.groups)[:, None])]
    if "task" in stages:
        launched = map(MeshGroups.launches, stages["task"].run(drawn, call.bindings))
    for launches in launched:
        yield from map(assemble_meshes, stages["mesh"].run(launches, call.bindings))


def _signature(stages: Iterable[CompiledStage]) -> Signature:
    """Refuses the shaders that rely on what the fixed functions here would pass over."""
    sources = [stage.source for stage in stages]
    for shader in (source.shader for source in sources):
        flags = {
            flag
            for part in used_parts(shader, lambda part: bool(part.flags & _UNMODELLED_FLAGS.keys()))
            for flag in part.flags
        }
        asked = [name for flag, name in _UNMODELLED_FLAGS.items() if flag in flags]
        asked += ["PixelCenterInteger"] * shader.info["pixel_center_integer"]
        if asked:
            raise Unsupported(f"the {shader.stage} shader has {asked[0]}, which is not simulated")
    return Signature(sources)
