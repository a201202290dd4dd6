"""Constant pointers into a kernel's variables. NIR has no such constant, so each is computed where it is used."""

from nir.builder import Def
from vtn.core.dispatch import find_handler
from vtn.core.translator import SORT, Is, Translator
from vtn.core.values import deref_of
from vtn.tables.instructions import CORE


def compute_address(t: Translator, id_: int) -> Def:
    """Such a pointer may be made from another, so the chain is gathered first, and computed from its far end."""
    state = t.start, t.at, t.end, t.id, t.type, t.argument, t.operand
    chain = {id_: None}
    while True:
        t.seek(t.values[next(reversed(chain))])
        t.at += 12
        base = t.next_id()
        if t.sort_of(base) != Is.address or t.derefs[base]:
            break
        if base in chain:
            raise t.invalid(f"{t.describe(base)} is computed from itself")
        chain[base] = None
    for link in reversed(chain):
        _compute(t, link)
    t.start, t.at, t.end, t.id, t.type, t.argument, t.operand = state
    return t.derefs[id_]


def _compute(t: Translator, id_: int) -> None:
    """Run the operation's handler as if the id were new, and then put back what the id was."""
    offset, marks = t.values[id_], t.marks[id_]
    t.seek(offset)
    t.type, t.id, opcode = t.next_type(), t.next_id(), t.word()
    handler = find_handler(CORE, opcode)
    assert handler is not None
    t.argument = CORE.argument(opcode)
    t.marks[id_] = marks & ~SORT
    handler(t)
    t.keep_deref(id_, deref_of(t, id_))
    t.values[id_], t.marks[id_] = offset, marks
