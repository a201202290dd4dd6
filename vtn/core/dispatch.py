"""Finding an instruction's handler, or the reason why it has none."""

from __future__ import annotations

import importlib

from mypy_extensions import i64

from vtn.core.translator import Translator
from vtn.tables.instructions import Handler, Table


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
        importlib.import_module("vtn.handlers.late")
    return table.handlers[number]


def refuse(t: Translator, table: Table, number: i64) -> Exception:
    from vtn.tables.declined import why_no_handler

    return why_no_handler(t, table, number)
