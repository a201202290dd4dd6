"""From shapes to quads of fragments, and what a fragment shader reads of them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.raster.primitives import BATCH_LANES, spread_in_windows
from drivers.sim.raster.shapes import Setup, Shapes
from drivers.sim.raster.stage import Inputs, Interpolation, Slot, convert, origin_slot

Rectangle = tuple[int, int, int, int]  # left, top, right and bottom; the last two are outside

# Vulkan's standard sample locations, a hex digit each for x and y, in sixteenths of a pixel.
_LOCATIONS = {
    1: "88",
    2: "cc 44",
    4: "62 e6 2a ae",
    8: "95 7b d9 53 3d 17 bf f1",
    16: "99 75 5a c7 36 ad db b3 6e 81 42 2c 08 f4 ef 10",
}
_DISTANCES = ("ClipDistance", "CullDistance")  # the built-ins that are interpolated as other inputs are
_ROUNDING = 1e-9  # far below a float's precision, so that only the error of the planes is forgiven


def sample_offsets(samples: int) -> Array:
    """(x, y) by samples, from the pixel's centre."""
    if samples not in _LOCATIONS:
        raise Unsupported(f"drawing with {samples} samples is not simulated: Vulkan gives them no standard locations")
    return np.array([[int(digit, 16) / 16 - 0.5 for digit in pair] for pair in _LOCATIONS[samples].split()]).T


def _at(planes: Array, x: Array, y: Array) -> Array:
    value: Array = planes[..., 0, :] * x + planes[..., 1, :] * y + planes[..., 2, :]
    return value


def candidate_quads(shapes: Shapes, bounds: Rectangle, size: int) -> Iterator[tuple[Array, Array, Array]]:
    """The shape, x and y of every quad that a shape may touch, in the order of the shapes."""
    left, top, right, bottom = bounds
    first_row, last_row = np.clip(np.nan_to_num(shapes.rows), top, bottom - 1).astype(np.int64) // 2
    for shape, row in spread_in_windows(last_row - first_row + 1, BATCH_LANES):
        y = 2 * (first_row[shape] + row)
        a, b, c = shapes.edges.take(shape, axis=-1).transpose(1, 0, 2)
        best = c + np.maximum(b * y, b * (y + 2))  # what each edge is worth at x = 0, at most, within the row
        lowest = np.where(a > 0, -best / a, np.where((a == 0) & (best < 0), np.inf, -np.inf)).max(axis=0)
        highest = np.where(a < 0, -best / a, np.inf).min(axis=0)
        first, last = np.clip(np.nan_to_num([lowest, highest]), left, right - 1).astype(np.int64) // 2
        counts = np.where((lowest <= highest) & (lowest < right) & (highest >= left), last - first + 1, 0)
        for span, column in spread_in_windows(counts, size):
            yield shape[span], 2 * (first[span] + column), y[span]


class Fragments(Inputs):
    """Whole quads. `coverage` is (samples, lanes); `sample` is each lane's own, when samples are shaded apart."""

    def __init__(
        self, setup: Setup, shapes: Shapes, shape: Array, x: Array, y: Array, coverage: Array, sample: Array | None
    ) -> None:
        super().__init__(len(shape), {}, coverage.sum(axis=0) == 0)
        self.setup = setup
        self.shapes = shapes
        self.shape = shape
        self.x = x
        self.y = y
        self.coverage = coverage
        self.sample = sample
        self.offsets = sample_offsets(len(coverage))
        self.sample_mask = coverage
        self._shares: dict[Interpolation, Array] = {}

    @staticmethod
    def cover(
        setup: Setup, shapes: Shapes, quads: tuple[Array, Array, Array], bounds: Rectangle, samples: int
    ) -> "Fragments":
        """The quads that hold a sample inside their shape, the bounds and the clip volume."""
        shape = np.repeat(quads[0], 4)
        x, y = (quads[1][:, None] + [0, 1, 0, 1]).ravel(), (quads[2][:, None] + [0, 0, 1, 1]).ravel()
        left, top, right, bottom = bounds
        edges = shapes.edges.take(shape, axis=-1)
        # A sample on an edge belongs to the shape whose top or left edge that is.
        owned = (edges[:, 0] > 0) | ((edges[:, 0] == 0) & (edges[:, 1] > 0))
        coverage = np.zeros((samples, len(shape)), bool)
        for sample, (dx, dy) in enumerate(sample_offsets(samples).T + 0.5):
            distance = _at(edges, x + dx, y + dy)
            coverage[sample] = ((distance > 0) | ((distance == 0) & owned)).all(axis=0)
        coverage &= (x >= left) & (x < right) & (y >= top) & (y < bottom)
        fragments = Fragments(setup, shapes, shape, x, y, coverage, None).covering(coverage)
        return fragments.covering(fragments.coverage & fragments.unclipped())

    def unclipped(self) -> Array:
        inside = np.ones(self.coverage.shape, bool)
        if not self.setup.state.depth_clamp:
            depth = _at(self.depth_plane, *self.sample_positions)
            inside &= (depth >= -_ROUNDING) & (depth <= 1 + _ROUNDING)
        for distance in self.setup.clip_distances:
            shapes, index = self.own_shapes
            plane = (shapes.weights * distance[shapes.corners][:, None]).sum(axis=0)
            inside &= _at(plane[:, index], *self.sample_positions) >= -_ROUNDING
        return inside

    def covering(self, coverage: Array) -> "Fragments":
        """The quads that still have a sample with this coverage."""
        if coverage is not self.coverage and np.array_equal(coverage, self.coverage):
            return self
        kept = np.repeat(coverage.any(axis=0).reshape(-1, 4).any(axis=1), 4)
        sample = None if self.sample is None else self.sample[kept]
        result = Fragments(
            self.setup, self.shapes, self.shape[kept], self.x[kept], self.y[kept], coverage[:, kept], sample
        )
        result.sample_mask = self.sample_mask[:, kept]
        return result

    def by_sample(self) -> "Fragments":
        """Each quad once for each sample."""
        samples = len(self.coverage)
        lane = np.arange(self.lanes).reshape(-1, 4).repeat(samples, axis=0).ravel()
        sample = np.arange(len(lane)) // 4 % samples
        coverage = self.coverage[:, lane] & (np.arange(samples)[:, None] == sample)
        split = Fragments(self.setup, self.shapes, self.shape[lane], self.x[lane], self.y[lane], coverage, sample)
        return split.covering(coverage)

    @property
    def sample_positions(self) -> tuple[Array, Array]:
        return self.x + (self.offsets[0, :, None] + 0.5), self.y + (self.offsets[1, :, None] + 0.5)

    @cached_property
    def own_shapes(self) -> tuple[Shapes, Array]:
        """The run of shapes that these quads come from, and each lane's among them: work by shape is the cheaper."""
        first, end = (self.shape[0], self.shape[-1] + 1) if self.lanes else (0, 0)
        return self.shapes.take(slice(first, end)), self.shape - first

    @cached_property
    def depth_plane(self) -> Array:
        shapes, index = self.own_shapes
        return self.setup.depth_plane(shapes.weights, shapes.corners).take(index, axis=-1)

    def depth_at(self, x: Array, y: Array) -> Array:
        view = self.setup.viewport
        depth = view.min_depth + _at(self.depth_plane, x, y) * (view.max_depth - view.min_depth)
        biased: Array = depth + self.shapes.bias[self.shape]
        return biased.astype(np.float32)

    @cached_property
    def corners(self) -> Array:
        return self.shapes.corners[:, self.shape]

    @property
    def front(self) -> Array:
        return self.shapes.front[self.shape]

    def flat(self, slot: Slot) -> Array:
        """A slot of the provoking vertex."""
        if slot not in self.setup.values:
            return np.zeros(self.lanes, np.uint32)
        value: Array = self.setup.values[slot][self.setup.corners[0, self.shapes.primitive[self.shape]]]
        return value

    def centroid_offset(self) -> Array:
        if self.sample is not None:
            return self.sample_offset()
        whole = self.sample_mask.all(axis=0) | ~self.sample_mask.any(axis=0)
        return np.where(whole, 0.0, self.offsets[:, self.sample_mask.argmax(axis=0)])

    def sample_offset(self, sample: Array | None = None) -> Array:
        sample = self.sample if sample is None else sample
        if sample is None:
            return np.zeros((2, self.lanes))
        return self.offsets[:, sample.astype(np.int64) % len(self.coverage)]

    def read(
        self, slot: Slot, dtype: np.dtype[Any], interpolation: Interpolation = "smooth", offset: Array | None = None
    ) -> Array:
        name, element = slot
        with np.errstate(all="ignore"):
            if isinstance(name, str) and name not in _DISTANCES:
                return self._built_in(name, element, offset).astype(dtype)
            if (
                slot not in self.setup.values
                or interpolation == "flat"
                or (dtype.kind != "f" and interpolation != "explicit")
            ):
                return convert(self.flat(slot), dtype)
            shapes, index = self.own_shapes
            values = convert(self.setup.values[slot][shapes.corners], dtype)
            if interpolation == "explicit":
                return values[np.minimum(np.arange(3), len(values) - 1)][:, index]
            # Differences from the first corner keep a constant exact.
            steps = np.where(values[1:] == values[0], 0.0, values[1:] - values[0].astype(np.float64))
            mixed: Array = values[0].take(index)
            for share, step in zip(self._share(interpolation, offset)[1:], steps, strict=True):
                mixed = mixed + share * step.take(index)
            return mixed.astype(dtype)

    def origins(self, slot: Slot, interpolation: Interpolation) -> Array | None:
        values = self.setup.values
        if origin_slot(slot) not in values:
            is_fixed = isinstance(slot[0], str) and slot[0] not in _DISTANCES
            return super().origins(slot, interpolation) if is_fixed or slot in values else None
        return (
            self.flat(origin_slot(slot)) if interpolation == "flat" else values[origin_slot(slot)][self.corners].max(0)
        )

    def _position(self, offset: Array | None) -> tuple[Array, Array]:
        dx, dy = (0.0, 0.0) if offset is None else offset.astype(np.float64)
        return self.x + 0.5 + dx, self.y + 0.5 + dy

    def _share(self, interpolation: Interpolation, offset: Array | None) -> Array:
        """Barycentric coordinates, (corners, lanes)."""
        if offset is None and interpolation in self._shares:
            return self._shares[interpolation]
        shares = _at(self.shapes.weights.take(self.shape, axis=-1), *self._position(offset))
        shares *= self.setup.position[3, self.corners] if interpolation == "noperspective" else 1 / shares.sum(axis=0)
        if offset is None:
            self._shares[interpolation] = shares
        return shares

    def _built_in(self, name: str, element: int, offset: Array | None) -> Array:
        if name == "FragCoord":
            x, y = self._position(self.sample_offset())
            if element == 3:
                return _at(self.shapes.weights.take(self.shape, axis=-1).sum(axis=0), x, y)
            return self.depth_at(x, y) if element == 2 else (x, y)[element]
        if name == "PointCoord" and len(self.corners) == 1:
            distance = _at(self.shapes.edges[element][:, self.shape], *self._position(offset))
            coordinate: Array = distance / self.setup.point_size(self.corners[0])
            return coordinate
        if name in ("BaryCoordKHR", "BaryCoordNoPerspKHR") and element < len(self.corners):
            share: Array = self._share("smooth" if name == "BaryCoordKHR" else "noperspective", offset)[element]
            return share
        if name == "SampleMask" and element == 0:
            mask: Array = (self.sample_mask << np.arange(len(self.coverage))[:, None]).sum(axis=0)
            return mask
        if name == "SamplePosition":
            location: Array = self.sample_offset()[element] + 0.5
            return location
        if name == "SampleId" and self.sample is not None:
            return self.sample
        if name == "PrimitiveId":
            return self.setup.ids[self.shapes.primitive[self.shape]]
        return self.front if name == "FrontFacing" else self.flat((name, element))
