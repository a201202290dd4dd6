"""Operations across a whole work-group. NIR has them for a subgroup, so the subgroups meet in shared memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from nir import types
from nir.builder import B32, BOOL, Def, bits_of, components_of, shape, shape_of
from nir.enums import Base, Jump, Mode, Scope, Semantics, VarField
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.slots import Slot
from vtn.core.numbers import resize
from vtn.core.translator import Translator
from vtn.core.types import Type, unsigned
from vtn.handlers.memory.barriers import barrier, next_scope
from vtn.spirv.generated.enums import Capability, GroupOperation

MAX_SUBGROUPS = 256


def expect_workgroup_scope(t: Translator) -> None:
    if next_scope(t) != Scope.workgroup:
        raise t.untranslatable("the instruction is translated for a work-group alone")


def system_value(t: Translator, slot: int, type_: int = types.UINT, result: int = B32) -> Def:
    b = t.b
    variable = b.start_variable(VarField.slot + 1)
    b.member(0, type_, Mode.system)
    for field in range(VarField.flags, VarField.slot + 1):
        b.word(slot if field == VarField.slot else 0)
    return b.load_deref(b.deref_var(variable, t.pointer), result)


def _local(t: Translator, value: Def, type_: int) -> Def:
    deref = t.b.deref_var(t.b.variable(0, type_, Mode.function_temp), t.pointer)
    t.b.store_deref(deref, value)
    return deref


@contextmanager
def counted_loop(t: Translator, start: Def, stop: Def, step: Def) -> Iterator[Def]:
    """What is built inside runs for each index that it gives."""
    b = t.b
    counter = _local(t, start, unsigned(shape_of(start)))
    loop = b.push_loop()
    index = b.load_deref(counter, shape_of(start))
    if_ = b.push_if(b.alu2(alu.uge, index, stop))
    b.jump(Jump.break_)
    b.pop_if(if_)
    yield index
    b.store_deref(counter, b.alu2(alu.iadd, index, step))
    b.pop_loop(loop)


def _wait(t: Translator) -> None:
    barrier(t, Scope.workgroup, Scope.workgroup, Semantics.acq | Semantics.rel, 1 << Mode.shared)


def _publish(t: Translator, condition: Def, deref: Def, value: Def) -> None:
    if_ = t.b.push_if(condition)
    t.b.store_deref(deref, value)
    t.b.pop_if(if_)
    _wait(t)


def _shared(t: Translator, type_: int) -> Def:
    if t.capabilities.has(Capability.WorkgroupMemoryExplicitLayoutKHR):
        raise t.untranslatable("an operation across a workgroup needs shared memory, which the module lays out itself")
    return t.b.deref_var(t.b.variable(t.b.string(b"group_scratch"), type_, Mode.shared), t.pointer)


def broadcast(t: Translator, value: Def, type_: Type, local_id: Def) -> Def:
    b, count = t.b, components_of(local_id)
    ids = system_value(t, Slot.SYSTEM_VALUE_LOCAL_INVOCATION_ID, types.vector(Base.uint, 3), shape(32, 3))
    wanted = [b.channel(local_id, axis) if axis < count else b.imm(0) for axis in range(3)]
    scratch = _shared(t, type_.word)
    _publish(t, b.alu2(alu.ball_iequal3, ids, b.vec(wanted)), scratch, value)
    result = b.load_deref(scratch, shape_of(value))
    _wait(t)
    return result


def combine(t: Translator, value: Def, type_: Type, reduction: int, operation: int) -> Def:
    """Each subgroup publishes its total, and each invocation folds those of all subgroups, or of the earlier ones."""
    if operation > GroupOperation.ExclusiveScan:
        raise t.invalid("a work-group operation must be Reduce, InclusiveScan or ExclusiveScan")
    b, result = t.b, shape_of(value)
    totals = _shared(t, b.array_type(type_.word, MAX_SUBGROUPS, type_.size if t.kernel else 0))
    subgroup = system_value(t, Slot.SYSTEM_VALUE_SUBGROUP_ID)

    def total_of(index: Def) -> Def:
        return b.deref_array(totals, resize(t, index, bits_of(totals), False))

    total = b.intrinsic(intr.reduce, result, [value], [reduction, 0])
    _publish(t, b.intrinsic(intr.elect, BOOL, []), total_of(subgroup), total)
    scan = intr.inclusive_scan if operation == GroupOperation.InclusiveScan else intr.exclusive_scan
    own, stop = b.intrinsic(scan, result, [value], [reduction]), subgroup
    if operation == GroupOperation.Reduce:  # The first lane's exclusive scan is the identity.
        own = b.intrinsic(intr.read_first_invocation, result, [own])
        stop = system_value(t, Slot.SYSTEM_VALUE_NUM_SUBGROUPS)
    running = _local(t, own, type_.word)
    with counted_loop(t, b.imm(0), stop, b.imm(1)) as index:
        b.store_deref(running, b.alu2(reduction, b.load_deref(running, result), b.load_deref(total_of(index), result)))
    _wait(t)
    return b.load_deref(running, result)
