"""The instructions that decorate. vtn.tables.decorations has the table of what they say."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from vtn.core.decorations import NO_MEMBER, decorate, decoration_of, first_entry, next_entry, operands_of, row_of
from vtn.core.dispatch import CORE, IN_MODULE
from vtn.core.ids import Is
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE
from vtn.core.uses import use
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Decoration
from vtn.tables.decorations import Does, decoration_row
from vtn.tables.enablers import Enablers

MAX_MEMBERS: Final = 16383
_DECORATIONS: Final = Enablers("Decoration")
_BUILT_INS: Final = Enablers("BuiltIn")


def _next_member(t: Translator) -> i64:
    member = t.word()
    if member >= MAX_MEMBERS:
        raise t.invalid(f"no struct can have a member {member}")
    return member


def _read_decoration(t: Translator, target: i64, member: i64) -> None:
    decoration = t.word()
    row = decoration_row(decoration)
    if row is None:
        raise t.refuse("Decoration", decoration)
    if t.remaining() < row.operands:
        raise t.invalid("the instruction ends before the decoration's operands do")
    use(t, _DECORATIONS.of(decoration))
    if decoration == Decoration.BuiltIn:
        use(t, _BUILT_INS.of(t.word_at(t.at)))
    elif row.does == Does.vendor and t.gated:
        t.require(("feature", row.feature))
    decorate(t, target, member, decoration, row, t.at)


def decorate_id(t: Translator) -> None:
    _read_decoration(t, t.next_id(), NO_MEMBER)


CORE.add(decorate_id, op.Decorate, op.DecorateId, op.DecorateString, where=IN_MODULE)


def decorate_member(t: Translator) -> None:
    _read_decoration(t, t.next_id(), _next_member(t))


CORE.add(decorate_member, op.MemberDecorate, op.MemberDecorateString, op.MemberDecorateIdEXT, where=IN_MODULE)


def decoration_group(t: Translator) -> None:
    t.ids.declare(t.id, Is.other, NO_TYPE, 0)


CORE.add(decoration_group, op.DecorationGroup, where=IN_MODULE)


def decorate_from_group(t: Translator) -> None:
    t.next_of(Is.other)
    first = first_entry(t, t.operand)
    while t.more():
        target = t.next_id()
        member = _next_member(t) if t.argument == op.GroupMemberDecorate else i64(NO_MEMBER)
        entry = first
        while entry != 0:
            decoration = decoration_of(t, entry)
            decorate(t, target, member, decoration, row_of(decoration), operands_of(t, entry))
            entry = next_entry(t, entry)


CORE.add(decorate_from_group, op.GroupDecorate, op.GroupMemberDecorate, where=IN_MODULE)
