"""NIR variables from OpVariable and its decorations."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, extend
from mypy_extensions import i64

from nir.builder import FROM_TEXT, Def
from nir.enums import VAR_FIELDS, Access, Descriptor, Info, Mode, Stage, VarField, VarFlag
from nir.generated import intr
from nir.tables.slots import Slot
from vtn.core import producers
from vtn.core.translator import ACCESS, FIRST_DEF, Is, Mark, Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.vectors import cleared
from vtn.core.workspace import FIELDS_ROW
from vtn.spirv.generated.enums import Decoration, StorageClass
from vtn.tables.builtins import connect
from vtn.tables.decorations import (
    MEMBER_NAME,
    NO_MEMBER,
    Does,
    argument_of,
    decoration_of,
    does,
    first_entry,
    is_anywhere_on,
    member_of,
    next_entry,
    operand_of,
    operand_or,
    operands_of,
)

# Beside the fields that NIR has, each row of `Translator.fields` holds these, plus one; zero is "not decorated".
_BUILT_IN: Final[i64] = VAR_FIELDS
_LOCATION: Final[i64] = VAR_FIELDS + 1
_ROW: Final[i64] = FIELDS_ROW


def variable_of(t: Translator, id_: i64) -> i64:
    """The NIR handle of a global variable. One that the entry point does not list is made when first used."""
    if t.sort_of(id_) == Is.declared:
        start, at, end, operand = t.start, t.at, t.end, t.operand
        t.seek(t.values[id_])
        t.at += 12
        t.values[id_] = make_variable(t, id_, t.type_of(id_))
        t.marks[id_] ^= Is.declared ^ Is.variable
        t.start, t.at, t.end, t.operand = start, at, end, operand
    return t.values[id_]


def descriptor_index(t: Translator, id_: i64, index: Def) -> Def:
    """The resource index of an element of a variable that is reached through a descriptor."""
    variable_of(t, id_)
    pointer, b = t.type_of(id_), t.b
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


def make_variable(t: Translator, id_: i64, pointer: Type) -> i64:
    """The next operand, if there is one, is its initializer."""
    type_, mode = pointer.element, pointer.mode
    word = type_.held if mode <= Mode.shader_temp else type_.word
    entry = first_entry(t, id_)
    if entry == 0 and mode <= Mode.shader_temp and not t.more():
        return t.b.variable(t.name_of(id_), word, mode)

    t.fields = cleared(t.space.fields, _ROW)
    t.fields[VarField.name] = t.name_of(id_)
    t.fields[VarField.type] = word
    t.fields[VarField.mode] = mode
    while entry != 0:
        if member_of(t, entry) == NO_MEMBER:
            _apply(t, 0, entry)
        entry = next_entry(t, entry)
    t.fields[VarField.access] = t.marks[id_] & ACCESS & ~Access.non_uniform
    if t.more():
        t.fields[VarField.initializer] = _initializer(t, id_, pointer)

    if (t.stage == Stage.task or t.stage == Stage.mesh) and _is_per_task(t, id_, type_):
        t.fields[VarField.mode] = Mode.task_payload
    elif mode == Mode.shader_in or mode == Mode.shader_out or t.fields[_BUILT_IN] != 0:
        if type_.traits & Trait.qualified != 0 and is_anywhere_on(t, type_.innermost().id, Decoration.Patch):
            t.fields[VarField.flags] |= VarFlag.patch  # glslang says so of a block's members alone
        _connect(t, 0)
        t.marks[id_] |= t.fields[VarField.access]
        _split_block(t, type_)
    elif pointer.storage == StorageClass.AtomicCounter:
        from vtn.handlers.memory.counters import counter_type

        t.fields[VarField.type] = counter_type(t, type_)
    elif mode == Mode.image:
        image = type_.innermost()
        t.fields[VarField.format] = image.format
        t.fields[VarField.access] |= image.access
    elif mode == Mode.shared and type_.traits & Trait.block != 0:
        t.fields[VarField.flags] |= VarFlag.aliased
        t.b.set_info(Info.shared_memory_explicit_layout, 1)
    return _emit(t, 0)


def _is_per_task(t: Translator, id_: i64, type_: Type) -> bool:
    """SPV_NV_mesh_shader declares a task's payload as an output and an input."""
    return is_anywhere_on(t, id_, Decoration.PerTaskNV) or is_anywhere_on(t, type_.innermost().id, Decoration.PerTaskNV)


def _apply(t: Translator, row: i64, entry: i64) -> None:
    decoration = decoration_of(t, entry)
    action, argument = does(decoration), argument_of(decoration)
    if action == Does.field:
        t.fields[row + argument] = operand_of(t, entry)
        if decoration == Decoration.Location:
            t.fields[row + _LOCATION] = 1
        elif decoration == Decoration.Offset and t.fields[VarField.mode] == Mode.shader_out:
            t.fields[row + VarField.flags] |= VarFlag.xfb
        elif decoration == Decoration.SecondaryViewportRelativeNV:
            t.fields[row + VarField.flags] |= VarFlag.secondary_viewport_relative
    elif action == Does.flag:
        t.fields[row + VarField.flags] |= argument
    elif action == Does.interpolation:
        t.fields[row + VarField.interpolation] = argument
    elif decoration == Decoration.BuiltIn:
        t.fields[row + _BUILT_IN] = operand_of(t, entry) + 1
    elif decoration == MEMBER_NAME:
        t.fields[row + VarField.name] = operands_of(t, entry) | FROM_TEXT


def _emit(t: Translator, row: i64) -> i64:
    fields, end = t.fields, row + VAR_FIELDS
    while end > row + VarField.flags and fields[end - 1] == 0:
        end -= 1
    made = t.b.start_variable(end - row, row != 0)
    t.b.words_of(fields, row, end)
    return made


def _initializer(t: Translator, id_: i64, pointer: Type) -> i64:
    value_id = t.next_id()
    marks, sort, type_ = t.marks[value_id], t.sort_of(value_id), pointer.element
    if marks & Mark.undef != 0 or (pointer.mode == Mode.shared and producers.initializes_local_memory(t)):
        return 0
    if marks & Mark.null != 0 and type_.traits & Trait.offsets != 0:
        from vtn.core.values import value_of

        value_of(t, value_id)  # makes its leaves
    elif marks & Mark.null != 0 and type_.kind != Kind.pointer:
        if pointer.storage == StorageClass.Workgroup:
            t.b.set_info(Info.zero_initialize_shared_memory, 1)
        return t.b.start_initializer(0)
    if marks & Mark.constant == 0 or (sort != Is.value and sort != Is.filler):
        if pointer.mode > Mode.shader_temp:
            raise t.untranslatable("only a local or private variable can have an initializer that is an address")
        t.late_stores = append(append(t.late_stores, id_), value_id)
        return 0
    if not t.type_of(value_id).is_like(type_):
        raise t.unexpected(value_id, f"an initializer of type {type_.describe()}")
    value, count = t.values[value_id], type_.leaves
    made = t.b.start_initializer(count)
    for index in range(count):
        t.b.source(value if value >= FIRST_DEF else t.leaves[value + index])
    return made


def _connect(t: Translator, row: i64) -> None:
    """Give an input or output its slot."""
    if t.fields[row + VarField.flags] & VarFlag.sample != 0 and t.stage == Stage.fragment:
        t.b.set_info(Info.uses_sample_shading, 1)
    if t.fields[row + _BUILT_IN] != 0:
        connect(t, row, t.fields[row + _BUILT_IN] - 1)
    elif t.fields[row + _LOCATION] != 0:
        is_input = t.fields[row + VarField.mode] == Mode.shader_in
        slot: i64 = Slot.VARYING_SLOT_VAR
        if t.stage == Stage.vertex and is_input:
            slot = Slot.VERT_ATTRIB_GENERIC
        elif t.stage == Stage.fragment and not is_input:
            slot = Slot.FRAG_RESULT_DATA
        elif t.fields[row + VarField.flags] & VarFlag.patch != 0:
            slot = Slot.VARYING_SLOT_PATCH
        t.fields[row + VarField.slot] = slot


def _is_per_vertex(t: Translator) -> bool:
    """Whether the variable's outermost array counts vertices or primitives."""
    flags = t.fields[VarField.flags]
    if flags & VarFlag.patch != 0:
        return False
    if t.fields[VarField.mode] == Mode.shader_out:
        return t.stage == Stage.tess_ctrl or t.stage == Stage.mesh
    return flags & VarFlag.per_vertex != 0 or (t.stage >= Stage.tess_ctrl and t.stage <= Stage.geometry)


def _members_agree(t: Translator, struct: Type) -> bool:
    """Whether the variable can say all that its members' decorations do, and so stay whole."""
    if struct.length == 0:
        return False
    fields = t.fields
    first = i64(0) if fields[_LOCATION] != 0 else i64(_ROW)
    location, located = fields[first + VarField.location], fields[first + _LOCATION] != 0
    for index in range(struct.length):
        row = (index + 1) * _ROW
        if (
            fields[row + _BUILT_IN] != 0
            or (fields[row + _LOCATION] != 0 and (not located or fields[row + VarField.location] != location))
            or fields[row + VarField.interpolation] != fields[_ROW + VarField.interpolation]
            or (fields[row + VarField.flags] ^ fields[_ROW + VarField.flags]) & ~VarFlag.mediump != 0
            or fields[row + VarField.flags] & VarFlag.xfb != 0
            or fields[row + VarField.component] != fields[VarField.component]
            or fields[row + VarField.stream] != fields[VarField.stream]
        ):
            return False
        location += struct.members[index].slots
    return True


def _split_block(t: Translator, type_: Type) -> None:
    """Give each member of an I/O block a variable of its own, which `to_ssa` puts in the block's place."""
    if type_.traits & (Trait.block | Trait.qualified) == 0:
        return
    block = type_.element if type_.kind == Kind.array and _is_per_vertex(t) else type_
    if block.kind == Kind.array and type_.traits & Trait.qualified == 0:
        return  # whole, it keeps its elements' locations
    is_arrayed = block.kind == Kind.array or (block is not type_ and t.stage == Stage.fragment)
    is_plain_block = not is_arrayed and type_.traits & Trait.block != 0
    is_interleaved = block.kind == Kind.array and t.fields[_LOCATION] != 0
    block = block.innermost()

    for member in block.members:
        row = len(t.fields)
        t.fields = extend(t.fields, t.fields[:_ROW])
        t.fields[row + VarField.name] = t.fields[row + VarField.initializer] = t.fields[row + _LOCATION] = 0
        t.fields[row + VarField.type] = member.word
    entry = first_entry(t, block.id)
    while entry != 0:
        if member_of(t, entry) != NO_MEMBER:
            _apply(t, (member_of(t, entry) + 1) * _ROW, entry)
        entry = next_entry(t, entry)
    if not is_plain_block and _members_agree(t, block):
        if t.fields[_LOCATION] == 0:
            t.fields[VarField.location] = t.fields[_ROW + VarField.location]
            t.fields[_LOCATION] = t.fields[_ROW + _LOCATION]
        t.fields[VarField.interpolation] = t.fields[_ROW + VarField.interpolation]
        t.fields[VarField.flags] |= t.fields[_ROW + VarField.flags] & ~VarFlag.mediump
        _connect(t, 0)
        return

    if is_interleaved:
        t.fields[VarField.flags] |= VarFlag.interleaved

    # A member without a Location follows the one before it.
    location, located = t.fields[VarField.location], t.fields[_LOCATION]
    for index in range(block.length):
        row = (index + 1) * _ROW
        if t.fields[row + _LOCATION] != 0:
            location, located = t.fields[row + VarField.location], 1
        if t.fields[row + _BUILT_IN] == 0:
            t.fields[row + VarField.location], t.fields[row + _LOCATION] = location, located
            location += block.members[index].slots
        _connect(t, row)
        made = _emit(t, row)
        if index == 0:
            t.fields[VarField.members] = made
