"""Pointers as values: stepped, chosen, compared and turned into addresses."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir import types
from nir.enums import Base, Deref, DerefField, Descriptor, Kind
from nir.generated import intr
from nir.generated import op as alu
from vtn.emit.core.emitter import INTRINSIC, Emitter, Held, Place
from vtn.emit.core.module import ACCELERATION_STRUCTURE, PAIR, bits_in, unsigned_base
from vtn.emit.core.nodes import TypeField
from vtn.emit.core.uses import Use
from vtn.emit.core.values import base_of, origin_of, read
from vtn.emit.declarations.types import (
    Layout,
    pointer_to,
    set_stride,
    type_of_place,
)
from vtn.emit.memory.chains import (
    advance,
    allow_bit_cast,
    held_pointer,
    index_id,
    make_untyped,
    pointer,
    variable_pointer,
)
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import StorageClass

_NOMINAL_SIZE: Final = 4  # An element of shared memory that has no layout is taken to have this size.


def reach_deref(e: Emitter) -> None:
    """Most derefs wait for the instructions that follow them."""
    if e.n.op(e.node) == Deref.ptr_as_array:
        e.places[e.node] = _step(e)
    if (e.uses[e.node] & Use.value) != 0:
        _define_pointer(e, pointer(e, e.node))


def _step(e: Emitter) -> Place:
    m, parent = e.m, e.source(0)
    place, index = pointer(e, parent).copy(), index_id(e, e.source(1))
    stride = _stride_of(e, parent) if place.layout == Layout.explicit else i64(0)
    is_physical = place.storage == StorageClass.PhysicalStorageBuffer
    type_ = type_of_place(e, place) if is_physical else variable_pointer(e, place)
    set_stride(e, type_, stride)
    advance(place, stride)
    if e.strides.get(type_, 0) != stride:
        if not is_physical:
            raise e.refuse("pointers to one type step by two strides")
        allow_bit_cast(e, place.pointee)
        strided = pointer_to(e, place.storage, place.pointee, stride)
        place.id = m.unary(
            op.Bitcast, type_, m.binary(op.PtrAccessChain, strided, m.unary(op.Bitcast, strided, place.id), index)
        )
    elif place.is_untyped:
        place.id = m.compute(op.UntypedPtrAccessChainKHR, type_, [place.pointee, place.id, index])
    else:
        place.id = m.binary(op.PtrAccessChain, type_, place.id, index)
    return place


def _stride_of(e: Emitter, deref: i64) -> i64:
    n = e.n
    while n.op(deref) == Deref.ptr_as_array:
        deref = n.source(deref, 0)
    if n.op(deref) == Deref.cast:
        return n.datum(deref, DerefField.ptr_stride)
    array = n.datum(n.source(deref, 0), DerefField.type) if n.op(deref) == Deref.array else i64(types.VOID)
    return n.datum(array, TypeField.stride) if n.base(array) == Base.array else i64(0)


def _define_pointer(e: Emitter, place: Place) -> None:
    if place.storage != StorageClass.PhysicalStorageBuffer:
        e.pointers[place.id] = place
        e.define(place.id, Held.pointer, 1)
    else:
        base = e.in_memory(Base.uint64_t, 1)
        if base == PAIR:
            allow_bit_cast(e, place.pointee)
        e.define(e.m.unary(op.Bitcast if base == PAIR else op.ConvertPtrToU, e.m.address_as(base), place.id), base, 1)


@INTRINSIC.handles(
    intr.vulkan_resource_index,
    intr.vulkan_resource_reindex,
    intr.load_vulkan_descriptor,
    intr.load_shader_record_ptr,
    intr.load_buffer_ptr_deref,
)
def reach_descriptor(e: Emitter) -> None:
    if (e.uses[e.node] & Use.value) == 0:
        return
    place, m = pointer(e, e.node), e.m
    if e.n.op(e.node) == intr.load_vulkan_descriptor and e.index(0) == Descriptor.accel_struct:
        e.define(m.unary(op.Load, m.vector(ACCELERATION_STRUCTURE, 1), place.id), ACCELERATION_STRUCTURE, 1)
    else:
        _define_pointer(e, place)


def pointer_like(e: Emitter, handle: i64, like: Place) -> i64:
    """The id of a pointer that is to be merged or compared with another. A constant is the null pointer."""
    type_ = variable_pointer(e, like)
    if base_of(e, handle, 0, 1) == Held.constant:
        return e.m.constant(op.ConstantNull, type_, [])
    place = held_pointer(e, handle)
    if type_of_place(e, place) != type_:
        raise e.refuse("its pointers are of different types")
    return place.id


def merged_pointer(e: Emitter, id_: i64, like: Place) -> None:
    """Describe the result of a phi or a selection."""
    place = e.pointers[id_] = Place(id_, like.storage, like.pointee, like.layout)
    place.is_untyped, place.picks_descriptor = like.is_untyped, True


def compute_on_pointers(e: Emitter, first: i64) -> None:
    """An ALU instruction whose sources from `first` on are logical pointers."""
    n, m, opcode = e.n, e.m, e.n.op(e.node)
    if n.sources(e.node) != first + 2:
        raise e.refuse("SPIR-V has no such arithmetic on logical pointers")
    left, right = e.source(first), e.source(first + 1)
    like = held_pointer(e, left if base_of(e, left, 0, 1) == Held.pointer else right)
    other = held_pointer(e, right) if base_of(e, right, 0, 1) == Held.pointer else like
    operands: list[int]
    if like.is_untyped != other.is_untyped:
        like = make_untyped(e, like.copy())
        operands = [like.id, make_untyped(e, other.copy()).id]
        variable_pointer(e, like)
    else:
        operands = [pointer_like(e, left, like), pointer_like(e, right, like)]
    type_, boolean = type_of_place(e, like), m.vector(Base.bool, 1)
    if opcode == alu.bcsel:
        made = m.compute(op.Select, type_, [read(e, e.source(0), n.aux(e.node, 0), 1, Base.bool), *operands])
        merged_pointer(e, made, like)
        e.define(made, Held.pointer, 1)
    elif opcode == alu.ieq or opcode == alu.ball_iequal2:
        e.define(m.compute(op.PtrEqual, boolean, operands), Base.bool, 1)
    elif opcode == alu.ine or opcode == alu.bany_inequal2:
        e.define(m.compute(op.PtrNotEqual, boolean, operands), Base.bool, 1)
    elif opcode == alu.isub and n.components(e.node) == 1:
        # NIR subtracts offsets in bytes, and SPIR-V counts elements.
        stride = (
            _stride_of(e, origin_of(e, left, 0) >> 4) if n.kind(origin_of(e, left, 0) >> 4) == Kind.deref else i64(0)
        )
        size: i64 = e.strides.get(type_, stride) if like.layout == Layout.explicit else _scalar_size(e, like)
        set_stride(e, type_, size if like.layout == Layout.explicit else i64(0))
        base = unsigned_base(n.bits(e.node))
        elements = m.compute(op.PtrDiff, m.vector(base, 1), operands)
        e.define(m.binary(op.IMul, m.vector(base, 1), elements, m.scalar(base, size)), base, 1)
    else:
        raise e.refuse("SPIR-V has no such arithmetic on logical pointers")


def _scalar_size(e: Emitter, place: Place) -> i64:
    """The translator divides a difference by the size of a scalar, and by another difference for any other type."""
    base = e.m.base_of_scalar(place.pointee)
    return bits_in(base) >> 3 if base > Base.bool else i64(_NOMINAL_SIZE)
