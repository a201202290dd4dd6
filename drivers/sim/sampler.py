"""Image instructions for many lanes at once, after the "Image Operations" chapter of the Vulkan specification.

Vectors have their components first: coordinates are (components, lanes), with the array layer last, and results
are (4, lanes) in the `dtype` of the image's format. Any coordinates are safe, so idle lanes need no masking.
"""

import itertools
from collections.abc import Callable
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from drivers.formats import Array
from drivers.resources import AddressMode, Image, Sampler

COMPARE: dict[str, Callable[[Array, Array], Array]] = {
    "never": lambda a, b: np.zeros(np.broadcast(a, b).shape, bool),
    "less": np.less,
    "equal": np.equal,
    "less_or_equal": np.less_equal,
    "greater": np.greater,
    "not_equal": np.not_equal,
    "greater_or_equal": np.greater_equal,
    "always": lambda a, b: np.ones(np.broadcast(a, b).shape, bool),
}

_BORDERS = {"transparent_black": (0, 0, 0, 0), "opaque_black": (0, 0, 0, 1), "opaque_white": (1, 1, 1, 1)}
# For each cube face (+x, -x, +y, -y, +z, -z): the directions of s, t and the major axis.
_FACES = np.array(
    [
        [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
        [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
        [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
        [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
        [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
        [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
    ],
    np.float64,
)
_FAR = float(1 << 40)  # Coordinates are clamped to this, so that they convert to integers.


class ImageType(NamedTuple):
    """How an instruction sees an image. Multisampled, rectangle and subpass images are 2d; a texel buffer is 1d."""

    dim: Literal["1d", "2d", "3d", "cube"]
    arrayed: bool = False

    @property
    def axes(self) -> int:
        """How many coordinates address a texel within a layer or face."""
        return {"1d": 1, "2d": 2, "3d": 3, "cube": 2}[self.dim]


def size(image: Image, type: ImageType, lod: Array) -> Array:
    """OpImageQuerySizeLod: the extent of each lane's level, then the number of layers or cubes."""
    rows = list(image.extents[np.clip(lod.astype(np.int64), 0, image.levels - 1)].T[: type.axes])
    if type.arrayed:
        rows.append(np.full(len(lod), image.layers // 6 if type.dim == "cube" else image.layers))
    return np.array(rows, np.int32)


def locate(
    image: Image, type: ImageType, coords: Array, lod: Array | int = 0, sample: Array | int = 0
) -> tuple[Array, Array]:
    """Each lane's row of `image.texels`, and whether its signed integer coordinates are inside (if not, row 0).

    The third coordinate of a cube counts faces through all layers, as for storage images.
    """
    coords = coords.astype(np.int64, copy=False)
    layer = coords[type.axes] if type.arrayed or type.dim == "cube" else 0
    level = np.clip(np.asarray(lod, np.int64), 0, image.levels - 1)
    sample = np.asarray(sample, np.int64)
    inside = (level == lod) & (layer >= 0) & (layer < image.layers) & (sample >= 0) & (sample < image.samples)
    for axis in range(type.axes):
        inside = inside & (coords[axis] >= 0) & (coords[axis] < image.extents[level, axis])
    rows = _row(image, list(coords[: type.axes]), layer, level) + sample
    return rows if inside.all() else np.where(inside, rows, 0), inside


def fetch(image: Image, rows: Array, inside: Array) -> Array:
    """The values of texels that `locate` found. Those outside are zero, as robust image access has it."""
    texels = image.texels.take(rows, axis=0)
    if not inside.all():
        texels[~inside] = 0
    return image.format.unpack(texels)


def quad_gradients(values: Array) -> tuple[Array, Array]:
    """Differences along x and y within quads of four consecutive lanes, for an implicit level of detail."""
    quads = values.reshape(*values.shape[:-1], -1, 4)
    with np.errstate(all="ignore"):
        along_x, along_y = quads[..., 1] - quads[..., 0], quads[..., 2] - quads[..., 0]
    return np.repeat(along_x, 4, axis=-1), np.repeat(along_y, 4, axis=-1)


def lod_from_gradients(image: Image, type: ImageType, coords: Array, ddx: Array, ddy: Array) -> Array:
    """The level of detail before any bias or clamp. Rows of the gradients past the spatial ones are ignored."""
    with np.errstate(all="ignore"):
        gradients = [gradient.astype(np.float64) for gradient in (ddx, ddy)]
        if type.dim == "cube":
            face = _face_of(coords[:3])
            on_face = _onto_face(face, coords[:3])
            turned = [_onto_face(face, gradient[:3]) for gradient in gradients]
            gradients = [(d[:2] * on_face[2] - on_face[:2] * d[2]) / (2 * on_face[2] ** 2) for d in turned]
        extent = image.extents[0, : type.axes, None]
        squares = [((gradient[: type.axes] * extent) ** 2).sum(axis=0) for gradient in gradients]
        lod: Array = 0.5 * np.log2(np.maximum(*squares))
    return lod


def query_lod(image: Image, sampler: Sampler, lod: Array) -> Array:
    """OpImageQueryLod: the level that would be read, and the unclamped level of detail."""
    level = np.clip(_clamp_lod(sampler, lod, None), 0, image.levels - 1)
    if sampler.mipmap_mode == "nearest":
        level = np.ceil(level + 0.5) - 1
    return np.array([level, np.maximum(lod + sampler.lod_bias, -1000.0)], np.float32)


def sample(
    image: Image,
    sampler: Sampler,
    type: ImageType,
    coords: Array,
    lod: Array | float = 0.0,
    *,
    dref: Array | None = None,
    offset: Array | None = None,
    min_lod: Array | None = None,
) -> Array:
    """Filter the image. `lod` includes the shader's bias; with `dref`, row 0 holds the result of the comparison."""
    with np.errstate(all="ignore"):
        lookup = _Lookup(image, sampler, type, coords, dref, offset)
        lod = np.broadcast_to(_clamp_lod(sampler, lod, min_lod), coords.shape[1])
        level = np.clip(lod, 0, image.levels - 1)
        linear = np.where(lod > 0, sampler.min_filter == "linear", sampler.mag_filter == "linear")
        if image.format.is_integer or sampler.mipmap_mode == "nearest":
            result = lookup.filtered(np.ceil(level + 0.5).astype(np.int64) - 1, linear)
        else:
            finer = level.astype(np.int64)
            result = lookup.filtered(finer, linear)
            if (level != finer).any():
                coarser = lookup.filtered(np.minimum(finer + 1, image.levels - 1), linear)
                result = _weigh(result, 1 - (level - finer)) + _weigh(coarser, level - finer)
        return result.astype(image.format.dtype, copy=False)


def gather(
    image: Image,
    sampler: Sampler,
    type: ImageType,
    coords: Array,
    component: int = 0,
    *,
    dref: Array | None = None,
    offset: Array | None = None,
    offsets: Array | None = None,
    lod: Array | int = 0,
) -> Array:
    """One component of the four texels that linear filtering would read. `offsets` is ConstOffsets, shaped (4, 2)."""
    with np.errstate(all="ignore"):
        lookup = _Lookup(image, sampler, type, coords, dref, offset)
        level = np.clip(np.nan_to_num(np.rint(lod)), 0, image.levels - 1).astype(np.int64)
        corner = np.floor(lookup.position(level) - 0.5).astype(np.int64)
        steps = np.array([(0, 1), (1, 1), (1, 0), (0, 0)]) if offsets is None else offsets
        taps = lookup.footprint([corner + step[:, None] for step in steps], level)
        return np.array([tap[0 if dref is not None else component] for tap in taps], image.format.dtype)


class _Lookup:
    """The part of a sampling instruction that is the same for every level and tap."""

    def __init__(
        self, image: Image, sampler: Sampler, type: ImageType, coords: Array, dref: Array | None, offset: Array | None
    ) -> None:
        self.image = image
        self.sampler = sampler
        self.cube = type.dim == "cube"
        self.offset = 0 if offset is None else offset[: type.axes].reshape(type.axes, -1)
        self.dref = np.clip(dref, 0, 1) if dref is not None and image.format.kind == "UNORM" else dref
        coords = np.clip(np.nan_to_num(coords.astype(np.float64)), -_FAR, _FAR)
        faces = 6 if self.cube else 1
        self.layer: Array | int = 0
        if type.arrayed:
            index = np.rint(coords[3 if self.cube else type.axes])
            self.layer = np.clip(index, 0, max(image.layers // faces - 1, 0)).astype(np.int64) * faces
        if self.cube:
            self.face, self.coords = _project(coords[:3])
        else:
            self.coords = coords[: type.axes]

    def extent(self, level: Array) -> Array:
        return self.image.extents[level].T[: len(self.coords)].reshape(len(self.coords), -1)

    def position(self, level: Array) -> Array:
        """Coordinates in texels."""
        scale = 1 if self.sampler.unnormalized_coordinates else self.extent(level)
        position: Array = self.coords * scale + self.offset
        return position

    def filtered(self, level: Array, linear: Array) -> Array:
        if self.image.levels == 1:
            level = np.zeros((), np.int64)
        position = self.position(level)
        if self.image.format.is_integer or not linear.any():
            return self.nearest(position, level)
        corner = np.floor(shifted := position - 0.5).astype(np.int64)
        steps = [np.array(step)[:, None] for step in itertools.product((0, 1), repeat=len(position))]
        taps = self.footprint([corner + step for step in steps], level)
        shares = itertools.product(*[(1 - fraction, fraction) for fraction in shifted - corner])
        result = np.zeros(taps[0].shape)
        for tap, factors in zip(taps, shares, strict=True):
            result += _weigh(tap, reduce(np.multiply, factors))
        return result if linear.all() else np.where(linear, result, self.nearest(position, level))

    def nearest(self, position: Array, level: Array) -> Array:
        texel = np.floor(position).astype(np.int64)
        return self.tap(np.clip(texel, 0, self.extent(level) - 1) if self.cube else texel, level)

    def footprint(self, texels: list[Array], level: Array) -> list[Array]:
        taps = [self.tap(texel, level) for texel in texels]
        if not self.cube or self.image.format.is_integer:
            return taps
        # Only three texels meet at a cube's corner. The fourth is their mean.
        total = np.sum(taps, axis=0)
        beyond = [((texel < 0) | (texel >= self.extent(level))).all(axis=0) for texel in texels]
        return [np.where(corner, (total - tap) / 3, tap) for corner, tap in zip(beyond, taps, strict=True)]

    def tap(self, texel: Array, level: Array) -> Array:
        """One texel for each lane: wrapped, replaced by the border, and compared."""
        image, sampler, extent = self.image, self.sampler, self.extent(level)
        layer = self.layer
        if self.cube:
            # A texel past an edge is found on the next face by looking through its centre.
            on_face = np.vstack([(texel + 0.5) / extent * 2 - 1, np.ones(texel.shape[1])])
            face, coords = _project(np.einsum("nij,in->jn", _FACES[self.face], on_face))
            texel = np.clip(np.floor(coords * extent).astype(np.int64), 0, extent - 1)
            layer = np.minimum(layer + face, image.layers - 1)
        else:
            modes = (sampler.address_mode_u, sampler.address_mode_v, sampler.address_mode_w)
            texel = np.array([_wrap(*axis) for axis in zip(texel, extent, modes, strict=False)])
        border = ((texel < 0) | (texel >= extent)).any(axis=0)
        rows = np.where(border, 0, _row(image, list(texel), layer, level))
        values = image.format.unpack(image.texels.take(rows, axis=0))
        if border.any():
            present = [index for index, name in enumerate(("RDS", "G", "B", "A")) if _has(image, name)]
            for index in present:
                values[index, border] = _BORDERS[sampler.border_color][index]
        if self.dref is not None:
            values[0] = COMPARE[sampler.compare_op](self.dref, values[0])
        return values


def _has(image: Image, names: str) -> bool:
    return any(channel.name in names for channel in image.format.channels)


def _row(image: Image, texel: list[Array], layer: Array | int, level: Array) -> Array:
    width, height, depth = image.extents[level].T
    x, y, z = [*texel, 0, 0][:3]
    row: Array = image.offsets[level] + (((layer * depth + z) * height + y) * width + x) * image.samples
    return row


def _clamp_lod(sampler: Sampler, lod: Array | float, min_lod: Array | None) -> Array:
    lowest = sampler.min_lod if min_lod is None else np.fmax(min_lod, sampler.min_lod)
    clamped: Array = np.fmin(np.fmax(np.asarray(lod, np.float64) + sampler.lod_bias, lowest), sampler.max_lod)
    return clamped


def _weigh(values: Array, weight: Array) -> Array:
    """A texel with no weight takes no part, even if it is infinite."""
    product: Array = values * weight
    return product if weight.all() else np.where(weight == 0, 0.0, product)


def _wrap(texel: Array, extent: Array, mode: AddressMode) -> Array:
    wrapped: Array = texel
    if mode == "repeat":
        wrapped = texel - texel // extent * extent  # NumPy is quick to divide by one number, and slow at remainders.
    elif mode == "mirrored_repeat":
        wrapped = extent - 1 - _mirror(texel % (2 * extent) - extent)
    elif mode == "clamp_to_edge":
        wrapped = np.clip(texel, 0, extent - 1)
    elif mode == "mirror_clamp_to_edge":
        wrapped = np.minimum(_mirror(texel), extent - 1)
    return wrapped


def _mirror(texel: Array) -> Array:
    return np.where(texel >= 0, texel, -1 - texel)


def _face_of(direction: Array) -> Array:
    axis = 2 - np.argmax(np.abs(direction[::-1]), axis=0)  # Ties go to z, then y.
    face: Array = 2 * axis + (np.take_along_axis(direction, axis[None], axis=0)[0] < 0)
    return face


def _onto_face(face: Array, direction: Array) -> Array:
    turned: Array = np.einsum("nij,jn->in", _FACES[face], direction)
    return turned


def _project(direction: Array) -> tuple[Array, Array]:
    """The face that a direction points at, and the coordinates on it."""
    face = _face_of(direction)
    on_face = _onto_face(face, direction)
    return face, np.nan_to_num(0.5 * on_face[:2] / on_face[2]) + 0.5
