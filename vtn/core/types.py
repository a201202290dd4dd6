"""SPIR-V's types, with what the handlers need to know of each worked out once."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from nir import types
from nir.enums import Base

MAX_DEPTH: Final = 512
MAX_LEAVES: Final = 1 << 20  # of a value; memory may hold larger types
UNCOUNTED: Final = 1 << 30  # counts and sizes stop growing here, so that their products fit 64 bits


class Kind:
    void: Final = 0
    scalar: Final = 1
    vector: Final = 2
    matrix: Final = 3
    array: Final = 4
    struct: Final = 5
    pointer: Final = 6
    image: Final = 7
    sampler: Final = 8
    sampled_image: Final = 9
    function: Final = 10
    coopmat: Final = 11
    matrix_element: Final = 12  # what a pointer into a cooperative matrix points at; see vtn.core.coopmat


KIND_NAMES: Final = (
    "void",
    "a scalar",
    "a vector",
    "a matrix",
    "an array",
    "a struct",
    "a pointer",
    "an image",
    "a sampler",
    "a sampled image",
    "a function",
    "a cooperative matrix",
    "an element of a cooperative matrix",
)


_BASE_NAMES: Final = [
    *("void", "bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"),
    *("float16", "float32", "float64", "bfloat16", "e4m3", "e5m2"),
]


class Trait:
    """An array has the traits of its element."""

    block: Final = 1
    buffer_block: Final = 2
    storage_image: Final = 4
    acceleration_structure: Final = 8
    opaque: Final = 16  # holds an image or a sampler
    qualified: Final = 32  # a struct whose members have decorations of an input or output
    descriptor: Final = 64  # a pointer to buffer blocks or acceleration structures; its value is a resource index
    physical: Final = 128  # a pointer whose value is an address in device memory
    matrices: Final = 256  # is or holds a cooperative matrix
    tensor_layout: Final = 512
    tensor_view: Final = 1024
    long_vector: Final = 1 << 11  # an array of scalars that stands for a vector of a length that NIR lacks
    traversal: Final = 1 << 12  # a ray query or a hit object
    untyped: Final = 1 << 13  # a pointer; see vtn.handlers.memory.untyped
    indirect: Final = 1 << 14  # a pointer whose variables are reached through an address that the driver gives
    offsets: Final = 1 << 15  # is or holds a pointer that is not physical, so its null value is not all zeros


_NO_MEMBERS: Final[list[Type]] = []
_NO_WORDS: Final = vec[i64]()


@final
class Type:
    """A value is a run of leaves: scalars, vectors, matrix columns, pointers, images and samplers, in order."""

    def __init__(self, kind: i64, word: i64, element: Type | None) -> None:
        self.kind = kind
        self.word = word  # NIR's type, as in nir.types
        self.held = word  # the same in a local or private variable, where an image is held as a pointer to it
        self.id: i64 = 0  # 0 if it is shared
        self.tag: i64 = 0  # its number << 32: a place in SHARED or, past those, in Translator.types
        self.shape: i64 = 0  # of its SSA value; 0 if it is not one leaf
        self.base: i64 = Base.void  # of the scalars of a scalar, vector or matrix
        self.length: i64 = 0  # components, columns, elements or members
        self.traits: i64 = 0
        self.depth: i64 = 0
        self.leaves: i64 = 1
        self.slots: i64 = 1  # the locations that it takes as an input or output
        self.size: i64 = 0  # these two are in bytes, as OpenCL lays it out
        self.align: i64 = 1
        self.storage: i64 = 0  # these three are of a pointer
        self.mode: i64 = 0
        self.stride: i64 = 0  # or of an array; of an image in a heap, how far its intrinsics are from the usual ones
        self.format: i64 = 0  # these two are of an image
        self.access: i64 = 0
        self.members = _NO_MEMBERS  # of a struct; a function's parameters
        self.member_info = _NO_WORDS  # each member's first leaf << 8 | its access flags
        self.element: Type = self if element is None else element  # or the pointee, or a function's result

    def reset(self, kind: i64, word: i64, element: Type) -> None:
        """Become as new. `__init__` cannot call this, or mypyc would test at each read whether a field is set."""
        self.kind, self.word, self.held, self.base = kind, word, word, Base.void
        self.id = self.tag = self.shape = self.length = self.traits = self.depth = self.size = 0
        self.storage = self.mode = self.stride = self.format = self.access = 0
        self.leaves = self.slots = self.align = 1
        self.members, self.member_info, self.element = _NO_MEMBERS, _NO_WORDS, element

    def pointing_at(self, pointee: Type) -> Type:
        """A pointer like this one, for `Translator.add_type`."""
        made = Type(Kind.pointer, self.word, pointee)
        made.shape, made.traits, made.size, made.align = self.shape, self.traits, self.size, self.align
        made.storage, made.mode, made.stride = self.storage, self.mode, self.stride
        return made

    def is_float(self) -> bool:
        return self.base >= Base.float16_t and self.base <= Base.e5m2_t

    def is_integer(self) -> bool:
        return self.base >= Base.int8_t and self.base <= Base.uint64_t

    def is_signed(self) -> bool:
        return self.is_integer() and self.base & 1 == 0

    def is_composite(self) -> bool:
        """Whether its value is a run of leaves, and not one SSA value."""
        return (self.kind >= Kind.matrix and self.kind <= Kind.struct) or self.kind == Kind.sampled_image

    def is_like(self, other: Type) -> bool:
        """Whether a value of one can stand for a value of the other. Producers repeat types under other ids."""
        return self.shape == other.shape and self.leaves == other.leaves and self.is_composite() == other.is_composite()

    def part(self, index: i64) -> Type:
        return self.members[index] if self.kind == Kind.struct else self.element

    def first_leaf(self, index: i64) -> i64:
        """Of a member, element or column."""
        return self.member_info[index] >> 8 if self.kind == Kind.struct else index * self.element.leaves

    def innermost(self) -> Type:
        """Without its arrays."""
        found = self
        while found.kind == Kind.array:
            found = found.element
        return found

    def dim(self) -> i64:
        return self.word >> 5 & 31

    def is_arrayed(self) -> bool:
        return self.word >> 10 & 1 != 0

    def describe(self) -> str:
        if self.id != 0:
            return f"%{self.id} ({KIND_NAMES[self.kind]})"
        if self.kind == Kind.pointer:
            return f"pointer to {self.element.describe()}"
        if self.kind == Kind.function:
            return KIND_NAMES[self.kind]
        return _BASE_NAMES[self.base] + (f"x{self.length}" if self.kind == Kind.vector else "")


NO_TYPE: Final = Type(Kind.void, types.VOID, None)

# Scalars, vectors and plain pointers to them are the same in every module, so each is made once, when first needed.
# A row holds them by base and length. Row 0 has the values. Each storage class has one for shaders' pointers,
# and one for those of 64-bit kernels.
ROW: Final = 16 * 8
SHARED_CLASSES: Final = 13
SHARED_TYPES: Final = ROW * (1 + 2 * SHARED_CLASSES)
SHARED: Final = vec[Type]([NO_TYPE] * SHARED_TYPES)


def describe_shape(shape: i64) -> str:
    bits, components = shape & 255, shape >> 8
    scalar = "boolean" if bits == 1 else f"{bits}-bit"
    return f"a {scalar} scalar" if components == 1 else f"a {scalar} vector of {components}"


def unsigned(shape: i64) -> i64:
    """NIR's type for an address of this shape."""
    return types.vector(Base.uint64_t if shape & 255 == 64 else Base.uint, shape >> 8)


def leaf_types(type_: Type, found: list[Type]) -> list[Type]:
    """Append the type of each leaf."""
    _add_leaf_types(type_, found, {})
    return found


def _add_leaf_types(type_: Type, found: list[Type], starts: dict[Type, int]) -> None:
    """A type is walked once, however often it is repeated. Recursion is bounded by MAX_DEPTH."""
    start = len(found)
    if not type_.is_composite():
        found.append(type_)
    elif starts.setdefault(type_, start) != start:
        found.extend(found[starts[type_] : starts[type_] + type_.leaves])
    elif type_.kind == Kind.struct:
        for member in type_.members:
            if member.leaves != 0:
                _add_leaf_types(member, found, starts)
    elif type_.leaves != 0:
        _add_leaf_types(type_.element, found, starts)
        found.extend(found[start:] * (type_.length - 1))
