"""What a shader can be given: buffers (plain NumPy arrays), images, texel buffers and samplers."""

import copy
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike

from drivers.errors import UsageError
from drivers.formats import Array, Format, parse_format
from drivers.png import decode_png, encode_png
from drivers.rays.structures import TopLevel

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

        Without `format`, uint8 is UNORM, other integers are UINT or SINT, and floats are SFLOAT. An array that is not
        contiguous is copied, and the image can then only be read.
        """
        array = _contiguous(np.asarray(array))
        if array.ndim not in (2, 3):
            raise UsageError(f"the array has shape {array.shape}, expected (height, width[, channels])")
        channels = array.shape[2] if array.ndim == 3 else 1
        return Image(format or format_of(array, channels), array.shape[1], array.shape[0], data=array)

    @staticmethod
    def load_png(path: str | os.PathLike[str], format: str = "R8G8B8A8_UNORM") -> "Image":
        """A PNG file as an image of any format. Its bytes mean what they mean to `write`."""
        try:
            pixels = decode_png(Path(path).read_bytes(), os.fspath(path))
        except OSError as error:
            raise UsageError(f"cannot read {os.fspath(path)}: {error.strerror}") from error
        image = Image(format, pixels.shape[1], pixels.shape[0])
        image.write(pixels)
        return image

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

    def view(
        self, base_level: int = 0, levels: int | None = None, *, base_layer: int = 0, layers: int | None = None
    ) -> Self:
        """Some of the mip levels and array layers, on the same memory. The default is all that follow the base."""
        end = self.levels if levels is None else base_level + levels
        if not 0 <= base_level < end <= self.levels:
            raise UsageError(f"the image has {self.levels} mip levels, too few for a view from level {base_level}")
        view = copy.copy(self)
        view.layers = self.layers - base_layer if layers is None else layers
        if not 0 <= base_layer < base_layer + view.layers <= self.layers:
            raise UsageError(f"the image has {self.layers} layers, too few for a view from layer {base_layer}")
        view.extents = self.extents[base_level:end]
        view.offsets = self.offsets[base_level:end] + base_layer * self.samples * view.extents.prod(axis=1)
        return view

    def with_mips(self, levels: int | None = None) -> "Image":
        """A copy of the first level with smaller ones below it, by default down to one texel.

        Each texel is the mean of the area that it covers in the level above, in linear light for an sRGB format.
        """
        if self.samples > 1:
            raise UsageError("a multisampled image cannot have mip levels")
        sides = self.width, self.height, self.depth
        count = max(sides).bit_length() if levels is None else levels
        image = Image(self.format, *sides, layers=self.layers, levels=count)
        image.level_texels()[:] = self.level_texels()
        values = self.format.unpack(self.level_texels()).astype(np.float64).reshape(4, self.layers, *sides[::-1])
        for level in range(1, count):
            values = _halved(_halved(_halved(values, 2), 3), 4)
            image.level_texels(level)[:] = self.format.pack(values.reshape(4, -1))
        return image

    def read(self, level: int = 0) -> Array:
        """A level's values, shaped ([layers,] [depth,] height, width, [samples,] 4)."""
        return self.format.unpack(self.level_texels(level)).T.reshape(self._shape(level))

    def write(self, values: ArrayLike, level: int = 0) -> None:
        """Set a level from an array such as `Image.of` takes, or from what broadcasts to the shape that `read` gives.

        As for `Image.of`, uint8 runs from 0 to 255 where the format's values run from 0 to 1.
        """
        texels, shape = self.level_texels(level), self._shape(level)
        given = np.asarray(values)
        if given.dtype.kind not in "biuf" or not texels.flags.writeable:
            raise UsageError(f"cannot write {given.dtype} to {self!r}: expected numbers, and an image that can change")
        is_normalised = given.dtype == np.uint8 and not self.format.kind.endswith(("INT", "SCALED"))
        colors = self._as_colors(given, shape, 255 if is_normalised else 1)
        try:
            spread = np.broadcast_to(colors, 4 if colors.ndim <= 1 else shape).reshape(-1, 4).T
        except ValueError:
            raise UsageError(f"values of shape {given.shape} do not fit a level of {shape}") from None
        if is_normalised:
            spread = _eight_bit(self.format).unpack(np.ascontiguousarray(spread.T))
        texels[:] = self.format.pack(spread)

    def _as_colors(self, given: Array, shape: tuple[int, ...], opaque: int) -> Array:
        """Add the channels that are left out, as a shader would read them."""
        if given.shape == shape[:-1] and self._channels == 1:
            return given[..., None]
        if given.ndim and given.shape[-1] in (2, 3) and given.shape[-1] in (3, self._channels):
            missing = np.array([0, opaque][given.shape[-1] - 2 :], given.dtype)
            return np.concatenate([given, np.broadcast_to(missing, (*given.shape[:-1], len(missing)))], axis=-1)
        return given

    def to_array(self, level: int = 0) -> Array:
        """A copy of a level as `Image.of` takes it: only the format's channels, and bytes for 8-bit UNORM or SRGB."""
        format, values = self.format, self.read(level)
        if format.kind in ("UNORM", "SRGB") and all(channel.bits == 8 for channel in format.channels):
            values = _eight_bit(format).pack(values.reshape(-1, 4).T).reshape(values.shape)
        elif not format.packed and (format.is_integer or format.kind == "SFLOAT"):
            values = values.astype(format.channels[0].stored)
        return np.ascontiguousarray(values[..., 0] if self._channels == 1 else values[..., : self._channels])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("an Image becomes an array only as a copy")
        return np.asarray(self.to_array(), dtype)

    def to_png(self, level: int = 0) -> bytes:
        """The first layer and sample of a level as an 8-bit RGBA PNG."""
        texels = self.level_texels(level)
        width, height, _ = self.extents[level].tolist()
        values = self.format.unpack(texels[:: self.samples][: width * height])
        if self.format.channel("D") or self.format.channel("S"):
            values[1:3] = values[0]
        if self.format.is_integer:
            values = values / 255
            if not self.format.channel("A"):
                values[3] = 1
        return encode_png(_eight_bit(self.format).pack(values).reshape(height, width, 4))

    def _repr_png_(self) -> bytes:
        """A notebook shows this."""
        return self.to_png()

    def save_png(self, path: str | os.PathLike[str], level: int = 0) -> None:
        """Write `to_png` to a file."""
        Path(path).write_bytes(self.to_png(level))

    @property
    def _channels(self) -> int:
        """How many of red, green, blue and alpha it takes to hold a texel."""
        return max("RGBA".find(channel.name) for channel in self.format.channels) + 1 or 1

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
        super().__init__(layout, count, data=as_bytes(_contiguous(array), "the texel buffer")[: count * layout.size])


def _contiguous(array: Array) -> Array:
    """A copy is read-only, because the caller would not see what is written to it."""
    if not array.flags.c_contiguous:
        array = array.copy()
        array.flags.writeable = False
    return array


def _eight_bit(like: Format) -> Format:
    return parse_format("R8G8B8A8_SRGB" if like.kind == "SRGB" else "R8G8B8A8_UNORM")


def _halved(values: Array, axis: int) -> Array:
    """The means of equal parts of an axis. Where its length is odd, each part covers two texels and a little more."""
    x = np.moveaxis(values, axis, -1)
    length = x.shape[-1]
    half, index = length // 2, np.arange(length // 2)
    with np.errstate(invalid="ignore"):
        if length % 2 == 0:
            x = (x[..., 0::2] + x[..., 1::2]) / 2
        elif length > 1:
            x = ((half - index) * x[..., 0:-1:2] + half * x[..., 1::2] + (index + 1) * x[..., 2::2]) / length
    return np.moveaxis(x, -1, axis)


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


Descriptor = Array | Image | Sampler | SampledImage | TopLevel


# Resources that no set and binding names. A heap's keys are byte offsets, and those of OpenGL's counters are bindings.
HEAPS = ("resource_heap", "sampler_heap")
COUNTERS = "atomic_counters"
TABLES = (*HEAPS, COUNTERS)


def _nothing_bound(place: tuple[int, int]) -> UsageError:
    return UsageError(f"nothing is bound to set {place[0]}, binding {place[1]}")


@dataclass
class Bindings:
    """Checked resources, as drivers use them: each (set, binding) has a list, and each buffer is flat bytes."""

    descriptors: dict[tuple[int, int], list[Descriptor]] = field(default_factory=dict)
    push_constants: Array = field(default_factory=lambda: np.zeros(0, np.uint8))
    unbound: Callable[[tuple[int, int]], UsageError] = _nothing_bound  # the error for a binding that a driver misses
    tables: dict[str, dict[int, Descriptor]] = field(default_factory=dict)  # by the names in TABLES
    view: int = 0  # the one that is being drawn, under multiview
