"""Struct types, and the layout that their decorations give them."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from nir import types
from nir.builder import FROM_TEXT
from nir.enums import Access, StructFlag
from vtn.core import decorations, producers
from vtn.core.access import FOLLOWS_POINTERS
from vtn.core.decorations import MEMBER_NAME, NO_MEMBER, row_of
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.layout import check_overlaps, measure_member
from vtn.core.translator import Translator
from vtn.core.types import LAYOUT_FAULTS, NO_TYPE, UNCOUNTED, Kind, Trait, Type
from vtn.core.vectors import zeros
from vtn.handlers.module.annotations import MAX_MEMBERS
from vtn.handlers.types.basic import define_type, remaining_parts
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration
from vtn.tables.decorations import Does


def _with_matrix_layout(t: Translator, type_: Type, stride: i64, row_major: bool) -> i64:
    """A member's matrix layout reaches through its arrays."""
    if type_.kind == Kind.array:
        element = _with_matrix_layout(t, type_.element, stride, row_major)
        return t.b.array_type(element, type_.length, type_.stride) if element != type_.element.word else type_.word
    if type_.kind != Kind.matrix:
        return type_.word
    if stride > types.MAX_STRIDE:
        raise t.untranslatable(f"a matrix has a stride of {stride} bytes, and the limit is {types.MAX_STRIDE}")
    return types.with_layout(type_.word, stride, row_major)


# `struct` gathers these of each member.
_NAME: Final = 0
_OFFSET: Final = 1  # It is one more than the offset, so that 0 means none.
_STRIDE: Final = 2
_ROW_MAJOR: Final = 3
_WORD: Final = 4
_EXTENT: Final = 5
_HAS_MAJOR: Final = 6
_GATHERED: Final = 7

_OF_MEMBERS: Final[i64] = (
    Trait.opaque | Trait.matrices | Trait.offsets | Trait.member_access | Trait.unsized | Trait.bits8 | Trait.bits16
) | (Trait.has_layout | Trait.lacks_major | LAYOUT_FAULTS)


def struct(t: Translator) -> None:
    count = t.remaining()
    if count > MAX_MEMBERS:
        raise t.untranslatable(f"a struct has {count} members, and the limit is {MAX_MEMBERS}")
    type_ = t.space.new_type(Kind.struct, 0, NO_TYPE)
    type_.members = remaining_parts(t)
    type_.member_info = zeros(count)
    type_.length = count
    gathered = zeros(_GATHERED * count)
    flags = _gather_members(t, type_, gathered)
    if (
        count == 1
        and (flags & StructFlag.block) != 0
        and gathered[_OFFSET] == 0
        and producers.omits_counter_offset(t, type_)
    ):
        t.warn("the block's only member has no Offset, and is taken to be at 0")
        gathered[_OFFSET] = 1

    type_.leaves = type_.slots = 0
    type_.access = type_.member_access(0) if count != 0 else 0
    for index in range(count):
        member, row = type_.members[index], _GATHERED * index
        type_.access &= type_.member_access(index)
        type_.set_first_leaf(index, type_.leaves)
        type_.leaves = min(type_.leaves + member.leaves, UNCOUNTED)
        type_.slots = min(type_.slots + member.slots, UNCOUNTED)
        type_.depth = max(type_.depth, member.depth + 1)
        type_.traits |= member.traits & _OF_MEMBERS
        align = member.align if (flags & StructFlag.packed) == 0 else i64(1)
        offset = (type_.size + align - 1) & -align
        if t.kernel and gathered[row + _OFFSET] == 0:
            gathered[row + _OFFSET] = offset + 1
        type_.size = min(offset + member.size, UNCOUNTED)
        type_.align = max(type_.align, align)
        if member.kind == Kind.array and (member.traits & Trait.matrix) != 0 and gathered[row + _OFFSET] != 0:
            _imply_matrix_stride(t, member, gathered, row)
        stride, row_major = gathered[row + _STRIDE], gathered[row + _ROW_MAJOR] != 0
        gathered[row + _WORD] = _with_matrix_layout(t, member, stride, row_major) if stride != 0 else member.word
    type_.size = (type_.size + type_.align - 1) & -type_.align
    if not t.kernel:
        _measure(t, type_, gathered)

    type_.word = type_.held = _struct_node(t, type_, gathered, flags)
    if (type_.traits & Trait.opaque) != 0:
        for index in range(count):
            gathered[_GATHERED * index + _WORD] = type_.members[index].held
        type_.held = _struct_node(t, type_, gathered, flags)
    define_type(t, type_)


CORE.add(struct, op.TypeStruct, where=IN_MODULE)


def _imply_matrix_stride(t: Translator, array: Type, gathered: vec[i64], row: i64) -> None:
    """Some producers leave it out for an array of matrices. If the ArrayStride leaves no padding, only one fits."""
    matrix = array.element
    vectors = matrix.element.length if gathered[row + _ROW_MAJOR] != 0 else matrix.length
    is_tight = matrix.kind == Kind.matrix and array.stride == matrix.length * matrix.element.extent
    if gathered[row + _STRIDE] == 0 and is_tight and not t.kernel:
        gathered[row + _STRIDE] = array.stride // vectors
        t.warn(f"member {row // _GATHERED} has no MatrixStride, and is given the only one that fits its ArrayStride")


def _measure(t: Translator, type_: Type, gathered: vec[i64]) -> None:
    end, are_apart = i64(0), True
    for index in range(type_.length):
        row = _GATHERED * index
        offset, row_major = gathered[row + _OFFSET] - 1, gathered[row + _ROW_MAJOR] != 0
        extent = gathered[row + _EXTENT] = measure_member(type_, index, offset, gathered[row + _STRIDE], row_major)
        if (type_.members[index].traits & Trait.matrix) != 0 and gathered[row + _HAS_MAJOR] == 0:
            type_.traits |= Trait.lacks_major
        are_apart, end = are_apart and offset >= end, offset + extent
        if (type_.members[index].traits & Trait.unsized) != 0 and index != type_.length - 1:
            raise t.invalid(f"member {index} has no size, which only the last member of a struct may lack")
    if (type_.traits & (Trait.unsized | Trait.block)) == Trait.unsized and t.vulkan:
        t.warn("a struct that ends with a runtime array must be decorated Block")
    if not are_apart and (type_.traits & Trait.lacks_layout) == 0:
        rows = range(0, _GATHERED * type_.length, _GATHERED)
        check_overlaps(
            type_, [(gathered[row + _OFFSET] - 1, gathered[row + _EXTENT], row // _GATHERED) for row in rows]
        )


def built_struct(t: Translator, name: bytes, names: list[bytes], members: list[Type]) -> Type:
    """A struct of scalars and vectors that stands for an opaque type."""
    b, count = t.b, len(members)
    labels = [b.string(label) for label in names]
    type_ = Type(Kind.struct, b.start_struct_type(b.string(name), count), NO_TYPE)
    type_.members, type_.member_info = members, zeros(count)
    for index in range(count):
        b.member(labels[index], members[index].word, types.NO_OFFSET)
        type_.set_first_leaf(index, index)
    type_.length = type_.leaves = count
    return type_


def _struct_node(t: Translator, type_: Type, gathered: vec[i64], flags: i64) -> i64:
    b = t.b
    made = b.start_struct_type(t.ids.name_of(t.id), type_.length, flags)
    for row in range(0, _GATHERED * type_.length, _GATHERED):
        b.member(gathered[row + _NAME], gathered[row + _WORD], gathered[row + _OFFSET] - 1)
    return made


def _gather_members(t: Translator, type_: Type, gathered: vec[i64]) -> i64:
    """Read a struct's decorations, and give its `StructFlag`s."""
    flags: i64 = 0
    entry = decorations.first_entry(t, t.id)
    while entry != 0:
        decoration, member = decorations.decoration_of(t, entry), decorations.member_of(t, entry)
        row = _GATHERED * member
        if member == NO_MEMBER:
            if decoration == Decoration.Block or decoration == Decoration.BufferBlock:
                flags |= StructFlag.block
                type_.traits |= Trait.block if decoration == Decoration.Block else Trait.block | Trait.buffer_block
            elif decoration == Decoration.CPacked:
                flags |= StructFlag.packed
        elif member >= type_.length:
            raise t.invalid(f"member {member} is named or decorated, and the struct has {type_.length} members")
        elif decoration == MEMBER_NAME:
            gathered[row + _NAME] = decorations.operands_of(t, entry) | FROM_TEXT
        elif decoration == Decoration.Offset:
            gathered[row + _OFFSET] = decorations.operand_of(t, entry) + 1
        elif decoration == Decoration.MatrixStride:
            gathered[row + _STRIDE] = decorations.operand_of(t, entry)
        elif decoration == Decoration.RowMajor or decoration == Decoration.ColMajor:
            gathered[row + _HAS_MAJOR] = 1
            gathered[row + _ROW_MAJOR] |= 1 if decoration == Decoration.RowMajor else 0
        elif row_of(decoration).does == Does.access:
            type_.add_member_access(member, row_of(decoration).argument & ~Access.restrict)
            if (row_of(decoration).argument & FOLLOWS_POINTERS) != 0:
                type_.traits |= Trait.member_access
        elif decoration == Decoration.OffsetIdEXT:
            gathered[row + _OFFSET] = decorations.constant_of(t, entry) + 1
        elif row_of(decoration).does != Does.nothing and decoration != Decoration.RelaxedPrecision:
            type_.traits |= Trait.qualified
        entry = decorations.next_entry(t, entry)
    return flags
