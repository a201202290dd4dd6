"""The leaves of composite values.

A composite is a run of SSA values in `Translator.leaves`, and its value is where that run starts. Taking a part of one
costs nothing, and NIR never sees the whole.
"""

from __future__ import annotations

from mypy_extensions import i64

from nir.builder import Def
from vtn.core import coopmat
from vtn.core.ids import FIRST_DEF, Is, Mark
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type, leaf_types


def leaf_of(t: Translator, value: i64, index: i64) -> Def:
    return value if value >= FIRST_DEF else t.leaves[value + index]


def add_leaves(t: Translator, value: i64, count: i64) -> None:
    for index in range(count):
        t.add_leaf(leaf_of(t, value, index))


def value_from(t: Translator, type_: Type, first: i64) -> i64:
    """The value of `type_` whose leaves start at `first`."""
    return first if type_.is_composite() else t.leaves[first]


def null_leaf(t: Translator, type_: Type) -> Def:
    """Offset 0 is a real place, so a null pointer is all ones, unless it is a device address."""
    is_offset = type_.kind == Kind.pointer and (type_.traits & Trait.physical) == 0
    return t.b.splat(type_.shape, -1 if is_offset else 0)


def fill(t: Translator, id_: i64) -> i64:
    """Make the leaves of an id that is `Is.lazy`."""
    type_ = t.ids.type_of(id_)
    if (type_.traits & Trait.matrices) != 0:
        return coopmat.constant_value(t, id_)
    first = t.start_leaves(type_)
    previous, leaf = type_, i64(0)
    for part in leaf_types(type_, []):
        if part is not previous:
            previous = part
            leaf = t.b.undef(part.shape) if t.ids.has(id_, Mark.undef) and t.in_function else null_leaf(t, part)
        t.add_leaf(leaf)
    t.ids.redeclare(id_, Is.value, first)
    return first
