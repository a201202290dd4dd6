"""Inputs and outputs: their slots, and a variable for each member of a block."""

from __future__ import annotations

from librt.vecs import extend
from mypy_extensions import i64

from nir.enums import Access, Info, Interp, Mode, Stage, VarField, VarFlag
from nir.tables.slots import Slot, is_arrayed_io
from vtn.core import producers
from vtn.core.decorations import NO_MEMBER, first_entry, is_anywhere_on, member_of, next_entry
from vtn.core.translator import Translator
from vtn.core.types import Kind, Trait, Type
from vtn.core.variables.fields import BUILT_IN, HAS_LOCATION, ROW, apply_decoration, emit_variable
from vtn.core.variables.locations import check_built_in, check_varying
from vtn.spirv.generated.enums import Capability, Decoration
from vtn.spirv.names import name_of
from vtn.tables.builtins import HEAPS, built_in_row


def connect_varying(t: Translator, id_: i64, type_: Type) -> None:
    """Fill in the fields of an input, an output or a system value."""
    _give_slot(t, 0)
    if not _split_block(t, id_, type_):
        is_arrayed = type_.kind == Kind.array and t.fields[BUILT_IN] == 0 and _is_per_vertex(t)
        _check(t, id_, 0, type_.element if is_arrayed else type_)


def _check(t: Translator, id_: i64, row: i64, type_: Type) -> None:
    """The members of an array of blocks are checked as those of its first element."""
    number = t.fields[row + BUILT_IN] - 1
    built_in = built_in_row(number) if number >= 0 else None
    if built_in is not None:
        check_built_in(t, id_, row, type_, number, built_in)
    elif number < 0 and not t.kernel:
        check_varying(t, id_, row, type_)


def _give_slot(t: Translator, row: i64) -> None:
    """Give an input or output its slot."""
    if (t.fields[row + VarField.flags] & VarFlag.sample) != 0 and t.stage == Stage.fragment:
        t.b.set_info(Info.uses_sample_shading, 1)
    if t.fields[row + BUILT_IN] != 0:
        _connect_built_in(t, row, t.fields[row + BUILT_IN] - 1)
    elif t.fields[row + HAS_LOCATION] != 0:
        is_input = t.fields[row + VarField.mode] == Mode.shader_in
        slot: i64 = Slot.VARYING_SLOT_VAR
        if t.stage == Stage.vertex and is_input:
            slot = Slot.VERT_ATTRIB_GENERIC
        elif t.stage == Stage.fragment and not is_input:
            slot = Slot.FRAG_RESULT_DATA
        elif (t.fields[row + VarField.flags] & VarFlag.patch) != 0:
            slot = Slot.VARYING_SLOT_PATCH
        t.fields[row + VarField.slot] = slot


def _connect_built_in(t: Translator, row: i64, number: i64) -> None:
    """Fill in the slot, mode and flags of the variable whose fields start at `row`."""
    built_in = built_in_row(number)
    if built_in is None:
        if number not in HEAPS:
            raise t.refuse("BuiltIn", number)
        t.fields[row + VarField.mode] = HEAPS[number]
        t.fields[row + VarField.access] |= Access.non_uniform  # The indices of a heap need not be uniform.
        return
    is_output = t.fields[row + VarField.mode] == Mode.shader_out
    slot = built_in.output_slot if is_output else built_in.input_slot
    if slot == Slot.NONE:
        raise t.invalid(f"the built-in {name_of('BuiltIn', number)} cannot be an {'out' if is_output else 'in'}put")
    if slot == Slot.VARYING_SLOT_VIEWPORT and t.stage == Stage.fragment:
        t.fields[row + VarField.interpolation] = Interp.flat
    elif slot == Slot.SYSTEM_VALUE_FIRST_VERTEX and not t.vulkan:
        slot = Slot.SYSTEM_VALUE_BASE_VERTEX  # OpenGL's is 0 in a draw without indices.
    elif slot == Slot.SYSTEM_VALUE_SAMPLE_ID or slot == Slot.SYSTEM_VALUE_SAMPLE_POS:
        t.b.set_info(Info.uses_sample_shading, 1)
    elif slot == Slot.SYSTEM_VALUE_HELPER_INVOCATION and _may_demote(t):
        t.fields[row + VarField.access] |= Access.volatile
    t.fields[row + VarField.slot] = slot
    t.fields[row + VarField.flags] |= built_in.flags
    if slot >= Slot.SYSTEM_VALUE_SUBGROUP_SIZE:
        t.fields[row + VarField.mode] = Mode.system


def _may_demote(t: Translator) -> bool:
    return t.capabilities.has(Capability.DemoteToHelperInvocation) or producers.kill_demotes(t)


def _is_per_vertex(t: Translator) -> bool:
    """Whether the variable's outermost array counts vertices or primitives."""
    return is_arrayed_io(t.stage, t.fields[VarField.mode], t.fields[VarField.slot], t.fields[VarField.flags])


def _members_agree(t: Translator, struct: Type) -> bool:
    """Whether the variable can say all that its members' decorations do, and so stay whole."""
    if struct.length == 0:
        return False
    fields = t.fields
    first = i64(0) if fields[HAS_LOCATION] != 0 else i64(ROW)
    location, located = fields[first + VarField.location], fields[first + HAS_LOCATION] != 0
    for index in range(struct.length):
        row = (index + 1) * ROW
        if (
            fields[row + BUILT_IN] != 0
            or (fields[row + HAS_LOCATION] != 0 and (not located or fields[row + VarField.location] != location))
            or fields[row + VarField.interpolation] != fields[ROW + VarField.interpolation]
            or ((fields[row + VarField.flags] ^ fields[ROW + VarField.flags]) & ~VarFlag.mediump) != 0
            or (fields[row + VarField.flags] & VarFlag.xfb) != 0
            or fields[row + VarField.component] != fields[VarField.component]
            or fields[row + VarField.stream] != fields[VarField.stream]
        ):
            return False
        location += struct.members[index].slots
    return True


def _members_are_captured(t: Translator, block: Type) -> bool:
    """An Offset on a member of an output block asks for transform feedback."""
    is_output = t.fields[VarField.mode] == Mode.shader_out
    return is_output and (block.traits & Trait.block) != 0 and is_anywhere_on(t, block.id, Decoration.Offset)


def _split_block(t: Translator, id_: i64, type_: Type) -> bool:
    """Give each member of an I/O block a variable of its own, which `to_ssa` puts in the block's place.

    Gives False if the variable stays whole.
    """
    is_qualified = (type_.traits & Trait.qualified) != 0 or _members_are_captured(t, type_.innermost())
    if (type_.traits & Trait.block) == 0 and not is_qualified:
        return False
    block = type_.element if type_.kind == Kind.array and _is_per_vertex(t) else type_
    if block.kind == Kind.array and not is_qualified:
        return False  # It stays whole, so that its elements keep their locations.
    is_arrayed = block.kind == Kind.array or (block is not type_ and t.stage == Stage.fragment)
    is_plain_block = not is_arrayed and (type_.traits & Trait.block) != 0
    is_interleaved = block.kind == Kind.array and t.fields[HAS_LOCATION] != 0
    block = block.innermost()

    for member in block.members:
        row = len(t.fields)
        t.fields = extend(t.fields, t.fields[:ROW])
        t.fields[row + VarField.name] = t.fields[row + VarField.initializer] = t.fields[row + HAS_LOCATION] = 0
        t.fields[row + VarField.type] = member.word
    entry = first_entry(t, block.id)
    while entry != 0:
        if member_of(t, entry) != NO_MEMBER:
            apply_decoration(t, (member_of(t, entry) + 1) * ROW, entry)
        entry = next_entry(t, entry)
    if not is_plain_block and _members_agree(t, block):
        if t.fields[HAS_LOCATION] == 0:
            t.fields[VarField.location] = t.fields[ROW + VarField.location]
            t.fields[HAS_LOCATION] = t.fields[ROW + HAS_LOCATION]
        t.fields[VarField.interpolation] = t.fields[ROW + VarField.interpolation]
        t.fields[VarField.flags] |= t.fields[ROW + VarField.flags] & ~VarFlag.mediump
        _give_slot(t, 0)
        return False

    if is_interleaved:
        t.fields[VarField.flags] |= VarFlag.interleaved

    # A member without a Location follows the one before it.
    location, located = t.fields[VarField.location], t.fields[HAS_LOCATION]
    for index in range(block.length):
        row = (index + 1) * ROW
        if t.fields[row + HAS_LOCATION] != 0:
            location, located = t.fields[row + VarField.location], 1
        if t.fields[row + BUILT_IN] == 0:
            t.fields[row + VarField.location], t.fields[row + HAS_LOCATION] = location, located
            location += block.members[index].slots
        _give_slot(t, row)
        _check(t, id_, row, block.members[index])
        if t.fields[row + BUILT_IN] != 0 and (block.traits & Trait.block) == 0:
            t.warn(f"the type {block.describe()} has built-ins as members, so it must be decorated Block")
        made = emit_variable(t, row)
        if index == 0:
            t.fields[VarField.members] = made
    return True
