"""The walk over instructions."""

from __future__ import annotations

import importlib
from typing import Final

from librt.strings import read_u32_le
from mypy_extensions import i64

from vtn.decorations import check_place
from vtn.float_controls import check_decorations
from vtn.spirv import op
from vtn.table import CORE, HAS_RESULT, HAS_TYPE, IN_FUNCTION, IN_MODULE, Handler, Table, handler_of
from vtn.translator import Is, Mark, Translator
from vtn.types import NO_TYPE

_UNUSUAL: Final = Mark.float_decorated | Mark.not_for_value


def bad_length(t: Translator, start: i64) -> Exception:
    """For an instruction that has no words, or more than the module has left."""
    t.start = start
    words, left = t.word_at(start) >> 16, (len(t.module) - start) >> 2
    if words == 0:
        return t.invalid("the instruction has a word count of 0")
    return t.invalid(f"the module is cut off: the instruction takes {words} words, and only {left} are left")


def find_handler(table: Table, number: i64) -> Handler | None:
    """Most modules need none of the rare handlers, which are loaded here so that start-up does not wait for them."""
    if number >= table.size:
        return None
    if table.handlers[number] is None:
        importlib.import_module("vtn.rare")
    return table.handlers[number]


def refuse(t: Translator, table: Table, number: i64) -> Exception:
    from vtn.declined import why_no_handler

    return why_no_handler(t, table, number)


def run(t: Translator, start: i64, stop: i64) -> i64:
    """Translate the instructions from `start` to `stop`, or to the first function. Gives the offset reached."""
    b = t.b
    rows = CORE.rows
    place: i64 = IN_FUNCTION if t.in_function else IN_MODULE
    while start < stop:
        head = i64(read_u32_le(t.module, start))
        opcode, end = head & 0xFFFF, start + (head >> 16 << 2)
        if end == start or end > stop:
            raise bad_length(t, start)
        t.start = start
        t.at = start + 4
        t.end = end
        row = rows[opcode] if opcode < len(rows) else i64(0)
        if row & place == 0:
            if opcode == op.Function and not t.in_function:
                break
            if find_handler(CORE, opcode) is None:
                raise refuse(t, CORE, opcode)
            row = rows[opcode]
            if row & place == 0:
                raise t.invalid(f"this instruction cannot stand {'here' if t.in_function else 'outside a function'}")
        if row & HAS_RESULT != 0:
            t.type = t.next_type() if row & HAS_TYPE != 0 else NO_TYPE
            t.id = t.new_id()
        else:
            t.id = 0
        t.argument = row >> 8
        b.fp = 0
        handler_of(t, opcode)(t)
        if t.marks[t.id] & _UNUSUAL != 0:
            _check_result(t)
        if b.next > t.last_handle:
            raise t.untranslatable(f"the shader would hold more than {t.last_handle} instructions")
        start = end
    return start


def _check_result(t: Translator) -> None:
    marks = t.marks[t.id]
    if marks & Mark.float_decorated != 0:
        check_decorations(t)
    if t.sort_of(t.id) == Is.value and marks & (Mark.constant | Mark.not_for_value) == Mark.not_for_value:
        check_place(t, t.id, Mark.not_for_value)
