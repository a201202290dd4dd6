"""Type declarations."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from nir import types
from nir.builder import B32, B64, FROM_TEXT, shape
from nir.enums import Access, Base, Dim, Mode, StructFlag
from vtn import decorations
from vtn.decorations import MEMBER_NAME, NO_MEMBER, Does
from vtn.handlers.annotations import MAX_MEMBERS
from vtn.spirv import enums, op
from vtn.spirv.enums import AccessQualifier, Decoration, FPEncoding, ImageFormat, StorageClass
from vtn.table import CORE, IN_MODULE
from vtn.translator import Is, Mark, Translator
from vtn.types import MAX_DEPTH, NO_TYPE, ROW, SHARED, SHARED_CLASSES, UNCOUNTED, Kind, Trait, Type, unsigned
from vtn.vectors import indexed, look_up, zeros

_ONE_PART: Final = [NO_TYPE]
_INDEX_AND_OFFSET: Final = 32 | 2 << 8

# Those that do not depend on what is pointed at.
MODES: Final = {
    StorageClass.Function: Mode.function_temp,
    StorageClass.Private: Mode.shader_temp,
    StorageClass.Input: Mode.shader_in,
    StorageClass.Output: Mode.shader_out,
    StorageClass.UniformConstant: Mode.uniform,
    StorageClass.AtomicCounter: Mode.uniform,
    StorageClass.Image: Mode.image,
    StorageClass.Uniform: Mode.ubo,
    StorageClass.StorageBuffer: Mode.ssbo,
    StorageClass.PushConstant: Mode.push_const,
    StorageClass.Workgroup: Mode.shared,
    StorageClass.CrossWorkgroup: Mode.global_,
    StorageClass.PhysicalStorageBuffer: Mode.global_,
    StorageClass.Generic: Mode.generic,
    StorageClass.TaskPayloadWorkgroupEXT: Mode.task_payload,
    StorageClass.RayPayloadKHR: Mode.shader_temp,
    StorageClass.CallableDataKHR: Mode.shader_temp,
    StorageClass.IncomingRayPayloadKHR: Mode.shader_call_data,
    StorageClass.IncomingCallableDataKHR: Mode.shader_call_data,
    StorageClass.HitAttributeKHR: Mode.ray_hit_attrib,
    StorageClass.ShaderRecordBufferKHR: Mode.constant,
    StorageClass.HitObjectAttributeNV: Mode.hit_object_attrib,
    StorageClass.HitObjectAttributeEXT: Mode.hit_object_attrib,
    StorageClass.NodePayloadAMDX: Mode.node_payload,
    StorageClass.TileImageEXT: Mode.tile_image,
    StorageClass.TileAttachmentQCOM: Mode.uniform,
}
_MODES: Final = indexed(MODES)
_DIMS: Final = indexed(
    {
        enums.Dim.Dim1D: Dim.d1,
        enums.Dim.Dim2D: Dim.d2,
        enums.Dim.Dim3D: Dim.d3,
        enums.Dim.Cube: Dim.cube,
        enums.Dim.Rect: Dim.rect,
        enums.Dim.Buffer: Dim.buf,
        enums.Dim.SubpassData: Dim.subpass,
        enums.Dim.TileImageDataEXT: Dim.subpass,
    }
)
_ENCODINGS: Final = {
    (16, FPEncoding.BFloat16KHR): Base.bfloat16_t,
    (8, FPEncoding.Float8E4M3EXT): Base.e4m3fn_t,
    (8, FPEncoding.Float8E5M2EXT): Base.e5m2_t,
}


def define_type(t: Translator, type_: Type) -> None:
    if type_.depth > MAX_DEPTH:
        raise t.untranslatable(f"the type is nested more than {MAX_DEPTH} deep")
    type_.id = t.id
    _declare(t, type_ if type_.tag != 0 else t.add_type(type_))


def _declare(t: Translator, type_: Type) -> None:
    t.declare(t.id, Is.type, type_, 0)
    decorations.check_place(t, t.id, decorations.TYPE)


def _share(type_: Type, number: i64) -> Type:
    type_.tag = number << 32
    SHARED[number] = type_
    return type_


_PROCEDURE: Final = _share(Type(Kind.function, types.VOID, NO_TYPE), 1)  # as no vector is void, its number is free


def _declare_scalar(t: Translator, base: i64, bits: i64) -> None:
    known = SHARED[8 * base]
    _declare(t, known if known is not NO_TYPE else _share(scalar_type(base, bits), 8 * base))


def scalar_type(base: i64, bits: i64) -> Type:
    type_ = Type(Kind.scalar, types.vector(base, 1), NO_TYPE)
    type_.base = base
    type_.shape = shape(bits, 1)
    type_.length = 1
    type_.size = type_.align = bits >> 3 if bits != 1 else i64(4)
    return type_


def _next_part(t: Translator) -> Type:
    part = t.next_type()
    if part.kind == Kind.void or part.kind == Kind.function:
        raise t.unexpected(t.operand, "a type that has values")
    return part


def _remaining_parts(t: Translator) -> list[Type]:
    parts = _ONE_PART * t.remaining()
    for index in range(t.remaining()):
        parts[index] = _next_part(t)
    return parts


def void(t: Translator) -> None:
    _declare(t, NO_TYPE)


CORE.handles(op.TypeVoid, where=IN_MODULE)(void)


def boolean(t: Translator) -> None:
    _declare_scalar(t, Base.bool, 1)


CORE.handles(op.TypeBool, where=IN_MODULE)(boolean)


def integer(t: Translator) -> None:
    bits, signed = t.word(), t.word()
    if bits != 32 and bits != 64 and bits != 16 and bits != 8:
        raise t.untranslatable(f"an integer has {bits} bits, expected 8, 16, 32 or 64")
    base = Base.int if bits == 32 else Base.int64_t if bits == 64 else Base.int16_t if bits == 16 else Base.int8_t
    t.has_int64 = t.has_int64 or bits == 64
    _declare_scalar(t, base if signed != 0 else base + 1, bits)


CORE.handles(op.TypeInt, where=IN_MODULE)(integer)


def floating(t: Translator) -> None:
    bits = t.word()
    base: i64 = Base.float if bits == 32 else Base.double if bits == 64 else Base.float16_t if bits == 16 else Base.void
    if t.more():
        base = _ENCODINGS.get((int(bits), int(t.word())), Base.void)
    if base == Base.void:
        raise t.invalid(f"there is no {bits}-bit float of this encoding")
    _declare_scalar(t, base, bits)


CORE.handles(op.TypeFloat, where=IN_MODULE)(floating)


def vector(t: Translator) -> None:
    scalar = t.next_type()
    if scalar.kind != Kind.scalar or scalar.id != 0:
        raise t.unexpected(t.operand, "a scalar type")
    length = t.word()
    if length > 16 or 0x1011C >> length & 1 == 0:
        from vtn.rare.long_vectors import declare_odd_vector

        declare_odd_vector(t, scalar, length)
    else:
        declare_vector(t, scalar, length)


CORE.handles(op.TypeVector, where=IN_MODULE)(vector)


def declare_vector(t: Translator, scalar: Type, length: i64) -> None:
    number = 8 * scalar.base + (length if length <= 4 else 4 + (length >> 3))
    known = SHARED[number]
    _declare(t, known if known is not NO_TYPE else _share(vector_type(SHARED[8 * scalar.base], length), number))


def vector_type(scalar: Type, length: i64) -> Type:
    type_ = Type(Kind.vector, types.vector(scalar.base, length), scalar)
    type_.base = scalar.base
    type_.shape = shape(scalar.shape & 255, length)
    type_.length = length
    type_.size = type_.align = scalar.size * (i64(4) if length == 3 else length)
    type_.slots = 2 if type_.size > 16 else 1
    return type_


def repeated(t: Translator, kind: i64, word: i64, element: Type, length: i64) -> Type:
    count = min(length, UNCOUNTED)
    type_ = t.space.new_type(kind, word, element)
    type_.length = length
    type_.traits = element.traits & ~(Trait.descriptor | Trait.physical)
    type_.depth = element.depth + 1
    type_.leaves = min(count * element.leaves, UNCOUNTED) if length != 0 else i64(UNCOUNTED)
    type_.slots = min(count * element.slots, UNCOUNTED)
    type_.size = min(count * element.size, UNCOUNTED)
    type_.align = element.align
    return type_


@CORE.handles(op.TypeMatrix, where=IN_MODULE)
def matrix(t: Translator) -> None:
    column = t.next_type()
    if column.kind != Kind.vector or not column.is_float() or column.length > 4:
        raise t.unexpected(t.operand, "a vector of 2 to 4 floats")
    columns = t.word()
    if columns < 2 or columns > 4:
        raise t.invalid(f"a matrix has {columns} columns, expected 2, 3 or 4")
    type_ = repeated(t, Kind.matrix, types.matrix(column.base, column.length, columns), column, columns)
    type_.base = column.base
    define_type(t, type_)


def array(t: Translator) -> None:
    element = _next_part(t)
    length: i64 = 0
    if t.argument == op.TypeArray:
        length = t.literal()
        # A default of 0 is common where the pipeline always gives a value. NIR then has an array of no known size.
        if length == 0 and t.marks[t.operand] & Mark.specialised == 0:
            raise t.invalid("an array cannot have a length of 0")
    stride = decorations.operand_or(t, t.id, Decoration.ArrayStride, element.size if t.kernel else i64(0))
    if stride == 0:
        stride = decorations.constant_or(t, t.id, Decoration.ArrayStrideIdEXT, 0)
    type_ = repeated(t, Kind.array, t.b.array_type(element.word, length, stride), element, length)
    type_.stride = stride
    if element.held != element.word:
        type_.held = t.b.array_type(element.held, length, stride)
    define_type(t, type_)


CORE.handles(op.TypeArray, op.TypeRuntimeArray, where=IN_MODULE)(array)


def _with_matrix_layout(t: Translator, type_: Type, stride: i64, row_major: bool) -> i64:
    """A member's matrix layout reaches through its arrays."""
    if type_.kind == Kind.array:
        element = _with_matrix_layout(t, type_.element, stride, row_major)
        return t.b.array_type(element, type_.length, type_.stride) if element != type_.element.word else type_.word
    if type_.kind != Kind.matrix:
        return type_.word
    if stride > types.MAX_STRIDE:
        raise t.untranslatable(f"a matrix has a stride of {stride} bytes, and the limit is {types.MAX_STRIDE}")
    return types.with_layout(type_.word, stride, row_major)


# What `struct` gathers of each member.
_NAME: Final = 0
_OFFSET: Final = 1  # plus one
_STRIDE: Final = 2
_ROW_MAJOR: Final = 3
_WORD: Final = 4
_GATHERED: Final = 5


def struct(t: Translator) -> None:
    count = t.remaining()
    if count > MAX_MEMBERS:
        raise t.untranslatable(f"a struct has {count} members, and the limit is {MAX_MEMBERS}")
    type_ = t.space.new_type(Kind.struct, 0, NO_TYPE)
    type_.members = _remaining_parts(t)
    type_.member_info = zeros(count)
    type_.length = count
    gathered = zeros(_GATHERED * count)
    flags = _gather_members(t, type_, gathered)

    type_.leaves = type_.slots = 0
    for index in range(count):
        member, row = type_.members[index], _GATHERED * index
        type_.member_info[index] |= type_.leaves << 8
        type_.leaves = min(type_.leaves + member.leaves, UNCOUNTED)
        type_.slots = min(type_.slots + member.slots, UNCOUNTED)
        type_.depth = max(type_.depth, member.depth + 1)
        type_.traits |= member.traits & (Trait.opaque | Trait.matrices | Trait.offsets)
        align = member.align if flags & StructFlag.packed == 0 else i64(1)
        offset = (type_.size + align - 1) & -align
        if t.kernel and gathered[row + _OFFSET] == 0:
            gathered[row + _OFFSET] = offset + 1
        type_.size = min(offset + member.size, UNCOUNTED)
        type_.align = max(type_.align, align)
        stride, row_major = gathered[row + _STRIDE], gathered[row + _ROW_MAJOR] != 0
        gathered[row + _WORD] = _with_matrix_layout(t, member, stride, row_major) if stride != 0 else member.word
    type_.size = (type_.size + type_.align - 1) & -type_.align

    type_.word = type_.held = _struct_node(t, type_, gathered, flags)
    if type_.traits & Trait.opaque != 0:
        for index in range(count):
            gathered[_GATHERED * index + _WORD] = type_.members[index].held
        type_.held = _struct_node(t, type_, gathered, flags)
    define_type(t, type_)


CORE.handles(op.TypeStruct, where=IN_MODULE)(struct)


def built_struct(t: Translator, name: bytes, names: list[bytes], members: list[Type]) -> Type:
    """A struct of scalars and vectors that stands for an opaque type."""
    b, count = t.b, len(members)
    labels = [b.string(label) for label in names]
    type_ = Type(Kind.struct, b.start_struct_type(b.string(name), count), NO_TYPE)
    for index in range(count):
        b.member(labels[index], members[index].word, types.NO_OFFSET)
    type_.members, type_.member_info = members, vec[i64]([index << 8 for index in range(count)])
    type_.length = type_.leaves = count
    return type_


def _struct_node(t: Translator, type_: Type, gathered: vec[i64], flags: i64) -> i64:
    b = t.b
    made = b.start_struct_type(t.name_of(t.id), type_.length, flags)
    for row in range(0, _GATHERED * type_.length, _GATHERED):
        b.member(gathered[row + _NAME], gathered[row + _WORD], gathered[row + _OFFSET] - 1)
    return made


def _gather_members(t: Translator, type_: Type, gathered: vec[i64]) -> i64:
    """Read a struct's decorations, and give its `StructFlag`s."""
    flags: i64 = 0
    entry = decorations.first_entry(t, t.id)
    while entry != 0:
        decoration, member = decorations.decoration_of(t, entry), decorations.member_of(t, entry)
        row = _GATHERED * member
        if member == NO_MEMBER:
            if decoration == Decoration.Block or decoration == Decoration.BufferBlock:
                flags |= StructFlag.block
                type_.traits |= Trait.block if decoration == Decoration.Block else Trait.block | Trait.buffer_block
            elif decoration == Decoration.CPacked:
                flags |= StructFlag.packed
        elif member >= type_.length:
            raise t.invalid(f"member {member} is named or decorated, and the struct has {type_.length} members")
        elif decoration == MEMBER_NAME:
            gathered[row + _NAME] = decorations.operands_of(t, entry) | FROM_TEXT
        elif decoration == Decoration.Offset:
            gathered[row + _OFFSET] = decorations.operand_of(t, entry) + 1
        elif decoration == Decoration.MatrixStride:
            gathered[row + _STRIDE] = decorations.operand_of(t, entry)
        elif decoration == Decoration.RowMajor:
            gathered[row + _ROW_MAJOR] = 1
        elif decorations.does(decoration) == Does.access:
            type_.member_info[member] |= decorations.argument_of(decoration) & ~Access.restrict
        elif decoration == Decoration.OffsetIdEXT:
            gathered[row + _OFFSET] = decorations.constant_of(t, entry) + 1
        elif decorations.does(decoration) != Does.nothing and decoration != Decoration.RelaxedPrecision:
            type_.traits |= Trait.qualified
        entry = decorations.next_entry(t, entry)
    return flags


def pointer_type(t: Translator, storage: i64) -> Type:
    """A pointer to nothing yet."""
    mode = look_up(_MODES, storage)
    if mode < 0:
        from vtn.declined import why_no_rule

        raise why_no_rule(t, "StorageClass", storage)
    address = t.pointer
    if mode == Mode.ubo or mode == Mode.ssbo:
        address = _INDEX_AND_OFFSET
    elif (mode == Mode.global_ or mode == Mode.constant) and not t.kernel:
        address = B64
    type_ = t.space.new_type(Kind.pointer, unsigned(address), NO_TYPE)
    type_.shape = address
    type_.storage = storage
    type_.mode = i64(Mode.constant) if t.kernel and storage == StorageClass.UniformConstant else mode
    type_.size = type_.align = 4 if address == B32 else 8
    if type_.mode >= Mode.global_ and type_.mode <= Mode.generic:
        type_.traits = Trait.physical | (Trait.indirect if mode == Mode.constant else 0)
    else:
        type_.traits = Trait.offsets
    return type_


@CORE.handles(op.TypeForwardPointer, where=IN_MODULE)
def forward_pointer(t: Translator) -> None:
    id_ = t.new_id()
    type_ = t.forward_pointers[id_] = t.add_type(pointer_type(t, t.word()))
    type_.id = id_


def pointer(t: Translator) -> None:
    storage, pointee = t.word(), t.next_type()
    is_plain = t.notes[t.id] >> 32 == 0 and t.kernel == (t.pointer == B64) and not t.forward_pointers
    if is_plain and pointee.tag < ROW << 32 and storage < SHARED_CLASSES:
        number = ROW * (2 * storage + (2 if t.kernel else 1)) + (pointee.tag >> 32)
        if SHARED[number] is NO_TYPE:
            shared = pointer_type(t, storage).pointing_at(pointee)
            shared.stride = pointee.size if t.kernel else i64(0)
            _share(shared, number)
        _declare(t, SHARED[number])
        return
    type_ = t.forward_pointers.pop(t.id, None) if t.forward_pointers else None
    if type_ is None:
        type_ = pointer_type(t, storage)
    elif type_.storage != storage:
        raise t.invalid("the pointer's storage class is not the one that OpTypeForwardPointer gave")
    type_.stride = decorations.operand_or(t, t.id, Decoration.ArrayStride, pointee.size if t.kernel else i64(0))
    point_at(t, type_, pointee)
    define_type(t, type_)


CORE.handles(op.TypePointer, where=IN_MODULE)(pointer)


def point_at(t: Translator, type_: Type, pointee: Type) -> None:
    """Give a new pointer type its pointee, and the mode that follows."""
    type_.element = pointee
    traits, storage = pointee.traits, type_.storage
    if type_.mode == Mode.ubo or type_.mode == Mode.ssbo:
        if traits & Trait.buffer_block != 0:
            type_.mode = Mode.ssbo
        if traits & Trait.block != 0 and t.vulkan:
            type_.traits |= Trait.descriptor
    elif storage == StorageClass.UniformConstant:
        if traits & Trait.opaque != 0:
            type_.mode = Mode.image if traits & Trait.storage_image != 0 else Mode.uniform
        elif traits & Trait.acceleration_structure != 0:
            type_.traits |= Trait.descriptor
            type_.shape = B64
    elif storage == StorageClass.TileAttachmentQCOM:
        from vtn.rare.storage import VARIABLES

        type_.mode = Mode.image if traits & Trait.storage_image != 0 else Mode.uniform
        VARIABLES.apply(t)


def function(t: Translator) -> None:
    returned = t.next_type()
    if returned is NO_TYPE and not t.more():
        _declare(t, _PROCEDURE)
        return
    type_ = t.space.new_type(Kind.function, types.VOID, returned)
    if t.more():
        type_.members = _remaining_parts(t)
    define_type(t, type_)


CORE.handles(op.TypeFunction, where=IN_MODULE)(function)


def _opaque_type(t: Translator, kind: i64, word: i64, element: Type) -> Type:
    type_ = t.space.new_type(kind, word, element)
    type_.shape = t.pointer
    type_.held = unsigned(t.pointer)
    type_.traits = Trait.opaque
    type_.size = type_.align = (t.pointer & 255) >> 3
    return type_


def image(t: Translator) -> None:
    texel, spirv_dim = t.next_type(), t.word()
    t.word()  # Depth says nothing: the instruction that samples decides
    arrayed, multisampled, sampled, format_ = t.word(), t.word(), t.word(), t.word()
    if (texel.kind != Kind.scalar and texel.kind != Kind.void) or texel.base == Base.bool or texel.base > Base.double:
        raise t.invalid(f"the sampled type is {texel.describe()}, expected an integer, a float or void")
    dim = look_up(_DIMS, spirv_dim)
    if dim < 0:
        from vtn.declined import why_no_rule

        raise why_no_rule(t, "Dim", spirv_dim)
    if multisampled != 0:
        if dim != Dim.d2 and dim != Dim.subpass:
            raise t.invalid("only a 2D image or a subpass input can be multisampled")
        dim = Dim.ms if dim == Dim.d2 else Dim.subpass_ms
    if format_ > ImageFormat.R64i or sampled > 2:
        raise t.invalid(
            f"unknown image format {format_}" if sampled <= 2 else f"Sampled is {sampled}, expected 0, 1 or 2"
        )
    word = types.image(Base.texture if sampled == 1 else Base.image, dim, arrayed != 0, texel.base)
    type_ = _opaque_type(t, Kind.image, word, texel)
    type_.format = format_
    if sampled != 1:
        type_.traits |= Trait.storage_image
    if t.more():
        qualifier = t.word()
        if qualifier != AccessQualifier.ReadWrite:
            type_.access = Access.readonly if qualifier == AccessQualifier.ReadOnly else Access.writeonly
    define_type(t, type_)


CORE.handles(op.TypeImage, where=IN_MODULE)(image)


@CORE.handles(op.TypeSampler, where=IN_MODULE)
def sampler(t: Translator) -> None:
    define_type(t, _opaque_type(t, Kind.sampler, types.SAMPLER, NO_TYPE))


def sampled_image(t: Translator) -> None:
    """Its two leaves are the image and the sampler."""
    image_type = t.next_type()
    if image_type.kind != Kind.image:
        raise t.unexpected(t.operand, "an image type")
    type_ = repeated(t, Kind.sampled_image, image_type.word & ~31 | Base.sampler, image_type, 2)
    type_.held = t.b.array_type(image_type.held, 2)
    type_.traits = Trait.opaque
    define_type(t, type_)


CORE.handles(op.TypeSampledImage, where=IN_MODULE)(sampled_image)


@CORE.handles(op.TypeAccelerationStructureKHR, where=IN_MODULE)
def acceleration_structure(t: Translator) -> None:
    """Its value is its address."""
    type_ = scalar_type(Base.uint64_t, 64)
    type_.traits = Trait.acceleration_structure
    define_type(t, type_)
