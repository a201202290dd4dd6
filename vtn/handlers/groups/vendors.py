"""Partitioned subgroups, split barriers, and Intel's shuffles and block transfers."""

from nir.enums import Scope, Semantics
from nir.generated import intr
from vtn.core.dispatch import CORE
from vtn.core.numbers import next_word
from vtn.core.signatures import Signature
from vtn.core.translator import Translator
from vtn.core.values import next_pointer
from vtn.handlers.memory.barriers import modes_of, next_scope, ordering_of
from vtn.spirv.generated import op
from vtn.tables.rules import AS_RESULT, INT32, IVEC4, VALUES


def partition(t: Translator) -> None:
    value = t.ssa()
    t.define(
        t.b.intrinsic(intr.partition_float if t.operand_type().is_float() else intr.partition, t.type.shape, [value])
    )


CORE.add(partition, op.GroupNonUniformPartitionEXT, takes=Signature(IVEC4, VALUES))


def shuffle_across_two(t: Translator) -> None:
    t.define(t.b.intrinsic(t.argument, t.type.shape, [t.ssa(), t.ssa(), next_word(t)]))


CORE.add(
    shuffle_across_two,
    {op.SubgroupShuffleUpINTEL: intr.shuffle_up_intel, op.SubgroupShuffleDownINTEL: intr.shuffle_down_intel},
    takes=Signature(VALUES, AS_RESULT, AS_RESULT, INT32),
)


def read_block(t: Translator) -> None:
    t.define(t.b.intrinsic(intr.load_deref_block_intel, t.type.shape, [next_pointer(t)], [t.operand_access()]))


CORE.add(read_block, op.SubgroupBlockReadINTEL)


def write_block(t: Translator) -> None:
    deref, access = next_pointer(t), t.operand_access()
    t.b.intrinsic(intr.store_deref_block_intel, 0, [deref, t.ssa()], [access])


CORE.add(write_block, op.SubgroupBlockWriteINTEL)


def split_barrier(t: Translator) -> None:
    execution, scope, semantics = next_scope(t), next_scope(t), t.literal()
    ordering, modes = ordering_of(semantics), modes_of(t, semantics)
    if ordering == 0 or modes == 0:
        scope, ordering, modes = Scope.none, 0, 0
    t.b.intrinsic(intr.barrier, 0, [], [execution, scope, ordering | t.argument, modes])


CORE.add(split_barrier, {op.ControlBarrierArriveINTEL: Semantics.arrive, op.ControlBarrierWaitINTEL: Semantics.wait})
