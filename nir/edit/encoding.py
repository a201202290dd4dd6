"""Turns plain data into the words that nodes carry: the way back from `nir.views.reader`."""

from collections.abc import Sequence
from typing import Any

from nir import types
from nir.builder import Builder, shape
from nir.enums import StructFlag
from nir.options import spell_tags
from nir.tables import fields
from nir.tables.numbers import number_bits, plain
from nir.tables.opcodes import OP_NUMBERS
from nir.views import reader
from nir.views.datatypes import Array, CoopMatrix, Image, Matrix, Opaque, Struct, Type, Vector, memoized


def lookup(numbers: dict[str, int], name: str, what: str) -> int:
    if name not in numbers:
        choices = f"; there are {', '.join(numbers)}" if len(numbers) <= 32 else ""
        raise ValueError(f"there is no {what} {name!r}{choices}")
    return numbers[name]


def named(format_: fields.Format, name: str) -> int:
    return lookup({text: value for value, text in format_.names.items()}, name, format_.name)


def flags(format_: fields.Format, names: Any) -> int:
    return sum({named(format_, name) for name in ([names] if isinstance(names, str) else names)})


def string(b: Builder, text: str) -> int:
    return b.string(text.encode(errors="surrogateescape"))


def encode(b: Builder, format_: fields.Format, value: Any) -> int:
    match format_.style:
        case "enum":
            return named(format_, value)
        case "flags":
            return flags(format_, value)
        case "string":
            return string(b, spell_tags(value) if format_ is fields.TAGS else value)
        case "type":
            return type_word(b, value)
        case "alu_op":
            return lookup(OP_NUMBERS, value, "ALU opcode")
    if not isinstance(value := plain(value), int):
        raise TypeError(f"expected an integer, not {value!r}")
    return number_bits(value, 32)


def _numeric(type_: Type, base: str, rows: int, columns: int, stride: int, row_major: bool) -> int:
    if not (0 < rows <= 16 and 0 < columns <= 4 and 0 <= stride <= types.MAX_STRIDE):
        raise ValueError(f"there is no type {type_} with a stride of {stride}")
    return types.with_layout(types.matrix(named(fields.BASE, base), rows, columns), stride, bool(row_major))


def _make_type(b: Builder, type_: Type, words: dict[Type, int]) -> int:
    match type_:
        case Vector(base, components):
            return _numeric(type_, base, components, 1, type_.stride, False)
        case Matrix(base, rows, columns):
            return _numeric(type_, base, rows, columns, type_.stride, type_.row_major)
        case Image(base, dim, arrayed, texel):
            return types.image(named(fields.BASE, base), named(fields.DIM, dim), arrayed, named(fields.BASE, texel))
        case Opaque(base):
            return types.IMMEDIATE | named(fields.BASE, base)
        case Array(element, length):
            return b.array_type(words[element], number_bits(length, 32), number_bits(type_.stride, 32))
        case CoopMatrix(element, scope, rows, columns, use):
            return b.coopmat_type(
                words[element], named(fields.SCOPE, scope), int(rows), int(columns), named(fields.MATRIX_USE, use)
            )
        case Struct(name, members):
            names = [string(b, member.name) for member in members]
            struct_flags = (StructFlag.block * type_.block) | (StructFlag.packed * type_.packed)
            made = b.start_struct_type(string(b, name), len(members), struct_flags)
            for member_name, (_, member_type, offset) in zip(names, members, strict=True):
                b.member(member_name, words[member_type], types.NO_OFFSET if offset is None else int(offset))
            return made
    raise TypeError(f"expected a type, not {type_!r}")


def type_word(b: Builder, type_: Type) -> int:
    """The word of a type in the builder's shader, which gets the type if it lacks it."""
    known = reader.reader_of(b.shader)

    def make(part: Type) -> int:
        word = _make_type(b, part, known.type_words)
        b.flush()  # the core may refuse it
        known.types[word] = part
        return word

    return memoized(known.type_words, type_, make)


def initializer(b: Builder, type_: Type, vectors: Sequence[Sequence[int | float]] | None) -> int:
    """`vectors` are as `Variable.initializer` gives them."""
    if vectors is None:
        return 0
    vectors = list(vectors)
    leaves: list[int] = []
    pending = [type_]
    while vectors and pending:
        match pending.pop():
            case Vector(bit_size=bits) | CoopMatrix(Vector(bit_size=bits)) if len(leaves) < len(vectors):
                values = [number_bits(number, bits) for number in vectors[len(leaves)]]
                leaves.append(b.constant(shape(bits, min(len(values), 255)), values))
            case Matrix(element=part, columns=count) | Array(part, count) if count <= len(vectors):
                pending += [part] * count
            case Struct(_, members):
                pending += [member.type for member in reversed(members)]
            case _:
                break
    else:
        if len(leaves) == len(vectors):
            made = b.start_initializer(len(leaves))
            for leaf in leaves:
                b.source(leaf)
            return made
    raise ValueError(f"{len(vectors)} vectors do not fit the type {type_}")
