"""The instructions that decorate. vtn.tables.decorations has the table of what they say."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from vtn.core.translator import Is, Translator
from vtn.core.types import NO_TYPE
from vtn.spirv.generated import op
from vtn.tables.decorations import (
    NO_MEMBER,
    decorate,
    decoration_of,
    first_entry,
    next_entry,
    operands_of,
    read_decoration,
)
from vtn.tables.instructions import CORE, IN_MODULE

MAX_MEMBERS: Final = 16383


def _next_member(t: Translator) -> i64:
    member = t.word()
    if member >= MAX_MEMBERS:
        raise t.invalid(f"no struct can have a member {member}")
    return member


def decorate_id(t: Translator) -> None:
    read_decoration(t, t.next_id(), NO_MEMBER)


CORE.handles(op.Decorate, op.DecorateId, op.DecorateString, where=IN_MODULE)(decorate_id)


def decorate_member(t: Translator) -> None:
    read_decoration(t, t.next_id(), _next_member(t))


CORE.handles(op.MemberDecorate, op.MemberDecorateString, op.MemberDecorateIdEXT, where=IN_MODULE)(decorate_member)


@CORE.handles(op.DecorationGroup, where=IN_MODULE)
def decoration_group(t: Translator) -> None:
    t.declare(t.id, Is.other, NO_TYPE, 0)


@CORE.handles_each({op.GroupDecorate: 0, op.GroupMemberDecorate: 1}, IN_MODULE)
def decorate_from_group(t: Translator) -> None:
    t.next_of(Is.other)
    first = first_entry(t, t.operand)
    while t.more():
        target = t.next_id()
        member = _next_member(t) if t.argument != 0 else i64(NO_MEMBER)
        entry = first
        while entry != 0:
            decorate(t, target, member, decoration_of(t, entry), operands_of(t, entry))
            entry = next_entry(t, entry)
