"""OpVariable. vtn.core.variables makes NIR's variable, at once or when it is first used."""

from __future__ import annotations

from librt.vecs import append, vec
from mypy_extensions import i64

from nir.enums import Mode
from vtn.core import decorations, memory
from vtn.core.dispatch import ANYWHERE, CORE
from vtn.core.ids import Is, Mark
from vtn.core.matching import expect_type
from vtn.core.translator import LISTS_EVERY_VARIABLE, Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.uses import compute_with, vary_pointer
from vtn.core.values import deref_of, value_of
from vtn.core.variables.making import make_variable
from vtn.core.variables.resources import check_unlaid
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass
from vtn.tables.decorations import Place


def variable(t: Translator) -> None:
    t.expect_result(Kind.pointer)
    if t.word() != t.type.storage:
        raise t.invalid("the variable's storage class is not that of its type")
    define_variable(t)


CORE.add(variable, op.Variable, where=ANYWHERE)


def define_variable(t: Translator) -> None:
    """The next operand, if there is one, is its initializer."""
    id_, type_ = t.id, t.type
    if (type_.storage == StorageClass.Function) != t.in_function:
        raise t.invalid("a variable has the Function storage class if, and only if, it is inside a function")
    decorations.check_place(t, id_, Place.variable)
    check_unlaid(t, type_)
    if type_.element.kind == Kind.function:
        raise t.invalid(f"a variable cannot be of type {type_.element.describe()}")
    if type_.mode <= Mode.shader_temp:
        _check_held(t, type_.element)
    if t.in_function:
        if t.start > t.functions[t.caller].blocks[1].terminator_at:
            t.warn("a variable must stand in the first block of its function")
        t.ids.mark(id_, Mark.memory_object)
        t.define_deref(t.b.deref_var(make_variable(t, id_, type_), type_.shape), 0)
        store_late_initializers(t)
    elif _is_interface(t, type_) or (t.more() and not t.ids.has(t.peek_id(), Mark.constant)):
        t.ids.declare(id_, Is.variable, type_, make_variable(t, id_, type_))
    else:
        t.ids.declare(id_, Is.declared, type_, t.start)
        t.declared = append(t.declared, id_)


def _check_held(t: Translator, type_: Type) -> None:
    """These rules are for the type of a local or private variable."""
    if (type_.traits & Trait.unsized) != 0 and not t.kernel:
        t.warn(f"only a buffer can be of type {type_.describe()}, which has no size")
    compute_with(t, type_)
    vary_pointer(t, type_)


def _is_interface(t: Translator, pointer: Type) -> bool:
    """A ray stage has one hit attribute and one incoming payload, but producers list unused ones too."""
    is_listed = t.ids.has(t.id, Mark.interface)
    if (
        is_listed
        and t.version < LISTS_EVERY_VARIABLE
        and pointer.storage != StorageClass.Input
        and pointer.storage != StorageClass.Output
    ):
        t.warn(f"before SPIR-V 1.4 an entry point lists only inputs and outputs, and {t.describe(t.id)} is neither")
    return is_listed and pointer.mode != Mode.ray_hit_attrib and pointer.mode != Mode.shader_call_data


def store_late_initializers(t: Translator) -> None:
    """An initializer that is another variable's address is no constant to NIR, so it is stored."""
    if len(t.late_stores) == 0:
        return
    pairs, t.late_stores = t.late_stores, vec[i64]()
    for index in range(0, len(pairs), 2):
        pointee = t.ids.type_of(pairs[index]).element
        value = value_of(t, pairs[index + 1])
        expect_type(t, pairs[index + 1], pointee)
        memory.store(t, deref_of(t, pairs[index]), pointee, value, 0)
