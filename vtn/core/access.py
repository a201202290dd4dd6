"""Volatile and Coherent hold for every access to an object, so they follow a pointer or image wherever it is passed.

A phi or a parameter that is not translated yet just takes the flags of what is passed to it. Any other route, such as
a back edge, a result or a variable that holds a pointer, is found too late for that. Then the module is translated
again, and whatever comes by such a route into that kind of memory gets the flag, which is never wrong.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Access, Mode
from vtn.core.ids import Is
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type

FOLLOWS_POINTERS: Final[i64] = Access.volatile | Access.coherent


def _memory(type_: Type) -> i64:
    """The set of modes that holds what a pointer or an image stands for."""
    return 1 << (type_.mode if type_.kind == Kind.pointer else i64(Mode.image))


def pass_access(t: Translator, source: i64, target: i64) -> None:
    """The value of `source` goes to a phi or a parameter or, if `target` is 0, to memory or to a caller."""
    access = t.ids.access_of(source) & FOLLOWS_POINTERS
    if access == 0 or t.ids.type_of(source).kind < Kind.pointer:
        return
    if target != 0 and t.ids.sort_of(target) == Is.undefined:
        t.ids.add_access(target, access)
        return
    missed = access & ~t.ids.access_of(target) if target != 0 else access
    if (missed & Access.volatile) != 0:
        t.volatile_modes |= _memory(t.ids.type_of(source))
    if (missed & Access.coherent) != 0:
        t.coherent_modes |= _memory(t.ids.type_of(source))


def receive_access(t: Translator) -> None:
    """The current result is a phi, a parameter, a call's result or something loaded."""
    if (t.volatile_modes | t.coherent_modes) == 0 or t.type.kind < Kind.pointer:
        return
    if (t.volatile_modes & _memory(t.type)) != 0:
        t.ids.add_access(t.id, Access.volatile)
    if (t.coherent_modes & _memory(t.type)) != 0:
        t.ids.add_access(t.id, Access.coherent)
