"""Operands and results of any type, and the derefs behind pointers and images.

A value of a composite type is where its leaves start in `Translator.leaves`. Any other is an SSA value.
"""

from __future__ import annotations

from mypy_extensions import i64

from nir.builder import B64, Def, shape_of
from nir.enums import Mode
from nir.generated import intr
from vtn.core.dispatch import run_core
from vtn.core.ids import FIRST_DEF, Is, Mark
from vtn.core.leaves import fill
from vtn.core.matching import expect_type
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.variables.making import counter_type, descriptor_index, descriptor_type, variable_of
from vtn.spirv.generated.enums import StorageClass


def next_value(t: Translator) -> i64:
    return value_of(t, t.next_id())


def value_of(t: Translator, id_: i64) -> i64:
    value = t.ids.value_of(id_)
    if value >= FIRST_DEF:
        return value
    sort = t.ids.sort_of(id_)
    if sort == Is.value:
        return value
    if sort == Is.lazy:
        return fill(t, id_)
    if sort != Is.variable and sort != Is.declared and sort != Is.address:
        raise t.unexpected(id_, "a value")
    if not t.in_function:
        raise t.untranslatable(f"the address {t.describe(id_)} is not a constant to NIR, and cannot be part of one")
    if (t.ids.type_of(id_).traits & Trait.descriptor) != 0:
        return descriptor_index(t, id_, t.b.imm(0))
    return deref_of(t, id_)


def next_of_type(t: Translator, type_: Type) -> i64:
    """The next operand, which must be of this type."""
    value = next_value(t)
    expect_type(t, t.operand, type_)
    return value


def define_value(t: Translator, value: i64) -> None:
    """`value` is known to suit the result's type."""
    t.ids.declare(t.id, Is.value, t.type, value)


def next_pointer(t: Translator) -> Def:
    """A deref of what the next operand points at."""
    id_ = t.next_id()
    expect_pointer(t, id_)
    return deref_of(t, id_)


def expect_pointer(t: Translator, id_: i64) -> Type:
    """Gives the pointer's type."""
    pointer = t.ids.type_of(id_)
    if pointer.kind != Kind.pointer or t.ids.sort_of(id_) == Is.type:
        raise t.unexpected(id_, "a pointer")
    return pointer


def deref_of(t: Translator, id_: i64) -> Def:
    """A deref of what a pointer, image or sampler stands for."""
    deref = t.ids.deref_of(id_)
    if deref != 0:
        return deref
    type_, sort = t.ids.type_of(id_), t.ids.sort_of(id_)
    if (type_.traits & Trait.descriptor) != 0:
        deref = block_deref(t, value_of(t, id_), type_, type_.element)
    elif sort == Is.value:
        deref = cast(t, t.ids.value_of(id_), type_)
    elif sort == Is.variable or sort == Is.declared:
        if (type_.traits & Trait.indirect) == 0:
            deref = t.b.deref_var(variable_of(t, id_), type_.shape)
        else:
            deref = _indirect_deref(t, id_)
    elif sort == Is.address:
        deref = _compute_address(t, id_)
    else:
        raise t.unexpected(id_, "a pointer to memory")
    return t.ids.keep_deref(id_, deref)


def _indirect_deref(t: Translator, id_: i64) -> Def:
    """A deref of a variable whose pointer type is `Trait.indirect`."""
    pointer = t.ids.type_of(id_)
    if pointer.storage != StorageClass.ShaderRecordBufferKHR:
        return block_deref(t, descriptor_index(t, id_, t.b.imm(0)), pointer, pointer.element)
    variable_of(t, id_)
    return cast(t, t.b.intrinsic(intr.load_shader_record_ptr, B64, []), pointer)


def _compute_address(t: Translator, id_: i64) -> Def:
    """NIR has no constant pointers, so a kernel's are computed where they are used.

    One may be made from another, so the chain is gathered first, and computed from its far end.
    """
    cursor, result, type_, argument, second = t.cursor(), t.id, t.type, t.argument, t.second
    chain: dict[int, None] = {id_: None}
    base = id_
    while True:
        t.seek(t.ids.value_of(base))
        base = t.peek_id(3)  # The type, the result and the opcode come first.
        if t.ids.sort_of(base) != Is.address or t.ids.deref_of(base) != 0:
            break
        if base in chain:
            raise t.invalid(f"{t.describe(base)} is computed from itself")
        chain[base] = None
    for link in reversed(list(chain)):
        _compute_link(t, link)
    t.return_to(cursor)
    t.id, t.type, t.argument, t.second = result, type_, argument, second
    return t.ids.deref_of(id_)


def _compute_link(t: Translator, id_: i64) -> None:
    """Run the operation's handler as if the id were new, and then put back what the id was."""
    saved = t.ids.saved(id_)
    t.seek(t.ids.value_of(id_))
    t.type, t.id = t.next_type(), t.next_id()
    t.ids.redeclare(id_, Is.undefined, 0)
    run_core(t, t.word())
    deref = deref_of(t, id_)
    t.ids.restore(id_, saved)
    t.ids.keep_deref(id_, deref)


def is_held(pointer: Type) -> bool:
    """Whether it points into a local or private variable, whose NIR type is `Type.held`."""
    return pointer.mode <= Mode.shader_temp


def cast(t: Translator, address: Def, type_: Type) -> Def:
    """A deref from the SSA value of a pointer, image or sampler."""
    if type_.kind != Kind.pointer:
        return t.b.deref_cast(
            address, Mode.image if (type_.traits & Trait.storage_image) != 0 else Mode.uniform, type_.word
        )
    pointee = type_.element
    if type_.storage == StorageClass.AtomicCounter:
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
    define_value(t, value)
    t.ids.add_access(t.id, t.ids.access_of(id_))
    if t.type is t.ids.type_of(id_) and (t.ids.deref_of(id_) == value):
        t.ids.set_deref(t.id, value)
    if t.ids.has(id_, Mark.holds_derefs):
        t.ids.mark(t.id, Mark.holds_derefs)
