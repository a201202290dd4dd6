"""A script's clears and draws, on the graphics pipeline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from drivers import pipeline as call
from drivers.amber.model import Draw, Grid, Pipeline
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.pipeline import MAX_VERTICES
from drivers.resources import Image
from drivers.sim.raster import targets
from drivers.state import Attribute

# Amber's order of the corners of a rectangle and of a grid's cell, as (right, bottom).
_STRIP = [(0, 1), (0, 0), (1, 1), (1, 0)]
_CELL = [(1, 1), (0, 1), (0, 0), (1, 1), (0, 0), (1, 0)]


def _colors(pipeline: Pipeline) -> dict[int, Image]:
    colors = pipeline.colors.items()
    return {location: color.buffer.image().view(color.level, 1) for location, color in colors if color.buffer}


def _resolve(pipeline: Pipeline, colors: dict[int, Image]) -> Image:
    """End the render pass, and give the picture."""
    multisampled = [image for image in colors.values() if image.samples > 1]
    resolved = [buffer.image() for buffer in pipeline.resolves]
    for source, target in zip(multisampled, resolved, strict=False):
        targets.resolve(source, target)
    return resolved[0] if resolved else colors[min(colors)]


def clear(pipeline: Pipeline, color: Sequence[float] = (0, 0, 0, 0), depth: float = 1.0, stencil: int = 0) -> Image:
    colors = _colors(pipeline)
    for image in colors.values():
        image.write(np.array(color, np.float64))
    if pipeline.depth_stencil:
        targets.clear_depth_stencil(pipeline.depth_stencil.image(), depth, stencil)
    return _resolve(pipeline, colors)


def draw(command: Draw, compiled: call.Pipeline, bindings: dict[str, Any], unrestricted: bool) -> Image:
    pipeline, indices = command.pipeline, None
    vertices: dict[int, Array | Attribute] = {
        location: Attribute(source.buffer.data, *source[1:]) for location, source in pipeline.vertex_data.items()
    }
    if command.indexed:
        if pipeline.indices is None:
            raise UsageError("the draw is indexed, and the pipeline has no indices")
        indices = pipeline.indices.data.view(f"u{pipeline.indices.element.scalars[0].dtype.itemsize}")
    count = command.count
    if count is None and indices is not None:
        count = len(indices) - command.first
    elif count is None and not command.grid:  # A script's buffers may differ in length, and the shortest decides.
        held = [source.length for source in pipeline.vertex_data.values() if not source.per_instance]
        count = min(held) - command.first if held else None
    colors = _colors(pipeline)
    compiled.draw(
        colors,
        {0: Attribute(_corners(command.grid, pipeline.size), "R32G32_SFLOAT")} if command.grid else vertices,
        state=replace(command.state, depth_range_unrestricted=unrestricted),
        count=count,
        indices=indices,
        depth_stencil=pipeline.depth_stencil.image() if pipeline.depth_stencil else None,
        first_vertex=command.first,  # For an indexed draw too: Amber adds it to each index.
        instances=command.instances,
        first_instance=command.first_instance,
        size=pipeline.size,
        **bindings,
    )
    return _resolve(pipeline, colors)


def _corners(grid: Grid, size: tuple[int, int]) -> Array:
    columns, rows = grid.cells or (1, 1)
    if columns * rows * len(_CELL) > MAX_VERTICES:
        raise UsageError(f"the grid has more than {MAX_VERTICES:,} vertices")
    cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1).reshape(-1, 1, 2)
    fractions = (cells + (_CELL if grid.cells else _STRIP)).reshape(-1, 2) / (columns, rows)
    with np.errstate(all="ignore"):
        corners = grid.rectangle[:2] + fractions * grid.rectangle[2:]
        placed: Array = corners / size * 2 - 1 if grid.in_pixels else corners
        return placed.astype(np.float32)
