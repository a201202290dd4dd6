"""Numeric, array and function types, and what all type declarations share."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir import types
from nir.builder import shape
from nir.enums import Base
from vtn.core.translator import Is, Mark, Translator
from vtn.core.types import MAX_DEPTH, NO_TYPE, SHARED, UNCOUNTED, Kind, Trait, Type
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration, FPEncoding
from vtn.tables import decorations
from vtn.tables.instructions import CORE, IN_MODULE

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
    declare_type(t, type_ if type_.tag != 0 else t.add_type(type_))


def declare_type(t: Translator, type_: Type) -> None:
    t.declare(t.id, Is.type, type_, 0)
    decorations.check_place(t, t.id, decorations.TYPE)


def share(type_: Type, number: i64) -> Type:
    type_.tag = number << 32
    SHARED[number] = type_
    return type_


_PROCEDURE: Final = share(Type(Kind.function, types.VOID, NO_TYPE), 1)  # as no vector is void, its number is free


def _declare_scalar(t: Translator, base: i64, bits: i64) -> None:
    known = SHARED[8 * base]
    declare_type(t, known if known is not NO_TYPE else share(scalar_type(base, bits), 8 * base))


def scalar_type(base: i64, bits: i64) -> Type:
    type_ = Type(Kind.scalar, types.vector(base, 1), NO_TYPE)
    type_.base = base
    type_.shape = shape(bits, 1)
    type_.length = 1
    type_.size = type_.align = bits >> 3 if bits != 1 else i64(4)
    return type_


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


CORE.handles(op.TypeVoid, where=IN_MODULE)(void)


def boolean(t: Translator) -> None:
    _declare_scalar(t, Base.bool, 1)


CORE.handles(op.TypeBool, where=IN_MODULE)(boolean)


def integer(t: Translator) -> None:
    bits, signed = t.word(), t.word()
    if bits != 32 and bits != 64 and bits != 16 and bits != 8:
        raise t.untranslatable(f"an integer has {bits} bits, expected 8, 16, 32 or 64")
    base = Base.int if bits == 32 else Base.int64_t if bits == 64 else Base.int16_t if bits == 16 else Base.int8_t
    t.has_int64 = t.has_int64 or bits == 64
    _declare_scalar(t, base if signed != 0 else base + 1, bits)


CORE.handles(op.TypeInt, where=IN_MODULE)(integer)


def floating(t: Translator) -> None:
    bits = t.word()
    base: i64 = Base.float if bits == 32 else Base.double if bits == 64 else Base.float16_t if bits == 16 else Base.void
    if t.more():
        base = _ENCODINGS.get((int(bits), int(t.word())), Base.void)
    if base == Base.void:
        raise t.invalid(f"there is no {bits}-bit float of this encoding")
    _declare_scalar(t, base, bits)


CORE.handles(op.TypeFloat, where=IN_MODULE)(floating)


def vector(t: Translator) -> None:
    scalar = t.next_type()
    if scalar.kind != Kind.scalar or scalar.id != 0:
        raise t.unexpected(t.operand, "a scalar type")
    length = t.word()
    if length > 16 or 0x1011C >> length & 1 == 0:
        from vtn.handlers.arithmetic.long_vectors import declare_odd_vector

        declare_odd_vector(t, scalar, length)
    else:
        declare_vector(t, scalar, length)


CORE.handles(op.TypeVector, where=IN_MODULE)(vector)


def declare_vector(t: Translator, scalar: Type, length: i64) -> None:
    number = 8 * scalar.base + (length if length <= 4 else 4 + (length >> 3))
    known = SHARED[number]
    declare_type(t, known if known is not NO_TYPE else share(vector_type(SHARED[8 * scalar.base], length), number))


def vector_type(scalar: Type, length: i64) -> Type:
    type_ = Type(Kind.vector, types.vector(scalar.base, length), scalar)
    type_.base = scalar.base
    type_.shape = shape(scalar.shape & 255, length)
    type_.length = length
    type_.size = type_.align = scalar.size * (i64(4) if length == 3 else length)
    type_.slots = 2 if type_.size > 16 else 1
    return type_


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
    return type_


@CORE.handles(op.TypeMatrix, where=IN_MODULE)
def matrix(t: Translator) -> None:
    column = t.next_type()
    if column.kind != Kind.vector or not column.is_float() or column.length > 4:
        raise t.unexpected(t.operand, "a vector of 2 to 4 floats")
    columns = t.word()
    if columns < 2 or columns > 4:
        raise t.invalid(f"a matrix has {columns} columns, expected 2, 3 or 4")
    type_ = repeated(t, Kind.matrix, types.matrix(column.base, column.length, columns), column, columns)
    type_.base = column.base
    define_type(t, type_)


def array(t: Translator) -> None:
    element = next_part(t)
    length: i64 = 0
    if t.argument == op.TypeArray:
        length = t.literal()
        # A default of 0 is common where the pipeline always gives a value. NIR then has an array of no known size.
        if length == 0 and t.marks[t.operand] & Mark.specialised == 0:
            raise t.invalid("an array cannot have a length of 0")
        if length >> 31 != 0 and t.operand_type().base == Base.int:
            raise t.invalid(f"an array cannot have a length of {length - (1 << 32)}, which {t.describe(t.operand)} is")
    stride = decorations.operand_or(t, t.id, Decoration.ArrayStride, element.size if t.kernel else i64(0))
    if stride == 0:
        stride = decorations.constant_or(t, t.id, Decoration.ArrayStrideIdEXT, 0)
    type_ = repeated(t, Kind.array, t.b.array_type(element.word, length, stride), element, length)
    type_.stride = stride
    if element.held != element.word:
        type_.held = t.b.array_type(element.held, length, stride)
    define_type(t, type_)


CORE.handles(op.TypeArray, op.TypeRuntimeArray, where=IN_MODULE)(array)


def function(t: Translator) -> None:
    returned = t.next_type()
    if returned is NO_TYPE and not t.more():
        declare_type(t, _PROCEDURE)
        return
    type_ = t.space.new_type(Kind.function, types.VOID, returned)
    if t.more():
        type_.members = remaining_parts(t)
    define_type(t, type_)


CORE.handles(op.TypeFunction, where=IN_MODULE)(function)
