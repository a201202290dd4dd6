"""What the rare handlers share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nir.builder import B32, Def, components_of
from vtn.core import memory
from vtn.core.translator import HEADER_BYTES, SORT, Is, Translator
from vtn.core.types import Kind, Type
from vtn.core.values import define_value, value_of
from vtn.handlers.arithmetic.conversions import resize
from vtn.spirv.generated import op
from vtn.tables.instructions import CORE

_TAG = -1 << 32


def remembered(t: Translator, key: object, make: Callable[[], Any]) -> Any:
    """What `make` gives, once in a translation."""
    if t.rare is None:
        t.rare = {}
    if key not in t.rare:
        t.rare[key] = make()
    return t.rare[key]


def declares(t: Translator, capability: int) -> bool:
    def declared() -> set[int]:
        found, at = set(), HEADER_BYTES
        while at < t.start and t.word_at(at) == op.Capability | 2 << 16:
            found.add(t.word_at(at + 4))
            at += 8
        return found

    return capability in remembered(t, "capabilities", declared)


def run_core(t: Translator, opcode: int) -> None:
    """The core's handler of an opcode, on the operands that are left."""
    handler = CORE.handlers[opcode]
    assert handler is not None
    t.argument = CORE.argument(opcode)
    handler(t)


def retype(t: Translator, id_: int, type_: Type) -> None:
    t.marks[id_] = t.marks[id_] & ~_TAG | type_.tag


def stand_in(t: Translator, id_: int, type_: Type, value: int) -> None:
    """Make an id a value of another type, inside `Restoring`."""
    t.marks[id_] = t.marks[id_] & ~(_TAG | SORT) | Is.value | type_.tag
    t.values[id_] = value
    t.derefs[id_] = value if type_.kind == Kind.pointer else 0


class Restoring:
    """After the `with` block, the ids stand for what they did before."""

    def __init__(self, t: Translator, *ids: int) -> None:
        self.t = t
        self.saved = [(id_, t.values[id_], t.marks[id_], t.derefs[id_]) for id_ in ids]

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        t = self.t
        for id_, value, marks, deref in self.saved:
            t.values[id_], t.marks[id_], t.derefs[id_] = value, marks, deref


def next_word(t: Translator) -> Def:
    """An integer of any width, as 32 bits."""
    return resize(t, t.ssa(), 32, False)


def next_word_or_zero(t: Translator) -> Def:
    return next_word(t) if t.more() else t.b.splat(B32, 0)


def is_list(type_: Type) -> bool:
    """Whether it is a vector, or an array of scalars, as a long vector is."""
    return type_.kind in (Kind.vector, Kind.array) and type_.element.kind == Kind.scalar


def scalars_of(t: Translator, id_: int) -> list[int]:
    """Of a scalar, a vector or an array of scalars."""
    value, type_ = value_of(t, id_), t.type_of(id_)
    if type_.kind in (Kind.scalar, Kind.vector):
        return [t.b.channel(value, index) for index in range(components_of(value))]
    if not is_list(type_):
        raise t.unexpected(id_, "a vector")
    return [t.leaves[value + index] for index in range(type_.length)]


def next_scalars(t: Translator) -> list[int]:
    return scalars_of(t, t.next_id())


def define_parts(t: Translator, parts: list[int]) -> None:
    """The result is made of these scalars, columns or other leaves."""
    type_ = t.type
    if not type_.is_composite():
        if len(parts) != type_.length:
            raise t.invalid(f"{len(parts)} components cannot make up a value of type {type_.describe()}")
        t.define(t.b.vec(parts))
        return
    first = t.start_leaves(type_)
    for part in parts:
        if type_.kind != Kind.struct and part >> 32 != type_.element.shape:
            raise t.mismatch(part >> 32)
        t.add_leaf(part)
    t.define_leaves(first)


def next_in_local(t: Translator) -> Def:
    """A deref of a copy of the next operand, which is a vector or an array of scalars."""
    id_ = t.next_id()
    value, type_ = value_of(t, id_), t.type_of(id_)
    if not is_list(type_):
        raise t.unexpected(id_, "a vector or an array of scalars")
    local = memory.temporary(t, type_, 0)
    memory.store(t, local, type_, value, 0)
    return local


@contextmanager
def result_in_local(t: Translator) -> Iterator[Def]:
    """A deref for an intrinsic to fill, from which the result is then loaded."""
    if not is_list(t.type):
        raise t.invalid(f"the result's type is {t.type.describe()}, expected a vector or an array of scalars")
    local = memory.temporary(t, t.type, 0)
    yield local
    define_value(t, memory.load(t, local, t.type, 0, True))
