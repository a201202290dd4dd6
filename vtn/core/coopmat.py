"""Cooperative matrices as values.

The value is a deref of a local that only the defining instruction writes, so values may share it. A constant is
`Is.lazy`. Its leaf is the scalar that fills it, and it gets a local in each scope that uses it.
"""

from __future__ import annotations

from mypy_extensions import i64

from nir.builder import Def, bits_of
from nir.enums import Mode
from nir.generated import intr
from vtn.core.ids import Is, Mark
from vtn.core.matching import expect_type, is_alike
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type, leaf_types


def new_matrix(t: Translator, type_: Type) -> Def:
    return t.b.deref_var(t.b.variable(0, type_.word, Mode.function_temp), t.pointer)


def start(t: Translator, intrinsic: i64, first: Def, second: Def, more_sources: i64) -> None:
    b = t.b
    b.start_intrinsic(intrinsic, 0, 2 + more_sources)
    b.source(first)
    b.source(second)


def copy(t: Translator, target: Def, source: Def) -> None:
    start(t, intr.cmat_copy, target, source, 0)


def filled(t: Translator, type_: Type, scalar: Def) -> Def:
    matrix = new_matrix(t, type_)
    start(t, intr.cmat_construct, matrix, scalar, 0)
    return matrix


def construct(t: Translator) -> None:
    """The result is a matrix full of the one operand that is left."""
    scalar, type_ = t.ssa(), t.type
    expect_type(t, t.operand, type_.element)
    if t.more():
        raise t.invalid(f"a cooperative matrix is made of one value of type {type_.element.describe()}")
    if t.in_function:
        t.define(filled(t, type_, scalar))
    else:
        t.ids.declare(t.id, Is.value, type_, t.start_leaves(type_))
        t.add_leaf(scalar)


def constant_value(t: Translator, id_: i64) -> i64:
    """The value of a lazy id that is or holds a matrix. Outside a function, its scalar stands for each matrix."""
    type_, is_blank = t.ids.type_of(id_), t.ids.has(id_, (Mark.null | Mark.undef))
    if t.ids.scoped_leaves(id_) < 0:
        given, first = t.ids.value_of(id_), t.start_leaves(type_)
        for index, part in enumerate(leaf_types(type_, [])):
            is_matrix = part.kind == Kind.coopmat
            if is_matrix and t.in_function and t.ids.has(id_, Mark.undef):
                t.add_leaf(new_matrix(t, part))
                continue
            leaf = t.b.splat((part.element if is_matrix else part).shape, 0) if is_blank else t.leaves[given + index]
            t.add_leaf(filled(t, part, leaf) if is_matrix and t.in_function else leaf)
        t.ids.keep_leaves(id_, first)
    first = t.ids.scoped_leaves(id_)
    return first if type_.is_composite() else t.leaves[first]


def extract(t: Translator, matrix: Def, type_: Type, index: Def) -> Def:
    b = t.b
    made = b.start_intrinsic(intr.cmat_extract, type_.element.shape, 2)
    b.source(matrix)
    b.source(index)
    return made


def inserted(t: Translator, matrix: Def, type_: Type, index: Def, scalar: Def) -> Def:
    made = new_matrix(t, type_)
    start(t, intr.cmat_insert, made, scalar, 2)
    t.b.source(matrix)
    t.b.source(index)
    return made


def point_at_element(t: Translator, matrix: Def, type_: Type, index: Def) -> None:
    """The result of an access chain. Its pointee's type tells loads and stores the matrix and the index."""
    if t.more() or bits_of(index) != 32 or not is_alike(t, type_.element, t.type.element):
        raise t.invalid(f"the chain does not end at an element of the cooperative matrix %{type_.id}")
    element = Type(Kind.matrix_element, type_.element.word, type_)
    details = element.add_details()
    element.shape, details.matrix, details.index = type_.element.shape, matrix, index
    element.base, element.traits = type_.element.base, Trait.matrices
    t.type = t.ids.add_type(t.type.pointing_at(element))
    share = t.b.deref_cast(matrix, t.type.mode, t.b.array_type(element.word, 0))  # The pointer may escape.
    t.define_deref(t.b.deref_array(share, index), 0)


def load(t: Translator, deref: Def, type_: Type) -> Def:
    """A matrix, or an element that `point_at_element` chose."""
    if type_.kind == Kind.matrix_element:
        return extract(t, type_.details.matrix, type_.element, type_.details.index)
    made = new_matrix(t, type_)
    copy(t, made, deref)
    return made


def store(t: Translator, deref: Def, type_: Type, value: Def) -> None:
    if type_.kind == Kind.matrix_element:
        copy(t, type_.details.matrix, inserted(t, type_.details.matrix, type_.element, type_.details.index, value))
    else:
        copy(t, deref, value)
