"""Points, lines and triangles as convex shapes on the framebuffer.

Everything about a shape is a plane (a, b, c), worth a x + b y + c at a position. Triangles are set up in homogeneous
coordinates (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates"), so none is ever cut:
clipping is a test of each sample. Vertices snap to 1/256 of a pixel, which makes the edge tests exact.
"""

from typing import NamedTuple

import numpy as np

from drivers.formats import Array, Format
from drivers.sim.raster.primitives import Primitives
from drivers.state import State, Viewport

_SUBPIXELS = 256
_MAX_POINT_SIZE = 2048.0


class Shapes(NamedTuple):
    """The last axis of each array counts shapes."""

    edges: Array  # (3 or 4, plane): all are positive inside
    rows: Array  # the least and greatest y
    weights: Array  # (corners, plane): each corner's share, divided by w. They add up to 1 / w.
    corners: Array
    primitive: Array  # an index into the batch
    front: Array
    bias: Array

    def take(self, chosen: Array | slice) -> "Shapes":
        return Shapes(*(array[..., chosen] for array in self))


class Setup:
    """`position` is (x, y, z, w) by vertices, in clip coordinates."""

    def __init__(self, primitives: Primitives, state: State, viewport: Viewport, depth_format: Format | None) -> None:
        self.state = state
        self.viewport = viewport
        self.depth_format = depth_format
        # Only the vertices of this batch, so that the work does not grow with the whole draw.
        used, corners = np.unique(primitives.corners, return_inverse=True)
        self.values = {slot: value[used] for slot, value in primitives.values.items()}
        self.corners = corners.reshape(primitives.corners.shape)
        self.ids = primitives.ids
        zero = np.zeros(len(used))
        self.position = np.array([self.values.get(("Position", axis), zero) for axis in range(4)], np.float64)
        self.clip_distances = [value for (name, _), value in self.values.items() if name == "ClipDistance"]

    def shapes(self) -> Shapes:
        visible = np.isfinite(self.position[:, self.corners]).all(axis=(0, 1))
        for (name, _), distance in self.values.items():
            if name == "CullDistance":
                visible &= ~(distance[self.corners] < 0).all(axis=0)
        primitive = np.flatnonzero(visible)
        corners, front, bias = self.corners[:, primitive], np.ones(len(primitive), bool), np.zeros(len(primitive))
        if len(corners) == 3:
            triangles = self._triangles(corners, primitive)
            if self.state.polygon_mode == "fill":
                return triangles
            primitive, front, bias = (np.repeat(array, 3) for array in triangles[-3:])
            ends = np.array([triangles.corners.T.ravel(), np.roll(triangles.corners, -1, axis=0).T.ravel()])
            corners = ends if self.state.polygon_mode == "line" else ends[:1]
        kept, edges, rows, weights = self._lines(corners) if len(corners) == 2 else self._points(corners[0])
        return Shapes(edges, rows, weights, corners, primitive, front, bias).take(kept)

    def depth_plane(self, weights: Array, corners: Array) -> Array:
        """z / w. It is measured from the first corner's, so that a level primitive has exactly one depth."""
        z, w = self.position[2:, corners]
        base = np.where(w[0] > 0, z[0] / w[0], 0.0)
        plane: Array = (weights * (z - base * w)[:, None]).sum(axis=0)
        plane[2] += base
        return plane

    def point_size(self, vertices: Array) -> Array:
        sizes = self.values.get(("PointSize", 0))
        return np.ones(len(vertices)) if sizes is None else np.fmin(np.fmax(sizes[vertices], 1.0), _MAX_POINT_SIZE)

    def on_screen(self, position: Array) -> Array:
        """(x, y, 1) in pixels. Where w is not positive, a multiple of the homogeneous position by 1 / `_scale`."""
        x, y, _, w = position / _scale(position)
        view = self.viewport
        pixels = np.array([view.x * w + (x + w) * view.width / 2, view.y * w + (y + w) * view.height / 2])
        return np.array([*np.where(w > 0, np.rint(pixels * _SUBPIXELS) / _SUBPIXELS, pixels), w])

    def _triangles(self, corners: Array, primitive: Array) -> Shapes:
        state = self.state
        points = self.on_screen(self.position)[:, corners].transpose(1, 0, 2)
        edges = np.cross(np.roll(points, -1, axis=0), np.roll(points, -2, axis=0), axis=1)
        area = (edges[0] * points[0]).sum(axis=0)
        front = (area < 0) == (state.front_face == "counter_clockwise")
        culled = np.where(front, "front" in state.cull_mode, "back" in state.cull_mode)
        weights = edges / area / _scale(self.position)[corners][:, None]
        behind = points[:, 2] <= 0
        rows = np.where(behind.any(axis=0), [[-np.inf], [np.inf]], [points[:, 1].min(axis=0), points[:, 1].max(axis=0)])
        bias = self._bias(weights, corners) if state.depth_bias else np.zeros(len(area))
        drawn = (area != 0) | (state.polygon_mode != "fill")
        shapes = Shapes(edges * np.sign(area), rows, weights, corners, primitive, front, bias)
        return shapes.take(drawn & ~culled & ~behind.all(axis=0))

    def _bias(self, weights: Array, corners: Array) -> Array:
        state, view = self.state, self.viewport
        span = view.max_depth - view.min_depth
        slope = np.nan_to_num(np.abs(self.depth_plane(weights, corners)[:2] * span).max(axis=0), posinf=0.0)
        channel = self.depth_format.channel("D") if self.depth_format else None
        if channel and channel.kind == "UNORM":
            unit = 2.0 ** (1 - channel.bits)  # Half of this can be lost when both depths are rounded.
        else:  # one unit in the last place of the largest depth
            z, w = self.position[2:, corners]
            depths = np.abs(np.where(w > 0, view.min_depth + z / w * span, 1.0))
            unit = np.spacing(depths.max(axis=0).astype(np.float32))
        bias: Array = slope * state.depth_bias_slope_factor + unit * state.depth_bias_constant_factor
        limit = state.depth_bias_clamp
        return np.minimum(bias, limit) if limit > 0 else np.maximum(bias, limit) if limit < 0 else bias

    def _lines(self, corners: Array) -> tuple[Array, Array, Array, Array]:
        """Parallelograms, as Vulkan has them without strictLines, of the part within the view volume's sides."""
        first, second = self.position[:, corners[0]], self.position[:, corners[1]]
        near, far = (np.vstack([end[3] + end[:2], end[3] - end[:2]]) for end in (first, second))
        crossing = near / (near - far)
        cuts = np.array([np.where(near < 0, crossing, 0.0).max(axis=0), np.where(far < 0, crossing, 1.0).min(axis=0)])
        ends = [first * (1 - cut) + second * cut for cut in cuts]
        start, end = (self.on_screen(position)[:2] for position in ends)
        delta = end - start
        kept = ~((near < 0) & (far < 0)).any(axis=0) & (cuts[0] < cuts[1]) & delta.any(axis=0)
        kept &= (ends[0][3] > 0) & (ends[1][3] > 0)

        x_major = np.abs(delta[0]) >= np.abs(delta[1])
        length = np.abs(delta).max(axis=0)
        along = _through(start, np.sign(delta) * [x_major, ~x_major])
        across = _through(start, np.array([-delta[1], delta[0]]))
        half_width = length * self.state.line_width / 2
        edges = np.array([along, _plus(-along, length), _plus(across, half_width), _plus(-across, half_width)])
        rows = np.sort([start[1], end[1]], axis=0) + np.array([[-0.5], [0.5]]) * self.state.line_width
        shares = [edges[1] / length / ends[0][3], along / length / ends[1][3]]
        weights = [shares[0] * own[0] + shares[1] * own[1] for own in (1 - cuts, cuts)]
        return kept, edges, rows, np.array(weights)

    def _points(self, vertices: Array) -> tuple[Array, Array, Array, Array]:
        position = self.position[:, vertices]
        x, y, _ = self.on_screen(position)
        half, zero = self.point_size(vertices) / 2, np.zeros(len(vertices))
        edges = [[zero + 1, zero, half - x], [zero, zero + 1, half - y]]
        edges += [[zero - 1, zero, half + x], [zero, zero - 1, half + y]]
        kept = (position[3] > 0) & (np.abs(position[:2]) <= position[3]).all(axis=0)
        return kept, np.array(edges), np.array([y - half, y + half]), np.array([[zero, zero, 1 / position[3]]])


def _scale(position: Array) -> Array:
    return np.where(position[3] == 0, 1.0, np.abs(position[3]))


def _through(point: Array, gradient: Array) -> Array:
    """The plane that is zero at `point`."""
    return np.array([*gradient, -(gradient * point).sum(axis=0)])


def _plus(plane: Array, constant: Array) -> Array:
    return np.array([plane[0], plane[1], plane[2] + constant])
