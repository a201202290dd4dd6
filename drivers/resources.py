"""What a shader can be given: buffers (plain NumPy arrays), images, texel buffers and samplers."""

import copy
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Literal, NamedTuple, Self, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike

from drivers.errors import UsageError
from drivers.formats import Array, Format, parse_format

MAX_RESOURCE_BYTES = 1 << 30

Filter = Literal["nearest", "linear"]
AddressMode = Literal["repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border", "mirror_clamp_to_edge"]
BorderColor = Literal["transparent_black", "opaque_black", "opaque_white"]
CompareOp = Literal["never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal", "always"]


def check_choices(state: object) -> None:
    """Refuse a dataclass whose `Literal` fields hold a word that is not among their choices."""
    for member in fields(state):  # type: ignore[arg-type]
        value = getattr(state, member.name)
        if get_origin(member.type) is Literal and value not in get_args(member.type):
            raise UsageError(f"{member.name} is {value!r}, expected one of {', '.join(get_args(member.type))}")


def as_bytes(array: Array, what: str = "a buffer") -> Array:
    """The array's own memory as flat bytes, so that a shader's writes show in it."""
    if array.dtype.hasobject or not array.dtype.isnative:
        raise UsageError(f"{what} has dtype {array.dtype}, expected plain data in this machine's byte order")
    if not array.flags.c_contiguous:
        raise UsageError(f"{what} is not contiguous in memory; bind np.ascontiguousarray(...) and read that")
    return array.reshape(-1).view(np.uint8)


class Image:
    """Texels with mip levels, array layers and samples. The shader decides whether they are 1D, 2D, 3D or a cube.

    `data` is flat bytes. Levels follow each other, and each is indexed [layer, z, y, x, sample]. A cube is six
    layers. Row `level` of `extents` is that level's width, height and depth; `offsets` gives its first texel.
    """

    def __init__(
        self,
        format: str | Format,
        width: int,
        height: int = 1,
        depth: int = 1,
        *,
        layers: int = 1,
        levels: int = 1,
        samples: int = 1,
        data: Array | None = None,
    ) -> None:
        self.format = parse_format(format) if isinstance(format, str) else format
        if min(width, height, depth, layers, levels) < 1:
            raise UsageError("an image's width, height, depth, layers and levels must each be at least 1")
        if levels > int(max(width, height, depth)).bit_length():
            raise UsageError(f"an image of {width}x{height}x{depth} cannot have {levels} mip levels")
        if samples not in (1, 2, 4, 8, 16, 32, 64):
            raise UsageError(f"an image cannot have {samples} samples; expected a power of two up to 64")
        extents = [[max(int(side) >> level, 1) for side in (width, height, depth)] for level in range(levels)]
        counts = [math.prod(extent) * layers * samples for extent in extents]
        size = sum(counts) * self.format.size
        if size > MAX_RESOURCE_BYTES:
            raise UsageError(f"the image takes {size:,} bytes, and the limit is {MAX_RESOURCE_BYTES:,}")
        self.layers = layers
        self.samples = samples
        self.extents: Array = np.array(extents, np.int64)
        self.offsets: Array = np.cumsum([0, *counts[:-1]], dtype=np.int64)
        self.data = np.zeros(size, np.uint8) if data is None else as_bytes(data, "the image's data")
        if self.data.size != size:
            raise UsageError(f"the image takes {size} bytes as {self.format.name}, but its data has {self.data.size}")

    @staticmethod
    def of(array: Array, format: str | None = None) -> "Image":
        """A 2D image on the memory of a (height, width) or (height, width, channels) array.

        Without `format`, uint8 is UNORM, other integers are UINT or SINT, and floats are SFLOAT.
        """
        if array.ndim not in (2, 3):
            raise UsageError(f"the array has shape {array.shape}, expected (height, width[, channels])")
        channels = array.shape[2] if array.ndim == 3 else 1
        return Image(format or format_of(array, channels), array.shape[1], array.shape[0], data=array)

    @property
    def levels(self) -> int:
        return len(self.extents)

    @property
    def width(self) -> int:
        return int(self.extents[0, 0])

    @property
    def height(self) -> int:
        return int(self.extents[0, 1])

    @property
    def depth(self) -> int:
        return int(self.extents[0, 2])

    @property
    def texels(self) -> Array:
        """All of `data`, a texel a row."""
        return self.data.reshape(-1, self.format.size)

    def level_texels(self, level: int = 0) -> Array:
        """The rows of `texels` that belong to one mip level."""
        if not 0 <= level < self.levels:
            raise UsageError(f"the image has {self.levels} mip levels, so no level {level}")
        start = int(self.offsets[level])
        return self.texels[start : start + int(self.extents[level].prod()) * self.layers * self.samples]

    def view(self, base_level: int = 0, levels: int | None = None) -> Self:
        """Some of the mip levels, on the same memory."""
        end = self.levels if levels is None else base_level + levels
        if not 0 <= base_level < end <= self.levels:
            raise UsageError(f"the image has {self.levels} mip levels, too few for a view from level {base_level}")
        view = copy.copy(self)
        view.extents = self.extents[base_level:end]
        view.offsets = self.offsets[base_level:end]
        return view

    def read(self, level: int = 0) -> Array:
        """A level's values, shaped ([layers,] [depth,] height, width, [samples,] 4)."""
        return self.format.unpack(self.level_texels(level)).T.reshape(self._shape(level))

    def write(self, values: ArrayLike, level: int = 0) -> None:
        """Set a level from anything that broadcasts to the shape that `read` gives, such as one colour."""
        texels = self.level_texels(level)
        given = np.asarray(values)
        try:
            spread = np.broadcast_to(given, self._shape(level))
        except ValueError:
            raise UsageError(f"values of shape {given.shape} do not fit a level of {self._shape(level)}") from None
        if given.size <= 4 and given.ndim <= 1:
            spread = np.broadcast_to(given, 4)
        texels[:] = self.format.pack(spread.reshape(-1, 4).T)

    def save_png(self, path: str | os.PathLike[str], level: int = 0) -> None:
        """Write the first layer and sample of a level as an 8-bit RGBA PNG."""
        from drivers.png import save_png

        save_png(self, path, level)

    def _shape(self, level: int) -> tuple[int, ...]:
        width, height, depth = self.extents[level].tolist()
        outer = [self.layers] * (self.layers > 1) + [depth] * (self.depth > 1)
        return (*outer, height, width, *[self.samples] * (self.samples > 1), 4)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.format.name} {self.width}x{self.height}x{self.depth}>"


class TexelBuffer(Image):
    """An array's memory read as a row of texels. Without `format`, the last axis of a 2D array holds the channels."""

    def __init__(self, array: Array, format: str | Format | None = None) -> None:
        format = format or format_of(array, array.shape[1] if array.ndim == 2 else 1)
        layout = parse_format(format) if isinstance(format, str) else format
        count = array.nbytes // layout.size
        super().__init__(layout, count, data=as_bytes(array, "the texel buffer")[: count * layout.size])


def format_of(array: Array, channels: int) -> Format:
    kind = "UNORM" if array.dtype == np.uint8 else {"u": "UINT", "i": "SINT", "f": "SFLOAT"}.get(array.dtype.kind)
    if kind is None or not 1 <= channels <= 4:
        raise UsageError(f"no format has {channels} channels of {array.dtype}")
    return parse_format("".join(f"{name}{8 * array.itemsize}" for name in "RGBA"[:channels]) + "_" + kind)


@dataclass(frozen=True, kw_only=True)
class Sampler:
    """The members of VkSamplerCreateInfo. `compare_op` applies to instructions that have a depth reference."""

    mag_filter: Filter = "nearest"
    min_filter: Filter = "nearest"
    mipmap_mode: Filter = "nearest"
    address_mode_u: AddressMode = "repeat"
    address_mode_v: AddressMode = "repeat"
    address_mode_w: AddressMode = "repeat"
    border_color: BorderColor = "transparent_black"
    lod_bias: float = 0.0
    min_lod: float = 0.0
    max_lod: float = 1000.0
    compare_op: CompareOp = "never"
    unnormalized_coordinates: bool = False

    def __post_init__(self) -> None:
        check_choices(self)


class SampledImage(NamedTuple):
    """A combined image and sampler."""

    image: Image
    sampler: Sampler = Sampler()


Descriptor = Array | Image | Sampler | SampledImage


def _nothing_bound(place: tuple[int, int]) -> UsageError:
    return UsageError(f"nothing is bound to set {place[0]}, binding {place[1]}")


@dataclass
class Bindings:
    """Checked resources, as drivers use them: each (set, binding) has a list, and each buffer is flat bytes."""

    descriptors: dict[tuple[int, int], list[Descriptor]] = field(default_factory=dict)
    push_constants: Array = field(default_factory=lambda: np.zeros(0, np.uint8))
    unbound: Callable[[tuple[int, int]], UsageError] = _nothing_bound  # the error for a binding that a driver misses
