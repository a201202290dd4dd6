"""The two tessellation shaders, and the tessellator between them (Vulkan, "Tessellation")."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array
from drivers.resources import Bindings
from drivers.sim.raster.primitives import BATCH_LANES, Gathered, Primitives
from drivers.sim.raster.stage import Outputs, Stage, Values, origin_slot
from drivers.state import MAX_PATCH_SIZE

MAX_LEVEL = 64

_GRID = 1 << 22  # Coordinates are multiples of its inverse, so that 1 - x is exact and shared edges match.
_JUST_OVER_ONE = 1 + 2.0**-10
_OUTER_LEVELS = {"isolines": 2, "triangles": 3, "quads": 4}
_LEVELS = [("TessLevelOuter", index) for index in range(4)] + [("TessLevelInner", index) for index in range(2)]

Point = tuple[float, float]


class Mode(NamedTuple):
    domain: str
    spacing: str
    ccw: bool
    point_mode: bool


class Pattern(NamedTuple):
    coordinates: Array  # (u, v, w) by vertices
    corners: Array


def tessellate(control: Stage, evaluation: Stage, patches: Primitives, bindings: Bindings) -> Iterator[Primitives]:
    first, second = control.info, evaluation.info  # Either shader can declare each mode.
    spacing = first.spacing or second.spacing or "equal"
    mode = Mode(first.domain or second.domain, spacing, first.ccw or second.ccw, first.point_mode or second.point_mode)
    size = first.output_vertices
    if not mode.domain:
        raise UsageError("neither tessellation shader declares Triangles, Quads or Isolines")
    if not 1 <= size <= MAX_PATCH_SIZE:
        raise UsageError(f"the tessellation control shader has {size} OutputVertices, expected 1 to {MAX_PATCH_SIZE}")
    for batch in patches.batches(max(min(BATCH_LANES, control.max_lanes) // size, 1)):
        patch, invocation = np.divmod(np.arange(len(batch.ids) * size), size)
        built_ins = _patch_built_ins(batch.ids[patch], len(batch.corners)) | {("InvocationId", 0): invocation}
        result = control.run(Gathered(built_ins, batch.values, batch.corners[:, patch]), bindings)
        outputs = result.values
        _require_levels(result, mode.domain, len(batch.ids), size)
        levels = np.array([outputs.get(slot, np.zeros(len(batch.ids))) for slot in _LEVELS], np.float64)
        pending: dict[int, Pattern] = {}
        vertices = 0
        for index, own_levels in enumerate(levels.T.tolist()):
            if pattern := subdivide(mode, tuple(own_levels)):
                pending[index] = pattern
                vertices += pattern.coordinates.shape[1]
            if pending and (vertices >= min(BATCH_LANES, evaluation.max_lanes // 2) or index == len(batch.ids) - 1):
                yield _evaluate(evaluation, pending, outputs, batch.ids, size, bindings)
                pending, vertices = {}, 0


def _require_levels(outputs: Outputs, domain: str, patches: int, size: int) -> None:
    """One outer level of zero discards a patch, whatever the others are."""
    outer, kept = _LEVELS[: _OUTER_LEVELS[domain]], np.ones(patches, bool)
    for slot in outer:
        kept &= (outputs.values.get(slot, 1) > 0) | (outputs.values.get(origin_slot(slot), 0) != 0)
    for slot in outer + _LEVELS[4 : len(outer) + 2]:
        outputs.require(slot, kept.repeat(size), "is a tessellation level")


def _patch_built_ins(ids: Array, size: int) -> Values:
    return {("PrimitiveId", 0): ids, ("PatchVertices", 0): np.full(len(ids), size)}


def _evaluate(
    stage: Stage, patterns: dict[int, Pattern], outputs: Values, ids: Array, size: int, bindings: Bindings
) -> Primitives:
    counts = [pattern.coordinates.shape[1] for pattern in patterns.values()]
    patch = np.repeat(list(patterns), counts)
    coordinates = np.hstack([pattern.coordinates for pattern in patterns.values()])
    built_ins = _patch_built_ins(ids[patch], size) | {("TessCoord", axis): coordinates[axis] for axis in range(3)}
    values = stage.run(Gathered(built_ins, outputs, patch), bindings).values
    starts = itertools.accumulate(counts, initial=0)
    corners = np.hstack([pattern.corners + start for pattern, start in zip(patterns.values(), starts, strict=False)])
    return Primitives(values, corners, ids[patch[corners[0]]])


@functools.lru_cache(maxsize=64)
def subdivide(mode: Mode, levels: tuple[float, ...]) -> Pattern | None:
    """The primitives of a patch with four outer and two inner levels, or None if the levels discard it."""
    outer = levels[: _OUTER_LEVELS[mode.domain]]
    if not all(level > 0 for level in outer):
        return None
    edges = [_cuts(level, mode.spacing) for level in outer]
    shapes: list[list[Point]]
    if mode.domain == "isolines":
        shapes = [[(a, v), (b, v)] for v in _cuts(outer[0], "equal")[:-1] for a, b in itertools.pairwise(edges[1])]
    else:
        inner = [_cuts(level, mode.spacing) for level in levels[4 : len(outer) + 2]]
        if any(len(cuts) > 2 for cuts in edges + inner):
            inner = [cuts if len(cuts) > 2 else _cuts(_JUST_OVER_ONE, mode.spacing) for cuts in inner]
        triangles = _triangle(edges, inner[0]) if mode.domain == "triangles" else _quad(edges, *inner)
        shapes = [_wound(triangle, mode.ccw) for triangle in triangles]
    points, corners = np.unique(np.rint(np.array(shapes).reshape(-1, 2) * _GRID) / _GRID, axis=0, return_inverse=True)
    third = 1 - points.sum(axis=1) if mode.domain == "triangles" else np.zeros(len(points))
    corners = np.arange(len(points))[None] if mode.point_mode else corners.reshape(len(shapes), -1).T
    return Pattern(np.vstack([points.T, third]).astype(np.float32), corners)


def _cuts(level: float, spacing: str) -> list[float]:
    """Where an edge is cut, from 0 to 1. Fractional spacing has two shorter segments beside the middle."""
    lowest, highest = 1 + (spacing == "fractional_even"), MAX_LEVEL - (spacing == "fractional_odd")
    level = min(level, highest) if level > lowest else lowest
    count = math.ceil(level)
    if spacing != "equal":
        count += (count - lowest) % 2
    half = [index / (count if spacing == "equal" else level) for index in range((count + 1) // 2)]
    if spacing == "fractional_odd" and count > 1:
        half[-1] = 0.5 - 0.5 / level
    half = [round(cut * _GRID) / _GRID for cut in half]
    return half + [0.5] * (count % 2 == 0) + [1 - cut for cut in reversed(half)]


def _along(start: Point, direction: Point, distances: list[float]) -> list[Point]:
    return [(start[0] + direction[0] * distance, start[1] + direction[1] * distance) for distance in distances]


def _stitch(outer: list[Point], inner: list[Point]) -> Iterator[list[Point]]:
    """Fill the band between two rows of points that run the same way."""
    i = j = 0
    while i < len(outer) - 1 or j < len(inner) - 1:
        if j == len(inner) - 1 or (i < len(outer) - 1 and (i + 0.5) * (len(inner) + 1) <= (j + 1.5) * (len(outer) - 1)):
            i += 1
            yield [outer[i - 1], outer[i], inner[j]]
        else:
            j += 1
            yield [outer[i], inner[j], inner[j - 1]]


def _triangle(edges: list[list[float]], cuts: list[float]) -> Iterator[list[Point]]:
    """Concentric rings, whose points lie on perpendiculars through the cuts of the outer edges."""
    sides = [((0.0, 1.0), (0.0, -1.0)), ((0.0, 0.0), (1.0, 0.0)), ((1.0, 0.0), (-1.0, 1.0))]  # u, v and w are 0
    ring = [_along(start, direction, edge) for (start, direction), edge in zip(sides, edges, strict=True)]
    for depth in range(1, (len(cuts) + 1) // 2):
        inset, distances = cuts[depth], [cut - cuts[depth] for cut in cuts[depth:-depth]]
        starts = [(u + (1 / 3 - u) * 2 * inset, v + (1 / 3 - v) * 2 * inset) for (u, v), _ in sides]
        inside = [_along(start, direction, distances) for start, (_, direction) in zip(starts, sides, strict=True)]
        for side in range(3):
            inside[side][-1] = starts[(side + 1) % 3]  # the very same point, whatever the rounding
            yield from _stitch(ring[side], inside[side])
        ring = inside
    if len(cuts) % 2 == 0:
        yield [side[0] for side in ring]


def _quad(edges: list[list[float]], across: list[float], down: list[float]) -> Iterator[list[Point]]:
    us, vs = (across[1:-1], down[1:-1]) if len(across) > 2 else (across, down)
    for (left, right), (top, bottom) in itertools.product(itertools.pairwise(us), itertools.pairwise(vs)):
        yield [(left, top), (right, top), (right, bottom)]
        yield [(left, top), (right, bottom), (left, bottom)]
    if len(across) > 2:
        for side in (0, 1):
            yield from _stitch([(side, v) for v in edges[2 * side]], [(us[-side], v) for v in vs])
            yield from _stitch([(u, side) for u in edges[2 * side + 1]], [(u, vs[-side]) for u in us])


def _wound(triangle: list[Point], ccw: bool) -> list[Point]:
    """The domain's origin is at its upper left, where a negative area is counter-clockwise."""
    (u0, v0), (u1, v1), (u2, v2) = triangle
    area = (u1 - u0) * (v2 - v0) - (u2 - u0) * (v1 - v0)
    return triangle if (area < 0) == ccw else [triangle[0], triangle[2], triangle[1]]
