"""Untyped pointers, descriptor heaps and raw access chains.

An instruction that uses an untyped pointer says what it points at. So the pointer is cast, stands in for a typed one,
and the core's handler runs. An untyped variable or chain keeps its pointee, which saves the cast where that agrees.
"""

from nir.builder import Def, bits_of, shape
from nir.enums import IN_BOUNDS, Access, Base, Deref, Descriptor, Mode
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import decorations
from vtn.core.dispatch import ANYWHERE, CORE, IN_MODULE, Overlay, run_core
from vtn.core.ids import Is, Mark
from vtn.core.numbers import resize
from vtn.core.operands import Restoring, stand_in
from vtn.core.signatures import Signature
from vtn.core.translator import LISTS_EVERY_VARIABLE, Translator, remembered
from vtn.core.types import NO_TYPE, Kind, Trait, Type, scalar_type, vector_type
from vtn.core.values import cast, deref_of, expect_pointer, next_pointer
from vtn.handlers.images.storage import define_texel_pointer
from vtn.handlers.memory.variables import define_variable
from vtn.handlers.types.basic import define_type
from vtn.handlers.types.pointers import point_at, pointer_type
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, Decoration, RawAccessChainOperands, StorageClass
from vtn.tables.builtins import HEAPS
from vtn.tables.rules import ANY, INT32, INT_SCALAR, POINTER

_UNTYPED = Overlay(is_late=True)
_HEAP_MODES = (Mode.resource_heap, Mode.sampler_heap)
_BUFFER = shape(32, 2)
_BYTE = scalar_type(Base.uint8_t, 8)
_UINT = scalar_type(Base.uint, 32)


def untyped_pointer(t: Translator) -> None:
    storage = t.word()
    type_ = t.forward_pointers.pop(t.id, None) or pointer_type(t, storage)
    if type_.storage != storage:
        raise t.invalid("the pointer's storage class is not the one that OpTypeForwardPointer gave")
    type_.stride = decorations.operand_or(t, t.id, Decoration.ArrayStride, 0)
    type_.traits |= Trait.untyped
    define_type(t, type_)
    _UNTYPED.apply(t)


CORE.add(untyped_pointer, op.TypeUntypedPointerKHR, where=IN_MODULE)


def _heap_mode(t: Translator, pointer: Type, pointee: Type) -> int:
    """Gives 0 if it is not into a heap. Past a call or a phi, only what is read tells which heap it is."""
    if pointer.mode in _HEAP_MODES:
        return pointer.mode
    is_lost = pointer.storage == StorageClass.UniformConstant and pointer.element is NO_TYPE
    if is_lost and t.capabilities.has(Capability.DescriptorHeapEXT):
        return Mode.sampler_heap if pointee.innermost().kind == Kind.sampler else Mode.resource_heap
    return 0


def _pointer_to(t: Translator, pointer: Type, pointee: Type, heap: int = 0, descriptors: bool = False) -> Type:
    """An untyped pointer like `pointer`, whose pointee is known."""

    def make() -> Type:
        type_ = pointer_type(t, pointer.storage)
        if heap:
            type_.element, type_.mode = pointee, heap
        else:
            point_at(t, type_, pointee)
        if not descriptors:
            type_.traits &= ~Trait.descriptor
        type_.stride = pointee.size if t.kernel else pointer.stride
        type_.traits |= Trait.untyped
        return t.ids.add_type(type_)

    found: Type = remembered(t, (pointer.storage, pointer.stride, pointee, heap, descriptors), make)
    return found


def _is_untyped(t: Translator, id_: int) -> bool:
    type_ = t.ids.type_of(id_)
    return type_.kind == Kind.pointer and (type_.traits & Trait.untyped) != 0 and t.ids.sort_of(id_) != Is.type


def _run_on(t: Translator, opcode: int, id_: int, pointee: Type) -> None:
    """The core's handler, for which a pointer among the operands points at `pointee`."""
    pointer, operands = expect_pointer(t, id_), t.at
    if pointer.element is pointee:
        run_core(t, opcode)
        return
    typed = _pointer_to(t, pointer, pointee, _heap_mode(t, pointer, pointee))
    deref = cast(t, deref_of(t, id_), typed) if t.ids.sort_of(id_) != Is.texel else 0
    with Restoring(t, id_):
        if deref:
            stand_in(t, id_, typed, deref)
        else:
            t.ids.retype(id_, typed)
        t.at = operands
        run_core(t, opcode)


def variable(t: Translator) -> None:
    t.expect_result(Kind.pointer)
    storage, data = t.word(), t.next_type() if t.more() else NO_TYPE
    if storage != t.type.storage:
        raise t.invalid("the variable's storage class is not that of its type")
    if not t.in_function and t.version >= LISTS_EVERY_VARIABLE and not t.ids.has(t.id, Mark.interface):
        t.ids.declare(t.id, Is.other, NO_TYPE, 0)
        return
    heap = HEAPS.get(decorations.operand_or(t, t.id, Decoration.BuiltIn, -1), 0)
    pointer = t.type = _pointer_to(t, t.type, data, heap, descriptors=True)
    if pointer.traits & Trait.descriptor and data.kind == Kind.struct:
        # Its value must be the block's address, as that of any other untyped pointer is, and not a resource index.
        t.type = t.ids.add_type(pointer.pointing_at(data))
        t.type.traits ^= Trait.descriptor | Trait.indirect
    t.ids.mark(t.id, Mark.interface)
    define_variable(t)


CORE.add(variable, op.UntypedVariableKHR, where=ANYWHERE)


_CHAINS = {
    op.UntypedAccessChainKHR: op.AccessChain,
    op.UntypedInBoundsAccessChainKHR: op.InBoundsAccessChain,
    op.UntypedPtrAccessChainKHR: op.PtrAccessChain,
    op.UntypedInBoundsPtrAccessChainKHR: op.InBoundsPtrAccessChain,
}


def _chain_end(t: Translator, type_: Type, skipped: int) -> Type:
    """Where the indices lead. The core's handler reports those that lead nowhere."""
    for index in range(skipped, t.remaining()):
        member = t.literal_of(t.peek_id(index)) if type_.kind == Kind.struct else 0
        type_ = type_.members[member] if member < len(type_.members) else type_.element
    return type_


def access_chain(t: Translator) -> None:
    opcode, base_type, base = t.argument, t.next_type(), t.peek_id()
    steps = opcode in (op.PtrAccessChain, op.InBoundsPtrAccessChain)
    t.expect_result(Kind.pointer)
    pointer, end = t.ids.type_of(base), _chain_end(t, base_type, 2 if steps else 1)
    if pointer.mode in (Mode.ubo, Mode.ssbo) and base_type.kind == Kind.array and base_type.traits & Trait.block:
        if not pointer.traits & Trait.descriptor or (end.kind == Kind.array and end.traits & Trait.block):
            raise t.untranslatable("an untyped chain must choose one of an array of blocks straight from its variable")
        base_pointer = _pointer_to(t, pointer, base_type, descriptors=True)
        t.type = _pointer_to(t, t.type, end, descriptors=True)
        with Restoring(t, base):
            t.ids.retype(base, base_pointer)
            run_core(t, opcode)
        block = deref_of(t, t.id)
        t.ids.redeclare(t.id, Is.value, block)
        t.ids.set_deref(t.id, block)
        t.ids.retype(t.id, _pointer_to(t, t.type, end))
        return
    heap = _heap_mode(t, pointer, base_type)
    t.type = _pointer_to(t, t.type, end, heap, descriptors=(pointer.traits & Trait.descriptor) != 0)
    _run_on(t, opcode, base, base_type)


CORE.add(access_chain, _CHAINS)


def array_length(t: Translator) -> None:
    struct = t.next_type()
    _run_on(t, op.ArrayLength, t.peek_id(), struct)


CORE.add(array_length, op.UntypedArrayLengthKHR)


_READS = (
    *(op.Load, op.AtomicLoad, op.AtomicFAddEXT, op.AtomicFMinEXT, op.AtomicFMaxEXT),
    *range(op.AtomicExchange, op.AtomicXor + 1),
)


def read(t: Translator, opcode: int) -> bool:
    pointer = t.peek_id()
    if not _is_untyped(t, pointer):
        return False
    is_in_heap = _heap_mode(t, t.ids.type_of(pointer), t.type)
    _run_on(t, opcode, pointer, t.type)
    if is_in_heap and t.type.kind == Kind.image:
        t.ids.retype(t.id, _heap_image(t, t.type))
    return True


_UNTYPED.add(read, *_READS)


def write(t: Translator, opcode: int) -> bool:
    pointer = t.peek_id()
    if not _is_untyped(t, pointer):
        return False
    _run_on(t, opcode, pointer, t.ids.type_of(t.peek_id(1 if opcode == op.Store else 3)))
    return True


_UNTYPED.add(write, op.Store, op.AtomicStore)


def use_as_units(t: Translator, opcode: int) -> bool:
    """A matrix's stride counts bytes, and a flag is 32 bits."""
    pointer = t.peek_id()
    if not _is_untyped(t, pointer):
        return False
    is_flag = opcode in (op.AtomicFlagTestAndSet, op.AtomicFlagClear)
    _run_on(t, opcode, pointer, _UINT if is_flag else _BYTE)
    return True


_UNTYPED.add(
    use_as_units, op.CooperativeMatrixLoadKHR, op.CooperativeMatrixStoreKHR, op.AtomicFlagTestAndSet, op.AtomicFlagClear
)


def copy(t: Translator, opcode: int) -> bool:
    target, source = t.peek_id(), t.peek_id(1)
    if _is_untyped(t, target) and _is_untyped(t, source):
        raise t.invalid("one of the two pointers must have a type")
    untyped, typed = (target, source) if _is_untyped(t, target) else (source, target)
    if not _is_untyped(t, untyped):
        return False
    _run_on(t, opcode, untyped, t.ids.type_of(typed).element)
    return True


_UNTYPED.add(copy, op.CopyMemory)


def difference(t: Translator, opcode: int) -> bool:
    pointer = t.peek_id(1)
    if not _is_untyped(t, pointer):
        return False
    _run_on(t, opcode, pointer, _BYTE)  # Bytes count where the pointer's type has no stride.
    return True


_UNTYPED.add(difference, op.PtrDiff)


# Descriptor heaps


def _heap_image(t: Translator, image: Type) -> Type:
    """The same image, on which instructions use the image_heap intrinsics."""

    def make() -> Type:
        type_ = Type(Kind.image, image.word, image.element)
        type_.id, type_.shape, type_.held, type_.traits = (
            image.id,
            image.shape,
            image.held,
            image.traits | Trait.in_heap,
        )
        type_.format, type_.access = image.format, image.access
        return t.ids.add_type(type_)

    found: Type = remembered(t, ("heap image", image), make)
    return found


def buffer_type(t: Translator) -> None:
    if t.word() not in (StorageClass.Uniform, StorageClass.StorageBuffer):
        raise t.invalid("a buffer's storage class must be Uniform or StorageBuffer")
    define_type(t, vector_type(_UINT, 2))


CORE.add(buffer_type, op.TypeBufferEXT, where=IN_MODULE)


def descriptor_size(t: Translator) -> None:
    type_, limits = t.next_type(), t.options.profile.limits
    if type_.kind == Kind.image:
        size, usual = limits.image_descriptor_size, 64
    elif type_.kind == Kind.sampler:
        size, usual = limits.sampler_descriptor_size, 32
    elif type_.traits & Trait.acceleration_structure or (type_.kind == Kind.vector and type_.id != 0):
        size, usual = limits.buffer_descriptor_size, 64
    else:
        raise t.unexpected(t.operand, "the type of a descriptor")
    if t.type.kind != Kind.scalar or not t.type.is_integer():
        raise t.invalid(f"the result's type is {t.type.describe()}, expected an integer")
    if not size:
        t.assume(b"OpConstantSizeOfEXT")
    t.define(t.b.splat(t.type.shape, size or usual))
    t.ids.mark(t.id, Mark.constant | Mark.specialised)


CORE.add(descriptor_size, op.ConstantSizeOfEXT, where=IN_MODULE)


def buffer_pointer(t: Translator) -> None:
    t.expect_result(Kind.pointer)
    descriptor, b = next_pointer(t), t.b
    if t.type.shape != _BUFFER:
        raise t.invalid("the result must point into a Uniform or StorageBuffer")
    if t.type.traits & Trait.descriptor:
        t.type = t.ids.add_type(t.type.pointing_at(t.type.element))
        t.type.traits &= ~Trait.descriptor
    kind = Descriptor.ubo if t.type.mode == Mode.ubo else Descriptor.ssbo
    address = b.intrinsic(intr.load_buffer_ptr_deref, _BUFFER, [descriptor], [t.ids.access_of(t.id), kind])
    t.define_deref(cast(t, address, t.type), Access.non_uniform)


CORE.add(buffer_pointer, op.BufferPointerEXT)


def texel_pointer(t: Translator) -> None:
    image = t.next_type()
    if image.kind != Kind.image:
        raise t.unexpected(t.operand, "an image type")
    deref, pointer, access = next_pointer(t), t.operand_type(), t.operand_access()
    heap = _heap_mode(t, pointer, image)
    if pointer.element is not image:
        deref = cast(t, deref, _pointer_to(t, pointer, image, heap))
    define_texel_pointer(t, deref, _heap_image(t, image) if heap else image, access)


CORE.add(texel_pointer, op.UntypedImageTexelPointerEXT)


# SPV_NV_raw_access_chains


def raw_access_chain(t: Translator) -> None:
    """Checking each component's bounds is also a right way to check each element's."""
    if not t.ids.has(t.peek_id(1), Mark.constant):
        t.warn("the stride of a raw access chain must be a constant")
    base, mode, access, b = next_pointer(t), t.operand_type().mode, t.operand_access(), t.b
    stride, index, offset = (resize(t, t.ssa(), bits_of(base), False) for _ in range(3))
    robustness = t.word() if t.more() else 0
    if robustness > RawAccessChainOperands.RobustnessPerElementNV:
        raise t.invalid(f"the raw access chain operands cannot be {hex(robustness)}")
    offset = b.alu2(alu.iadd, b.alu2(alu.imul, stride, index), offset)
    t.define_deref(cast_at_offset(t, base, mode, offset, t.type.element, 0 if robustness else IN_BOUNDS), access)


CORE.add(raw_access_chain, op.RawAccessChainNV, takes=Signature(POINTER, POINTER, INT_SCALAR, INT32, INT32, ANY))


def cast_at_offset(t: Translator, base: Def, mode: int, offset: Def, type_: Type, flags: int) -> Def:
    """A deref of what lies some bytes after `base`."""
    b = t.b
    array = b.deref_cast(base, mode, remembered(t, "bytes", lambda: b.array_type(_BYTE.word, 0, 1)))
    first = b.deref_array(array, resize(t, offset, bits_of(base), False), Deref.array, flags)
    return b.deref_cast(first, mode, type_.word)
