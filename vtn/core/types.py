"""SPIR-V's types, with what the handlers need to know of each worked out once."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from nir import types
from nir.builder import shape
from nir.enums import Base
from vtn.spirv.names import name_of
from vtn.tables.lookup import indexed, look_up
from vtn.tables.rules import NUMBERS, WIDTHS, Count, Form, Number, Width

MAX_DEPTH: Final = 512
MAX_LEAVES: Final = 1 << 20  # This limits a value. Memory may hold larger types.
UNCOUNTED: Final = 1 << 30  # Counts and sizes stop growing here, so that their products fit 64 bits.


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
    matrix_element: Final = 12  # A pointer into a cooperative matrix points at this; see vtn.core.coopmat.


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

    block: Final = 1 << 0
    buffer_block: Final = 1 << 1
    storage_image: Final = 1 << 2
    acceleration_structure: Final = 1 << 3
    opaque: Final = 1 << 4  # It is or holds an image or a sampler.
    qualified: Final = 1 << 5  # It is a struct whose members have the decorations of inputs or outputs.
    descriptor: Final = 1 << 6  # It points at buffer blocks or acceleration structures, by a resource index.
    physical: Final = 1 << 7  # It is a pointer whose value is an address in device memory.
    matrices: Final = 1 << 8  # It is or holds a cooperative matrix.
    tensor_layout: Final = 1 << 9
    tensor_view: Final = 1 << 10
    long_vector: Final = 1 << 11  # It is an array of scalars that stands for a vector of a length that NIR lacks.
    traversal: Final = 1 << 12  # It is a ray query or a hit object.
    untyped: Final = 1 << 13  # It is an untyped pointer; see vtn.handlers.memory.untyped.
    indirect: Final = 1 << 14  # It is a pointer whose variables are reached through an address that the driver gives.
    offsets: Final = 1 << 15  # It is or holds a pointer that is not physical, so its null value is not all zeros.
    in_heap: Final = 1 << 16  # It is an image that was loaded from a descriptor heap.
    member_access: Final = 1 << 17  # It holds a member that is Volatile or Coherent, which a whole copy would lose.
    matrix: Final = 1 << 18
    unsized: Final = 1 << 19  # It is or ends with a runtime array.
    # A struct has each of the following if one of its members has.
    has_layout: Final = 1 << 20  # It has an Offset or an ArrayStride.
    lacks_layout: Final = 1 << 21  # It lacks an Offset, an ArrayStride or a MatrixStride.
    bad_layout: Final = 1 << 22  # Its parts overlap, or are not aligned.
    lacks_major: Final = 1 << 23  # It has a matrix that is decorated neither RowMajor nor ColMajor.
    bits8: Final = 1 << 24
    bits16: Final = 1 << 25


LAYOUT_FAULTS: Final[i64] = Trait.lacks_layout | Trait.bad_layout
_NOT_NUMERIC: Final[i64] = Number.none | Width.none | Count.other
_FORMS: Final = indexed(
    {
        **{Kind.void: Form.void, Kind.array: Form.array, Kind.struct: Form.struct, Kind.pointer: Form.pointer},
        **{Kind.image: Form.image, Kind.sampler: Form.sampler, Kind.sampled_image: Form.sampled_image},
    },
    Form.other,
)
_NUMBERS: Final = {
    Base.bool: Number.bool,
    Base.bfloat16_t: Number.bfloat16,
    Base.e4m3fn_t: Number.e4m3,
    Base.e5m2_t: Number.e5m2,
}
_WIDTHS: Final = {1: Width.none, 8: Width.bits8, 16: Width.bits16, 32: Width.bits32, 64: Width.bits64}
_COUNTS: Final = {2: Count.two, 3: Count.three, 4: Count.four, 8: Count.eight, 16: Count.sixteen}


@final
class Details:
    """What only a few kinds of type have."""

    def __init__(self) -> None:
        # A cooperative matrix
        self.scope: i64 = 0
        self.rows: i64 = 0
        self.columns: i64 = 0
        self.use: i64 = 0
        # An element of one that an access chain has chosen
        self.matrix: i64 = 0
        self.index: i64 = 0
        # A tensor layout
        self.clamp_mode: i64 = 0
        # A tensor view
        self.has_dimensions: i64 = 0
        self.permutation: i64 = 0  # It has four bits for each dimension.
        # A ray query or a hit object
        self.variable_flag: i64 = 0
        # An array or a struct that has `Trait.bad_layout` through no fault of its parts
        self.layout_fault = ""


_NO_DETAILS: Final = Details()
_LEAF_SHIFT: Final = 8  # Below it, an item of `Type.member_info` has the member's access flags.
_NO_MEMBERS: Final[list[Type]] = []
_NO_WORDS: Final = vec[i64]()


@final
class Type:
    """A value is a run of leaves: scalars, vectors, matrix columns, pointers, images and samplers, in order."""

    def __init__(self, kind: i64, word: i64, element: Type | None) -> None:
        self.kind = kind
        self.word = word  # This is NIR's type, as in nir.types.
        self.held = word  # This is NIR's type in a local or private variable, which holds an image as a pointer to it.
        self.id: i64 = 0  # It stays 0 if the type is shared.
        self.number: i64 = 0  # This is its place in SHARED or, past those, among the module's own types.
        self.shape: i64 = 0  # This is the shape of its SSA value, or 0 if it is not one leaf.
        self.base: i64 = Base.void  # This is the base of the scalars of a scalar, vector or matrix.
        self.length: i64 = 0  # It counts components, columns, elements or members.
        self.traits: i64 = 0
        self.classes: i64 = look_up(_FORMS, kind) | _NOT_NUMERIC  # The rules of vtn.tables.rules test these.
        self.depth: i64 = 0
        self.leaves: i64 = 1
        self.slots: i64 = 1  # It takes this many locations as an input or output.
        self.size: i64 = 0  # This and the next are in bytes, as OpenCL lays the type out.
        self.align: i64 = 1
        self.extent: i64 = 0  # This and the next are its bytes and its scalars' alignment, as decorations lay it out.
        self.grain: i64 = 1
        self.stride: i64 = 0  # This is the ArrayStride of an array or a pointer.
        self.element: Type = self if element is None else element  # A pointee or a function's result is one too.
        self.details = _NO_DETAILS
        self.access: i64 = 0  # Its variables get these flags: an image's, or those that all members have.
        # A pointer
        self.storage: i64 = 0
        self.mode: i64 = 0
        # An image
        self.format: i64 = 0
        # A struct, or the parameters of a function
        self.members = _NO_MEMBERS
        self.member_info = _NO_WORDS

    def reset(self, kind: i64, word: i64, element: Type) -> None:
        """Become as new. `__init__` cannot call this, or mypyc would test at each read whether a field is set."""
        self.kind, self.word, self.held, self.base = kind, word, word, Base.void
        self.id = self.number = self.shape = self.length = self.traits = self.depth = self.size = 0
        self.storage = self.mode = self.stride = self.format = self.access = self.extent = 0
        self.leaves = self.slots = self.align = self.grain = 1
        self.classes = look_up(_FORMS, kind) | _NOT_NUMERIC
        self.members, self.member_info, self.element = _NO_MEMBERS, _NO_WORDS, element
        self.details = _NO_DETAILS

    def pointing_at(self, pointee: Type) -> Type:
        """A pointer like this one, for `Ids.add_type`."""
        made = Type(Kind.pointer, self.word, pointee)
        made.shape, made.traits, made.size, made.align = self.shape, self.traits, self.size, self.align
        made.storage, made.mode, made.stride = self.storage, self.mode, self.stride
        made.extent, made.grain = self.extent, self.grain
        return made

    def is_float(self) -> bool:
        return self.base >= Base.float16_t and self.base <= Base.e5m2_t

    def is_integer(self) -> bool:
        return self.base >= Base.int8_t and self.base <= Base.uint64_t

    def is_signed(self) -> bool:
        return self.is_integer() and (self.base & 1) == 0

    def is_composite(self) -> bool:
        """Whether its value is a run of leaves, and not one SSA value."""
        return (self.kind >= Kind.matrix and self.kind <= Kind.struct) or self.kind == Kind.sampled_image

    def part(self, index: i64) -> Type:
        return self.members[index] if self.kind == Kind.struct else self.element

    def first_leaf(self, index: i64) -> i64:
        """Where a member, element or column starts among the leaves of a value."""
        return self.member_info[index] >> _LEAF_SHIFT if self.kind == Kind.struct else index * self.element.leaves

    def set_first_leaf(self, member: i64, leaf: i64) -> None:
        self.member_info[member] |= leaf << _LEAF_SHIFT

    def member_access(self, member: i64) -> i64:
        return self.member_info[member] & ((1 << _LEAF_SHIFT) - 1)

    def add_member_access(self, member: i64, access: i64) -> None:
        self.member_info[member] |= access

    def add_details(self) -> Details:
        self.details = Details()
        return self.details

    def bits(self) -> i64:
        """The width of each component of its SSA value."""
        return self.shape & 255

    def innermost(self) -> Type:
        """The type without the arrays around it."""
        found = self
        while found.kind == Kind.array:
            found = found.element
        return found

    def dim(self) -> i64:
        return (self.word >> 5) & 31

    def is_arrayed(self) -> bool:
        return ((self.word >> 10) & 1) != 0

    def describe(self) -> str:
        if self.kind == Kind.pointer:
            pointee = self.element.describe() if self.element.kind != Kind.pointer else "pointer"
            return f"{name_of('StorageClass', self.storage)} pointer to {pointee}"
        if self.kind == Kind.matrix:
            return f"{self.length} columns of {self.element.describe()}"
        if self.id != 0:
            return f"%{self.id} ({KIND_NAMES[self.kind] if self.kind > Kind.vector else 'an opaque type'})"
        if self.kind > Kind.vector:
            return KIND_NAMES[self.kind]
        return _BASE_NAMES[self.base] + (f"x{self.length}" if self.kind == Kind.vector else "")


NO_TYPE: Final = Type(Kind.void, types.VOID, None)

VECTOR_LENGTHS: Final = (2, 3, 4, 8, 16)

# Scalars, vectors and plain pointers to them are the same in every module, so each is made once, when first needed.
# The first run of numbers is for the values. Each storage class then has a run for the pointers of shaders, and one for
# those of 64-bit kernels.
_PER_BASE: Final = 8
SHARED_VALUES: Final = 16 * _PER_BASE
SHARED_CLASSES: Final = 13
SHARED_TYPES: Final = SHARED_VALUES * (1 + 2 * SHARED_CLASSES)
SHARED: Final = vec[Type]([NO_TYPE] * SHARED_TYPES)


def value_number(base: i64, length: i64) -> i64:
    """The place in SHARED of a scalar, whose length is 1, or of a vector."""
    return _PER_BASE * base + (length - 1 if length <= 4 else 4 + length // 8)


def pointer_number(storage: i64, pointee: Type, in_kernel: bool) -> i64:
    return SHARED_VALUES * (2 * storage + (2 if in_kernel else 1)) + pointee.number


def share(type_: Type, number: i64) -> Type:
    type_.number = number
    SHARED[number] = type_
    return type_


def describe_shape(shape: i64) -> str:
    bits, components = shape & 255, shape >> 8
    scalar = "boolean" if bits == 1 else f"{bits}-bit"
    return f"a {scalar} scalar" if components == 1 else f"a {scalar} vector of {components}"


def unsigned(shape: i64) -> i64:
    """NIR's type for an address of this shape."""
    return types.vector(Base.uint64_t if (shape & 255) == 64 else Base.uint, shape >> 8)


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


def scalar_type(base: i64, bits: i64) -> Type:
    type_ = Type(Kind.scalar, types.vector(base, 1), NO_TYPE)
    type_.base = base
    type_.shape = shape(bits, 1)
    type_.length = 1
    type_.size = type_.align = bits >> 3 if bits != 1 else i64(4)
    type_.extent = type_.grain = type_.size
    number = (
        (Number.signed if type_.is_signed() else Number.unsigned)
        if type_.is_integer()
        else _NUMBERS.get(base, Number.float)
    )
    type_.classes = Form.scalar | number | _WIDTHS[bits] | Count.one
    if base <= Base.double:
        type_.traits = Trait.bits8 if bits == 8 else Trait.bits16 if bits == 16 else 0
    return type_


def opaque_scalar(bits: i64, form: i64, traits: i64) -> Type:
    """A type that is an unsigned integer to NIR, and no number to SPIR-V."""
    type_ = scalar_type(Base.uint64_t if bits == 64 else Base.uint, bits)
    type_.classes, type_.traits = form | _NOT_NUMERIC, traits
    return type_


def vector_type(scalar: Type, length: i64) -> Type:
    type_ = Type(Kind.vector, types.vector(scalar.base, length), scalar)
    type_.base = scalar.base
    type_.shape = shape(scalar.bits(), length)
    type_.length = length
    type_.size = type_.align = types.cl_vector_size(scalar.size, length)
    type_.slots = types.vector_slots(8 * scalar.size, length)
    type_.extent, type_.grain, type_.traits = scalar.extent * length, scalar.grain, scalar.traits
    type_.classes = Form.vector | (scalar.classes & (NUMBERS | WIDTHS)) | _COUNTS.get(length, Count.other)
    return type_
