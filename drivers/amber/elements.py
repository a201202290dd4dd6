"""The types of a script's buffers: where each scalar of an element lies, and how numbers become bytes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from drivers.amber.reader import Number
from drivers.errors import UsageError
from drivers.formats import Array, Format, parse_format

MAX_SCALARS = 4096  # in one element

SCALARS = {f"{sign}int{bits}": np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)}
SCALARS |= {"float16": np.dtype("f2"), "float": np.dtype("f4"), "double": np.dtype("f8")}

_AMBER_TYPE = re.compile(r"(?:(?:vec([2-4])|mat([2-4])x([2-4]))<(\w+)>|(\w+))(\[\])?")
_GLSL_TYPE = re.compile(r"(d|[iu](?:8|16|64)?|f16)?(?:vec([2-4])?|(mat)([2-4])?(?:x([2-4]))?)")


class Scalar(NamedTuple):
    offset: int
    dtype: np.dtype[Any]
    component: int  # within its vector or column


@dataclass(frozen=True)
class Element:
    """`size` includes padding, and `end` is where the last scalar ends. Only some have a `format` as texels."""

    scalars: tuple[Scalar, ...]
    size: int
    alignment: int
    format: Format | None = None

    @property
    def end(self) -> int:
        return self.scalars[-1].offset + self.scalars[-1].dtype.itemsize

    def extent(self, count: int) -> int:
        """The bytes from the start of the first of `count` scalars to the end of the last."""
        whole, index = divmod(count - 1, len(self.scalars))
        return whole * self.size + max(scalar.offset + scalar.dtype.itemsize for scalar in self.scalars[: index + 1])

    def columns(self, data: Array, count: int | None = None) -> list[Array]:
        """For each scalar of the element, a view of it through `data`. Together they hold `count` values."""
        width = len(self.scalars)
        count = len(data) // self.size * width if count is None else count
        return [
            np.ndarray(len(range(index, count, width)), scalar.dtype, data, scalar.offset, (self.size,))
            for index, scalar in enumerate(self.scalars[:count])
        ]

    def pack(self, values: Sequence[Number]) -> Array:
        count, extra = divmod(len(values), len(self.scalars))
        if extra:
            raise UsageError(f"{len(values)} values do not make whole elements of {len(self.scalars)} each")
        data = np.zeros(count * self.size, np.uint8)
        for index, column in enumerate(self.columns(data)):
            column[:] = to_scalars(values[index :: len(self.scalars)], column.dtype)
        return data


def to_scalars(values: Sequence[Number] | Array, dtype: np.dtype[Any]) -> Array:
    """As in Amber, integers wrap and a half is rounded towards zero."""
    if dtype.kind != "f":
        for value in values:
            if isinstance(value, float) and not value.is_integer():
                raise UsageError(f"expected an integer for {dtype}, found {value}")
        return np.array([int(value) % (1 << 64) for value in values], np.uint64).astype(dtype)
    with np.errstate(over="ignore"):
        exact = np.array(values, np.float64).astype(np.promote_types(dtype, np.float32))
        rounded = exact.astype(dtype)
        return np.where(np.abs(rounded) > np.abs(exact), np.nextafter(rounded, dtype.type(0)), rounded)


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def matrix(dtype: np.dtype[Any], rows: int = 1, columns: int = 1, wide: bool = False) -> Element:
    """A scalar, vector or matrix. Three rows take the room of four; `wide` columns take 16 bytes at least (std140)."""
    stride = _round_up((4 if rows == 3 else rows) * dtype.itemsize, 16 if wide else 1)
    scalars = [Scalar(c * stride + r * dtype.itemsize, dtype, r) for c in range(columns) for r in range(rows)]
    kind = {"u": "UINT", "i": "SINT", "f": "SFLOAT"}[dtype.kind]
    name = "".join(f"{letter}{8 * dtype.itemsize}" for letter in "RGBA"[:rows]) + "_" + kind
    return Element(tuple(scalars), columns * stride, stride, parse_format(name) if columns == 1 else None)


def texel(format: Format, padded: bool = False) -> Element:
    """A format's channels as stored; a packed one is one integer. A `padded` vec3 takes the room of a vec4."""
    if format.packed:
        return Element((Scalar(0, np.dtype(f"u{format.size}"), 0),), format.size, format.size, format)
    scalars = [Scalar(channel.offset // 8, channel.stored, index) for index, channel in enumerate(format.channels)]
    is_vec3 = padded and format.name.startswith(("R32G32B32_", "R64G64B64_"))
    size = format.size // 3 * 4 if is_vec3 else format.size
    return Element(tuple(scalars), size, size, format)


def amber_type(name: str, std140: bool) -> Element:
    """Such as `uint32`, `vec3<float>`, `mat2x4<double>[]` or a format."""
    match = _AMBER_TYPE.fullmatch(name)
    if match and (dtype := SCALARS.get(match[4] or match[5])):
        return matrix(dtype, int(match[1] or match[3] or 1), int(match[2] or 1), std140 and bool(match[2] or match[6]))
    if "_" not in name:
        raise UsageError(f"{name!r} is not a type such as uint32, vec4<float>, mat3x3<float> or R8G8B8A8_UNORM")
    return texel(parse_format(name), padded=True)


def glsl_type(name: str, std140: bool = False, row_major: bool = False) -> Element:
    """Such as `uint`, `int16_t`, `u8vec4` or `dmat2x3`, as an element of an array."""
    if dtype := SCALARS.get({"int": "int32", "uint": "uint32"}.get(name, name.removesuffix("_t"))):
        return matrix(dtype, wide=std140)
    match = _GLSL_TYPE.fullmatch(name)
    if not match:
        raise UsageError(f"{name!r} is not a type such as uint, int16_t, vec4 or mat3x2")
    prefix = match[1] or ""
    integer = {"i": "int", "u": "uint"}.get(prefix[:1], "") + (prefix[1:] or "32")
    dtype = SCALARS[{"": "float", "d": "double", "f16": "float16"}.get(prefix, integer)]
    if not match[3]:
        return matrix(dtype, int(match[2] or 1), wide=std140)
    rows, columns = int(match[5] or match[4] or 4), int(match[4] or 4)
    if not row_major:
        return matrix(dtype, rows, columns, std140)
    # The values still come column by column.
    stored = matrix(dtype, columns, rows, std140)
    scalars = [stored.scalars[r * columns + c]._replace(component=r) for c in range(columns) for r in range(rows)]
    return replace(stored, scalars=tuple(scalars))


def struct(members: list[tuple[Element, int | None]], stride: int | None, std140: bool) -> Element:
    """Members, each with its offset if the script gives one."""
    if not 0 < sum(len(member.scalars) for member, _ in members) <= MAX_SCALARS:
        raise UsageError(f"a STRUCT holds 1 to {MAX_SCALARS} scalars")
    scalars: list[Scalar] = []
    end = 0
    for member, offset in members:
        start = _round_up(end, member.alignment) if offset is None else offset
        scalars += [scalar._replace(offset=start + scalar.offset) for scalar in member.scalars]
        end = start + (member.end if member.format else member.size)
    alignment = math.lcm(16 if std140 else 1, max(member.alignment for member, _ in members))
    result = Element(tuple(sorted(scalars, key=lambda scalar: scalar.offset)), _round_up(end, alignment), alignment)
    if list(result.scalars) != scalars or (stride or result.size) < result.end:
        raise UsageError("the members of the STRUCT overlap, or do not fit in its STRIDE")
    return replace(result, size=stride or result.size)
