"""Acceleration structures. Each copies its arrays when it is made, as a build does on a device, and never changes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from drivers.errors import UsageError
from drivers.formats import Array

MAX_PRIMITIVES = 1 << 24  # in one bottom level, and the most instances in one top level


class Geometry:
    """`corners` is shaped (primitives, points, 3). A primitive with a NaN in it is inactive: no ray meets it."""

    def __init__(self, corners: Array, opaque: bool) -> None:
        self.corners = corners
        self.opaque = opaque
        corners.flags.writeable = False

    def __repr__(self) -> str:
        return f"<{len(self.corners)} {type(self).__name__.lower()}>"


class Triangles(Geometry):
    """`vertices` are rows of x, y and z. Each three of them, or of `indices`, are a triangle."""

    def __init__(self, vertices: ArrayLike, indices: ArrayLike | None = None, *, opaque: bool = False) -> None:
        points = _points(vertices, "vertices")
        if indices is not None:
            chosen = np.asarray(indices).reshape(-1)
            if chosen.size and (chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= len(points)):
                raise UsageError(f"the indices must be integers from 0 to {len(points) - 1}, for the vertices given")
            points = points[chosen.astype(np.int64)]
        if len(points) % 3:
            raise UsageError(f"{len(points)} corners make no whole number of triangles")
        super().__init__(points.reshape(-1, 3, 3), opaque)


class Boxes(Geometry):
    """Axis-aligned boxes, in which a shader finds the hits. Each is its least x, y and z, and then its greatest."""

    def __init__(self, bounds: ArrayLike, *, opaque: bool = False) -> None:
        points = _points(bounds, "bounds", widths=(3, 6))
        if len(points) % 2:
            raise UsageError(f"{len(points)} corners make no whole number of boxes")
        if (inverted := (points[0::2] > points[1::2]).any(axis=1)).any():
            raise UsageError(f"box {inverted.argmax()} has a least coordinate above its greatest")
        super().__init__(points.reshape(-1, 2, 3), opaque)


class BottomLevel:
    """Geometries of one kind. A shader sees each one's place in the list as its geometry index."""

    def __init__(self, geometries: Geometry | Iterable[Geometry]) -> None:
        self.geometries = tuple(geometries) if isinstance(geometries, Iterable) else (geometries,)
        kinds = {type(geometry) for geometry in self.geometries}
        if kinds not in ({Triangles}, {Boxes}):
            given = " and ".join(sorted(kind.__name__ for kind in kinds)) or "nothing"
            raise UsageError(f"a bottom level holds either Triangles or Boxes, and is given {given}")
        self.has_boxes = kinds == {Boxes}
        _check_count(sum(len(geometry.corners) for geometry in self.geometries), "primitives")


class Instance:
    """A bottom level, placed by the 3x4 or 4x4 matrix `transform`. The keywords are VkAccelerationStructureInstanceKHR.

    `opaque`, unless it is None, overrides that of the geometries. `cull_disable` makes rays ignore their facing flags.
    """

    def __init__(
        self,
        bottom: BottomLevel | Geometry,
        transform: ArrayLike | None = None,
        *,
        custom_index: int = 0,
        mask: int = 0xFF,
        sbt_offset: int = 0,
        opaque: bool | None = None,
        flip_facing: bool = False,
        cull_disable: bool = False,
    ) -> None:
        self.bottom = bottom if isinstance(bottom, BottomLevel) else BottomLevel(bottom)
        self.transform = _affine(np.eye(4) if transform is None else transform)
        self.custom_index = _unsigned(custom_index, 24, "custom_index")
        self.mask = _unsigned(mask, 8, "mask")
        self.sbt_offset = _unsigned(sbt_offset, 24, "sbt_offset")
        self.opaque = opaque
        self.flip_facing = flip_facing
        self.cull_disable = cull_disable


class TopLevel:
    """What a shader's acceleration structure is bound to. A bottom level or a geometry stands for a plain instance."""

    def __init__(
        self, instances: Instance | BottomLevel | Geometry | Iterable[Instance | BottomLevel | Geometry]
    ) -> None:
        given = instances if isinstance(instances, Iterable) else [instances]
        self.instances = tuple(each if isinstance(each, Instance) else Instance(each) for each in given)
        _check_count(len(self.instances), "instances")

    def __repr__(self) -> str:
        return f"<TopLevel of {len(self.instances)} instances>"


def _floats(values: ArrayLike, what: str) -> Array:
    try:
        with np.errstate(over="ignore"):
            numbers = np.array(values, np.float32)
    except (TypeError, ValueError):
        raise UsageError(f"expected an array of numbers as the {what}") from None
    if np.isinf(numbers).any():
        raise UsageError(f"a number in the {what} is infinite as a float32")
    return numbers


def _points(values: ArrayLike, what: str, widths: tuple[int, ...] = (3, 9)) -> Array:
    numbers = _floats(values, what)
    if numbers.size % 3 or (numbers.ndim > 1 and numbers.shape[-1] not in widths):
        raise UsageError(f"the {what} have shape {numbers.shape}, expected rows of x, y and z")
    return numbers.reshape(-1, 3)


def _affine(values: ArrayLike) -> Array:
    matrix = _floats(values, "transform")
    if matrix.shape != (3, 4) and (matrix.shape != (4, 4) or matrix[3].tolist() != [0, 0, 0, 1]):
        raise UsageError("a transform is 3x4, or 4x4 with 0, 0, 0, 1 as its last row; the last column translates")
    if np.isnan(matrix).any() or not np.linalg.det(matrix[:3, :3].astype(np.float64)):
        raise UsageError("the transform has no inverse, which Vulkan requires; mask=0 hides an instance")
    return matrix[:3]


def _unsigned(value: Any, bits: int, name: str) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < (1 << bits):
        raise UsageError(f"{name} is {value!r}, expected an unsigned integer of {bits} bits")
    return int(value)


def _check_count(count: int, what: str) -> None:
    if count > MAX_PRIMITIVES:
        raise UsageError(f"the acceleration structure has {count:,} {what}, and the limit is {MAX_PRIMITIVES:,}")
