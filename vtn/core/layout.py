"""Whether the Offset and stride decorations of a type give each of its scalars a place of its own.

Each type is measured when it is declared, from its parts. A fault is reported only where a layout is needed.
"""

from __future__ import annotations

from mypy_extensions import i64

from vtn.core.decorations import decorated_members
from vtn.core.translator import Translator
from vtn.core.types import LAYOUT_FAULTS, UNCOUNTED, Kind, Trait, Type
from vtn.spirv.generated.enums import Decoration


def measure_array(type_: Type) -> None:
    element, stride = type_.element, type_.stride
    type_.grain, type_.extent = element.grain, _extent_of_repeats(type_.length, stride, element.extent)
    if (element.traits & Trait.block) != 0:
        return  # The elements are separate buffers.
    if stride == 0:
        type_.traits |= Trait.lacks_layout
    elif stride < element.extent:
        _spoil(type_, f"its ArrayStride is {stride}, and an element takes {element.extent} bytes")
    elif (stride & (element.grain - 1)) != 0:
        _spoil(type_, f"its ArrayStride is {stride}, expected a multiple of {element.grain}")


def _extent_of_repeats(count: i64, stride: i64, each: i64) -> i64:
    return min((min(count, UNCOUNTED) - 1) * min(stride, UNCOUNTED) + each, UNCOUNTED) if count != 0 else i64(0)


def _spoil(type_: Type, fault: str) -> None:
    type_.traits |= Trait.bad_layout
    type_.add_details().layout_fault = fault


def measure_member(struct: Type, index: i64, offset: i64, stride: i64, row_major: bool) -> i64:
    """Gives the member's extent. `offset` is negative and `stride` is 0 where the decoration is missing."""
    member = struct.members[index]
    struct.grain = max(struct.grain, member.grain)
    extent = member.extent
    if (member.traits & Trait.matrix) != 0:
        extent = _measure_matrices(struct, index, member, stride, row_major)
    if offset < 0:
        struct.traits |= Trait.lacks_layout
    else:
        struct.traits |= Trait.has_layout
        struct.extent = min(max(struct.extent, offset + extent), UNCOUNTED)
        if (offset & (member.grain - 1)) != 0:
            _spoil(struct, f"member {index} is at offset {offset}, expected a multiple of {member.grain}")
    return extent


def _measure_matrices(struct: Type, index: i64, type_: Type, stride: i64, row_major: bool) -> i64:
    """A matrix, or arrays of them, has the layout that its member's decorations give it."""
    if type_.kind == Kind.array:
        each = _measure_matrices(struct, index, type_.element, stride, row_major)
        if 0 < type_.stride < each:
            _spoil(struct, f"member {index} has an ArrayStride of {type_.stride}, and an element takes {each} bytes")
        return _extent_of_repeats(type_.length, type_.stride, each)
    rows, columns = type_.element.length, type_.length
    vector = type_.grain * (columns if row_major else rows)
    if stride == 0:
        struct.traits |= Trait.lacks_layout
    elif stride < vector or (stride & (type_.grain - 1)) != 0:
        _spoil(
            struct,
            f"member {index} has a MatrixStride of {stride}, expected {vector} or a larger multiple of {type_.grain}",
        )
    return _extent_of_repeats(rows if row_major else columns, stride, vector)


def check_overlaps(struct: Type, places: list[tuple[int, int, int]]) -> None:
    """`places` has the offset, the extent and the index of each member."""
    end, last = 0, 0
    for offset, extent, index in sorted(places):
        if offset < end:
            _spoil(struct, f"member {index} is at offset {offset}, inside member {last}, which ends at {end}")
        if offset + extent > end:
            end, last = offset + extent, index


def layout_fault(t: Translator, type_: Type) -> str:
    """What is wrong with a type that has `Trait.lacks_layout` or `Trait.bad_layout`."""
    while parts := [part for part in [*type_.members, type_.element] if (part.traits & LAYOUT_FAULTS) != 0]:
        type_ = parts[0]
    fault = type_.details.layout_fault or "it has no ArrayStride"
    if type_.kind == Kind.struct and not type_.details.layout_fault:
        placed = decorated_members(t, type_.id, Decoration.Offset) | decorated_members(
            t, type_.id, Decoration.OffsetIdEXT
        )
        strided = decorated_members(t, type_.id, Decoration.MatrixStride)
        faults = [
            f"member {index} has no {'MatrixStride' if index in placed else 'Offset'}"
            for index, member in enumerate(type_.members)
            if index not in placed or ((member.traits & Trait.matrix) != 0 and index not in strided)
        ]
        fault = faults[0] if faults else "a member has a MatrixStride of 0"
    return f"{t.describe(type_.id)} needs an explicit layout, but {fault}"
