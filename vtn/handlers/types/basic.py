"""Numeric, array and function types, and what all type declarations share."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir import types
from nir.enums import Base
from vtn.core import decorations
from vtn.core.dispatch import CORE, IN_MODULE, Overlay
from vtn.core.ids import Is, Mark
from vtn.core.layout import measure_array
from vtn.core.translator import Translator
from vtn.core.types import (
    MAX_DEPTH,
    NO_TYPE,
    SHARED,
    UNCOUNTED,
    VECTOR_LENGTHS,
    Kind,
    Trait,
    Type,
    scalar_type,
    share,
    value_number,
    vector_type,
)
from vtn.core.uses import use_capability
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, FPEncoding
from vtn.tables.decorations import Place
from vtn.tables.rules import FORMS, NUMBERS, WIDTHS, Count, Form, Width

MAX_COMPONENTS: Final = 4096
LONG_VECTORS: Final = Overlay(is_late=True)  # See vtn.handlers.arithmetic.long_vectors.
# These let a module declare types of 8 and of 16 bits, and keep them in memory.
_STORAGE_8: Final = (
    Capability.StorageBuffer8BitAccess,
    Capability.StoragePushConstant8,
    Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
)
_STORAGE_16: Final = (
    *(Capability.StorageBuffer16BitAccess, Capability.StoragePushConstant16, Capability.StorageInputOutput16),
    *(Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR, Capability.Float16Buffer),
)
_AMD_TYPES: Final = {Capability.Float16: "SPV_AMD_gpu_shader_half_float", Capability.Int16: "SPV_AMD_gpu_shader_int16"}
_ONE_PART: Final = [NO_TYPE]
_ENCODINGS: Final = {
    (16, FPEncoding.BFloat16KHR): Base.bfloat16_t,
    (8, FPEncoding.Float8E4M3EXT): Base.e4m3fn_t,
    (8, FPEncoding.Float8E5M2EXT): Base.e5m2_t,
}


def define_type(t: Translator, type_: Type) -> None:
    if type_.depth > MAX_DEPTH:
        raise t.untranslatable(f"the type is nested more than {MAX_DEPTH} deep")
    type_.id = t.id
    declare_type(t, type_ if type_.number != 0 else t.ids.add_type(type_))


def declare_type(t: Translator, type_: Type) -> None:
    t.ids.declare(t.id, Is.type, type_, 0)
    decorations.check_place(t, t.id, Place.type)


# No vector is void, so that number is free for the type of every entry point.
_PROCEDURE: Final = share(Type(Kind.function, types.VOID, NO_TYPE), value_number(Base.void, 2))


def _declare_scalar(t: Translator, base: i64, bits: i64) -> None:
    number = value_number(base, 1)
    known = SHARED[number]
    declare_type(t, known if known is not NO_TYPE else share(scalar_type(base, bits), number))


def next_part(t: Translator) -> Type:
    part = t.next_type()
    if part.kind == Kind.void or part.kind == Kind.function:
        raise t.unexpected(t.operand, "a type that has values")
    return part


def remaining_parts(t: Translator) -> list[Type]:
    parts = _ONE_PART * t.remaining()
    for index in range(t.remaining()):
        parts[index] = next_part(t)
    return parts


def void(t: Translator) -> None:
    declare_type(t, NO_TYPE)


CORE.add(void, op.TypeVoid, where=IN_MODULE)


def boolean(t: Translator) -> None:
    _declare_scalar(t, Base.bool, 1)


CORE.add(boolean, op.TypeBool, where=IN_MODULE)


def _use_width(t: Translator, capability: i64, bits: i64) -> None:
    if t.capabilities.has(capability) or _AMD_TYPES.get(capability) in t.capabilities.extensions:
        return
    if bits == 64 or not t.capabilities.has_any(_STORAGE_8 if bits == 8 else _STORAGE_16):
        use_capability(t, capability, f"a {bits}-bit type")
    elif not t.kernel:
        t.capabilities.stored_widths |= Width.bits8 if bits == 8 else Width.bits16


def integer(t: Translator) -> None:
    bits, signed = t.word(), t.word()
    if bits != 32 and bits != 64 and bits != 16 and bits != 8:
        raise t.untranslatable(f"an integer has {bits} bits, expected 8, 16, 32 or 64")
    base = Base.int if bits == 32 else Base.int64_t if bits == 64 else Base.int16_t if bits == 16 else Base.int8_t
    t.has_int64 = t.has_int64 or bits == 64
    if bits != 32:
        _use_width(t, Capability.Int64 if bits == 64 else Capability.Int16 if bits == 16 else Capability.Int8, bits)
    _declare_scalar(t, base if signed != 0 else base + 1, bits)


CORE.add(integer, op.TypeInt, where=IN_MODULE)


def floating(t: Translator) -> None:
    bits = t.word()
    base: i64 = Base.float if bits == 32 else Base.double if bits == 64 else Base.float16_t if bits == 16 else Base.void
    if t.more():
        base = _ENCODINGS.get((int(bits), int(t.word())), Base.void)
    if base == Base.void:
        raise t.invalid(f"there is no {bits}-bit float of this encoding")
    if base > Base.double:
        use_capability(t, Capability.BFloat16TypeKHR if bits == 16 else Capability.Float8EXT, "this encoding")
    elif bits != 32:
        _use_width(t, Capability.Float64 if bits == 64 else Capability.Float16, bits)
    _declare_scalar(t, base, bits)


CORE.add(floating, op.TypeFloat, where=IN_MODULE)


def vector(t: Translator) -> None:
    scalar = t.next_type()
    if scalar.kind != Kind.scalar or scalar.id != 0:
        raise t.unexpected(t.operand, "a scalar type")
    length = t.word() if t.argument == op.TypeVector else t.literal()
    if length in VECTOR_LENGTHS:
        if length > 4 and t.argument == op.TypeVector and not t.capabilities.has(Capability.LongVectorEXT):
            use_capability(t, Capability.Vector16, f"a vector of {length} components")
        _declare_vector(t, scalar, length)
    elif t.argument == op.TypeVector and not t.capabilities.has(Capability.LongVectorEXT):
        raise t.invalid(f"a vector has {length} components, expected 2, 3, 4, 8 or 16")
    else:
        _declare_long_vector(t, scalar, length)


CORE.add(vector, op.TypeVector, op.TypeVectorIdEXT, where=IN_MODULE)


def _declare_vector(t: Translator, scalar: Type, length: i64) -> None:
    number = value_number(scalar.base, length)
    known = SHARED[number]
    declare_type(t, known if known is not NO_TYPE else share(vector_type(scalar, length), number))


def _declare_long_vector(t: Translator, scalar: Type, length: i64) -> None:
    if length == 0:
        raise t.invalid("a vector cannot have 0 components")
    if length > MAX_COMPONENTS:
        raise t.untranslatable(f"a vector has {length} components, and the limit is {MAX_COMPONENTS}")
    type_ = repeated(t, Kind.array, t.b.array_type(scalar.word, length, scalar.size), scalar, length)
    type_.stride, type_.traits = scalar.size, Trait.long_vector | scalar.traits
    type_.classes = Form.vector | (scalar.classes & (NUMBERS | WIDTHS)) | Count.other
    type_.extent, type_.grain = length * scalar.extent, scalar.grain
    define_type(t, type_)
    LONG_VECTORS.apply(t)


def repeated(t: Translator, kind: i64, word: i64, element: Type, length: i64) -> Type:
    count = min(length, UNCOUNTED)
    type_ = t.space.new_type(kind, word, element)
    type_.length = length
    type_.traits = element.traits & ~(Trait.descriptor | Trait.physical)
    type_.depth = element.depth + 1
    type_.leaves = min(count * element.leaves, UNCOUNTED) if length != 0 else i64(UNCOUNTED)
    type_.slots = min(count * element.slots, UNCOUNTED)
    type_.size = min(count * element.size, UNCOUNTED)
    type_.align = element.align
    if element.kind <= Kind.vector:
        type_.classes = (type_.classes & FORMS) | (element.classes & ~FORMS)
    return type_


def matrix(t: Translator) -> None:
    column = t.next_type()
    if column.kind != Kind.vector or not column.is_float() or column.length > 4:
        raise t.unexpected(t.operand, "a vector of 2 to 4 floats")
    columns = t.word()
    if columns < 2 or columns > 4:
        raise t.invalid(f"a matrix has {columns} columns, expected 2, 3 or 4")
    type_ = repeated(t, Kind.matrix, types.matrix(column.base, column.length, columns), column, columns)
    type_.base, type_.grain = column.base, column.grain
    type_.classes = Form.matrix | (column.classes & ~FORMS)
    type_.traits |= Trait.matrix
    define_type(t, type_)


CORE.add(matrix, op.TypeMatrix, where=IN_MODULE)


def array(t: Translator) -> None:
    element = next_part(t)
    length: i64 = 0
    if t.argument == op.TypeArray:
        length = t.literal()
        # A default of 0 is common where the pipeline always gives a value. NIR then has an array of no known size.
        if length == 0 and not t.ids.has(t.operand, Mark.specialised):
            raise t.invalid("an array cannot have a length of 0")
        if (length >> 31) != 0 and t.operand_type().base == Base.int:
            raise t.invalid(f"an array cannot have a length of {length - (1 << 32)}, which {t.describe(t.operand)} is")
    stride = decorations.operand_or(t, t.id, Decoration.ArrayStride, element.size if t.kernel else i64(0))
    if stride == 0:
        stride = decorations.constant_or(t, t.id, Decoration.ArrayStrideIdEXT, 0)
    type_ = repeated(t, Kind.array, t.b.array_type(element.word, length, stride), element, length)
    type_.stride = stride
    if (element.traits & Trait.unsized) != 0 and (element.traits & Trait.block) == 0 and not t.kernel:
        t.warn(f"the elements of an array cannot be of type {element.describe()}, which has no size")
    if t.argument == op.TypeRuntimeArray:
        type_.traits |= Trait.unsized
    if stride != 0 and not t.kernel:
        type_.traits |= Trait.has_layout
        if (element.traits & Trait.block) != 0:
            t.warn("an array of blocks has no layout, so its ArrayStride is ignored")
    measure_array(type_)
    if element.held != element.word:
        type_.held = t.b.array_type(element.held, length, stride)
    define_type(t, type_)


CORE.add(array, op.TypeArray, op.TypeRuntimeArray, where=IN_MODULE)


def function(t: Translator) -> None:
    returned = t.next_type()
    if returned is NO_TYPE and not t.more():
        declare_type(t, _PROCEDURE)
        return
    type_ = t.space.new_type(Kind.function, types.VOID, returned)
    if t.more():
        type_.members = remaining_parts(t)
    define_type(t, type_)


CORE.add(function, op.TypeFunction, where=IN_MODULE)
