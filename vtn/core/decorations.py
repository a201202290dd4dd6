"""The lists that hold each id's decorations until it is defined. vtn.tables.decorations says what each one does.

An entry of a list is two items of `Translator.decorations`. The first has the offset of the decoration's operands and,
above it, the next entry. The second has the decoration and, above it, one more than the member. Entry 0 ends a list.
"""

from __future__ import annotations

from typing import Final

from librt.vecs import extend
from mypy_extensions import i64

from vtn.core.ids import Is, Mark
from vtn.core.translator import Translator
from vtn.core.vectors import zeros
from vtn.spirv.names import name_of
from vtn.tables.decorations import ANY_ID, DecorationRow, Does, Place, decoration_row

MAX_DECORATIONS: Final = 1 << 22
NO_MEMBER: Final = -1
MEMBER_NAME: Final = 12  # OpMemberName is kept as a decoration, under a number that SPIR-V leaves unused.
_NAME_ROW: Final = DecorationRow(Place.member, Does.read)


def row_of(decoration: i64) -> DecorationRow:
    """The row of a decoration that is in a list."""
    row = decoration_row(decoration) if decoration != MEMBER_NAME else None
    return row if row is not None else _NAME_ROW


def decorate(t: Translator, target: i64, member: i64, decoration: i64, row: DecorationRow, operands: i64) -> None:
    if member != NO_MEMBER:
        if (row.places & Place.member) == 0:
            t.warn(f"{name_of('Decoration', decoration)} does not belong on a member of a struct, and is ignored")
            return
    elif target != 0:
        t.ids.mark_misplaced(target, ~row.places & ANY_ID)
        if row.does == Does.access:
            t.ids.add_access(target, row.argument)
        elif row.does == Does.floats:
            t.ids.mark(target, Mark.float_decorated)
    if row.does == Does.nothing and (row.places & ANY_ID) == ANY_ID:
        return
    sort = t.ids.sort_of(target)
    if sort != Is.undefined and sort < Is.string:
        raise t.invalid(f"{t.describe(target)} is decorated after it is defined")
    add_entry(t, target, member, decoration, operands)


def add_entry(t: Translator, target: i64, member: i64, decoration: i64, operands: i64) -> None:
    entry = t.next_entry
    if entry == len(t.decorations):
        _make_room(t)
    t.next_entry = entry + 2
    entries = t.decorations
    entries[entry] = operands | (t.ids.first_decoration(target) << 32)
    entries[entry + 1] = decoration | ((member + 1) << 32)
    t.ids.set_first_decoration(target, entry)


def _make_room(t: Translator) -> None:
    """Storing an item is much cheaper than appending one."""
    if t.next_entry > 2 * MAX_DECORATIONS:
        raise t.untranslatable(f"the module has more than {MAX_DECORATIONS} decorations")
    t.decorations = extend(t.decorations, zeros(min(3 * t.next_entry, 2 * MAX_DECORATIONS + 2 - t.next_entry)))


def first_entry(t: Translator, id_: i64) -> i64:
    return t.ids.first_decoration(id_)


def next_entry(t: Translator, entry: i64) -> i64:
    return t.decorations[entry] >> 32


def decoration_of(t: Translator, entry: i64) -> i64:
    return t.decorations[entry + 1] & 0xFFFFFFFF


def member_of(t: Translator, entry: i64) -> i64:
    return (t.decorations[entry + 1] >> 32) - 1


def operands_of(t: Translator, entry: i64) -> i64:
    """The offset of the decoration's operands."""
    return t.decorations[entry] & 0xFFFFFFFF


def operand_of(t: Translator, entry: i64) -> i64:
    return t.word_at(operands_of(t, entry))


def find(t: Translator, id_: i64, decoration: i64) -> i64:
    """The entry of a decoration on the id itself, or 0."""
    entry = first_entry(t, id_)
    while entry != 0 and t.decorations[entry + 1] != decoration:
        entry = next_entry(t, entry)
    return entry


def operand_or(t: Translator, id_: i64, decoration: i64, default: i64) -> i64:
    entry = find(t, id_, decoration)
    return operand_of(t, entry) if entry != 0 else default


def constant_of(t: Translator, entry: i64) -> i64:
    """The value of the constant that is the decoration's operand."""
    id_ = operand_of(t, entry)
    if id_ >= t.ids.size:
        raise t.invalid(f"{name_of('Decoration', decoration_of(t, entry))} names %{id_}, which is not defined")
    return t.literal_of(id_)


def constant_or(t: Translator, id_: i64, decoration: i64, default: i64) -> i64:
    entry = find(t, id_, decoration)
    return constant_of(t, entry) if entry != 0 else default


def is_anywhere_on(t: Translator, id_: i64, decoration: i64) -> bool:
    """Whether the decoration is on the id or on one of its members."""
    entry = first_entry(t, id_)
    while entry != 0 and decoration_of(t, entry) != decoration:
        entry = next_entry(t, entry)
    return entry != 0


def check_place(t: Translator, id_: i64, place: i64) -> None:
    """Warn of the id's decorations that do not belong on such a thing."""
    if t.ids.is_misplaced(id_, place):
        _warn_of_place(t, id_, place)


_PLACE_NAMES: Final = {
    Place.value: "value",
    Place.constant: "constant",
    Place.variable: "variable",
    Place.type: "type",
    Place.function: "function",
}


def _warn_of_place(t: Translator, id_: i64, place: i64) -> None:
    entry = first_entry(t, id_)
    while entry != 0:
        decoration = decoration_of(t, entry)
        if member_of(t, entry) == NO_MEMBER and (row_of(decoration).places & place) == 0:
            name = name_of("Decoration", decoration)
            t.warn(f"{name} does not belong on the {_PLACE_NAMES[place]} {t.describe(id_)}, and is ignored")
        entry = next_entry(t, entry)


def decorated_members(t: Translator, id_: i64, decoration: i64) -> set[int]:
    members: set[int] = set()
    entry = first_entry(t, id_)
    while entry != 0:
        if decoration_of(t, entry) == decoration:
            members.add(member_of(t, entry))
        entry = next_entry(t, entry)
    return members
