"""Ways of reading operands and making results that handlers of several topics share."""

from collections.abc import Iterator
from contextlib import contextmanager

from nir.builder import Def, components_of, shape_of
from vtn.core import memory
from vtn.core.ids import Is
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type
from vtn.core.values import define_value, value_of


def stand_in(t: Translator, id_: int, type_: Type, value: int) -> None:
    """Make an id a value of another type, inside `Restoring`."""
    t.ids.redeclare(id_, Is.value, value)
    t.ids.retype(id_, type_)
    t.ids.set_deref(id_, value if type_.kind == Kind.pointer else 0)


class Restoring:
    """After the `with` block, the ids stand for what they did before."""

    def __init__(self, t: Translator, *ids: int) -> None:
        self.ids = t.ids
        self.saved = [(id_, t.ids.saved(id_)) for id_ in ids]

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        for id_, saved in self.saved:
            self.ids.restore(id_, saved)


def is_list(type_: Type) -> bool:
    """Whether it is a vector, or an array of scalars, as a long vector is."""
    return type_.kind in (Kind.vector, Kind.array) and type_.element.kind == Kind.scalar


def scalars_of(t: Translator, id_: int) -> list[int]:
    """The components of a scalar, a vector or an array of scalars."""
    value, type_ = value_of(t, id_), t.ids.type_of(id_)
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
        if type_.kind != Kind.struct and shape_of(part) != type_.element.shape:
            raise t.mismatch(shape_of(part))
        t.add_leaf(part)
    t.define_leaves(first)


def next_in_local(t: Translator) -> Def:
    """A deref of a copy of the next operand, which is a vector or an array of scalars."""
    id_ = t.next_id()
    value, type_ = value_of(t, id_), t.ids.type_of(id_)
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
