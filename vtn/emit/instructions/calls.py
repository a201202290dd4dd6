"""Calls and their arguments."""

from __future__ import annotations

from mypy_extensions import i64

from nir.generated import intr
from vtn.core.vectors import put
from vtn.emit.core.emitter import INTRINSIC, Emitter, Held, Place, base_in, count_in, id_in, value_of
from vtn.emit.core.values import own_base, whole
from vtn.emit.declarations.types import type_of_place
from vtn.emit.memory import chains, pointers
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass


def form_of_pointer(e: Emitter, place: Place) -> i64:
    """As `Emitter.callee` takes it."""
    type_ = type_of_place(e, place)
    e.pointer_types[type_] = place
    return value_of(type_, Held.pointer, 1)


def argument(e: Emitter, handle: i64, forms: list[int]) -> i64:
    """The id of an argument, whose form is added to `forms`."""
    base, count = own_base(e, handle), e.n.components(handle)
    if base != Held.pointer:
        e.m.enable_arithmetic(base)
        forms.append(value_of(0, base, count))
        return whole(e, handle, base)
    place = chains.held_pointer(e, handle)
    is_variable = place.storage == StorageClass.StorageBuffer or place.storage == StorageClass.Workgroup
    if place.id != place.root and place.storage != StorageClass.UniformConstant:
        if not is_variable:
            raise e.refuse("an argument points at a part of a variable")
        pointers.pointer_like(e, handle, place)
    forms.append(form_of_pointer(e, place))
    return place.id


def call(e: Emitter) -> None:
    forms: list[int] = []
    arguments: list[int] = [argument(e, e.source(index), forms) for index in range(1, e.n.sources(e.node))]
    e.m.compute(op.FunctionCall, e.m.type(op.TypeVoid, []), [e.callee(e.source(0), forms), *arguments])


def type_of_form(e: Emitter, form: i64) -> i64:
    return id_in(form) if base_in(form) == Held.pointer else e.m.vector(base_in(form), count_in(form))


@INTRINSIC.handles(intr.load_param)
def parameter(e: Emitter) -> None:
    put(e.values, e.node, e.parameters[e.index(0)])
