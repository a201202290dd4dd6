"""The types of variables and derefs, as objects. They belong to no shader, and do not change.

Sizes are in bytes. They follow the explicit layout where there is one; elsewhere each part is aligned as its
scalars are. A boolean takes four bytes. `step` is the distance from one element to the next under either layout.
`cl_size` and `cl_alignment` are what OpenCL C's `sizeof` and `alignof` give, and `slots` counts the locations that the
type takes as an input or output. Structs are equal only to themselves, and other types by value.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate
from operator import index
from typing import NamedTuple, TypeVar

from nir.tables.fields import BASE, BASE_PREFIX
from nir.types import BITS, cl_vector_size, vector_slots

_T = TypeVar("_T")

_BIT_SIZES = {BASE.names[base]: bits for base, bits in enumerate(BITS) if bits}
_VECTOR_PREFIXES = {BASE.names[base]: prefix for base, prefix in BASE_PREFIX.names.items()}


def align(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


class Type:
    size = 0
    alignment = 1
    cl_size = 0
    cl_alignment = 1
    slots = 1
    _key: tuple[object, ...]  # flat, so that comparing deep arrays does not recurse

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class Vector(Type):
    """A scalar is a vector of one component. A column of a row-major matrix has a `stride`."""

    __match_args__ = ("base", "components")

    def __init__(self, base: str, components: int = 1, stride: int = 0) -> None:
        if base not in _BIT_SIZES:
            raise ValueError(f"{base!r} is none of the numeric bases: {', '.join(_BIT_SIZES)}")
        components, stride = index(components), index(stride)  # NumPy's integers would overflow
        self.base, self.components, self.stride = self._key = base, components, stride
        self.bit_size = _BIT_SIZES[base]
        self.alignment = self.bit_size // 8 or 4
        self.step = stride or self.alignment
        self.size = self.step * (components - 1) + self.alignment
        self.cl_size = self.cl_alignment = cl_vector_size(self.alignment, components)
        self.slots = vector_slots(self.bit_size, components)

    @property
    def element(self) -> "Vector":
        return Vector(self.base)

    @property
    def prefix(self) -> str:
        return _VECTOR_PREFIXES[self.base]

    def __str__(self) -> str:
        return self.base if self.components == 1 else f"{self.prefix}vec{self.components}"


class Matrix(Type):
    """`stride` is the distance between columns, or between rows if `row_major`. The elements are the columns."""

    __match_args__ = ("base", "rows", "columns")

    def __init__(self, base: str, rows: int, columns: int, stride: int = 0, row_major: bool = False) -> None:
        rows, columns, stride = index(rows), index(columns), index(stride)
        self._key = base, rows, columns, stride, row_major
        self.base, self.rows, self.columns, self.stride, self.row_major = base, rows, columns, stride, row_major
        self.element = Vector(base, rows, stride if row_major else 0)
        self.alignment = self.element.alignment
        self.step = self.alignment if row_major and stride else stride or self.element.size
        self.size = self.step * (columns - 1) + self.element.size
        self.cl_size, self.cl_alignment = columns * self.element.cl_size, self.element.cl_alignment
        self.slots = columns * self.element.slots

    def __str__(self) -> str:
        return f"{self.element.prefix}mat{self.columns}x{self.rows}"


class Array(Type):
    """A `length` of 0 is unsized, and takes no room."""

    __match_args__ = ("element", "length")

    def __init__(self, element: Type, length: int, stride: int = 0) -> None:
        length, stride = index(length), index(stride)
        self._key = ("array", length, stride, *element._key)
        self.element, self.length, self.stride = element, length, stride
        self.alignment = element.alignment
        self.step = stride or align(element.size, element.alignment)
        self.size = self.step * length
        self.cl_size, self.cl_alignment = length * (stride or element.cl_size), element.cl_alignment
        self.slots = length * element.slots

    def __str__(self) -> str:
        innermost, lengths = unwrap(self)
        return str(innermost) + "".join(f"[{length or ''}]" for length in lengths)


class Member(NamedTuple):
    name: str
    type: Type
    offset: int | None = None  # if it is explicit


class Struct(Type):
    __match_args__ = ("name", "members")

    def __init__(self, name: str, members: Iterable[Member], block: bool = False, packed: bool = False) -> None:
        self._key = (object(),)
        self.name, self.members, self.block, self.packed = name, tuple(members), block, packed
        offsets = []
        for _, type_, offset in self.members:
            alignment = 1 if packed else type_.alignment
            offsets.append(align(self.size, alignment) if offset is None else index(offset))
            self.size = max(self.size, offsets[-1] + type_.size)
            self.alignment = max(self.alignment, alignment)
            self.cl_size = max(self.cl_size, offsets[-1] + type_.cl_size)
            self.cl_alignment = max(self.cl_alignment, 1 if packed else type_.cl_alignment)
        self.offsets = tuple(offsets)
        self.cl_size = align(self.cl_size, self.cl_alignment)
        *self.first_slots, self.slots = accumulate((member.type.slots for member in self.members), initial=0)

    def __str__(self) -> str:
        return self.name or "struct"


class CoopMatrix(Type):
    """Its size is that of the whole matrix, not of one invocation's share."""

    __match_args__ = ("element", "scope", "rows", "columns", "use")

    def __init__(self, element: Vector, scope: str, rows: int, columns: int, use: str) -> None:
        self._key = element, scope, rows, columns, use
        self.element, self.scope, self.rows, self.columns, self.use = element, scope, rows, columns, use
        self.size, self.alignment = element.size * rows * columns, element.alignment
        self.cl_size, self.cl_alignment = self.size, self.alignment

    def __str__(self) -> str:
        return f"coopmat<{self.element}, {self.scope}, {self.rows}, {self.columns}, {self.use}>"


class Image(Type):
    """`base` is "texture", "image", or "sampler" for a texture combined with one. `texel` is a base too."""

    __match_args__ = ("base", "dim", "arrayed", "texel")

    def __init__(self, base: str, dim: str, arrayed: bool = False, texel: str = "float") -> None:
        self.base, self.dim, self.arrayed, self.texel = self._key = base, dim, arrayed, texel

    def __str__(self) -> str:
        return f"{self.base}{self.dim}{'Array' * self.arrayed}<{self.texel}>"


class Opaque(Type):
    """A type with no parts: "void", "bare_sampler" or "atomic_uint"."""

    __match_args__ = ("base",)

    def __init__(self, base: str) -> None:
        self.base, self._key = base, (base,)

    def __str__(self) -> str:
        return self.base


def unwrap(type_: Type) -> tuple[Type, list[int]]:
    """What nested arrays hold, and their lengths from the outermost in."""
    lengths = []
    while isinstance(type_, Array):
        lengths.append(type_.length)
        type_ = type_.element
    return type_, lengths


def parts_of(type_: Type) -> list[Type]:
    if isinstance(type_, Struct):
        return [member.type for member in type_.members]
    return [type_.element] if isinstance(type_, Array | Matrix | CoopMatrix) else []


def memoized(known: dict[Type, _T], type_: Type, compute: Callable[[Type], _T]) -> _T:
    """`known[type_]`. What is missing is computed first, for each part before the types that hold it."""
    pending = [type_]
    while type_ not in known:
        if missing := [part for part in parts_of(pending[-1]) if part not in known]:
            pending += missing
        elif (current := pending.pop()) not in known:
            known[current] = compute(current)
    return known[type_]
