"""Operands and results of any type, and the derefs behind pointers and images.

A value of a composite type is where its leaves start in `Translator.leaves`. Any other is an SSA value.
"""

from __future__ import annotations

from mypy_extensions import i64

from nir.builder import Def, shape_of
from nir.enums import Mode
from nir.generated import intr
from vtn.core import coopmat
from vtn.core.translator import ACCESS, FIRST_DEF, Is, Mark, Translator
from vtn.core.types import Kind, Trait, Type, leaf_types
from vtn.handlers.memory.variables import descriptor_index, descriptor_type, variable_of
from vtn.spirv.generated.enums import StorageClass


def next_value(t: Translator) -> i64:
    return value_of(t, t.next_id())


def value_of(t: Translator, id_: i64) -> i64:
    value = t.values[id_]
    if value >= FIRST_DEF:
        return value
    sort = t.sort_of(id_)
    if sort == Is.value:
        return value
    if sort == Is.filler:
        return _fill(t, id_)
    if sort != Is.variable and sort != Is.declared and sort != Is.address:
        raise t.unexpected(id_, "a value")
    if not t.in_function:
        raise t.untranslatable(f"the address {t.describe(id_)} is not a constant to NIR, and cannot be part of one")
    if t.type_of(id_).traits & Trait.descriptor != 0:
        return descriptor_index(t, id_, t.b.imm(0))
    return deref_of(t, id_)


def next_of_type(t: Translator, type_: Type) -> i64:
    """The next operand, which must be laid out in leaves as `type_` is."""
    value = next_value(t)
    expect_type(t, t.operand, type_)
    return value


def expect_type(t: Translator, id_: i64, type_: Type) -> None:
    if not t.type_of(id_).is_like(type_):
        raise t.unexpected(id_, f"a value of type {type_.describe()}")


def define_value(t: Translator, value: i64) -> None:
    """`value` is known to suit the result's type."""
    t.declare(t.id, Is.value, t.type, value)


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
    is_offset = type_.kind == Kind.pointer and type_.traits & Trait.physical == 0
    return t.b.splat(type_.shape, -1 if is_offset else 0)


def _fill(t: Translator, id_: i64) -> i64:
    type_ = t.type_of(id_)
    if type_.traits & Trait.matrices != 0:
        return coopmat.constant_value(t, id_)
    first = t.start_leaves(type_)
    previous, leaf = type_, i64(0)
    for part in leaf_types(type_, []):
        if part is not previous:
            previous = part
            leaf = t.b.undef(part.shape) if t.marks[id_] & Mark.undef != 0 and t.in_function else null_leaf(t, part)
        t.add_leaf(leaf)
    t.marks[id_] ^= Is.filler ^ Is.value
    t.values[id_] = first
    return first


def next_pointer(t: Translator) -> Def:
    """A deref of what the next operand points at."""
    id_ = t.next_id()
    expect_pointer(t, id_)
    return deref_of(t, id_)


def expect_pointer(t: Translator, id_: i64) -> Type:
    """Gives its type."""
    pointer = t.type_of(id_)
    if pointer.kind != Kind.pointer:
        raise t.unexpected(id_, "a pointer")
    return pointer


def deref_of(t: Translator, id_: i64) -> Def:
    """Of a pointer, image or sampler."""
    deref = t.derefs[id_]
    if deref != 0:
        return deref
    type_, sort = t.type_of(id_), t.sort_of(id_)
    if type_.traits & Trait.descriptor != 0:
        deref = block_deref(t, value_of(t, id_), type_, type_.element)
    elif sort == Is.value:
        deref = cast(t, t.values[id_], type_)
    elif sort == Is.variable or sort == Is.declared:
        if type_.traits & Trait.indirect == 0:
            deref = t.b.deref_var(variable_of(t, id_), type_.shape)
        else:
            from vtn.handlers.memory.storage import indirect_deref

            deref = indirect_deref(t, id_)
    elif sort == Is.address:
        from vtn.handlers.opencl.addresses import compute_address

        deref = compute_address(t, id_)
    else:
        raise t.unexpected(id_, "a pointer to memory")
    return t.keep_deref(id_, deref)


def is_held(pointer: Type) -> bool:
    return pointer.mode <= Mode.shader_temp


def cast(t: Translator, address: Def, type_: Type) -> Def:
    """A deref from the SSA value of a pointer, image or sampler."""
    if type_.kind != Kind.pointer:
        return t.b.deref_cast(
            address, Mode.image if type_.traits & Trait.storage_image != 0 else Mode.uniform, type_.word
        )
    pointee = type_.element
    if type_.storage == StorageClass.AtomicCounter:
        from vtn.handlers.memory.counters import counter_type

        return t.b.deref_cast(address, type_.mode, counter_type(t, pointee))
    return t.b.deref_cast(address, type_.mode, pointee.held if is_held(type_) else pointee.word, type_.stride)


def load_descriptor(t: Translator, index: Def, pointer: Type) -> Def:
    descriptor = t.b.start_intrinsic(intr.load_vulkan_descriptor, shape_of(index), 1)
    t.b.source(index)
    t.b.word(descriptor_type(pointer))
    return descriptor


def block_deref(t: Translator, index: Def, pointer: Type, block: Type) -> Def:
    if block.kind != Kind.struct:
        raise t.invalid(f"the type {block.describe()} is reached through a descriptor, and is not a block")
    return t.b.deref_cast(load_descriptor(t, index, pointer), pointer.mode, block.word)


def copy_result(t: Translator, id_: i64) -> None:
    """The result is another name for the value of `id_`."""
    value = value_of(t, id_)
    expect_type(t, id_, t.type)
    define_value(t, value)
    t.marks[t.id] |= t.marks[id_] & ACCESS
    if t.type is t.type_of(id_) and (t.derefs[id_] == value or t.type.kind == Kind.sampled_image):
        t.derefs[t.id] = t.derefs[id_]
