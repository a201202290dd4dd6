"""Makes the NIR variable of an OpVariable."""

from __future__ import annotations

from typing import Final

from librt.vecs import append
from mypy_extensions import i64

from nir import types
from nir.builder import B32, Def
from nir.enums import Access, Descriptor, Dim, Info, Mode, Stage, VarField, VarFlag
from nir.generated import intr
from vtn.core import producers
from vtn.core.decorations import NO_MEMBER, find, first_entry, is_anywhere_on, member_of, next_entry, operand_or
from vtn.core.ids import Is, Mark
from vtn.core.leaves import fill, leaf_of
from vtn.core.matching import expect_type
from vtn.core.translator import LISTS_EVERY_VARIABLE, Translator, remembered
from vtn.core.types import Kind, Trait, Type
from vtn.core.variables.faults import report_use
from vtn.core.variables.fields import BUILT_IN, ROW, apply_decoration, emit_variable
from vtn.core.variables.resources import check_resource, check_storage
from vtn.core.variables.varyings import connect_varying
from vtn.core.vectors import cleared
from vtn.spirv.generated.enums import Decoration, StorageClass
from vtn.spirv.names import name_of

_HAS_BINDING: Final = Trait.descriptor | Trait.opaque


def variable_of(t: Translator, id_: i64) -> i64:
    """The NIR handle of a global variable. One that the entry point does not list is made when first used."""
    if t.ids.sort_of(id_) == Is.declared:
        t.ids.redeclare(id_, Is.variable, make_declared(t, id_))
        is_varying = t.ids.type_of(id_).mode == Mode.shader_in or t.ids.type_of(id_).mode == Mode.shader_out
        if (is_varying or t.version >= LISTS_EVERY_VARIABLE) and not t.ids.has(id_, Mark.interface):
            t.warn(f"the entry point uses {t.describe(id_)}, and does not list it")
    if t.ids.has(id_, Mark.faulty):
        report_use(t, id_)
    return t.ids.value_of(id_)


def make_declared(t: Translator, id_: i64, flags: i64 = 0) -> i64:
    cursor = t.cursor()
    t.seek(t.ids.value_of(id_))
    t.at += 12  # This passes its type, its result and its storage class.
    made = make_variable(t, id_, t.ids.type_of(id_), flags)
    t.return_to(cursor)
    return made


def descriptor_index(t: Translator, id_: i64, index: Def) -> Def:
    """The resource index of an element of a variable that is reached through a descriptor."""
    variable_of(t, id_)
    pointer, b = t.ids.type_of(id_), t.b
    made = b.start_intrinsic(intr.vulkan_resource_index, pointer.shape, 1)
    b.source(index)
    b.word(operand_or(t, id_, Decoration.DescriptorSet, 0))
    b.word(operand_or(t, id_, Decoration.Binding, 0))
    b.word(descriptor_type(pointer))
    return made


def descriptor_type(pointer: Type) -> i64:
    if pointer.mode == Mode.uniform:
        return Descriptor.accel_struct
    return Descriptor.ubo if pointer.mode == Mode.ubo else Descriptor.ssbo


def make_variable(t: Translator, id_: i64, pointer: Type, flags: i64 = 0) -> i64:
    """The next operand, if there is one, is its initializer."""
    type_, mode = pointer.element, pointer.mode
    word = type_.held if mode <= Mode.shader_temp else type_.word
    entry = first_entry(t, id_)
    if pointer.storage != StorageClass.Function:
        check_storage(t, id_, pointer)
    if entry == 0 and mode <= Mode.shader_temp and not t.more():
        return t.b.variable(t.ids.name_of(id_), word, mode)

    t.fields = cleared(t.space.fields, ROW)
    t.fields[VarField.name] = t.ids.name_of(id_)
    t.fields[VarField.type] = word
    t.fields[VarField.mode] = mode
    t.fields[VarField.flags] = flags
    while entry != 0:
        if member_of(t, entry) == NO_MEMBER:
            apply_decoration(t, 0, entry)
        entry = next_entry(t, entry)
    t.fields[VarField.access] = t.ids.access_of(id_) & ~Access.non_uniform
    if t.more():
        t.fields[VarField.initializer] = _initializer(t, id_, pointer)

    if not t.kernel and t.fields[BUILT_IN] == 0 and mode > Mode.shader_out:
        check_resource(t, id_, pointer)

    if (t.stage == Stage.task or t.stage == Stage.mesh) and _is_per_task(t, id_, type_):
        t.fields[VarField.mode] = Mode.task_payload
    elif mode == Mode.shader_in or mode == Mode.shader_out or t.fields[BUILT_IN] != 0:
        if (type_.traits & Trait.qualified) != 0 and is_anywhere_on(t, type_.innermost().id, Decoration.Patch):
            t.fields[VarField.flags] |= VarFlag.patch  # glslang decorates only the members of a block.
        connect_varying(t, id_, type_)
        t.ids.add_access(id_, t.fields[VarField.access])
    elif pointer.storage == StorageClass.AtomicCounter:
        t.fields[VarField.type] = counter_type(t, type_)
    elif mode == Mode.image:
        image = type_.innermost()
        t.fields[VarField.format] = image.format
        t.fields[VarField.access] |= image.access
        if image.dim() >= Dim.subpass and find(t, id_, Decoration.InputAttachmentIndex) == 0:
            t.fields[VarField.flags] |= VarFlag.no_attachment_index
    elif mode == Mode.ssbo:
        t.fields[VarField.access] |= type_.innermost().access & ~Access.non_uniform
    elif mode == Mode.shared and (type_.traits & Trait.block) != 0:
        t.fields[VarField.flags] |= VarFlag.aliased
        t.b.set_info(Info.shared_memory_explicit_layout, 1)
    elif mode == Mode.uniform and not t.kernel and ((pointer.traits | type_.traits) & _HAS_BINDING) == 0:
        t.fields[VarField.flags] |= VarFlag.default_block
    return emit_variable(t, 0)


def counter_type(t: Translator, type_: Type) -> i64:
    """NIR's type for one of OpenGL's atomic counters, or for arrays of them."""
    if type_.kind == Kind.array:
        return t.b.array_type(counter_type(t, type_.element), type_.length, type_.stride)
    if type_.shape != B32 or not type_.is_integer():
        raise t.invalid(f"an atomic counter is of type {type_.describe()}, expected a 32-bit integer")
    return types.ATOMIC_UINT


def _is_per_task(t: Translator, id_: i64, type_: Type) -> bool:
    """SPV_NV_mesh_shader declares a task's payload as an output and an input."""
    return is_anywhere_on(t, id_, Decoration.PerTaskNV) or is_anywhere_on(t, type_.innermost().id, Decoration.PerTaskNV)


def _initializer(t: Translator, id_: i64, pointer: Type) -> i64:
    value_id = t.next_id()
    ids, sort, type_ = t.ids, t.ids.sort_of(value_id), pointer.element
    if sort == Is.value or sort == Is.lazy:
        expect_type(t, value_id, type_)
    if (
        pointer.mode == Mode.shader_in
        or pointer.mode == Mode.ubo
        or pointer.mode == Mode.ssbo
        or pointer.mode == Mode.push_const
    ):
        raise t.invalid(
            f"a variable of the storage class {name_of('StorageClass', pointer.storage)} cannot have an initializer"
        )
    if pointer.mode == Mode.shared and t.vulkan and not ids.has(value_id, Mark.null):
        t.warn("in Vulkan, the initializer of a Workgroup variable must be OpConstantNull")
    if ids.has(value_id, Mark.undef) or (pointer.mode == Mode.shared and producers.initializes_local_memory(t)):
        return 0
    if ids.has(value_id, Mark.null) and (type_.traits & Trait.offsets) != 0:
        if sort == Is.lazy:
            fill(t, value_id)
    elif ids.has(value_id, Mark.null) and type_.kind != Kind.pointer:
        if pointer.storage == StorageClass.Workgroup:
            t.b.set_info(Info.zero_initialize_shared_memory, 1)
        return t.b.start_initializer(0)
    if not ids.has(value_id, Mark.constant) or (sort != Is.value and sort != Is.lazy):
        if pointer.mode > Mode.shader_temp:
            raise t.untranslatable("only a local or private variable can have an initializer that is an address")
        t.late_stores = append(append(t.late_stores, id_), value_id)
        return 0
    return _constants(t, t.ids.value_of(value_id), type_.leaves)


def _constants(t: Translator, value: i64, count: i64) -> i64:
    made = t.b.start_initializer(count)
    for index in range(count):
        t.b.source(leaf_of(t, value, index))
    return made


def constant_table(t: Translator, id_: i64) -> Def:
    """A deref of the one read-only variable that holds a composite constant."""
    return t.b.deref_var(remembered(t, ("table", id_), lambda: _make_table(t, id_)))


def _make_table(t: Translator, id_: i64) -> int:
    type_ = t.ids.type_of(id_)
    t.fields = cleared(t.space.fields, ROW)
    t.fields[VarField.type] = type_.held
    t.fields[VarField.mode] = Mode.constant
    t.fields[VarField.initializer] = _constants(t, t.ids.value_of(id_), type_.leaves)
    return emit_variable(t, 0)
