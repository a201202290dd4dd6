"""Loads, stores, copies, atomics and barriers."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Access, Atomic, Base, Deref, DerefField, Kind, Mode, Scope, Semantics, Stage
from nir.generated import intr
from vtn.emit import tables
from vtn.emit.core.emitter import INTRINSIC, Emitter, Place
from vtn.emit.core.module import ACCELERATION_STRUCTURE, NO_MEMBER, bits_in, is_float, start
from vtn.emit.core.nodes import MemberField, TypeField
from vtn.emit.core.uses import Use
from vtn.emit.core.values import read, resized, wanted_base, whole
from vtn.emit.declarations.types import Layout, pointer_to
from vtn.emit.declarations.variables import is_only_zeroed
from vtn.emit.memory.chains import pointer
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, MemoryAccess, MemorySemantics, StorageClass

_SCOPES: Final[dict[int, int]] = tables.SCOPES
_ATOMICS: Final[dict[int, int]] = tables.ATOMICS
_BUFFERS: Final = (1 << Mode.ssbo) | (1 << Mode.global_)
_HALF_BARRIERS: Final = {Semantics.arrive: op.ControlBarrierArriveINTEL, Semantics.wait: op.ControlBarrierWaitINTEL}
_FLOAT_ATOMICS: Final = {  # Each width has a capability to add, and one to take the least or the greatest.
    16: (Capability.AtomicFloat16AddEXT, Capability.AtomicFloat16MinMaxEXT),
    32: (Capability.AtomicFloat32AddEXT, Capability.AtomicFloat32MinMaxEXT),
    64: (Capability.AtomicFloat64AddEXT, Capability.AtomicFloat64MinMaxEXT),
}
_NONTEMPORAL_FROM: Final = 4  # This is a minor version.


def scope_id(e: Emitter, scope: i64) -> i64:
    """Under the Vulkan memory model, the device's scope takes a capability, and the usual scope is a queue family."""
    if scope == Scope.device and e.has_memory_model and not e.m.has(Capability.VulkanMemoryModelDeviceScope):
        scope = Scope.queue_family
    elif scope == Scope.queue_family and not e.has_memory_model:
        scope = Scope.device
    return e.m.uint(_SCOPES[scope])


def coherent_scope(e: Emitter, mode: i64) -> i64:
    """The id of a scope that is as wide as any at which the shader makes memory of this mode available or visible."""
    scope: i64 = 0
    for modes, known in e.coherent_scopes.items():
        if ((modes >> int(mode)) & 1) != 0:
            scope = max(scope, i64(known))
    return scope_id(e, scope if scope != 0 else i64(Scope.workgroup if mode == Mode.shared else Scope.device))


def _is_shareable(storage: i64) -> bool:
    return (
        storage == StorageClass.StorageBuffer
        or storage == StorageClass.Workgroup
        or storage == StorageClass.PhysicalStorageBuffer
        or storage == StorageClass.Uniform
    )


def declare_coherent(e: Emitter, place: Place, access: i64) -> None:
    """Without the Vulkan memory model, that is said of a variable or of a member and not of an access."""
    if (access & ~place.access & Access.coherent) == 0 or place.storage == StorageClass.Workgroup:
        return
    if place.block != 0 and place.layout == Layout.explicit:
        e.m.mark(place.block, place.member, Decoration.Coherent)
    elif place.root != 0:
        e.m.mark(place.root, NO_MEMBER, Decoration.Coherent)
    else:
        raise e.refuse("it is coherent, and has no variable or struct member to say so on")


def memory_operands(e: Emitter, deref: i64, place: Place, access: i64, writes: bool) -> list[int]:
    """NIR orders every access by its barriers, so under the Vulkan memory model none is private."""
    mode, mask = e.n.datum(deref, DerefField.mode), i64(0)
    operands: list[int] = [0]
    if place.storage == StorageClass.PhysicalStorageBuffer or place.is_raw:
        mask |= MemoryAccess.Aligned
        operands.append(max(place.alignment, _scalar_bytes(e, e.n.datum(deref, DerefField.type))))
    if (access & Access.non_temporal) != 0 and e.m.minor >= _NONTEMPORAL_FROM:
        mask |= MemoryAccess.Nontemporal
    if not e.has_memory_model:
        declare_coherent(e, place, access)
        access &= ~place.access
    else:
        access |= place.access
        if _is_shareable(place.storage) and mode != Mode.ubo:
            is_coherent = (access & Access.coherent) != 0
            mask |= MemoryAccess.NonPrivatePointer if is_coherent or (access & Access.readonly) == 0 else 0
            if is_coherent:
                mask |= MemoryAccess.MakePointerAvailable if writes else MemoryAccess.MakePointerVisible
                operands.append(coherent_scope(e, mode))
    if (access & Access.volatile) != 0:
        mask |= MemoryAccess.Volatile
    operands[0] = mask
    return operands if mask != 0 else []


def _scalar_bytes(e: Emitter, type_: i64) -> i64:
    """Of the first scalar in a type. No access is less aligned."""
    n = e.n
    type_ = n.innermost(type_)
    while n.base(type_) == Base.struct and n.members(type_) != 0:
        type_ = n.innermost(n.member(type_, 0, MemberField.type))
    return max(bits_in(n.base(type_)) >> 3, 1) if n.base(type_) <= Base.e5m2_t else i64(1)


def pointee_base(e: Emitter, deref: i64, count: i64) -> i64:
    return e.in_memory(e.n.datum(deref, DerefField.type) & 31, count)


def load(e: Emitter) -> None:
    deref, access, count, m = e.source(0), e.index(0), e.n.components(e.node), e.m
    place, base = pointer(e, deref, access), pointee_base(e, deref, count)
    if place.pointee in e.opaque:
        raise e.refuse("it reads an opaque object as a number")
    if (
        place.is_untyped
        and wanted_base(e, e.node) == ACCELERATION_STRUCTURE
        and place.storage == StorageClass.UniformConstant
    ):
        base = ACCELERATION_STRUCTURE
    if (access & Access.atomic) != 0:
        e.result(op.AtomicLoad, base, atomic_operands(e, place, access, base))
        return
    operands = memory_operands(e, deref, place, access, False)
    made = m.begin(op.Load, m.vector(base, count), 1 + len(operands))
    m.word(place.id)
    for operand in operands:
        m.word(operand)
    e.define(made, base, count)


def store(e: Emitter) -> None:
    deref, value, mask, access, m = e.source(0), e.source(1), e.index(0), e.index(1), e.m
    count = e.n.components(value)
    if (e.uses[deref] & Use.zeroed) != 0 and is_only_zeroed(e, e.n.root(deref)):
        return
    place, base = pointer(e, deref, access), pointee_base(e, deref, count)
    if (access & Access.atomic) != 0:
        m.run(op.AtomicStore, [*atomic_operands(e, place, access, base), whole(e, value, base)])
    elif mask == (1 << count) - 1:
        _store(e, place.id, whole(e, value, base), memory_operands(e, deref, place, access, True))
    else:
        # Another invocation may write the other components, so each is stored alone.
        place = place.copy()
        place.alignment = 0
        scalar = pointer_to(e, place.storage, m.vector(base, 1))
        operands = memory_operands(e, deref, place, access, True)
        for component in range(count):
            if ((mask >> component) & 1) != 0:
                if place.is_untyped:
                    raise e.refuse("it stores some components of a vector through an untyped pointer")
                part = m.binary(op.AccessChain, scalar, place.id, m.uint(component))
                if m.is_marked(place.id, NO_MEMBER, Decoration.NonUniform):
                    m.mark(part, NO_MEMBER, Decoration.NonUniform)
                _store(e, part, read(e, value, component, 1, base), operands)


def _store(e: Emitter, pointer_id: i64, value: i64, operands: list[int]) -> None:
    m = e.m
    start(m.code, op.Store, 2 + len(operands))
    m.word(pointer_id)
    m.word(value)
    for operand in operands:
        m.word(operand)


# These two stay undecorated, so that compiled code calls them directly.
INTRINSIC.handles(intr.load_deref)(load)
INTRINSIC.handles(intr.store_deref)(store)


@INTRINSIC.handles(intr.copy_deref)
def copy(e: Emitter) -> None:
    to, from_, m = e.source(0), e.source(1), e.m
    target, source = pointer(e, to, e.index(0)), pointer(e, from_, e.index(1))
    if source.pointee in e.opaque:
        raise e.refuse("it copies an opaque object")
    value = m.compute(op.Load, source.pointee, [source.id, *memory_operands(e, from_, source, e.index(1), False)])
    value = _relaid(e, value, e.n.datum(to, DerefField.type), source.pointee, target.pointee)
    _store(e, target.id, value, memory_operands(e, to, target, e.index(0), True))


def _relaid(e: Emitter, value: i64, type_: i64, given: i64, wanted: i64) -> i64:
    """A value of one of the SPIR-V types that NIR's `type_` has, as one of another."""
    n, m = e.n, e.m
    if given == wanted:
        return value
    if m.minor >= 4:
        return m.unary(op.CopyLogical, wanted, value)
    is_struct = n.base(type_) == Base.struct
    parts: list[int] = []
    for index in range(n.members(type_) if is_struct else n.datum(type_, TypeField.length)):
        at = index if is_struct else i64(0)
        part = m.binary(op.CompositeExtract, m.parts[given][at], value, index)
        inner = n.member(type_, index, MemberField.type) if is_struct else n.datum(type_, TypeField.element)
        parts.append(_relaid(e, part, inner, m.parts[given][at], m.parts[wanted][at]))
        m.check_size()
    return m.compute(op.CompositeConstruct, wanted, parts)


@INTRINSIC.handles(intr.deref_buffer_array_length)
def array_length(e: Emitter) -> None:
    n, m, array = e.n, e.m, e.source(0)
    if not n.is_op(array, Kind.deref, Deref.struct):
        raise e.refuse("its array is not the last member of a block")
    block = pointer(e, n.source(array, 0), e.index(0))
    member = n.datum(array, DerefField.member)
    uint = m.vector(Base.uint, 1)
    if block.is_untyped:
        length = m.compute(op.UntypedArrayLengthKHR, uint, [block.pointee, block.id, member])
    else:
        length = m.binary(op.ArrayLength, uint, block.id, member)
    resized(e, length, Base.uint, 1, n.bits(e.node))


# Atomics


def atomic_operands(e: Emitter, place: Place, access: i64, base: i64) -> list[int]:
    """The pointer, scope and semantics. NIR's atomics order nothing, and are atomic for all that can see the memory."""
    m, is_volatile = e.m, ((access | place.access) & Access.volatile) != 0
    is_local = place.storage == StorageClass.Workgroup or place.storage == StorageClass.TaskPayloadWorkgroupEXT
    if bits_in(base) == 64 and not is_float(base):
        m.need(Capability.Int64Atomics)
    semantics = MemorySemantics.Volatile if is_volatile and e.has_memory_model else 0
    return [place.id, scope_id(e, Scope.workgroup if is_local else Scope.device), m.uint(semantics)]


def update_atomically(e: Emitter, place: Place, access: i64, base: i64, operation: i64) -> None:
    """The data is the instruction's last source. For a compare and exchange, the one before it is the comparator."""
    last, operands = e.n.sources(e.node) - 1, atomic_operands(e, place, access, base)
    if operation == Atomic.cmpxchg:
        operands += [operands[2], whole(e, e.source(last), base), whole(e, e.source(last - 1), base)]
    else:
        operands.append(whole(e, e.source(last), base))
    if operation >= Atomic.fadd and operation <= Atomic.fmax:
        adding, comparing = _FLOAT_ATOMICS[bits_in(base)]
        scalar = adding if operation == Atomic.fadd else comparing
        e.m.need(scalar if e.n.components(e.node) == 1 else Capability.AtomicFloat16VectorNV)
    if operation != Atomic.xchg and is_float(base) != (Atomic.fadd <= operation <= Atomic.fmax):
        raise e.refuse("its operation does not suit the type of the memory")
    count = e.n.components(e.node)
    e.define(e.m.compute(_ATOMICS[operation], e.m.vector(base, count), operands), base, count)


@INTRINSIC.handles(intr.deref_atomic, intr.deref_atomic_swap)
def atomic(e: Emitter) -> None:
    deref, access = e.source(0), e.index(0)
    place = pointer(e, deref, access & ~Access.coherent)  # Every atomic is coherent, whatever its variable says.
    update_atomically(e, place, access, e.n.datum(deref, DerefField.type) & 31, e.index(1))


# Barriers


def _memory_semantics(e: Emitter, semantics: i64, modes: i64) -> i64:
    classes: i64 = 0
    if (modes & _BUFFERS) != 0:
        classes |= MemorySemantics.UniformMemory
    if (modes & (1 << Mode.image)) != 0:
        classes |= MemorySemantics.ImageMemory
    if (modes & (1 << Mode.shared)) != 0 or (modes == (1 << Mode.task_payload)):
        classes |= MemorySemantics.WorkgroupMemory
    if (modes & (1 << Mode.shader_out)) != 0 and e.has_memory_model:  # Without it, a control barrier orders outputs.
        classes |= MemorySemantics.OutputMemory
    acquires, releases = (semantics & Semantics.acq) != 0, (semantics & Semantics.rel) != 0
    if classes == 0 or not (acquires or releases):
        return 0
    if acquires and releases:
        classes |= MemorySemantics.AcquireRelease
    else:
        classes |= MemorySemantics.Acquire if acquires else MemorySemantics.Release
    if e.has_memory_model and releases and (semantics & Semantics.available) != 0:
        classes |= MemorySemantics.MakeAvailable
    if e.has_memory_model and acquires and (semantics & Semantics.visible) != 0:
        classes |= MemorySemantics.MakeVisible
    return classes


def _is_implied_by_interlock(e: Emitter) -> bool:
    n, semantics = e.n, e.index(2)
    if semantics == Semantics.acq:
        return n.is_op(n.before(e.node), Kind.intrinsic, intr.begin_invocation_interlock)
    return semantics == Semantics.rel and n.is_op(n.after(e.node), Kind.intrinsic, intr.end_invocation_interlock)


@INTRINSIC.handles(intr.barrier)
def barrier(e: Emitter) -> None:
    execution, scope, given, m = e.index(0), e.index(1), e.index(2), e.m
    if execution == Scope.none and ((given & Semantics.operand) != 0 or _is_implied_by_interlock(e)):
        return
    semantics = _memory_semantics(e, given, e.index(3)) if scope > Scope.invocation else i64(0)
    if semantics == 0:
        scope = Scope.invocation
    elif scope == Scope.workgroup and e.stage == Stage.tess_ctrl and not e.has_memory_model:
        scope = Scope.device  # This is the nearest that Vulkan allows there.
    if execution != Scope.none:
        opcode = _HALF_BARRIERS.get(given & (Semantics.arrive | Semantics.wait), op.ControlBarrier)
        m.run(opcode, [scope_id(e, execution), scope_id(e, scope), m.uint(semantics)])
    elif semantics != 0:
        m.run(op.MemoryBarrier, [scope_id(e, scope), m.uint(semantics)])
