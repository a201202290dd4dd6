"""Loads and stores of whole values, a leaf at a time. Recursion is bounded by the depth of types."""

from __future__ import annotations

from mypy_extensions import i64

from nir.builder import Def, bits_of
from nir.enums import Mode
from vtn.core import coopmat
from vtn.core.translator import Translator
from vtn.core.types import Kind, Type


def temporary(t: Translator, type_: Type, name: i64) -> Def:
    """A deref of a new local that can hold a value of `type_`."""
    return t.b.deref_var(t.b.variable(name, type_.held, Mode.function_temp), t.pointer)


def load(t: Translator, deref: Def, type_: Type, access: i64, held: bool) -> i64:
    """`held` says that the memory is a local or private variable's."""
    if not type_.is_composite():
        return _load_leaf(t, deref, type_, access, held)
    first = t.start_leaves(type_)
    _load_parts(t, deref, type_, access, held)
    return first


def _load_leaf(t: Translator, deref: Def, type_: Type, access: i64, held: bool) -> Def:
    if type_.shape == 0:
        raise t.invalid(f"a value of type {type_.describe()} cannot be loaded")
    if type_.kind >= Kind.image:
        if type_.kind == Kind.coopmat or type_.kind == Kind.matrix_element:
            return coopmat.load(t, deref, type_)
        if not held:
            return deref  # An image's value is its deref.
    return t.b.load_deref(deref, type_.shape, access)


def part_of(t: Translator, deref: Def, type_: Type, index: i64) -> Def:
    b = t.b
    if b.next > t.last_handle:
        raise t.untranslatable(f"the shader would hold more than {t.last_handle} instructions")
    return (
        b.deref_struct(deref, index)
        if type_.kind == Kind.struct
        else b.deref_array(deref, b.imm(index, bits_of(deref)))
    )


def _part_access(type_: Type, index: i64) -> i64:
    return type_.member_access(index) if type_.kind == Kind.struct else i64(0)


def _load_parts(t: Translator, deref: Def, type_: Type, access: i64, held: bool) -> None:
    if not type_.is_composite():
        t.add_leaf(_load_leaf(t, deref, type_, access, held))
    elif type_.kind == Kind.sampled_image and not held:
        t.add_leaf(deref)
        t.add_leaf(deref)
    elif type_.leaves != 0:
        for index in range(type_.length):
            part = part_of(t, deref, type_, index)
            _load_parts(t, part, type_.part(index), access | _part_access(type_, index), held)


def store(t: Translator, deref: Def, type_: Type, value: i64, access: i64) -> None:
    """`value` has the leaves of `type_`."""
    if type_.kind <= Kind.vector:
        t.b.store_deref(deref, value, access)
    elif type_.kind == Kind.coopmat or type_.kind == Kind.matrix_element:
        coopmat.store(t, deref, type_, value)
    elif not type_.is_composite():
        t.b.store_deref(deref, value, access)
    elif type_.leaves != 0:
        for index in range(type_.length):
            part, first = type_.part(index), value + type_.first_leaf(index)
            part_value = first if part.is_composite() else t.leaves[first]
            store(t, part_of(t, deref, type_, index), part, part_value, access | _part_access(type_, index))
