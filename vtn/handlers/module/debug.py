"""Names and source positions."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from vtn.core.translator import Is, Mark, Translator
from vtn.core.types import NO_TYPE
from vtn.core.vectors import put
from vtn.spirv.generated import debug_info, op
from vtn.spirv.generated.enums import SourceLanguage
from vtn.tables.decorations import MEMBER_NAME, add_entry
from vtn.tables.instructions import ANYWHERE, CORE, DEBUG_INFO, IN_MODULE

_COPIED: Final = 1 << 31  # a string whose value is its NIR node


@CORE.handles(op.Nop, where=ANYWHERE)
@CORE.handles(op.SourceContinued, op.SourceExtension, op.ModuleProcessed, where=IN_MODULE)
def ignore(t: Translator) -> None:
    pass


def source(t: Translator) -> None:
    t.from_hlsl = t.word() == SourceLanguage.HLSL


CORE.handles(op.Source, where=IN_MODULE)(source)


def name(t: Translator) -> None:
    target, text = t.next_id(), t.last_string()
    if t.marks[target] & Mark.literal == 0:
        put(t.notes, target, t.notes[target] >> 32 << 32 | text)


CORE.handles(op.Name, where=IN_MODULE)(name)


def member_name(t: Translator) -> None:
    target, member = t.next_id(), t.word()
    if member < 1 << 16 and t.sort_of(target) == Is.undefined:
        add_entry(t, target, member, MEMBER_NAME, t.last_string())


CORE.handles(op.MemberName, where=IN_MODULE)(member_name)


@CORE.handles(op.String, where=IN_MODULE)
def string(t: Translator) -> None:
    t.declare(t.id, Is.string, NO_TYPE, t.last_string())


def string_node(t: Translator, id_: i64) -> i64:
    """The name, for the builder, of an OpString. It is copied into the shader once."""
    if t.sort_of(id_) != Is.string:
        raise t.unexpected(id_, "a string")
    if t.values[id_] & _COPIED == 0:
        t.values[id_] = t.b.string(t.text_at(t.values[id_])) | _COPIED
    return t.values[id_] ^ _COPIED


def _set_location(t: Translator, file: i64, line: i64, column: i64) -> None:
    if t.in_function:
        t.b.set_location(string_node(t, file), line, column)
        t.has_location = True


def line(t: Translator) -> None:
    _set_location(t, t.next_id(), t.word(), t.word())


CORE.handles(op.Line, where=ANYWHERE)(line)


@CORE.handles(op.NoLine, where=ANYWHERE)
@DEBUG_INFO.handles(debug_info.DebugNoLine, where=ANYWHERE)
def no_line(t: Translator) -> None:
    end_location(t)


def end_location(t: Translator) -> None:
    if t.has_location:
        t.b.clear_location()
        t.has_location = False


@DEBUG_INFO.handles(debug_info.DebugSource, where=ANYWHERE)
def debug_source(t: Translator) -> None:
    t.declare(t.id, Is.other, NO_TYPE, t.next_id())


@DEBUG_INFO.handles(debug_info.DebugLine, where=ANYWHERE)
def debug_line(t: Translator) -> None:
    """Debug info means nothing, so a position that is not well formed is passed over."""
    source_id, line_id = t.next_id(), t.next_id()
    t.word()
    column_id = t.next_id()
    file = t.values[source_id] if t.sort_of(source_id) == Is.other else i64(0)
    if t.sort_of(file) == Is.string and t.marks[line_id] & t.marks[column_id] & Mark.literal != 0:
        _set_location(t, file, t.literal_of(line_id), t.literal_of(column_id))
