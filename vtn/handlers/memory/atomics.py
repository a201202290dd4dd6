"""Atomic operations on memory and on texels."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from nir.builder import Def, bits_of
from nir.enums import Access, Atomic, Base, Mode, Scope
from nir.generated import intr
from nir.generated import op as alu
from vtn.core.dispatch import CORE
from vtn.core.ids import Is
from vtn.core.matching import match_type
from vtn.core.signatures import Signature
from vtn.core.translator import Translator
from vtn.core.types import Kind
from vtn.core.uses import use_capability
from vtn.core.values import deref_of, next_of_type
from vtn.handlers.images.storage import load_texel, start_texel_access, store_texel, texel_of
from vtn.handlers.memory.barriers import (
    ACQUIRING,
    RELEASING,
    barrier,
    modes_of,
    next_memory_scope,
    next_semantics,
    ordering_of,
    own_modes,
)
from vtn.handlers.memory.counters import update_counter
from vtn.handlers.memory.operands import expect_writable
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability, MemorySemantics, StorageClass
from vtn.tables.rules import ANY, AS_RESULT, FLOAT, FLOATS, INT32, INT_SCALAR, INTEGER, POINTER, SCALAR, VALUES

# A row has an `Atomic` and then one of these, which say how its data comes.
_GIVEN: Final = 0
_NEGATED: Final = 1
_ONE: Final = 2
_MINUS_ONE: Final = 3


@final
@mypyc_attr(free_list_len=1)
class _Target:
    """The pointer, scope and semantics that every atomic starts with. Releasing comes before it, acquiring after."""

    def __init__(self, t: Translator) -> None:
        id_ = t.next_id()
        pointer = t.ids.type_of(id_)
        if pointer.kind != Kind.pointer or pointer.element.shape == 0:
            raise t.unexpected(id_, "a pointer to a scalar or vector")
        if (pointer.storage == StorageClass.Function and not t.kernel) or pointer.storage == StorageClass.Private:
            t.warn(f"an atomic cannot work on a {pointer.describe()}, which only one invocation sees")
        if t.opcode() != op.AtomicLoad:
            expect_writable(t, id_, pointer)
        if pointer.element.is_integer() and pointer.element.bits() == 64:
            use_capability(t, Capability.Int64Atomics, "an atomic on 64 bits")
        if t.id != 0 and t.type.base != Base.bool:
            match_type(t, t.type, pointer.element, "the result")
        self.id = id_
        self.type = pointer.element
        self.is_counter = pointer.storage == StorageClass.AtomicCounter
        self.deref: Def = deref_of(t, id_) if t.ids.sort_of(id_) != Is.texel else i64(0)
        self.scope = next_memory_scope(t)
        semantics = next_semantics(t)
        self.ordering = ordering_of(semantics)
        mode = i64(Mode.ssbo) if self.is_counter else pointer.mode if self.deref != 0 else i64(Mode.image)
        self.modes = modes_of(t, semantics) | own_modes(mode)
        volatile = Access.volatile if (semantics & MemorySemantics.Volatile) != 0 else 0
        self.access: i64 = t.ids.access_of(id_) | Access.coherent | volatile

    def release(self, t: Translator) -> None:
        barrier(t, Scope.none, self.scope, self.ordering & RELEASING, self.modes)
        if t.options.keep_undefined and self.scope < Scope.queue_family and not self.is_counter:
            # NIR's atomics have no scope, so a barrier that orders nothing gives it.
            t.b.intrinsic(intr.barrier, 0, [], [Scope.none, self.scope, 0, 0])

    def acquire(self, t: Translator) -> None:
        barrier(t, Scope.none, self.scope, self.ordering & ACQUIRING, self.modes)

    def update(self, t: Translator, operation: i64, compare: Def, data: Def) -> Def:
        """`compare` is 0 but for a compare and exchange."""
        b, count = t.b, 1 if compare == 0 else 2
        self.release(t)
        if self.is_counter:
            old = update_counter(t, self.deref, operation, compare, data)
            self.acquire(t)
            return old
        if self.deref != 0:
            made = b.start_intrinsic(
                intr.deref_atomic if compare == 0 else intr.deref_atomic_swap, self.type.shape, 1 + count
            )
            b.source(self.deref)
        else:
            intrinsic = intr.image_deref_atomic if compare == 0 else intr.image_deref_atomic_swap
            made = start_texel_access(t, texel_of(t, self.id), intrinsic, self.type.shape, count)
        if compare != 0:
            b.source(compare)
        b.source(data)
        if self.deref == 0:
            texel_of(t, self.id).add_indices(t)
        b.word(self.access)
        b.word(operation)
        self.acquire(t)
        return made

    def store(self, t: Translator, value: Def) -> None:
        if self.is_counter:
            self.update(t, Atomic.xchg, 0, value)
            return
        self.release(t)
        if self.deref != 0:
            t.b.store_deref(self.deref, value, self.access | Access.atomic)
        else:
            store_texel(t, texel_of(t, self.id), value, self.type.base, t.b.imm(0), self.access | Access.atomic)
        self.acquire(t)


def load(t: Translator) -> None:
    target = _Target(t)
    target.release(t)
    access, type_ = target.access | Access.atomic, target.type
    if target.is_counter:
        t.define(t.b.intrinsic(intr.atomic_counter_read_deref, type_.shape, [target.deref]))
    elif target.deref != 0:
        t.define(t.b.load_deref(target.deref, type_.shape, access))
    else:
        texel = texel_of(t, target.id)
        t.define(load_texel(t, texel, intr.image_deref_load, type_.shape, type_.base, t.b.imm(0), access))
    target.acquire(t)


CORE.add(load, op.AtomicLoad, takes=Signature(SCALAR & (INTEGER | FLOAT), POINTER, INT32, INT32))


def store(t: Translator) -> None:
    target = _Target(t)
    target.store(t, next_of_type(t, target.type))


CORE.add(store, op.AtomicStore, takes=Signature(ANY, POINTER, INT32, INT32, SCALAR & (INTEGER | FLOAT)))


_FLOAT_ADDS: Final = {
    16: Capability.AtomicFloat16AddEXT,
    32: Capability.AtomicFloat32AddEXT,
    64: Capability.AtomicFloat64AddEXT,
}
_FLOAT_EXTREMES: Final = {
    16: Capability.AtomicFloat16MinMaxEXT,
    32: Capability.AtomicFloat32MinMaxEXT,
    64: Capability.AtomicFloat64MinMaxEXT,
}


def _use_float_atomic(t: Translator) -> None:
    needed = (_FLOAT_ADDS if t.argument == Atomic.fadd else _FLOAT_EXTREMES)[t.type.bits()]
    use_capability(t, Capability.AtomicFloat16VectorNV if t.type.kind == Kind.vector else needed, "this atomic")


def update(t: Translator) -> None:
    target, form = _Target(t), t.second
    if t.type.is_float() and t.argument != Atomic.xchg:
        _use_float_atomic(t)
    if form == _GIVEN:
        data = t.ssa()
    elif form == _NEGATED:
        data = t.b.alu1(alu.ineg, t.ssa())
    else:
        data = t.b.splat(target.type.shape, 1 if form == _ONE else -1)
    t.define(target.update(t, t.argument, 0, data))


_UPDATES: Final = (POINTER, INT32, INT32, AS_RESULT)
CORE.add(update, {op.AtomicExchange: Atomic.xchg}, takes=Signature(VALUES & (INTEGER | FLOAT), *_UPDATES))
CORE.add(
    update,
    {
        op.AtomicIAdd: Atomic.iadd,
        op.AtomicISub: (Atomic.iadd, _NEGATED),
        op.AtomicIIncrement: (Atomic.iadd, _ONE),
        op.AtomicIDecrement: (Atomic.iadd, _MINUS_ONE),
        op.AtomicSMin: Atomic.imin,
        op.AtomicUMin: Atomic.umin,
        op.AtomicSMax: Atomic.imax,
        op.AtomicUMax: Atomic.umax,
        op.AtomicAnd: Atomic.iand,
        op.AtomicOr: Atomic.ior,
        op.AtomicXor: Atomic.ixor,
    },
    takes=Signature(INT_SCALAR, *_UPDATES),
)
CORE.add(
    update,
    {op.AtomicFAddEXT: Atomic.fadd, op.AtomicFMinEXT: Atomic.fmin, op.AtomicFMaxEXT: Atomic.fmax},
    takes=Signature(FLOATS, *_UPDATES),
)


def compare_exchange(t: Translator) -> None:
    target = _Target(t)
    next_semantics(t)  # The semantics of a failure are no stronger.
    data, compare = t.ssa(), t.ssa()
    t.define(target.update(t, Atomic.cmpxchg, compare, data))


CORE.add(
    compare_exchange,
    op.AtomicCompareExchange,
    op.AtomicCompareExchangeWeak,
    takes=Signature(INT_SCALAR, POINTER, INT32, INT32, INT32, AS_RESULT, AS_RESULT),
)


def set_flag(t: Translator) -> None:
    target, b = _Target(t), t.b
    old = target.update(t, Atomic.cmpxchg, b.splat(target.type.shape, 0), b.splat(target.type.shape, -1))
    t.define(b.alu2(alu.ine, old, b.imm(0, bits_of(old))))


CORE.add(set_flag, op.AtomicFlagTestAndSet)


def clear_flag(t: Translator) -> None:
    target = _Target(t)
    target.store(t, t.b.splat(target.type.shape, 0))


CORE.add(clear_flag, op.AtomicFlagClear)
