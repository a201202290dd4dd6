"""Vulkan's uncompressed formats. A format's name states its layout, so no table is needed."""

import functools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from drivers.errors import Unsupported, UsageError

Array = NDArray[Any]

_KINDS = "UNORM|SNORM|USCALED|SSCALED|UINT|SINT|UFLOAT|SFLOAT|SRGB"
_NAME = re.compile(rf"((?:[RGBADXE]\d\d?_?){{1,4}}|S8)_({_KINDS})(_S8_UINT)?(?:_PACK(8|16|32))?")
_BLOCK_FORMAT = re.compile(r".*_(BLOCK|4[24][024]_UNORM)(_.*)?")
# Depth is read as red. Stencil is too, when it is alone in the format.
_COMPONENT = {"R": 0, "G": 1, "B": 2, "A": 3, "D": 0, "S": 0}


@dataclass(frozen=True)
class Channel:
    """One field of a texel. `offset` counts bits from the least significant bit of the first byte."""

    name: str
    kind: str
    bits: int
    offset: int

    @property
    def signed(self) -> bool:
        return self.kind in ("SNORM", "SSCALED", "SINT")

    @property
    def stored(self) -> np.dtype[Any]:
        """The type of a channel that fills whole bytes."""
        letter = "f" if self.kind == "SFLOAT" else "i" if self.signed else "u"
        return np.dtype(f"<{letter}{self.bits // 8}")

    def decode(self, raw: Array) -> Array:
        if self.kind == "SNORM":
            return np.maximum(raw / ((1 << (self.bits - 1)) - 1), -1.0)
        if self.kind in ("UNORM", "SRGB"):
            value = raw / ((1 << self.bits) - 1)
            return _from_srgb(value) if self.kind == "SRGB" else value
        if self.kind == "UFLOAT":  # A half with no sign and a shorter mantissa.
            return (raw << (15 - self.bits)).astype(np.uint16).view(np.float16)
        return raw

    def encode(self, value: Array) -> Array:
        if self.kind == "SFLOAT":
            return value.astype(self.stored)
        if self.kind == "UFLOAT":
            return _to_small_float(value, self.bits)
        highest = (1 << (self.bits - self.signed)) - 1
        lowest = -highest - 1 if self.signed else 0
        if self.kind in ("UINT", "SINT") and value.dtype.kind != "f":
            if self.bits >= 8 * value.dtype.itemsize:
                return value
            # A shader's integer takes the signedness of the format.
            value = value.view(f"{'i' if self.signed else 'u'}{value.dtype.itemsize}")
            return np.clip(value, lowest, highest)
        value = np.nan_to_num(value.astype(np.float64))
        if self.kind == "SNORM":
            value = np.clip(value, -1.0, 1.0) * highest
        elif self.kind in ("UNORM", "SRGB"):
            value = np.clip(value, 0.0, 1.0)
            value = (_to_srgb(value) if self.kind == "SRGB" else value) * highest
        rounded: Array = np.rint(np.clip(value, lowest, highest))
        return rounded.astype(np.int64)


@dataclass(frozen=True)
class Format:
    """A texel layout. Texels are `(n, size)` bytes; values are `(4, n)` arrays of `dtype`, red first."""

    name: str
    channels: tuple[Channel, ...]
    size: int
    packed: bool

    @property
    def kind(self) -> str:
        return self.channels[0].kind

    @property
    def is_integer(self) -> bool:
        return self.kind in ("UINT", "SINT")

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the values that a shader reads."""
        letter = {"UINT": "u", "SINT": "i"}.get(self.kind, "f")
        return np.dtype(f"{letter}{8 if self.channels[0].bits == 64 else 4}")

    def channel(self, name: str) -> Channel | None:
        return next((channel for channel in self.channels if channel.name == name), None)

    def read(self, texels: Array, channel: Channel) -> Array:
        """One channel of each texel, as stored."""
        if not self.packed:
            return self._bytes_of(texels, channel)
        raw: Array = (texels.view(f"<u{self.size}")[:, 0].astype(np.int64) >> channel.offset) & (
            (1 << channel.bits) - 1
        )
        return raw - ((raw >> (channel.bits - 1)) << channel.bits) if channel.signed else raw

    def write(self, texels: Array, channel: Channel, raw: Array) -> None:
        """Replace one channel of each texel."""
        if not self.packed:
            self._bytes_of(texels, channel)[:] = raw
            return
        words = texels.view(f"<u{self.size}")[:, 0]
        mask = ((1 << channel.bits) - 1) << channel.offset
        words[:] = (words.astype(np.int64) & ~mask) | ((raw.astype(np.int64) << channel.offset) & mask)

    def unpack(self, texels: Array) -> Array:
        """Texels to values. Missing components read as (0, 0, 0, 1)."""
        values = np.zeros((4, len(texels)), self.dtype)
        values[3] = 1
        if exponent := self.channel("E"):
            scale = np.exp2(self.read(texels, exponent) - 24.0)
            for channel in self._visible():
                values[_COMPONENT[channel.name]] = self.read(texels, channel) * scale
            return values
        with np.errstate(invalid="ignore"):
            for channel in self._visible():
                values[_COMPONENT[channel.name]] = channel.decode(self.read(texels, channel))
        return values

    def pack(self, values: Array) -> Array:
        """Values to texels, rounding to nearest and saturating."""
        texels = np.zeros((values.shape[1], self.size), np.uint8)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.channel("E"):
                for channel, raw in zip(self.channels, _share_exponent(values[:3]), strict=True):
                    self.write(texels, channel, raw)
                return texels
            for channel in self._visible():
                if _COMPONENT[channel.name] < len(values):
                    self.write(texels, channel, channel.encode(values[_COMPONENT[channel.name]]))
        return texels

    def _visible(self) -> list[Channel]:
        hidden = "ES" if self.channel("D") else "E"
        return [channel for channel in self.channels if channel.name not in hidden]

    @staticmethod
    def _bytes_of(texels: Array, channel: Channel) -> Array:
        start = channel.offset // 8
        return texels[:, start : start + channel.bits // 8].view(channel.stored)[:, 0]


@functools.lru_cache(maxsize=512)
def parse_format(name: str) -> Format:
    """The format with Vulkan's name, such as `R8G8B8A8_UNORM`, in any case and with or without `VK_FORMAT_`."""
    short = name.upper().removeprefix("VK_FORMAT_")
    if _BLOCK_FORMAT.fullmatch(short):
        raise Unsupported(f"the compressed or subsampled format {short} is not simulated")
    match = _NAME.fullmatch(short)
    if not match:
        raise UsageError(f"{name!r} is not a Vulkan format such as R8G8B8A8_UNORM")
    kind, pack = match[2], match[4]
    fields = [(letter, int(bits)) for letter, bits in re.findall(r"([A-Z])(\d+)", match[1])]
    if pack:
        fields.reverse()  # A packed format names its most significant field first.
    if match[3]:
        fields.append(("S", 8))
    channels, offset = [], 0
    for letter, bits in fields:
        own_kind = "UINT" if letter == "S" else "UNORM" if (letter, kind) == ("A", "SRGB") else kind
        if letter != "X":
            channels.append(Channel(letter, own_kind, bits, offset))
        offset += bits
    result = Format(short, tuple(channels), offset // 8, bool(pack) or short == "D24_UNORM_S8_UINT")
    if not _is_real(result) or (pack and offset != int(pack)):
        raise UsageError(f"{name!r} is not a Vulkan format")
    return result


def _is_real(candidate: Format) -> bool:
    channels = candidate.channels
    names = {channel.name for channel in channels}
    if not channels or len(names) < len(channels) or any(channel.bits < 1 + channel.signed for channel in channels):
        return False
    if candidate.kind == "UFLOAT" or "E" in names:
        return candidate.name in ("B10G11R11_UFLOAT_PACK32", "E5B9G9R9_UFLOAT_PACK32")
    if candidate.packed:
        return candidate.kind != "SFLOAT"
    widths = {"SFLOAT": (16, 32, 64), "UINT": (8, 16, 32, 64), "SINT": (8, 16, 32, 64)}
    return all(channel.bits in widths.get(channel.kind, (8, 16)) for channel in channels)


def _from_srgb(value: Array) -> Array:
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def _to_srgb(value: Array) -> Array:
    return np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)


def _to_small_float(value: Array, bits: int) -> Array:
    """Round to an unsigned float with five exponent bits; finite values stay finite."""
    mantissa = bits - 5
    infinity = 31 << mantissa
    finite = np.clip(np.nan_to_num(value.astype(np.float64)), 0.0, 65536.0)
    exponent = np.where(finite > 0, np.maximum(np.frexp(finite)[1] - 1, -14), -14)
    raw = ((exponent + 14) << mantissa) + np.rint(np.ldexp(finite, mantissa - exponent)).astype(np.int64)
    return np.select([np.isnan(value), value == np.inf], [infinity | 1, infinity], np.minimum(raw, infinity - 1))


def _share_exponent(rgb: Array) -> list[Array]:
    """Red, green, blue and exponent fields (Vulkan, "RGB to Shared Exponent Conversion")."""
    clamped = np.clip(np.nan_to_num(rgb.astype(np.float64)), 0.0, 511 * 128.0)
    largest = clamped.max(axis=0)
    exponent = np.where(largest > 2.0**-16, np.frexp(largest)[1] + 15, 0)
    exponent = exponent + (np.floor(np.ldexp(largest, 24 - exponent) + 0.5) == 512)
    return [*np.floor(np.ldexp(clamped, 24 - exponent) + 0.5), exponent]
