"""The walk over instructions, which hands each to the handler in its row."""

from mypy_extensions import i64

from vtn.core.decorations import check_place
from vtn.core.dispatch import CORE, IN_FUNCTION, IN_MODULE, NO_ROW, Row, dispatch
from vtn.core.float_controls import check_decorations
from vtn.core.ids import Is, Mark
from vtn.core.translator import Translator, opcode_in
from vtn.spirv.generated import op
from vtn.spirv.words import end_of
from vtn.tables.decorations import Place


def run(t: Translator, start: i64, stop: i64) -> i64:
    """Translate the instructions from `start` to `stop`, or to the first function. Gives the offset reached."""
    b, ids, rows = t.b, t.ids, CORE.rows
    place: i64 = IN_FUNCTION if t.in_function else IN_MODULE
    keeps_origins = t.in_function and t.describe_origin is not None
    while start < stop:
        opcode, end = opcode_in(t.word_at(start)), end_of(t.module, start)
        t.start, t.at, t.end = start, start + 4, end
        row = rows[opcode] if opcode < len(rows) else NO_ROW
        if (row.ready & place) == 0:
            if opcode == op.Function and not t.in_function:
                break
            row = _row_for(t, opcode, place)
        if row.has_type:
            t.type = t.next_type()
        t.id = t.new_id() if row.has_result else i64(0)
        b.fp = 0
        if keeps_origins:
            t.note_origin(start)
        dispatch(t, row)
        if t.in_function and (ids.has(t.id, Mark.float_decorated) or ids.is_misplaced(t.id, Place.value)):
            _check_result(t)
        if b.next > t.last_handle:
            raise t.untranslatable(f"the shader would hold more than {t.last_handle} instructions")
        start = end
    return start


def _row_for(t: Translator, opcode: i64, place: i64) -> Row:
    row = CORE.find(t, opcode)
    if (row.where & place) == 0:
        raise t.invalid(f"this instruction cannot stand {'here' if t.in_function else 'outside a function'}")
    return row


def _check_result(t: Translator) -> None:
    if t.ids.has(t.id, Mark.float_decorated):
        check_decorations(t)
    is_variable = t.opcode() == op.Variable or t.opcode() == op.UntypedVariableKHR
    if t.ids.sort_of(t.id) == Is.value and not is_variable:
        check_place(t, t.id, Place.value)
