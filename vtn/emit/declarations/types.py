"""SPIR-V's types for NIR's. Recursion is bounded by the depth of NIR's types.

Layout decorations are refused where memory has no layout, so one type of NIR's may become several.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Base, Dim, MatrixUse, StructFlag
from nir.types import IMMEDIATE, MAX_STRIDE, NO_OFFSET
from vtn.emit import tables
from vtn.emit.core.emitter import Emitter, Place
from vtn.emit.core.module import NO_MEMBER, bits_in
from vtn.emit.core.nodes import MemberField, TypeField
from vtn.emit.core.target import Needs
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, StorageClass

_DIMS: Final[dict[int, int]] = tables.DIMS
_SCOPES: Final[dict[int, int]] = tables.SCOPES


class Layout:
    plain: Final = 0
    explicit: Final = 1


def rows_in(type_: i64) -> i64:
    """The components of a vector or of a matrix's column, or the `Dim` of an image."""
    return (type_ >> 5) & 31


def columns_in(type_: i64) -> i64:
    """Or whether an image is arrayed."""
    return (type_ >> 10) & 7


def stride_in(type_: i64) -> i64:
    """Of a matrix, or the base of an image's texels."""
    return (type_ >> 14) & MAX_STRIDE


def is_row_major(type_: i64) -> bool:
    return ((type_ >> 13) & 1) != 0


def is_numeric(type_: i64) -> bool:
    return (type_ & IMMEDIATE) != 0 and Base.bool <= (type_ & 31) <= Base.e5m2_t


def type_of(e: Emitter, type_: i64, layout: i64) -> i64:
    if is_numeric(type_) and columns_in(type_) == 1:
        if (type_ & 31) == Base.bool and layout == Layout.explicit:
            raise e.refuse("a buffer cannot hold a boolean")
        return e.m.vector(e.in_memory(type_ & 31, rows_in(type_)), rows_in(type_))
    key = (type_ << 1) | layout
    found = e.types.get(key)
    return found if found != 0 else e.types.add(key, _declare(e, type_, layout))


def _declare(e: Emitter, type_: i64, layout: i64) -> i64:
    n, m, base = e.n, e.m, e.n.base(type_)
    if base == Base.struct:
        is_block = layout == Layout.explicit and (n.flags(type_) & StructFlag.block) != 0
        return new_struct(e, type_, layout, Decoration.Block if is_block else 0)
    if base == Base.array:
        stride = n.datum(type_, TypeField.stride) if layout == Layout.explicit else i64(0)
        if layout == Layout.explicit and stride == 0:
            raise e.refuse("an array in a buffer has no stride")
        length = n.datum(type_, TypeField.length)
        if length == 0 and layout == Layout.plain:
            raise e.refuse("an array outside a buffer has no length; is a specialisation constant 0?")
        return array_of(e, type_of(e, n.datum(type_, TypeField.element), layout), length, stride)
    if base == Base.coopmat:
        return _cooperative_matrix(e, type_)
    if not is_numeric(type_):
        return opaque_type(e, type_, 0, False)
    column = m.vector(base, rows_in(type_))
    made = m.type(op.TypeMatrix, [column, columns_in(type_)])
    m.parts[made] = [column]
    return made


def array_of(e: Emitter, element: i64, length: i64, stride: i64) -> i64:
    m = e.m
    if length == 0:
        made = m.type(op.TypeRuntimeArray, [element], stride)
    else:
        made = m.type(op.TypeArray, [element, m.uint(length)], stride)
    m.parts[made] = [element]
    if element in e.opaque:
        e.opaque[made] = e.opaque[element]
    set_stride(e, made, stride)
    return made


def set_stride(e: Emitter, type_: i64, stride: i64) -> None:
    if stride != 0 and type_ not in e.strides:
        e.strides[type_] = stride
        e.m.decorate(type_, NO_MEMBER, Decoration.ArrayStride, stride)


def in_arrays(e: Emitter, type_: i64, innermost: i64) -> i64:
    """A type with the arrays of NIR's around another element. Arrays of descriptors and varyings have no stride."""
    if e.n.base(type_) != Base.array:
        return innermost
    length = e.n.datum(type_, TypeField.length)
    if length == 0:
        e.m.need(Capability.RuntimeDescriptorArray)
    return array_of(e, in_arrays(e, e.n.datum(type_, TypeField.element), innermost), length, 0)


def new_struct(e: Emitter, struct: i64, layout: i64, block: i64) -> i64:
    """`block` is the decoration that makes it one, or 0."""
    n, m = e.n, e.m
    count = n.members(struct)
    members: list[int] = [type_of(e, n.member(struct, index, MemberField.type), layout) for index in range(count)]
    made = m.new_type(op.TypeStruct, members)
    m.parts[made] = members
    m.name(made, NO_MEMBER, n.text(n.datum(struct, TypeField.name)))
    if block != 0:
        m.mark(made, NO_MEMBER, block)
    for index in range(count):
        m.name(made, index, n.text(n.member(struct, index, MemberField.name)))
        if layout == Layout.explicit:
            _lay_out_member(e, made, struct, index)
    return made


def _lay_out_member(e: Emitter, made: i64, struct: i64, index: i64) -> None:
    n, m = e.n, e.m
    offset, inner = n.member(struct, index, MemberField.offset), n.innermost(n.member(struct, index, MemberField.type))
    is_matrix = is_numeric(inner) and columns_in(inner) > 1
    if offset == NO_OFFSET or (is_matrix and stride_in(inner) == 0):
        raise e.refuse("a member of a struct in a buffer has no offset, or is a matrix with no stride")
    m.decorate(made, index, Decoration.Offset, offset)
    if is_matrix:
        m.mark(made, index, Decoration.RowMajor if is_row_major(inner) else Decoration.ColMajor)
        m.decorate(made, index, Decoration.MatrixStride, stride_in(inner))


def _cooperative_matrix(e: Emitter, type_: i64) -> i64:
    n, m = e.n, e.m
    element, use = type_of(e, n.datum(type_, TypeField.element), Layout.plain), n.datum(type_, TypeField.use)
    operands: list[int] = [
        element,
        m.uint(_SCOPES[n.datum(type_, TypeField.scope)]),
        m.uint(n.datum(type_, TypeField.rows)),
        m.uint(n.datum(type_, TypeField.columns)),
    ]
    if use == MatrixUse.any:
        made = m.type(op.TypeCooperativeMatrixNV, operands)
    else:
        made = m.type(op.TypeCooperativeMatrixKHR, [*operands, m.uint(use)])
    m.parts[made] = [element]
    return made


def opaque_type(e: Emitter, type_: i64, format_: i64, is_depth: bool, is_tile: bool = False) -> i64:
    """Of a sampler or an image. NIR keeps the format on the variable, and tells a depth texture by its use."""
    m, base, dim = e.m, type_ & 31, rows_in(type_)
    if base == Base.bare_sampler:
        made = m.type(op.TypeSampler, [])
    elif base < Base.sampler or stride_in(type_) == Base.void:
        raise e.refuse("Vulkan has no such type")
    else:
        is_multisampled = dim == Dim.ms or dim == Dim.subpass_ms
        spirv_dim: int = tables.TILE_DIM if is_tile else _DIMS[dim]
        _note_image_needs(e, type_, spirv_dim, format_)
        texel, sampled = m.vector(stride_in(type_), 1), 2 if base == Base.image else 1
        made = m.type(
            op.TypeImage, [texel, spirv_dim, int(is_depth), columns_in(type_), int(is_multisampled), sampled, format_]
        )
        if base == Base.sampler:
            e.opaque[made] = (type_ & ~31) | Base.texture
            made = sampled_image_type(e, made)
    e.opaque[made] = type_
    return made


def sampled_image_type(e: Emitter, image: i64) -> i64:
    made = e.m.type(op.TypeSampledImage, [image])
    e.m.parts[made] = [image]
    return made


def _note_image_needs(e: Emitter, type_: i64, spirv_dim: i64, format_: i64) -> None:
    m, dim, is_storage = e.m, rows_in(type_), (type_ & 31) == Base.image
    m.need(Needs.dim + spirv_dim)
    m.need(Needs.format + format_)
    if bits_in(stride_in(type_)) == 64:
        m.need(Capability.Int64ImageEXT)
    if dim == Dim.cube and columns_in(type_) != 0 and is_storage:
        m.need(Capability.ImageCubeArray)


def pointer_to(e: Emitter, storage: i64, pointee: i64, stride: i64 = 0) -> i64:
    """Only physical pointers, which can be cast, have a type for each stride."""
    key = -((pointee << 16) | storage)
    if stride == 0 and (known := e.types.get(key)) != 0:
        return known
    e.m.need(Needs.storage + storage)
    if stride == 0:
        return e.types.add(key, e.m.new_type(op.TypePointer, [storage, pointee]))
    made = e.m.type(op.TypePointer, [storage, pointee], stride)
    set_stride(e, made, stride)
    return made


def type_of_place(e: Emitter, place: Place) -> i64:
    if place.is_untyped:
        return e.m.type(op.TypeUntypedPointerKHR, [place.storage])
    return pointer_to(e, place.storage, place.pointee)


def has_layout(storage: i64) -> bool:
    return (
        storage == StorageClass.Uniform
        or storage == StorageClass.StorageBuffer
        or storage == StorageClass.PushConstant
        or storage == StorageClass.PhysicalStorageBuffer
        or storage == StorageClass.ShaderRecordBufferKHR
    )
