"""Sizes of types in memory, and which of Vulkan's block layouts they keep to.

See "Offset and Stride Assignment" in the Vulkan specification. Each type is measured once, after its parts.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from vtn.core import decorations
from vtn.core.translator import Translator
from vtn.core.types import SHARED_TYPES, Kind, Type
from vtn.core.vectors import zeros
from vtn.spirv.generated.enums import Decoration

_HUGE: Final = 1 << 60  # Sizes stop growing here.


class Has:
    """What a type holds, at any depth."""

    bits8: Final = 1
    bits16: Final = 2
    relaxed: Final = 4  # This is a vector that is aligned only to its components.
    std430: Final = 8  # This is an array, matrix or struct that is not aligned to 16 bytes.
    scalar: Final = 16  # This is anything else that only the scalar layout allows.


@final
@mypyc_attr(free_list_len=1)
class Layout:
    def __init__(self, size: i64, align: i64, has: i64) -> None:
        self.size = size  # This is as std430 would pack it.
        self.extent = size  # This reaches to its last byte, as its decorations place it.
        self.packed = size  # This has no padding at all.
        self.components: i64 = 0  # It takes this many as an input or output, where one of 64 bits takes two.
        self.align = align  # This is its base alignment.
        self.has = has


_NOTHING: Final = Layout(0, 1, 0)


def aligned(offset: i64, align: i64) -> i64:
    return (offset + align - 1) & -align


def capped(size: i64) -> i64:
    return size if size < _HUGE else i64(_HUGE)


def times(count: i64, size: i64) -> i64:
    return count * size if size == 0 or count <= _HUGE // size else i64(_HUGE)


def _misaligned(offset: i64, align: i64) -> i64:
    """What it takes to put an array, matrix or struct at this offset, or to give it this stride."""
    return i64(Has.scalar) if (offset & (align - 1)) != 0 else i64(Has.std430) if (offset & 15) != 0 else i64(0)


def _new_vector(component: i64, length: i64) -> Layout:
    has = component if component <= 2 else i64(0)
    layout = Layout(component * length, component * (length if length <= 2 else i64(4)), has)
    layout.components = 2 * length if component == 8 else length
    return layout


_SHORT: Final = 5  # Vectors shorter than this have their layouts made once.
_VECTORS: Final = [_new_vector(component, length) for component in range(9) for length in range(_SHORT)]


def _vector(component: i64, length: i64) -> Layout:
    return _VECTORS[component * _SHORT + length] if length < _SHORT else _new_vector(component, length)


def _array(element: Layout, length: i64, stride: i64) -> Layout:
    layout = Layout(times(length, aligned(element.size, element.align)), element.align, element.has)
    layout.packed, layout.components = times(length, element.packed), times(length, element.components)
    if stride != 0:
        layout.has |= _misaligned(stride, element.align)
        layout.extent = capped(times(length - 1, stride) + element.extent) if length != 0 else i64(0)
    return layout


_ADDRESS: Final = Layout(8, 8, 0)


@final
@mypyc_attr(free_list_len=1)
class Layouts:
    def __init__(self, t: Translator) -> None:
        self.t: Final = t
        self.known: list[Layout | None] | None = None  # Many modules need none measured.

    def of(self, type_: Type) -> Layout:
        """Recursion is bounded by MAX_DEPTH, at one call for each level."""
        kind = type_.kind
        if kind == Kind.scalar or kind == Kind.vector:
            return _vector(type_.size if kind == Kind.scalar else type_.element.size, type_.length)
        if kind == Kind.matrix:
            return self._matrices(type_, 0, False)
        if kind != Kind.array and kind != Kind.struct:
            return _ADDRESS if kind == Kind.pointer else _NOTHING
        known, index = self.known, type_.number - SHARED_TYPES
        if known is None:
            known = self.known = [None] * self.t.ids.type_count
        found = known[index]
        if found is None:
            if kind == Kind.array:
                found = _array(self.of(type_.element), type_.length, type_.stride)
            else:
                for member in type_.members:
                    if member.kind == Kind.array or member.kind == Kind.struct:
                        self.of(member)
                found = self._struct(type_)
            known[index] = found
        return found

    def _matrices(self, type_: Type, stride: i64, row_major: bool) -> Layout:
        """A matrix or arrays of them, laid out as the member that holds them says."""
        matrix = type_.innermost()
        rows, columns = matrix.element.length, matrix.length
        vector = _vector(matrix.element.element.size, columns if row_major else rows)
        layout = _array(vector, rows if row_major else columns, stride)
        if type_ is not matrix:
            arrays = [type_]
            while arrays[-1].element is not matrix:
                arrays.append(arrays[-1].element)
            for array in reversed(arrays):
                layout = _array(layout, array.length, array.stride)
        return layout

    def _struct(self, type_: Type) -> Layout:
        t, count = self.t, type_.length
        offsets = zeros(count)  # Each is one more than the Offset, so that 0 means none.
        strides = zeros(count)  # Each is twice the MatrixStride, plus one for RowMajor.
        entry = decorations.first_entry(t, type_.id)
        while entry != 0:
            decoration, index = decorations.decoration_of(t, entry), decorations.member_of(t, entry)
            if index >= 0 and index < count:  # Nothing has checked those of a struct that stands for a tensor view.
                if decoration == Decoration.Offset:
                    offsets[index] = decorations.operand_of(t, entry) + 1
                elif decoration == Decoration.MatrixStride:
                    strides[index] |= decorations.operand_of(t, entry) << 1
                elif decoration == Decoration.RowMajor:
                    strides[index] |= 1
            entry = decorations.next_entry(t, entry)

        whole = Layout(0, 1, 0)
        padded: i64 = 0  # The last array or struct ends here, with the padding that std430 gives it.
        padded16: i64 = 0  # This is the same with the padding of std140.
        order = _by_offset(offsets)
        for place in range(count):
            index = order[place] if len(order) != 0 else place
            member, offset = type_.members[index], offsets[index] - 1
            part = self.of(member)
            if strides[index] != 0 and member.innermost().kind == Kind.matrix:
                part = self._matrices(member, strides[index] >> 1, (strides[index] & 1) != 0)
            whole.size = capped(aligned(whole.size, part.align) + part.size)
            whole.align = max(whole.align, part.align)
            whole.has |= part.has
            whole.packed, whole.components = (
                capped(whole.packed + part.packed),
                capped(whole.components + part.components),
            )
            if offset < 0:
                continue
            whole.extent = max(whole.extent, capped(offset + part.extent))
            if offset < padded16 or offset < padded:
                whole.has |= i64(Has.scalar) if offset < padded else i64(Has.std430)
            if member.is_composite():
                whole.has |= _misaligned(offset, part.align)
                if member.kind != Kind.matrix:  # DXC packs into a matrix's padding, and spirv-val lets it.
                    padded, padded16 = aligned(offset + part.extent, part.align), aligned(offset + part.extent, 16)
            elif (offset & (part.align - 1)) != 0:
                straddles = (offset & 15) + part.size > 16 and (offset & 15) != 0
                whole.has |= i64(Has.scalar) if straddles else i64(Has.relaxed)
        whole.size = aligned(whole.size, whole.align)
        return whole


def _by_offset(offsets: vec[i64]) -> vec[i64]:
    """The members' numbers in the order of their offsets, or none if that is their own order, as is usual."""
    for index in range(1, len(offsets)):
        if offsets[index - 1] > offsets[index]:
            return vec[i64]([each for _, each in sorted([(offsets[each], each) for each in range(len(offsets))])])
    return vec[i64]()
