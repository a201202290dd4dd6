"""A kernel's vector loads and stores, generic pointers, opaque types and copies by a whole work-group."""

from nir import types
from nir.builder import BOOL, FROM_TEXT, Def, bits_of, components_of, shape
from nir.enums import Base, Deref, Mode, Scope, Semantics
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.slots import Slot
from vtn.core import float_controls
from vtn.core.dispatch import ANYWHERE, CORE, IN_MODULE, OPENCL
from vtn.core.ids import Is
from vtn.core.leaves import null_leaf
from vtn.core.numbers import resize, resize_float
from vtn.core.translator import Translator
from vtn.core.types import NO_TYPE, Kind, Type, opaque_scalar
from vtn.core.values import next_pointer
from vtn.handlers.arithmetic.conversions import DEFAULT_ROUNDING, convert_with_intrinsic
from vtn.handlers.groups.workgroups import counted_loop, expect_workgroup_scope, system_value
from vtn.handlers.memory.barriers import barrier
from vtn.handlers.types.basic import define_type
from vtn.spirv.generated import op
from vtn.spirv.generated import opencl as cl
from vtn.spirv.generated.enums import FPRoundingMode, MemorySemantics
from vtn.tables.rules import Form

_HALVES = 1  # The memory holds halves.
_ALIGNED = 2  # A vector of three takes the room of four.
_COUNTED = 4  # The number of components follows.
_ROUNDED = 8  # A rounding mode follows.
_PRIVATE = (1 << Mode.function_temp) | (1 << Mode.shader_temp)


def _element(t: Translator, pointer: Def, stride: int, index: Def) -> Def:
    return t.b.deref_array(t.b.deref_cast(pointer, 0, 0, stride), index, Deref.ptr_as_array)


def _next_components(t: Translator, count: int) -> tuple[list[Def], Type, int]:
    """The next operands are an offset, in vectors, and a pointer to scalars. Gives derefs, their type and access."""
    offset, pointer, b = t.ssa(), next_pointer(t), t.b
    scalar, access, bits = t.operand_type().element, t.operand_access(), bits_of(pointer)
    if scalar.kind != Kind.scalar or (t.argument & _HALVES and scalar.base != Base.float16_t):
        raise t.unexpected(t.operand, "a pointer to halves" if t.argument & _HALVES else "a pointer to scalars")
    room = 4 if count == 3 and t.argument & _ALIGNED else count
    first = b.alu2(alu.imul, resize(t, offset, bits, False), b.imm(room, bits))
    indices = [b.alu2(alu.iadd, first, b.imm(component, bits)) for component in range(count)]
    return [_element(t, pointer, scalar.size, index) for index in indices], scalar, access


def load_vector(t: Translator) -> None:
    t.expect_result(Kind.vector if t.argument & _COUNTED and t.type.length > 1 else Kind.scalar)
    derefs, scalar, access = _next_components(t, t.type.length)
    if t.argument & _COUNTED and t.word() != t.type.length:
        raise t.invalid("the number of components is not that of the result's type")
    value = t.b.vec([t.b.load_deref(deref, scalar.shape, access) for deref in derefs])
    if t.argument & _HALVES:
        float_controls.apply(t, t.type)
        value = resize_float(t, value, t.type.bits())
    t.define(value)


OPENCL.add(
    load_vector,
    {
        cl.vloadn: _COUNTED,
        cl.vload_half: _HALVES,
        cl.vload_halfn: _HALVES | _COUNTED,
        cl.vloada_halfn: _HALVES | _COUNTED | _ALIGNED,
    },
)


def store_vector(t: Translator) -> None:
    value, type_ = t.ssa(), t.operand_type()
    derefs, _, access = _next_components(t, components_of(value))
    if t.argument & _HALVES:
        float_controls.apply(t, type_)
        rounding = t.word() if t.argument & _ROUNDED else DEFAULT_ROUNDING
        if rounding > FPRoundingMode.RTN:
            raise t.invalid(f"unknown rounding mode {rounding}")
        if rounding == DEFAULT_ROUNDING:
            value = resize_float(t, value, 16)
        else:
            value = convert_with_intrinsic(t, value, type_.base, Base.float16_t, rounding, False)
    for component, deref in enumerate(derefs):
        t.b.store_deref(deref, t.b.channel(value, component), access)


OPENCL.add(
    store_vector,
    {
        cl.vstoren: 0,
        cl.vstore_half: _HALVES,
        cl.vstore_halfn: _HALVES,
        cl.vstore_half_r: _HALVES | _ROUNDED,
        cl.vstore_halfn_r: _HALVES | _ROUNDED,
        cl.vstorea_halfn: _HALVES | _ALIGNED,
        cl.vstorea_halfn_r: _HALVES | _ALIGNED | _ROUNDED,
    },
)


def prefetch(t: Translator) -> None:
    """It is only a hint."""


OPENCL.add(prefetch, cl.prefetch)


# Generic pointers


def _recast(t: Translator, pointer: Def) -> Def:
    t.expect_result(Kind.pointer)
    t.ids.add_access(t.id, t.operand_access())
    return t.b.deref_cast(pointer, t.type.mode, t.type.element.word, t.type.stride)


def cast_pointer(t: Translator) -> None:
    t.define(_recast(t, next_pointer(t)))


CORE.add(cast_pointer, op.PtrCastToGeneric, op.GenericCastToPtr)


def _points_into(t: Translator, pointer: Def, mode: int) -> Def:
    return t.b.intrinsic(intr.deref_mode_is, BOOL, [pointer], [_PRIVATE if mode == Mode.function_temp else 1 << mode])


def cast_pointer_checked(t: Translator) -> None:
    pointer = next_pointer(t)
    cast = _recast(t, pointer)
    t.define(t.b.alu3(alu.bcsel, _points_into(t, pointer, t.type.mode), cast, null_leaf(t, t.type)))


CORE.add(cast_pointer_checked, op.GenericCastToPtrExplicit)


def memory_semantics(t: Translator) -> None:
    pointer, b = next_pointer(t), t.b
    shared = b.alu3(alu.bcsel, _points_into(t, pointer, Mode.shared), b.imm(MemorySemantics.WorkgroupMemory), b.imm(0))
    is_global = _points_into(t, pointer, Mode.global_)
    t.define(b.alu3(alu.bcsel, is_global, b.imm(MemorySemantics.CrossWorkgroupMemory), shared))


CORE.add(memory_semantics, op.GenericPtrMemSemantics)


# Types


def opaque(t: Translator) -> None:
    """Only pointers to it are used, so a struct of no members will do."""
    type_ = Type(Kind.struct, t.b.start_struct_type(t.string() | FROM_TEXT, 0), NO_TYPE)
    type_.leaves = 0
    define_type(t, type_)


CORE.add(opaque, op.TypeOpaque, where=IN_MODULE)


def event(t: Translator) -> None:
    """A copy is done when it is started, so an event holds nothing. It has the size of a pointer."""
    define_type(t, opaque_scalar(t.pointer & 255, Form.other, 0))


CORE.add(event, op.TypeEvent, where=IN_MODULE)


def size_of(t: Translator) -> None:
    id_ = t.next_id()
    type_ = t.ids.type_of(id_)
    if t.ids.sort_of(id_) != Is.type:
        if type_.kind != Kind.pointer:
            raise t.unexpected(id_, "a pointer")
        type_ = type_.element
    t.expect_result(Kind.scalar)
    t.define(t.b.splat(t.type.shape, type_.size))


CORE.add(size_of, op.SizeOf, where=ANYWHERE)


# Copies


def copy_together(t: Translator) -> None:
    """The work-items share out the elements. The stride is for the side that is not in local memory."""
    expect_workgroup_scope(t)
    target, target_type, source, b = next_pointer(t), t.operand_type(), next_pointer(t), t.b
    bits, size = bits_of(target), target_type.element.size
    untyped_size = 0
    if t.argument == op.UntypedGroupAsyncCopyKHR:
        byte = types.vector(Base.uint8_t, 1)
        target, source = b.deref_cast(target, target_type.mode, byte), b.deref_cast(source, t.operand_type().mode, byte)
        untyped_size = resize(t, t.ssa(), bits, False)
    count, stride = resize(t, t.ssa(), bits, False), resize(t, t.ssa(), bits, False)
    sizes = system_value(t, Slot.SYSTEM_VALUE_WORKGROUP_SIZE, types.vector(Base.uint, 3), shape(32, 3))
    items = b.alu2(alu.imul, b.alu2(alu.imul, b.channel(sizes, 0), b.channel(sizes, 1)), b.channel(sizes, 2))
    first = system_value(t, Slot.SYSTEM_VALUE_LOCAL_INVOCATION_INDEX)
    with counted_loop(t, resize(t, first, bits, False), count, resize(t, items, bits, False)) as index:
        strided = b.alu2(alu.imul, index, stride)
        to, from_ = (index, strided) if target_type.mode == Mode.shared else (strided, index)
        sides = (target, to), (source, from_)
        if untyped_size:
            starts = [_element(t, pointer, 1, b.alu2(alu.imul, at, untyped_size)) for pointer, at in sides]
            b.intrinsic(intr.memcpy_deref, 0, [*starts, untyped_size], [0, 0])
        else:
            b.intrinsic(intr.copy_deref, 0, [_element(t, pointer, size, at) for pointer, at in sides], [0, 0])
    t.define(t.ssa())


CORE.add(copy_together, op.GroupAsyncCopy, op.UntypedGroupAsyncCopyKHR)


def wait_for_copies(t: Translator) -> None:
    expect_workgroup_scope(t)
    barrier(
        t, Scope.workgroup, Scope.workgroup, Semantics.acq | Semantics.rel, (1 << Mode.shared) | (1 << Mode.global_)
    )


CORE.add(wait_for_copies, op.GroupWaitEvents)
