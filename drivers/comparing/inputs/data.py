"""Inputs as bytes with a type, so that one piece of code can fill, shrink, name and compare them all."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.formats import Array, Format
from drivers.inputs.dtypes import Dtype, member_names, scalar_dtype
from drivers.resources import AddressMode, Descriptor, Image, Sampler, TexelBuffer
from nir.views.datatypes import align

Index = tuple[int, ...]

MAX_BYTES = 1 << 26  # of one datum
_MAX_PARTS = 1 << 13  # of one type, counting each array once
_FLOATS = {2: "float16_t", 4: "float", 8: "double"}
_SUBPASS_SIDE = 32  # enough for every fragment of a case


class Shape(NamedTuple):
    """The sizes that the shaders leave open."""

    groups: tuple[int, int, int]  # workgroups
    lanes: int  # vertices, fragments, patches, primitives or rays
    length: int  # of unsized arrays
    side: int  # of images
    levels: int  # of textures


class Leaf(NamedTuple):
    """All the numbers of one member: a strided array within some bytes."""

    parts: tuple[str | None, ...]  # the names of members on the way to it, and None for each axis
    base: str
    offset: int
    shape: Index  # The first is 0 if the bytes decide it.
    strides: Index
    is_vector: bool  # The last axis is that of up to four components.

    @property
    def dtype(self) -> Dtype:
        return scalar_dtype(self.base)

    def view(self, data: Array) -> Array:
        dtype, shape = self.dtype, self.shape
        if shape[:1] == (0,):
            span = sum((count - 1) * step for count, step in zip(shape[1:], self.strides[1:], strict=True))
            shape = ((len(data) - self.offset - span - dtype.itemsize) // self.strides[0] + 1, *shape[1:])
        return np.ndarray(shape, dtype, data, self.offset, self.strides)

    def spell(self, index: Sequence[int | str], skipped: int = 0) -> str:
        """As source code would, without the first `skipped` parts. Axes past the end of `index` are left out."""
        left, text = list(index), ""
        for position, part in enumerate(self.parts[skipped:], skipped + 1):
            if part is not None:
                text += f".{part}"
            elif left:
                at = left.pop(0)
                is_component = self.is_vector and position == len(self.parts) and not isinstance(at, str)
                text += f".{'xyzw'[int(at)]}" if is_component else f"[{at}]"
        return text


def leaves_of(type_: nir.Type) -> Iterator[Leaf]:
    pending = [(type_, Leaf((), "", 0, (), (), False))]
    for _ in range(_MAX_PARTS):
        if not pending:
            return
        match pending.pop():
            case nir.Array(_, 0), leaf if leaf.shape:  # Within another array, an unsized one has no room.
                continue
            case nir.Vector(base, 1), leaf:
                yield leaf._replace(base=base)
            case nir.Vector(base, count) as vector, leaf:
                yield _with_axis(leaf, count, vector.step)._replace(base=base, is_vector=count <= 4)
            case nir.Matrix(_, _, count) | nir.Array(_, count) as whole, leaf if whole.step:
                pending.append((whole.element, _with_axis(leaf, count, whole.step)))
            case nir.Struct(_, members) as struct, leaf:
                for name, member, at in reversed(list(zip(member_names(struct), members, struct.offsets, strict=True))):
                    pending.append((member.type, leaf._replace(parts=(*leaf.parts, name), offset=leaf.offset + at)))
    raise Unsupported(f"{type_} has more than {_MAX_PARTS:,} members")


def _with_axis(leaf: Leaf, count: int, step: int) -> Leaf:
    return leaf._replace(parts=(*leaf.parts, None), shape=(*leaf.shape, count), strides=(*leaf.strides, step))


def vector_of(dtype: Dtype, components: int = 1) -> nir.Vector:
    if dtype.kind in "fb":
        return nir.Vector("bool" if dtype.kind == "b" else _FLOATS[dtype.itemsize], components)
    return nir.Vector(dtype.name.removesuffix("32") if dtype.itemsize == 4 else f"{dtype.name}_t", components)


class Datum:
    """A buffer or a value. It goes by any of its `names`, and has several `types` if variables share a binding."""

    is_raw = False  # Any bits are as likely as any others.
    own_axes = 0  # leading axes that source code does not index

    def __init__(self, names: Sequence[str], types: Sequence[nir.Type], is_output: bool = False) -> None:
        self.names = [name for name in names if name]
        self.is_output = is_output
        self.length: int | None = None  # of its unsized array, if a case may not choose
        self.least_bytes = 0
        self.set_types(types)

    def set_types(self, types: Sequence[nir.Type]) -> None:
        self.views = [list(leaves_of(type_)) for type_ in types]  # one list for each type
        self.leaves = [leaf for view in self.views for leaf in view]
        self._extents = [extent_of(type_) for type_ in types]

    def count(self, shape: Shape) -> int:
        return shape.length

    def size(self, shape: Shape) -> int:
        count = self.length or self.count(shape)
        size = max(self.least_bytes, *(fixed + count * step for fixed, step in self._extents))
        if size > MAX_BYTES:
            raise Unsupported(f"{self.names[0]} takes {size:,} bytes, and the limit is {MAX_BYTES:,}")
        return size

    def resource(self, data: Array, shape: Shape) -> Descriptor:
        return data

    def label(self, leaf: Leaf, index: Sequence[int | str], shape: Shape) -> str:
        """The name of some numbers. "*" in the index stands for all."""
        return self.names[0] + leaf.spell(index)


def extent_of(type_: nir.Type) -> tuple[int, int]:
    """The bytes before its unsized array, and those of each element of that."""
    last = type_
    while isinstance(last, nir.Struct) and last.members:
        last = max(zip(last.offsets, last.members, strict=True), key=lambda pair: pair[0])[1].type
    return (type_.size, last.step) if isinstance(last, nir.Array) and not last.length else (align(type_.size, 16), 0)


class LaneDatum(Datum):
    """A value for each invocation, which `noun` names. Fragments come in whole quads."""

    own_axes = 1

    def __init__(self, names: Sequence[str], type_: nir.Type, noun: str) -> None:
        self.step = align(type_.size, 8)
        self.noun = noun
        super().__init__(names, [nir.Array(type_, 0, self.step)])

    def count(self, shape: Shape) -> int:
        return align(shape.lanes, 4) if self.noun == "fragment" else shape.lanes

    def label(self, leaf: Leaf, index: Sequence[int | str], shape: Shape) -> str:
        whose = "" if index[0] == "*" else f" of {self.noun} {index[0]}"
        return self.names[0] + leaf.spell(index[1:], 1) + whose


class ImageDatum(Datum):
    own_axes = 1

    def __init__(self, names: Sequence[str], type_: nir.Image, format: Format, is_output: bool) -> None:
        self.type = type_
        self._given: Image | None = None
        self._blanks: dict[tuple[int, int], Image] = {}
        super().__init__(names, [], is_output)
        self._set_format(format)

    def _set_format(self, format: Format) -> None:
        self.format = format
        self.is_raw = format.packed or format.kind not in ("SFLOAT", "UINT", "SINT")
        stored, count = (np.dtype(f"u{format.size}"), 1) if format.packed else (format.channels[0].stored, 0)
        self.set_types([nir.Array(vector_of(stored, count or format.size // stored.itemsize), 0)])

    def take_after(self, image: Image) -> None:
        self._given = image
        self._set_format(image.format)

    def blank(self, shape: Shape) -> Image:
        """An image of the right size. Its sides differ, so that a swap of coordinates shows."""
        dim, side = self.type.dim, shape.length if self.type.dim == "Buf" else shape.side
        key = side, shape.levels if self.type.base != "image" and dim in ("1D", "2D", "3D", "Cube") else 1
        if self._given:
            return self._given
        if key not in self._blanks and dim == "Buf":
            self._blanks[key] = TexelBuffer(np.zeros(side * self.format.size, np.uint8), self.format)
        elif key not in self._blanks:
            side = _SUBPASS_SIDE if dim.startswith("Subpass") else min(side, 16) if dim in ("3D", "Cube") else side
            self._blanks[key] = Image(
                self.format,
                side if dim == "Cube" else side + side // 4,
                1 if dim == "1D" else side,
                side if dim == "3D" else 1,
                layers=(6 if dim == "Cube" else 1) * (4 if self.type.arrayed else 1),
                levels=key[1],
                samples=4 if dim.endswith("MSAA") else 1,
            )
        return self._blanks[key]

    def count(self, shape: Shape) -> int:
        return len(self.blank(shape).texels)

    def resource(self, data: Array, shape: Shape) -> Image:
        image = copy(self.blank(shape))
        image.data = data
        return image

    def label(self, leaf: Leaf, index: Sequence[int | str], shape: Shape) -> str:
        if index[0] == "*":
            return f"{self.names[0]}[*]{leaf.spell(index[1:], 1)}"
        image = self.blank(shape)
        level = int(np.searchsorted(image.offsets, int(index[0]), "right")) - 1
        width, height, depth = image.extents[level].tolist()
        sizes = image.layers, depth, height, width, image.samples
        layer, z, y, x, sample = np.unravel_index((int(index[0]) - image.offsets[level]) % math.prod(sizes), sizes)
        more = [f"{name} {value}" for name, value in (("layer", layer), ("level", level), ("sample", sample)) if value]
        place = [x, y, z][: 3 if image.depth > 1 else 2 if image.height > 1 else 1]
        return f"{self.names[0]}[{', '.join(map(str, [*place, *more]))}]{leaf.spell(index[1:], 1)}"


class SamplerDatum(Datum):
    is_raw = True

    def __init__(self, names: Sequence[str]) -> None:
        members = [nir.Member(name, nir.Vector("bool")) for name in ("linear", "repeat")]
        super().__init__(names, [nir.Struct("sampler", members)])
        self.given: Sampler | None = None

    def resource(self, data: Array, shape: Shape) -> Sampler:
        is_linear, repeats = data.view(np.uint32)[:2]
        mode: AddressMode = "repeat" if repeats else "clamp_to_edge"
        return self.given or Sampler(
            mag_filter="linear" if is_linear else "nearest",
            min_filter="linear" if is_linear else "nearest",
            address_mode_u=mode,
            address_mode_v=mode,
            address_mode_w=mode,
            compare_op="less",
        )


class Case(NamedTuple):
    """One input. Its bytes are never changed once it has run."""

    shape: Shape
    data: dict[Datum, Array]

    def copy(self) -> "Case":
        return Case(self.shape, {datum: data.copy() for datum, data in self.data.items()})

    def resized(self, shape: Shape) -> "Case":
        """A shape that is no larger cuts each datum off."""
        return Case(shape, {datum: np.resize(data, datum.size(shape)) for datum, data in self.data.items()})
