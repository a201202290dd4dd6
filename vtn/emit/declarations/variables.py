"""Variables, with their decorations and initializers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir import types
from nir.enums import Access, Base, Dim, Info, Interp, Kind, Mode, Primitive, Stage, StructFlag, VarField, VarFlag
from nir.tables.slots import Slot
from nir.views.reader import GLOBALS
from vtn.emit import tables
from vtn.emit.core.emitter import Emitter, NoForm, Place
from vtn.emit.core.module import ACCELERATION_STRUCTURE, NO_MEMBER, bits_in, is_integer, write
from vtn.emit.core.nodes import MemberField, TypeField
from vtn.emit.core.target import Needs
from vtn.emit.core.uses import Use
from vtn.emit.declarations.types import (
    Layout,
    columns_in,
    has_layout,
    in_arrays,
    is_numeric,
    new_struct,
    opaque_type,
    pointer_to,
    rows_in,
    type_of,
    type_of_place,
)
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import BuiltIn, Capability, Decoration, StorageClass

_STORAGE_CLASSES: Final[dict[int, tuple[int, ...]]] = tables.STORAGE_CLASSES
_BUILT_INS: Final[dict[int, tuple[int, ...]]] = tables.BUILT_INS
_FLAGS: Final[dict[int, int]] = tables.FLAG_DECORATIONS
_ACCESSES: Final[dict[int, int]] = tables.ACCESS_DECORATIONS
_INTERPOLATIONS: Final[dict[int, int]] = tables.INTERPOLATIONS

SHADER_RECORD: Final = -1  # This stands in place of a set and binding.
_LISTS_EVERY_VARIABLE: Final = 4  # An entry point does so from this minor version on.
_INDICES: Final = {
    Primitive.points: BuiltIn.PrimitivePointIndicesEXT,
    Primitive.lines: BuiltIn.PrimitiveLineIndicesEXT,
    Primitive.triangles: BuiltIn.PrimitiveTriangleIndicesEXT,
}
_OPTIONAL_OUTPUTS: Final = {
    Slot.VARYING_SLOT_CLIP_DIST0: Capability.ClipDistance,
    Slot.VARYING_SLOT_CULL_DIST0: Capability.CullDistance,
    Slot.VARYING_SLOT_PSIZ: Capability.TessellationPointSize,
}
_SMALL_STORAGE: Final = {  # Each storage class has a capability for 8 bits, and one for 16.
    Mode.ssbo: (Capability.StorageBuffer8BitAccess, Capability.StorageBuffer16BitAccess),
    Mode.ubo: (Capability.UniformAndStorageBuffer8BitAccess, Capability.UniformAndStorageBuffer16BitAccess),
    Mode.push_const: (Capability.StoragePushConstant8, Capability.StoragePushConstant16),
}


def declare_interface(e: Emitter) -> None:
    """Applications find these by reflection, so all are kept. Private and shared variables wait for a use."""
    n = e.n
    variable = n.after(GLOBALS)
    while variable != GLOBALS:
        mode = n.datum(variable, VarField.mode)
        # A shared block that nothing uses may still initialise the others, which it overlaps.
        is_plain_shared = mode == Mode.shared and (n.datum(variable, VarField.flags) & VarFlag.aliased) == 0
        if mode != Mode.shader_temp and not is_plain_shared and not _is_table(e, variable):
            _declare(e, variable)
        variable = n.after(variable)


def place_of(e: Emitter, variable: i64) -> Place:
    """For an instruction that uses the variable."""
    place = e.places.get(variable)
    if place is None:
        user = e.node
        place = _declare(e, variable)
        e.node = user
    if variable not in e.used:
        e.used.add(variable)
        _note_use(e, variable, place)
    return place


def _note_use(e: Emitter, variable: i64, place: Place) -> None:
    slot = e.n.datum(variable, VarField.slot)
    if slot == Slot.FRAG_RESULT_DEPTH:
        e.uses_depth = True
    if e.m.minor >= _LISTS_EVERY_VARIABLE and (e.n.datum(variable, VarField.flags) & VarFlag.unused) != 0:
        e.interface.append(place.id)


def idle_resources(e: Emitter) -> list[Place]:
    """Those whose last use a pass removed. Before 1.4, only a use makes a resource the entry point's."""
    if e.m.minor >= _LISTS_EVERY_VARIABLE:
        return []
    return [e.places[variable] for variable in e.resources if variable not in e.used]


def _is_table(e: Emitter, variable: i64) -> bool:
    """Whether it is constant data. The other variables of that mode are shader records."""
    return e.n.datum(variable, VarField.mode) == Mode.constant and e.n.datum(variable, VarField.initializer) != 0


def buffer_class(e: Emitter) -> i64:
    """Before 1.3, a storage buffer is a Uniform variable whose struct is a BufferBlock."""
    return StorageClass.StorageBuffer if e.m.target.has_storage_buffer_class else StorageClass.Uniform


def _storage_class(e: Emitter, variable: i64, mode: i64) -> i64:
    uses = e.uses[variable]
    if mode <= Mode.shader_temp and (uses & (Use.ray_payload | Use.callable_data)) != 0:
        return StorageClass.RayPayloadKHR if (uses & Use.ray_payload) != 0 else StorageClass.CallableDataKHR
    if mode == Mode.function_temp:
        return StorageClass.Function
    if _is_table(e, variable):
        return StorageClass.Private
    if mode == Mode.ssbo:
        return buffer_class(e)
    if mode == Mode.system:
        return StorageClass.Input
    if (e.n.datum(variable, VarField.flags) & VarFlag.tile_attachment) != 0:
        return StorageClass.TileAttachmentQCOM
    if mode == Mode.image or mode == Mode.uniform or mode == Mode.resource_heap or mode == Mode.sampler_heap:
        return StorageClass.UniformConstant
    if mode == Mode.shader_call_data:
        return StorageClass.IncomingCallableDataKHR if e.stage == Stage.callable else StorageClass.IncomingRayPayloadKHR
    if mode == Mode.task_payload and _is_nv_mesh(e):
        return StorageClass.Output if e.stage == Stage.task else StorageClass.Input
    if mode not in _STORAGE_CLASSES or mode == Mode.global_ or mode == Mode.generic or mode == Mode.node_payload:
        raise e.refuse("no Vulkan storage class holds a variable of this mode")
    return e.m.choose(Needs.storage, _STORAGE_CLASSES[mode])


def _is_nv_mesh(e: Emitter) -> bool:
    return e.m.has(Capability.MeshShadingNV) and not e.m.has(Capability.MeshShadingEXT)


def _declare(e: Emitter, variable: i64) -> Place:
    n, m = e.n, e.m
    e.node = variable
    if n.datum(variable, VarField.vendor_decorations) != 0:
        raise NoForm(variable, "a variable has a decoration that was registered as a vendor's own")
    mode, flags = n.datum(variable, VarField.mode), n.datum(variable, VarField.flags)
    storage = _storage_class(e, variable, mode)
    is_varying = storage == StorageClass.Input or storage == StorageClass.Output
    is_explicit = has_layout(storage) or (flags & VarFlag.aliased) != 0 or (is_varying and mode == Mode.task_payload)
    place = Place(0, storage, 0, Layout.explicit if is_explicit else Layout.plain)
    if mode == Mode.resource_heap or mode == Mode.sampler_heap:
        place.is_untyped, place.layout = True, Layout.explicit
        place.id = m.new_constant(op.UntypedVariableKHR, type_of_place(e, place), [storage])
        _add_built_in(e, place.id, NO_MEMBER, tables.HEAPS[mode])
    else:
        place.pointee = _pointee(e, variable, place)
        pointer, initializer = pointer_to(e, storage, place.pointee), _initializer(e, variable, place)
        place.id = m.new_id()
        operands: list[int] = [pointer, place.id, storage]
        out = m.locals if storage == StorageClass.Function else m.globals
        write(out, op.Variable, [*operands, initializer] if initializer != 0 else operands)
    place.root, place.access = place.id, n.datum(variable, VarField.access)
    m.name(place.id, NO_MEMBER, n.text(n.datum(variable, VarField.name)))
    if n.data_words(variable) > VarField.flags or storage != StorageClass.Function:
        _decorate(e, variable, place)
    is_listed = m.minor >= _LISTS_EVERY_VARIABLE and storage != StorageClass.Function and (flags & VarFlag.unused) == 0
    if is_varying or is_listed:
        e.interface.append(place.id)
    e.places[variable] = place
    return place


def _pointee(e: Emitter, variable: i64, place: Place) -> i64:
    n, m = e.n, e.m
    type_, mode = n.datum(variable, VarField.type), n.datum(variable, VarField.mode)
    flags = n.datum(variable, VarField.flags)
    inner = n.innermost(type_)
    is_struct = n.base(inner) == Base.struct
    if (flags & (VarFlag.ray_query | VarFlag.hit_object)) != 0:
        kinds = (op.TypeRayQueryKHR,) if (flags & VarFlag.ray_query) != 0 else (op.TypeHitObjectEXT, op.TypeHitObjectNV)
        made = m.type(m.choose(Needs.opcode, kinds), [])
        e.opaque[made] = inner
    elif mode == Mode.uniform and inner == types.UINT64:
        made = m.vector(ACCELERATION_STRUCTURE, 1)
    elif mode == Mode.uniform or mode == Mode.image or mode == Mode.tile_image:
        if is_struct or is_numeric(inner):
            raise e.refuse("Vulkan has no uniforms outside blocks")
        is_depth = (e.uses[variable] & Use.compared) != 0
        made = opaque_type(e, inner, n.datum(variable, VarField.format), is_depth, mode == Mode.tile_image)
    elif place.layout == Layout.explicit:
        if not is_struct or (n.flags(inner) & StructFlag.block) == 0:
            raise e.refuse("a buffer must be a block, or an array of blocks")
        _note_small_types(e, inner, mode)
        if mode == Mode.ssbo and place.storage == StorageClass.Uniform:
            made = new_struct(e, inner, Layout.explicit, Decoration.BufferBlock)
        elif mode == Mode.task_payload:
            made = new_struct(e, inner, Layout.explicit, Decoration.Block)
            for index in range(n.members(inner)):
                m.mark(made, index, Decoration.PerTaskNV)
        else:
            made = type_of(e, inner, Layout.explicit)
    elif is_struct and mode >= Mode.shader_in and mode <= Mode.system:
        made = _varying_struct(e, variable, inner)
    else:
        return type_of(e, type_, Layout.plain)
    return in_arrays(e, type_, made)


def _note_small_types(e: Emitter, struct: i64, mode: i64) -> None:
    """A module that came with 8-bit or 16-bit types has said where it stores them, but a pass or a text has not."""
    n, m = e.n, e.m
    if m.storage_only != 0 or m.has(Capability.Int8) or m.has(Capability.Int16) or m.has(Capability.Float16):
        return
    pending = [int(struct)]
    while pending and mode in _SMALL_STORAGE:
        struct = pending.pop()
        if ((struct << 8) | mode) in e.searched:
            continue
        e.searched.add((struct << 8) | mode)
        for index in range(n.members(struct)):
            inner = n.innermost(n.member(struct, index, MemberField.type))
            if is_numeric(inner) and 1 < bits_in(inner & 31) < 32:
                m.need(_SMALL_STORAGE[mode][0] if bits_in(inner & 31) == 8 else _SMALL_STORAGE[mode][1])
            elif n.base(inner) == Base.struct:
                pending.append(inner)


def _varying_struct(e: Emitter, variable: i64, struct: i64) -> i64:
    """The decorations of its members are this variable's alone, so it has a type to itself."""
    n = e.n
    first, is_block = n.datum(variable, VarField.members), (n.flags(struct) & StructFlag.block) != 0
    if first == 0 and not is_block:
        return type_of(e, struct, Layout.plain)
    made = new_struct(e, struct, Layout.plain, Decoration.Block if is_block else 0)
    for index in range(n.members(struct) if first != 0 else i64(0)):
        _decorate_varying(e, first + index, made, index, not _locates_members(e, variable))
        _mark_flags(e, made, index, n.datum(first + index, VarField.flags) & _own_flags(e, first + index))
    return made


def _locates_members(e: Emitter, variable: i64) -> bool:
    """Whether the Location of a struct's members follows from the variable's. Otherwise each member has its own."""
    n = e.n
    is_block = (n.flags(n.innermost(n.datum(variable, VarField.type))) & StructFlag.block) != 0
    is_interleaved = (n.datum(variable, VarField.flags) & VarFlag.interleaved) != 0
    return n.datum(variable, VarField.slot) != Slot.NONE and (is_interleaved or not is_block)


# Decorations


def _own_flags(e: Emitter, variable: i64) -> i64:
    """All but those that its built-in implies."""
    slot = e.n.datum(variable, VarField.slot)
    if slot == Slot.VARYING_SLOT_PRIMITIVE_INDICES:
        return ~VarFlag.per_primitive
    return ~VarFlag.per_view if e.stage != Stage.mesh and slot in tables.PER_VIEW else -1


def _mark_flags(e: Emitter, target: i64, member: i64, flags: i64) -> None:
    while flags != 0:
        flag = flags & -flags
        flags ^= flag
        if flag in _FLAGS:
            e.m.mark(target, member, _FLAGS[flag])


def _decorate(e: Emitter, variable: i64, place: Place) -> None:
    n, m, id_, storage = e.n, e.m, place.id, place.storage
    mode, flags = n.datum(variable, VarField.mode), n.datum(variable, VarField.flags)
    _mark_flags(e, id_, NO_MEMBER, flags & _own_flags(e, variable))
    if place.access != 0 and not place.is_untyped:
        # Under the Vulkan memory model, the accesses say what is coherent or volatile.
        hidden = Access.non_uniform | (Access.coherent | Access.volatile if e.has_memory_model else 0)
        for access, decoration in _ACCESSES.items():
            if (place.access & access & ~hidden) != 0:
                m.mark(id_, NO_MEMBER, decoration)
    if mode >= Mode.shader_in and mode <= Mode.system:
        if n.datum(variable, VarField.members) == 0:
            _decorate_varying(e, variable, id_, NO_MEMBER, True)
        elif _locates_members(e, variable):
            m.decorate(id_, NO_MEMBER, Decoration.Location, n.datum(variable, VarField.location))
    elif mode >= Mode.uniform and mode <= Mode.ssbo:
        _bind(e, variable, id_)
    elif (flags & VarFlag.aliased) != 0:
        m.need(Capability.WorkgroupMemoryExplicitLayoutKHR)
        m.mark(id_, NO_MEMBER, Decoration.Aliased)
    elif storage == StorageClass.ShaderRecordBufferKHR:
        e.bindings.setdefault(SHADER_RECORD, []).append(variable)
    elif mode == Mode.tile_image or (_is_payload(storage) and m.has(Capability.RayTracingNV)):
        m.decorate(id_, NO_MEMBER, Decoration.Location, n.datum(variable, VarField.location))
    if mode >= Mode.uniform and mode <= Mode.push_const and (flags & VarFlag.unused) == 0:
        e.resources.append(variable)


def _is_payload(storage: i64) -> bool:
    return (
        storage == StorageClass.RayPayloadKHR
        or storage == StorageClass.IncomingRayPayloadKHR
        or storage == StorageClass.CallableDataKHR
        or storage == StorageClass.IncomingCallableDataKHR
    )


def binding_key(descriptor_set: i64, binding: i64) -> int:
    return (int(descriptor_set) << 32) | int(binding)


def _bind(e: Emitter, variable: i64, id_: i64) -> None:
    n, m = e.n, e.m
    descriptor_set, binding = n.datum(variable, VarField.descriptor_set), n.datum(variable, VarField.binding)
    m.decorate(id_, NO_MEMBER, Decoration.DescriptorSet, descriptor_set)
    m.decorate(id_, NO_MEMBER, Decoration.Binding, binding)
    inner = n.innermost(n.datum(variable, VarField.type))
    if n.base(inner) < Base.bare_sampler or n.base(inner) > Base.image:
        e.bindings.setdefault(binding_key(descriptor_set, binding), []).append(variable)
        e.block_of[id_] = inner
    elif rows_in(inner) >= Dim.subpass and (n.datum(variable, VarField.flags) & VarFlag.no_attachment_index) == 0:
        m.decorate(id_, NO_MEMBER, Decoration.InputAttachmentIndex, n.datum(variable, VarField.index))


def _decorate_varying(e: Emitter, variable: i64, target: i64, member: i64, has_location: bool) -> None:
    """`variable` is an input or output, or a member of one."""
    n, m = e.n, e.m
    slot, flags = n.datum(variable, VarField.slot), n.datum(variable, VarField.flags)
    type_ = n.datum(variable, VarField.type)
    inner = n.innermost(type_)
    if slot >= Slot.VERT_ATTRIB_GENERIC and slot <= Slot.FRAG_RESULT_DATA:
        if has_location:
            m.decorate(target, member, Decoration.Location, n.datum(variable, VarField.location))
    elif slot != Slot.NONE:
        _add_built_in(e, target, member, _built_in(e, variable, slot))
    elif n.base(inner) != Base.struct or n.members(inner) != 0:
        raise e.refuse("an input or output has no slot")
    interpolation = n.datum(variable, VarField.interpolation)
    is_fragment_input = e.stage == Stage.fragment and n.datum(variable, VarField.mode) != Mode.shader_out
    if interpolation == Interp.none and is_fragment_input and is_numeric(type_) and is_integer(type_ & 31):
        interpolation = Interp.flat  # Vulkan asks this of every integer, built-ins too.
    if interpolation in _INTERPOLATIONS:
        m.mark(target, member, _INTERPOLATIONS[interpolation])
    if (
        n.data_words(variable) <= VarField.component
        and (flags & (VarFlag.xfb | VarFlag.secondary_viewport_relative)) == 0
    ):
        return
    _decorate_with(e, variable, target, member, Decoration.Component, VarField.component, False)
    _decorate_with(e, variable, target, member, Decoration.Stream, VarField.stream, False)
    if (flags & VarFlag.secondary_viewport_relative) != 0:
        _decorate_with(e, variable, target, member, Decoration.SecondaryViewportRelativeNV, VarField.index, True)
    else:
        _decorate_with(e, variable, target, member, Decoration.Index, VarField.index, False)
    is_captured = (flags & VarFlag.xfb) != 0
    if is_captured:
        _decorate_with(e, variable, target, member, Decoration.Offset, VarField.offset, True)
    if is_captured or n.datum(variable, VarField.xfb_stride) != 0:
        _decorate_with(e, variable, target, member, Decoration.XfbBuffer, VarField.xfb_buffer, True)
        _decorate_with(e, variable, target, member, Decoration.XfbStride, VarField.xfb_stride, True)


def _decorate_with(
    e: Emitter, variable: i64, target: i64, member: i64, decoration: i64, field: i64, always: bool
) -> None:
    if always or e.n.datum(variable, field) != 0:
        e.m.decorate(target, member, decoration, e.n.datum(variable, field))


def _built_in(e: Emitter, variable: i64, slot: i64) -> i64:
    if slot == Slot.VARYING_SLOT_PRIMITIVE_INDICES and not _is_nv_mesh(e):
        return _INDICES.get(e.n.info(Info.primitive_type), BuiltIn.PrimitiveTriangleIndicesEXT)
    if slot not in _BUILT_INS:
        raise e.refuse("no Vulkan built-in stands for its slot")
    is_per_view = (e.n.datum(variable, VarField.flags) & VarFlag.per_view) != 0
    return e.m.choose(
        Needs.built_in, tables.PER_VIEW[slot] if is_per_view and slot in tables.PER_VIEW else _BUILT_INS[slot]
    )


def _add_built_in(e: Emitter, target: i64, member: i64, built_in: i64) -> None:
    e.m.decorate(target, member, Decoration.BuiltIn, built_in)
    # Every gl_PerVertex has the distances, which need their capabilities only where they are used.
    if built_in != BuiltIn.ClipDistance and built_in != BuiltIn.CullDistance:
        e.m.need(Needs.built_in + built_in)


# Initializers


def is_only_zeroed(e: Emitter, variable: i64) -> bool:
    """Whether an initializer takes the place of all the stores to a built-in output.

    `to_ssa` turns an initializer of gl_PerVertex into stores, which would need features that it does not.
    """
    if (e.uses[variable] & (Use.zeroed | Use.accessed)) != Use.zeroed or e.stage > Stage.tess_eval:
        return False
    if e.n.kind(variable) != Kind.variable or e.n.datum(variable, VarField.initializer) != 0:
        return False
    capability = _OPTIONAL_OUTPUTS.get(e.n.datum(variable, VarField.slot))
    return capability is not None and not e.m.has(capability)


def _initializer(e: Emitter, variable: i64, place: Place) -> i64:
    initializer = e.n.datum(variable, VarField.initializer)
    if initializer == 0:
        return e.m.constant(op.ConstantNull, place.pointee, []) if is_only_zeroed(e, variable) else i64(0)
    if e.n.data_words(initializer) == 0:
        return e.m.constant(op.ConstantNull, place.pointee, [])
    leaves: list[int] = [e.n.datum(initializer, index) for index in range(e.n.data_words(initializer))]
    leaves.reverse()
    return _constant(e, e.n.datum(variable, VarField.type), place.pointee, leaves)


def _constant(e: Emitter, type_: i64, made: i64, leaves: list[int]) -> i64:
    """Takes the constants of its vectors from the end of `leaves`. `made` is the SPIR-V type."""
    n, m, base = e.n, e.m, e.n.base(type_)
    parts: list[int] = []
    if base == Base.struct:
        for index in range(n.members(type_)):
            parts.append(_constant(e, n.member(type_, index, MemberField.type), m.parts[made][index], leaves))
    elif base == Base.array or base == Base.coopmat:
        for _ in range(n.datum(type_, TypeField.length) if base == Base.array else i64(1)):
            parts.append(_constant(e, n.datum(type_, TypeField.element), m.parts[made][0], leaves))
    elif columns_in(type_) > 1:
        for _ in range(columns_in(type_)):
            parts.append(_constant(e, types.element(type_), m.parts[made][0], leaves))
    else:
        leaf, count = leaves.pop(), rows_in(type_)
        parts = [m.scalar(e.in_memory(base, count), n.constant(leaf, index)) for index in range(count)]
        if count == 1:
            return parts[0]
    return m.constant(op.ConstantComposite, made, parts)
