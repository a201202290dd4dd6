"""Access chains, made from derefs where an instruction uses them."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from nir import types
from nir.enums import IN_BOUNDS, Access, Base, Deref, DerefField, Descriptor, Info, Kind, Mode, VarField, VarFlag
from nir.generated import intr
from vtn.emit.core.emitter import Emitter, Held, Place, base_in, id_in
from vtn.emit.core.module import NO_MEMBER, PAIR
from vtn.emit.core.nodes import MemberField, TypeField
from vtn.emit.core.uses import is_descriptor, narrow_index
from vtn.emit.core.values import base_of, constant_at, integers, origin_of, read
from vtn.emit.declarations.types import (
    Layout,
    columns_in,
    is_numeric,
    type_of,
    type_of_place,
)
from vtn.emit.declarations.variables import SHADER_RECORD, binding_key, place_of
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, RawAccessChainOperands, StorageClass

_PROMISES: Final = Access.coherent | Access.volatile | Access.restrict | Access.readonly | Access.writeonly


def pointer(e: Emitter, deref: i64, access: i64 = 0) -> Place:
    """What a deref or a descriptor points at. `access` tells apart the variables of one binding and type."""
    key = -((deref << 8) | (access & _PROMISES))
    known = e.scoped.get(key)
    if known == 0:
        e.chains.append(_follow(e, deref, access))
        known = e.scoped.add(key, len(e.chains) - 1)
    place = e.chains[known]
    if (access & Access.non_uniform) != 0:
        mark_non_uniform(e, place, place.id)
    return place


def mark_non_uniform(e: Emitter, place: Place, id_: i64) -> None:
    """`id_` is a pointer to, or the value of, what may come from another descriptor in each invocation."""
    if place.picks_descriptor:
        e.m.mark(id_, NO_MEMBER, Decoration.NonUniform)
        if not e.m.has(Capability.ShaderNonUniform):
            e.m.need(_non_uniform_capability(e, place))


def _non_uniform_capability(e: Emitter, place: Place) -> i64:
    if place.pointee in e.opaque:
        if (e.opaque[place.pointee] & 31) == Base.image:
            return Capability.StorageImageArrayNonUniformIndexing
        return Capability.SampledImageArrayNonUniformIndexing
    if place.storage == StorageClass.Uniform and not e.m.is_marked(place.block, NO_MEMBER, Decoration.BufferBlock):
        return Capability.UniformBufferArrayNonUniformIndexing
    return Capability.StorageBufferArrayNonUniformIndexing


def _follow(e: Emitter, deref: i64, access: i64) -> Place:
    n = e.n
    path, root = vec[i64](), deref
    while n.kind(root) == Kind.deref and n.op(root) != Deref.ptr_as_array:
        path = append(path, root)
        root = n.source(root, 0)
    indices: list[int] = []
    if n.kind(root) == Kind.variable:
        path, _ = pop(path)
        if len(path) == 0:
            return place_of(e, root)
        place = place_of(e, root).copy()
    elif n.kind(root) == Kind.deref:
        place = e.places[root].copy()
    elif is_descriptor(n, root):
        place = _descriptor(e, root, path[len(path) - 1] if len(path) != 0 else i64(0), access, indices)
    else:
        place = _from_value(e, root, path[len(path) - 1])

    base_type = place.pointee  # Only an untyped chain names this, and none starts at an array of descriptors.
    while len(path) != 0:
        path, step = pop(path)
        if n.op(step) != Deref.cast:
            _select_part(e, place, step, indices)
        elif _is_raw_access(e, step, path):
            _close_chain(e, place, base_type, indices)
            path, element = pop(path)
            path, step = pop(path)
            _raw_access(e, place, element, step)
        elif not _is_same_type(e, place, step):
            _close_chain(e, place, base_type, indices)
            _reinterpret(e, place, step)
            base_type = place.pointee
        if n.op(step) == Deref.cast and n.datum(step, DerefField.align_mul) != 0:
            place.alignment = n.datum(step, DerefField.align_mul)
            advance(place, n.datum(step, DerefField.align_offset))
    _close_chain(e, place, base_type, indices)
    return place


def advance(place: Place, offset: i64) -> None:
    """By a multiple of `offset` bytes."""
    if offset != 0:
        place.alignment = min(place.alignment, offset & -offset)


def index_id(e: Emitter, index: i64) -> i64:
    n = e.n
    if narrow_index(n, index):
        narrow, swizzle = n.source(index, 0), n.aux(index, 0)
        return read(e, narrow, swizzle, 1, Base.int if base_of(e, narrow, swizzle, 1) == Base.int else Base.uint)
    constant = constant_at(e, index, 0)
    if n.bits(index) == 64 and constant >= 0 and (constant < (1 << 31) or constant >= (1 << 64) - (1 << 31)):
        return e.m.scalar(Base.int, constant & 0xFFFFFFFF)
    return integers(e, index)


def _select_part(e: Emitter, place: Place, step: i64, indices: list[int]) -> None:
    n, m = e.n, e.m
    whole = n.datum(n.source(step, 0), DerefField.type)
    if n.op(step) == Deref.struct:
        member = n.datum(step, DerefField.member)
        if place.block == 0:
            place.block, place.member = place.pointee, member
        indices.append(m.uint(member))
        place.pointee = m.parts[place.pointee][member]
        if place.alignment != 0:
            advance(place, n.member(whole, member, MemberField.offset))
        return
    index = n.source(step, 1)
    indices.append(index_id(e, index))
    if place.storage == StorageClass.UniformConstant and not place.is_untyped and constant_at(e, index, 0) < 0:
        place.picks_descriptor = True
    place.pointee = m.parts[place.pointee][0]
    if n.base(whole) == Base.array:
        advance(place, n.datum(whole, TypeField.stride))
    elif not n.is_zero(index) or columns_in(whole) > 1:
        place.alignment = 0


def _close_chain(e: Emitter, place: Place, base_type: i64, indices: list[int]) -> None:
    """Write the access chain of the indices so far. The place's id is still that of their base."""
    if not indices:
        return
    m, type_ = e.m, type_of_place(e, place)
    if place.is_untyped:
        place.id = m.compute(op.UntypedAccessChainKHR, type_, [base_type, place.id, *indices])
    else:
        base = place.id
        place.id = m.begin(op.AccessChain, type_, 1 + len(indices))
        m.word(base)
        for index in indices:
            m.word(index)
    indices.clear()


# Roots


def _descriptor(e: Emitter, handle: i64, cast: i64, access: i64, indices: list[int]) -> Place:
    """`cast` is the deref that is made of it, or 0. The index of an array of descriptors is added to `indices`."""
    n, m = e.n, e.m
    block = n.datum(cast, DerefField.type) if cast != 0 else i64(0)
    if n.op(handle) == intr.load_shader_record_ptr:
        return place_of(e, _bound(e, SHADER_RECORD, Mode.constant, block, access)).copy()
    if n.op(handle) == intr.load_buffer_ptr_deref:
        return _heap_buffer(e, handle, block)
    if n.op(handle) == intr.load_vulkan_descriptor:
        handle = n.source(handle, 0)
    steps: list[int] = []
    while n.is_op(handle, Kind.intrinsic, intr.vulkan_resource_reindex):
        steps += [] if n.is_zero(n.source(handle, 1)) else [int(n.source(handle, 1))]
        handle = n.source(handle, 0)
    if not n.is_op(handle, Kind.intrinsic, intr.vulkan_resource_index):
        if steps:
            raise e.refuse("it steps through an array of descriptors whose variable is not known")
        return _from_value(e, handle, cast) if cast != 0 else held_pointer(e, handle).copy()
    kind = n.datum(handle, 2)
    mode = Mode.ubo if kind == Descriptor.ubo else Mode.ssbo if kind == Descriptor.ssbo else Mode.uniform
    variable = _bound(e, binding_key(n.datum(handle, 0), n.datum(handle, 1)), mode, block, access)
    place = place_of(e, variable).copy()
    type_ = n.datum(variable, VarField.type)
    if n.base(type_) == Base.array:
        if n.base(n.datum(type_, TypeField.element)) == Base.array:
            raise e.refuse("Vulkan has no arrays of arrays of descriptors")
        index = integers(e, n.source(handle, 0))
        for step in steps:
            index = m.binary(op.IAdd, m.vector(Base.uint, 1), index, integers(e, step))
        indices.append(index)
        place.pointee = m.parts[place.pointee][0]
        place.picks_descriptor = len(steps) != 0 or constant_at(e, n.source(handle, 0), 0) < 0
    return place


def _bound(e: Emitter, binding: int, mode: i64, block: i64, access: i64) -> i64:
    """Bindings may alias. Of the variables of one, take the one of this type that promises what the access does."""
    n = e.n
    best: i64 = 0
    least: i64 = 0
    for variable in e.bindings.get(binding, []):
        if n.datum(variable, VarField.mode) == mode:
            promises = n.datum(variable, VarField.access) & _PROMISES
            distance: i64 = 8 if block != 0 and n.innermost(n.datum(variable, VarField.type)) != block else 0
            distance += (4 if (promises & ~access) != 0 else 0) + (2 if (access & _PROMISES & ~promises) != 0 else 0)
            distance += 1 if (n.datum(variable, VarField.flags) & VarFlag.unused) != 0 else 0
            if best == 0 or distance < least:
                best, least = variable, distance
    if best == 0:
        raise e.refuse("no variable of its kind has the set and binding")
    return best


def _heap_buffer(e: Emitter, handle: i64, block: i64) -> Place:
    n = e.n
    storage = StorageClass.Uniform if n.datum(handle, 1) == Descriptor.ubo else StorageClass.StorageBuffer
    descriptor = n.source(handle, 0)
    if n.datum(descriptor, DerefField.mode) != Mode.resource_heap:
        raise e.refuse("the descriptor of its buffer is not in the resource heap")
    place = Place(0, storage, type_of(e, block, Layout.explicit) if block != 0 else i64(0), Layout.explicit)
    place.is_untyped = True
    place.id = place.root = e.m.compute(op.BufferPointerEXT, type_of_place(e, place), [pointer(e, descriptor).id])
    return place


def held_pointer(e: Emitter, handle: i64) -> Place:
    value = e.values[origin_of(e, handle, 0) >> 4]
    if base_in(value) != Held.pointer:
        raise e.refuse("it takes a number as a pointer, and only a physical pointer can be made of one")
    return e.pointers[id_in(value)]


def variable_pointer(e: Emitter, place: Place) -> i64:
    """The type of a logical pointer that is chosen, compared or stepped."""
    if place.storage == StorageClass.StorageBuffer:
        e.m.need(Capability.VariablePointersStorageBuffer)
    elif place.storage == StorageClass.Workgroup:
        e.m.need(Capability.VariablePointers)
    elif not place.is_untyped:
        raise e.refuse("only a pointer into a storage buffer or shared memory can be chosen, compared or stepped")
    return type_of_place(e, place)


def null_pointer(e: Emitter, cast: i64) -> Place:
    """Of the type that a cast gives. It is the only constant that a logical pointer can be."""
    mode = e.n.datum(cast, DerefField.mode)
    if mode != Mode.ssbo and mode != Mode.shared:
        raise e.refuse("only a pointer into a storage buffer or shared memory can be null")
    is_explicit = mode == Mode.ssbo or e.n.info(Info.shared_memory_explicit_layout) != 0
    layout: i64 = Layout.explicit if is_explicit else Layout.plain
    storage = StorageClass.StorageBuffer if mode == Mode.ssbo else StorageClass.Workgroup
    place = Place(0, storage, type_of(e, e.n.datum(cast, DerefField.type), layout), layout)
    place.id = e.m.constant(op.ConstantNull, variable_pointer(e, place), [])
    return place


def _from_value(e: Emitter, handle: i64, cast: i64) -> Place:
    if e.n.datum(cast, DerefField.mode) != Mode.global_:
        return null_pointer(e, cast) if base_of(e, handle, 0, 1) == Held.constant else held_pointer(e, handle).copy()
    m, base = e.m, base_of(e, handle, 0, 1)
    if e.n.bits(handle) != 64 or e.n.components(handle) != 1:
        raise e.refuse("a physical address must have 64 bits")
    if base != PAIR and base != Base.uint64_t and base != Base.int64_t:
        base = e.in_memory(Base.uint64_t, 1)
    m.address_as(base)
    pointee = type_of(e, e.n.datum(cast, DerefField.type), Layout.explicit)
    place = Place(0, StorageClass.PhysicalStorageBuffer, pointee, Layout.explicit)
    key = -((cast << 8) | Access.atomic)  # No chain has this key, as `atomic` is no promise.
    place.id = e.scoped.get(key)
    if place.id == 0:
        address = read(e, handle, 0, 1, base)
        if base == PAIR:
            allow_bit_cast(e, pointee)
        place.id = e.scoped.add(
            key, m.unary(op.Bitcast if base == PAIR else op.ConvertUToPtr, type_of_place(e, place), address)
        )
    return place


# Casts


def _is_same_type(e: Emitter, place: Place, cast: i64) -> bool:
    n = e.n
    type_, parent = n.datum(cast, DerefField.type), n.source(cast, 0)
    if (n.datum(cast, DerefField.mode) == Mode.global_) != (place.storage == StorageClass.PhysicalStorageBuffer):
        raise e.refuse("it casts between a physical pointer and a logical one")
    if n.kind(parent) == Kind.deref:
        before = n.datum(parent, DerefField.type)
        if before == type_ or (n.base(before) == Base.coopmat and n.base(type_) == Base.array):
            return True  # The elements of a cooperative matrix are reached as those of an array.
    elif is_descriptor(n, parent) and place.root in e.block_of:
        return e.block_of[place.root] == type_
    return (place.pointee in e.opaque and not place.is_untyped) or place.pointee == type_of(e, type_, place.layout)


def allow_bit_cast(e: Emitter, pointee: i64) -> None:
    """Only a pointer to a struct may be cast if it leads to a type which only a storage capability allows."""
    m = e.m
    if pointee in m.structs:
        return
    pending, seen = [int(pointee)], {int(pointee)}
    while pending and m.storage_only != 0:
        type_ = pending.pop()
        m.enable_arithmetic(m.base_of_scalar(type_))
        pending += [part for part in m.parts.get(type_, []) if part not in seen]
        seen.update(m.parts.get(type_, []))


def _is_raw_access(e: Emitter, cast: i64, path: vec[i64]) -> bool:
    """Whether it is the first of three derefs that find what lies at a byte offset."""
    n, type_ = e.n, e.n.datum(cast, DerefField.type)
    if len(path) < 2 or n.base(type_) != Base.array or n.op(path[len(path) - 2]) != Deref.cast:
        return False
    is_bytes = n.datum(type_, TypeField.element) == types.vector(Base.uint8_t, 1)
    return is_bytes and n.op(path[len(path) - 1]) == Deref.array and not e.m.has(Capability.UntypedPointersKHR)


def _raw_access(e: Emitter, place: Place, element: i64, cast: i64) -> None:
    n, m, base = e.n, e.m, place.id
    type_, offset = n.datum(cast, DerefField.type), index_id(e, n.source(element, 1))
    if not is_numeric(type_) or columns_in(type_) != 1:
        raise e.refuse("only a scalar or a vector can be found at a byte offset")
    place.pointee, place.is_raw, place.alignment = type_of(e, type_, Layout.explicit), True, 0
    operands: list[int] = [base, m.uint(0), m.uint(0), offset]
    if (n.flags(element) & IN_BOUNDS) == 0:
        operands.append(RawAccessChainOperands.RobustnessPerComponentNV)
    place.id = m.compute(op.RawAccessChainNV, type_of_place(e, place), operands)


def _reinterpret(e: Emitter, place: Place, cast: i64) -> None:
    m = e.m
    if place.layout != Layout.explicit:
        raise e.refuse("it casts a pointer to another type, in memory that has no layout")
    before = place.pointee
    place.pointee, place.block = type_of(e, e.n.datum(cast, DerefField.type), Layout.explicit), 0
    if place.storage == StorageClass.PhysicalStorageBuffer:
        allow_bit_cast(e, before)
        allow_bit_cast(e, place.pointee)
        place.id = m.unary(op.Bitcast, type_of_place(e, place), place.id)
    else:
        make_untyped(e, place)


def make_untyped(e: Emitter, place: Place) -> Place:
    if not place.is_untyped:
        place.is_untyped = True
        place.id = e.m.compute(op.UntypedAccessChainKHR, type_of_place(e, place), [place.pointee, place.id])
    return place
