"""Sizes of types in memory, and which of Vulkan's block layouts they keep to.

See "Offset and Stride Assignment" in the Vulkan specification. Each type is measured once, after its parts.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from vtn import decorations
from vtn.spirv.enums import Decoration
from vtn.translator import Translator
from vtn.types import SHARED_TYPES, Kind, Type

HUGE: Final = 1 << 60  # sizes stop growing here


class Has:
    """What a type holds, at any depth."""

    bits8: Final = 1
    bits16: Final = 2
    relaxed: Final = 4  # a vector that is aligned only to its components
    std430: Final = 8  # an array, matrix or struct that is not aligned to 16 bytes
    scalar: Final = 16  # anything else that only the scalar layout allows


@final
class Layout:
    def __init__(self, size: i64, align: i64, has: i64) -> None:
        self.size = size  # as std430 would pack it
        self.extent = size  # to its last byte, as its decorations place it
        self.align = align  # its base alignment
        self.has = has


_NOTHING: Final = Layout(0, 1, 0)


def aligned(offset: i64, align: i64) -> i64:
    return (offset + align - 1) & -align


def _times(count: i64, size: i64) -> i64:
    return count * size if size == 0 or count <= HUGE // size else HUGE


def _misaligned(offset: i64, align: i64) -> i64:
    """What it takes to put an array, matrix or struct at this offset, or to give it this stride."""
    return Has.scalar if offset & (align - 1) != 0 else Has.std430 if offset & 15 != 0 else 0


def _vector(component: i64, length: i64, has: i64) -> Layout:
    return Layout(component * length, component * (length if length <= 2 else 4), has)


def _array(element: Layout, length: i64, stride: i64) -> Layout:
    layout = Layout(_times(length, aligned(element.size, element.align)), element.align, element.has)
    if stride != 0:
        layout.has |= _misaligned(stride, element.align)
        layout.extent = min(_times(length - 1, stride) + element.extent, HUGE) if length != 0 else 0
    return layout


@final
class Layouts:
    def __init__(self, t: Translator) -> None:
        self.t = t
        self.known: list[Layout | None] = [None] * (SHARED_TYPES + len(t.types))

    def of(self, type_: Type) -> Layout:
        index = type_.tag >> 32
        found = self.known[index]
        if found is not None:
            return found
        pending = [type_]
        while len(pending) != 0:
            top = pending[-1]
            waiting = len(pending)
            if top.kind == Kind.struct:
                for member in top.members:
                    self._ask(member, pending)
            elif top.kind == Kind.array:
                self._ask(top.element, pending)
            if len(pending) == waiting:
                pending.pop()
                if self.known[top.tag >> 32] is None:
                    self.known[top.tag >> 32] = self._measure(top)
        return self.known[index] or _NOTHING

    def _ask(self, type_: Type, pending: list[Type]) -> None:
        if self.known[type_.tag >> 32] is None:
            pending.append(type_)

    def _measure(self, type_: Type) -> Layout:
        if type_.kind == Kind.struct:
            return self._struct(type_)
        if type_.kind == Kind.array:
            return _array(self.of(type_.element), type_.length, type_.stride)
        if type_.kind == Kind.matrix:
            return self._matrices(type_, 0, False)
        if type_.kind == Kind.pointer:
            return Layout(8, 8, 0)
        if type_.kind != Kind.scalar and type_.kind != Kind.vector:
            return _NOTHING
        component = type_.size if type_.kind == Kind.scalar else type_.element.size
        return _vector(component, type_.length, component if component <= 2 else 0)

    def _matrices(self, type_: Type, stride: i64, row_major: bool) -> Layout:
        """A matrix or arrays of them, laid out as the member that holds them says."""
        arrays: list[Type] = []
        while type_.kind == Kind.array:
            arrays.append(type_)
            type_ = type_.element
        component, rows, columns = type_.element.element.size, type_.element.length, type_.length
        vector = _vector(component, columns if row_major else rows, component if component <= 2 else 0)
        layout = _array(vector, rows if row_major else columns, stride)
        for array in reversed(arrays):
            layout = _array(layout, array.length, array.stride)
        return layout

    def _struct(self, type_: Type) -> Layout:
        t, count = self.t, type_.length
        offsets = vec[i64]([-1] * count)
        strides = vec[i64]([0] * count)  # of matrices; times two, plus one if row-major
        entry = decorations.first_entry(t, type_.id)
        while entry != 0:
            decoration, index = decorations.decoration_of(t, entry), decorations.member_of(t, entry)
            if index >= 0:
                if decoration == Decoration.Offset:
                    offsets[index] = decorations.operand_of(t, entry)
                elif decoration == Decoration.MatrixStride:
                    strides[index] |= decorations.operand_of(t, entry) << 1
                elif decoration == Decoration.RowMajor:
                    strides[index] |= 1
            entry = decorations.next_entry(t, entry)

        whole = Layout(0, 1, 0)
        padded: i64 = 0  # where the last array or struct ends, with the padding that std430 gives it
        padded16: i64 = 0
        for index in _by_offset(offsets):
            member, offset = type_.members[index], offsets[index]
            part = self.of(member)
            if strides[index] != 0 and member.innermost().kind == Kind.matrix:
                part = self._matrices(member, strides[index] >> 1, strides[index] & 1 != 0)
            whole.size = min(aligned(whole.size, part.align) + part.size, HUGE)
            whole.align = max(whole.align, part.align)
            whole.has |= part.has
            if offset < 0:
                continue
            whole.extent = max(whole.extent, min(offset + part.extent, HUGE))
            whole.has |= Has.scalar if offset < padded else Has.std430 if offset < padded16 else 0
            if member.is_composite():
                whole.has |= _misaligned(offset, part.align)
                if member.kind != Kind.matrix:  # DXC packs into a matrix's padding, and spirv-val lets it
                    padded, padded16 = aligned(offset + part.extent, part.align), aligned(offset + part.extent, 16)
            elif offset & (part.align - 1) != 0:
                straddles = (offset & 15) + part.size > 16 and offset & 15 != 0
                whole.has |= Has.scalar if straddles else Has.relaxed
        whole.size = aligned(whole.size, whole.align)
        return whole


def _by_offset(offsets: vec[i64]) -> vec[i64]:
    """The members' numbers, which nearly always are in that order already."""
    order = vec[i64]([0] * len(offsets))
    in_order = True
    for index in range(len(offsets)):
        order[index] = index
        in_order = in_order and (index == 0 or offsets[index - 1] <= offsets[index])
    if not in_order:
        for place, key in enumerate(sorted([offsets[each] << 16 | each for each in range(len(offsets))])):
            order[place] = key & 0xFFFF
    return order
