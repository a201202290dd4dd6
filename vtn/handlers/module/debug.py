"""Names and source positions."""

from __future__ import annotations

from mypy_extensions import i64

from vtn.core.decorations import MEMBER_NAME, add_entry
from vtn.core.dispatch import ANYWHERE, CORE, DEBUG_INFO, IN_MODULE
from vtn.core.ids import Is, Mark
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE
from vtn.spirv.generated import debug_info, op
from vtn.spirv.generated.enums import SourceLanguage


def ignore(t: Translator) -> None:
    pass


CORE.add(ignore, op.Nop, where=ANYWHERE)
CORE.add(ignore, op.SourceContinued, op.SourceExtension, op.ModuleProcessed, where=IN_MODULE)


def source(t: Translator) -> None:
    t.from_hlsl = t.word() == SourceLanguage.HLSL


CORE.add(source, op.Source, where=IN_MODULE)


def name(t: Translator) -> None:
    t.ids.set_name(t.next_id(), t.last_string())


CORE.add(name, op.Name, where=IN_MODULE)


def member_name(t: Translator) -> None:
    target, member = t.next_id(), t.word()
    if member < (1 << 16) and t.ids.sort_of(target) == Is.undefined:
        add_entry(t, target, member, MEMBER_NAME, t.last_string())


CORE.add(member_name, op.MemberName, where=IN_MODULE)


def string(t: Translator) -> None:
    t.ids.declare(t.id, Is.string, NO_TYPE, t.last_string())


CORE.add(string, op.String, where=IN_MODULE)


def string_node(t: Translator, id_: i64) -> i64:
    """The name, for the builder, of an OpString. It is copied into the shader once."""
    if t.ids.sort_of(id_) != Is.string:
        raise t.unexpected(id_, "a string")
    if not t.ids.has(id_, Mark.copied):
        t.ids.redeclare(id_, Is.string, t.b.string(t.text_at(t.ids.value_of(id_))))
        t.ids.mark(id_, Mark.copied)
    return t.ids.value_of(id_)


def _set_location(t: Translator, file: i64, line: i64, column: i64) -> None:
    if t.in_function:
        t.b.set_location(string_node(t, file), line, column)
        t.has_location = True


def line(t: Translator) -> None:
    _set_location(t, t.next_id(), t.word(), t.word())


CORE.add(line, op.Line, where=ANYWHERE)


def no_line(t: Translator) -> None:
    end_location(t)


CORE.add(no_line, op.NoLine, where=ANYWHERE)
DEBUG_INFO.add(no_line, debug_info.DebugNoLine, where=ANYWHERE)


def end_location(t: Translator) -> None:
    if t.has_location:
        t.b.clear_location()
        t.has_location = False


def debug_source(t: Translator) -> None:
    t.ids.declare(t.id, Is.other, NO_TYPE, t.next_id())


DEBUG_INFO.add(debug_source, debug_info.DebugSource, where=ANYWHERE)


def debug_line(t: Translator) -> None:
    """Debug info means nothing, so a position that is not well formed is passed over."""
    source_id, line_id = t.next_id(), t.next_id()
    t.word()
    column_id = t.next_id()
    file = t.ids.value_of(source_id) if t.ids.sort_of(source_id) == Is.other else i64(0)
    if t.ids.sort_of(file) == Is.string and t.ids.has(line_id, Mark.literal) and t.ids.has(column_id, Mark.literal):
        _set_location(t, file, t.literal_of(line_id), t.literal_of(column_id))


DEBUG_INFO.add(debug_line, debug_info.DebugLine, where=ANYWHERE)
