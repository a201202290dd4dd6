"""Operands: some components of a value, as the type that their user needs."""

from __future__ import annotations

import struct
from typing import Final

from librt.vecs import append
from mypy_extensions import i64

from nir.builder import IDENTITY
from nir.enums import Base, Kind
from vtn.core.vectors import put
from vtn.emit.core.emitter import Emitter, Held, base_in, count_in, id_in, value_of
from vtn.emit.core.module import (
    ACCELERATION_STRUCTURE,
    PAIR,
    bits_in,
    float_base,
    is_float,
    is_integer,
    is_signed,
    unsigned_base,
)
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability

_SHORT: Final = 4  # A swizzle of so many components fits the key of a remembered value.


def lane(swizzle: i64, component: i64) -> i64:
    return (swizzle >> (4 * component)) & 15


def origin_of(e: Emitter, handle: i64, component: i64) -> i64:
    """Where a component comes from, past any mov or vec: a value << 4 | its component."""
    value = e.values[handle]
    return e.origins[id_in(value) + component] if base_in(value) == Held.copy else (handle << 4) | component


def define_copy(e: Emitter, count: i64) -> None:
    """The current instruction's value is the components that were last given to `add_origin`."""
    put(e.values, e.node, value_of(len(e.origins) - count, Held.copy, count))


def add_origin(e: Emitter, handle: i64, component: i64) -> None:
    e.origins = append(e.origins, origin_of(e, handle, component))


def base_of(e: Emitter, handle: i64, swizzle: i64, count: i64) -> i64:
    """The base that these components have without a cast, or `Held.constant` if any will do."""
    base = base_in(e.values[handle])
    if base == Held.copy:
        for component in range(count):
            base = base_in(e.values[origin_of(e, handle, lane(swizzle, component)) >> 4])
            if base != Held.constant:
                break
    return base if base != PAIR or count == 1 else i64(Held.constant)


def is_constant(e: Emitter, handle: i64) -> bool:
    for component in range(e.n.components(handle)):
        if e.values[origin_of(e, handle, component) >> 4] != Held.constant:
            return False
    return True


def constant_at(e: Emitter, handle: i64, component: i64) -> int:
    """The bits of a component, or -1 if it is no constant."""
    origin = origin_of(e, handle, component)
    return e.n.constant(origin >> 4, origin & 15) if e.values[origin >> 4] == Held.constant else -1


def wanted_base(e: Emitter, handle: i64) -> i64:
    """The base that one of a value's users needs, or 0."""
    return e.uses[handle] & 31


def free_base(e: Emitter, handle: i64) -> i64:
    """The base for a value that could have any: one that a user needs, or else one that needs no new capability."""
    wanted, bits = wanted_base(e, handle), e.n.bits(handle)
    if wanted != 0 and wanted != ACCELERATION_STRUCTURE:
        return wanted
    if bits == 64 and not e.m.has(Capability.Int64):
        if e.m.has(Capability.Float64) and not (e.holds_pairs and e.n.components(handle) == 1):
            return Base.double
        return e.in_memory(Base.uint64_t, e.n.components(handle))
    if bits == 16 and e.m.has(Capability.Float16) and not e.m.has(Capability.Int16):
        return Base.float16_t
    return unsigned_base(bits)


def own_base(e: Emitter, handle: i64) -> i64:
    """The base in which a whole value is cheapest to read."""
    base = base_of(e, handle, IDENTITY, e.n.components(handle))
    return base if base != Held.constant else free_base(e, handle)


def integer_base(e: Emitter, handle: i64, swizzle: i64, count: i64) -> i64:
    """For the many instructions that take an integer of either signedness."""
    base = base_of(e, handle, swizzle, count)
    return base if is_integer(base) else unsigned_base(e.n.bits(handle))


def whole(e: Emitter, handle: i64, base: i64) -> i64:
    return read(e, handle, IDENTITY, e.n.components(handle), base)


def integers(e: Emitter, handle: i64) -> i64:
    """Or booleans."""
    return whole(e, handle, integer_base(e, handle, IDENTITY, e.n.components(handle)))


def unsigned(e: Emitter, handle: i64) -> i64:
    return whole(e, handle, unsigned_base(e.n.bits(handle)))


def floats(e: Emitter, handle: i64) -> i64:
    return whole(e, handle, float_base(e.n.bits(handle)))


def read(e: Emitter, handle: i64, swizzle: i64, count: i64, base: i64) -> i64:
    """The id of `count` swizzled components of a value."""
    value = e.values[handle]
    if count > _SHORT:
        return _gather(e, handle, swizzle, count, base)
    swizzle &= (1 << (4 * count)) - 1
    if base_in(value) == Held.copy:
        first = origin_of(e, handle, swizzle & 15) >> 4
        through: i64 = 0
        for component in range(count):
            origin = origin_of(e, handle, lane(swizzle, component))
            through |= (origin & 15) << (4 * component)
            if (origin >> 4) != first:
                first = 0
        if first != 0:
            handle, swizzle, value = first, through, e.values[first]
    if (value & 0xFFFF) == value_of(0, base, count) and swizzle == (IDENTITY & ((1 << (4 * count)) - 1)):
        return id_in(value)
    if handle < e.n.count and base != Held.pointer and bits_in(base) != e.n.bits(handle):
        raise e.refuse(f"SPIR-V needs an operand of {bits_in(base)} bits there")
    if value == Held.constant and count == 1 and _has_constants(e, base):
        return _constant(e, handle, swizzle, base)
    key = (handle << 24) | (swizzle << 8) | (count << 5) | base
    known = e.scoped.get(key)
    return known if known != 0 else e.scoped.add(key, _make(e, handle, swizzle, count, base))


def _has_constants(e: Emitter, base: i64) -> bool:
    return base != ACCELERATION_STRUCTURE and not e.m.is_storage_only(base)


def _constant(e: Emitter, handle: i64, component: i64, base: i64) -> i64:
    if e.n.kind(handle) == Kind.undef:
        return e.m.undefined(e.m.computed(base, 1))
    return e.m.scalar(base, e.n.constant(handle, component))


def _make(e: Emitter, handle: i64, swizzle: i64, count: i64, base: i64) -> i64:
    value, m = e.values[handle], e.m
    held = base_in(value)
    if held == Held.pointer or base == Held.pointer:
        raise e.refuse("it takes a pointer as a number, or keeps one in memory")
    if base == ACCELERATION_STRUCTURE:
        address = held if held == PAIR or held == Base.uint64_t else e.in_memory(Base.uint64_t, 1)
        operands: list[int] = [read(e, handle, swizzle, 1, address)]
        return m.compute(op.ConvertUToAccelerationStructureKHR, m.vector(base, 1), operands)
    if held == ACCELERATION_STRUCTURE:
        raise e.refuse("it takes an acceleration structure as a number")
    if m.is_storage_only(base) and (held == Held.copy or held == Held.constant or is_float(held) == is_float(base)):
        return _by_way_of_32_bits(e, handle, swizzle, count, base)
    if held == Held.copy or held == Held.constant or (count_in(value) == 1 and count > 1):
        return _gather(e, handle, swizzle, count, base)
    if held != base:
        m.enable_arithmetic(held)
        return m.unary(op.Bitcast, m.computed(base, count), read(e, handle, swizzle, count, held))
    return _shuffle(e, id_in(value), swizzle, count, base)


def _shuffle(e: Emitter, vector: i64, swizzle: i64, count: i64, base: i64) -> i64:
    m = e.m
    if count == 1:
        return m.binary(op.CompositeExtract, m.vector(base, 1), vector, swizzle & 15)
    made = m.begin(op.VectorShuffle, m.vector(base, count), 2 + count)
    m.word(vector)
    m.word(vector)
    for component in range(count):
        m.word(lane(swizzle, component))
    return made


def _gather(e: Emitter, handle: i64, swizzle: i64, count: i64, base: i64) -> i64:
    """A vector from its scalars."""
    m, are_constant = e.m, True
    scalars: list[int] = []
    for component in range(count):
        origin = origin_of(e, handle, lane(swizzle, component))
        if e.values[origin >> 4] == Held.constant:
            scalars.append(m.scalar(base, e.n.constant(origin >> 4, origin & 15)))
        else:
            scalars.append(read(e, origin >> 4, origin & 15, 1, base))
            are_constant = False
    if are_constant:
        return m.constant(op.ConstantComposite, m.vector(base, count), scalars)
    return m.compute(op.CompositeConstruct, m.computed(base, count), scalars)


def _by_way_of_32_bits(e: Emitter, handle: i64, swizzle: i64, count: i64, base: i64) -> i64:
    """A type that only a storage capability allows has no constants, swizzles or casts, but it converts."""
    m = e.m
    wide: i64 = Base.float if is_float(base) else Base.uint
    widen = op.FConvert if is_float(base) else op.UConvert
    scalars: list[int] = []
    for component in range(count):
        origin = origin_of(e, handle, lane(swizzle, component))
        value = e.values[origin >> 4]
        if value == Held.constant:
            bits = e.n.constant(origin >> 4, origin & 15)
            half: float = struct.unpack("<e", bits.to_bytes(2, "little"))[0]
            scalars.append(m.number(wide, 1, half) if is_float(base) else m.uint(bits))
            continue
        size = count_in(value)
        narrow = (
            id_in(value) if is_float(base_in(value)) == is_float(base) else read(e, origin >> 4, IDENTITY, size, base)
        )
        key = ((origin >> 4) << 24) | wide
        widened = e.scoped.get(key)
        if widened == 0:
            widened = e.scoped.add(key, m.unary(widen, m.vector(wide, size), narrow))
        scalars.append(_shuffle(e, widened, origin & 15, 1, wide) if size > 1 else widened)
    gathered = m.compute(op.CompositeConstruct, m.vector(wide, count), scalars) if count > 1 else i64(scalars[0])
    return m.unary(op.SConvert if is_signed(base) else widen, m.vector(base, count), gathered)


def resized(e: Emitter, id_: i64, base: i64, count: i64, bits: i64) -> None:
    """Define the current instruction as an integer, sign-extended or cut to the width that NIR gives it."""
    if bits_in(base) != bits:
        base = unsigned_base(bits)
        id_ = e.m.unary(op.SConvert, e.m.vector(base, count), id_)
    e.define(id_, base, count)
