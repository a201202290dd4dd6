"""Operations across a subgroup."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.builder import B32, BOOL, Def, shape_of
from nir.enums import Info, Scope, Stage
from nir.generated import intr
from nir.generated import op as alu
from vtn.core import float_controls
from vtn.core.dispatch import CORE
from vtn.core.numbers import next_word, resize
from vtn.core.signatures import Signature, next_ssa
from vtn.core.translator import Translator
from vtn.core.uses import use
from vtn.handlers.groups.workgroups import broadcast, combine
from vtn.handlers.memory.barriers import next_scope
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import GroupOperation
from vtn.tables.enablers import Enablers
from vtn.tables.rules import (
    ANY,
    AS_RESULT,
    BITS_32,
    BOOL_SCALAR,
    BOOLS,
    FLOATS,
    INT32,
    INT_SCALAR,
    INTS,
    IVEC4,
    OF_4,
    SCALAR,
    UINTS,
    UNSIGNED,
    VALUES,
    VECTOR,
)

_UNSCOPED: Final = 1  # As a row's second argument, it says that the instruction has no scope operand.
_OPERATIONS: Final = Enablers("GroupOperation")
_SCOPE: Final = INT32
_BALLOT: Final = VECTOR & UNSIGNED & BITS_32 & OF_4
_LANE: Final = SCALAR & UNSIGNED
QUAD_SWAPS: Final = [intr.quad_swap_horizontal, intr.quad_swap_vertical, intr.quad_swap_diagonal]
BIT_COUNTS: Final = [intr.ballot_bit_count_reduce, intr.ballot_bit_count_inclusive, intr.ballot_bit_count_exclusive]


def _start(t: Translator) -> i64:
    """Read the scope, and give the row's argument."""
    if t.second != _UNSCOPED and next_scope(t) != Scope.subgroup:
        raise t.untranslatable("NIR has this operation for a subgroup alone")
    return t.argument


def _spans_workgroup(t: Translator) -> bool:
    """Whether the scope is the workgroup, as only a kernel or a compute shader may say. If so, it has been read."""
    opcode = t.opcode()
    is_uniform = opcode <= op.GroupSMax or opcode >= op.GroupIMulKHR
    if t.second == _UNSCOPED or not (t.kernel or (is_uniform and t.stage == Stage.compute)):
        return False
    if next_scope(t) == Scope.workgroup:
        return True
    t.at -= 4
    return False


def _combine_workgroup(t: Translator, value: Def, reduction: i64, operation: i64) -> None:
    t.define(combine(t, value, t.operand_type(), reduction, operation))


def _across(t: Translator, intrinsic: i64, result: i64, value: Def, second: Def = 0) -> Def:
    b = t.b
    made = b.start_intrinsic(intrinsic, result, 2 if second != 0 else 1)
    b.source(value)
    if second != 0:
        b.source(second)
    return made


def elect(t: Translator) -> None:
    t.define(t.b.start_intrinsic(_start(t), BOOL, 0))


CORE.add(elect, {op.GroupNonUniformElect: intr.elect}, takes=Signature(BOOL_SCALAR, _SCOPE))


def of_value(t: Translator) -> None:
    if (t.argument == intr.vote_all or t.argument == intr.vote_any) and _spans_workgroup(t):
        _combine_workgroup(t, t.ssa(), alu.iand if t.argument == intr.vote_all else alu.ior, GroupOperation.Reduce)
        return
    t.define(_across(t, _start(t), t.type.shape, t.ssa()))


CORE.add(
    of_value,
    {
        op.GroupNonUniformAll: intr.vote_all,
        op.GroupNonUniformAny: intr.vote_any,
        op.GroupAll: intr.vote_all,
        op.GroupAny: intr.vote_any,
    },
    takes=Signature(BOOL_SCALAR, _SCOPE, BOOL_SCALAR),
)
CORE.add(
    of_value,
    {
        op.SubgroupAllKHR: (intr.vote_all, _UNSCOPED),
        op.SubgroupAnyKHR: (intr.vote_any, _UNSCOPED),
        op.GroupNonUniformQuadAllKHR: (intr.quad_vote_all, _UNSCOPED),
        op.GroupNonUniformQuadAnyKHR: (intr.quad_vote_any, _UNSCOPED),
    },
    takes=Signature(BOOL_SCALAR, BOOL_SCALAR),
)
CORE.add(of_value, {op.GroupNonUniformBallot: intr.ballot}, takes=Signature(_BALLOT, _SCOPE, BOOL_SCALAR))
CORE.add(of_value, {op.SubgroupBallotKHR: (intr.ballot, _UNSCOPED)}, takes=Signature(IVEC4, BOOL_SCALAR))
CORE.add(
    of_value, {op.GroupNonUniformInverseBallot: intr.inverse_ballot}, takes=Signature(BOOL_SCALAR, _SCOPE, _BALLOT)
)
CORE.add(
    of_value, {op.GroupNonUniformBroadcastFirst: intr.read_first_invocation}, takes=Signature(VALUES, _SCOPE, AS_RESULT)
)
CORE.add(
    of_value,
    {op.SubgroupFirstInvocationKHR: (intr.read_first_invocation, _UNSCOPED)},
    takes=Signature(VALUES, AS_RESULT),
)


def all_equal(t: Translator) -> None:
    _start(t)
    value = t.ssa()
    t.define(_across(t, intr.vote_feq if t.operand_type().is_float() else intr.vote_ieq, BOOL, value))


CORE.add(all_equal, op.GroupNonUniformAllEqual, takes=Signature(BOOL_SCALAR, _SCOPE, VALUES))
CORE.add(all_equal, {op.SubgroupAllEqualKHR: (0, _UNSCOPED)}, takes=Signature(BOOL_SCALAR, VALUES))


def of_value_and_lane(t: Translator) -> None:
    if t.argument == intr.read_invocation and _spans_workgroup(t):
        t.define(broadcast(t, t.ssa(), t.operand_type(), next_word(t)))
        return
    intrinsic = _start(t)
    if intrinsic == intr.quad_broadcast:
        _require_full_quads(t)
    t.define(_across(t, intrinsic, t.type.shape, t.ssa(), next_word(t)))


CORE.add(
    of_value_and_lane,
    {
        op.GroupNonUniformBroadcast: intr.read_invocation,
        op.GroupNonUniformShuffle: intr.shuffle,
        op.GroupNonUniformShuffleXor: intr.shuffle_xor,
        op.GroupNonUniformShuffleUp: intr.shuffle_up,
        op.GroupNonUniformShuffleDown: intr.shuffle_down,
        op.GroupNonUniformQuadBroadcast: intr.quad_broadcast,
    },
    takes=Signature(VALUES, _SCOPE, AS_RESULT, _LANE),
)
CORE.add(of_value_and_lane, {op.GroupBroadcast: intr.read_invocation}, takes=Signature(VALUES, _SCOPE, AS_RESULT, INTS))
CORE.add(
    of_value_and_lane,
    {
        op.SubgroupReadInvocationKHR: (intr.read_invocation, _UNSCOPED),
        op.SubgroupShuffleINTEL: (intr.shuffle, _UNSCOPED),
        op.SubgroupShuffleXorINTEL: (intr.shuffle_xor, _UNSCOPED),
    },
    takes=Signature(VALUES, AS_RESULT, INT_SCALAR),
)
CORE.add(
    of_value_and_lane,
    {op.GroupNonUniformBallotBitExtract: intr.ballot_bitfield_extract},
    takes=Signature(BOOL_SCALAR, _SCOPE, _BALLOT, _LANE),
)


def _require_full_quads(t: Translator) -> None:
    if t.stage == Stage.fragment:
        t.b.set_info(Info.require_full_quads, 1)


def quad_swap(t: Translator) -> None:
    _start(t)
    value, direction = t.ssa(), t.literal()
    if direction >= len(QUAD_SWAPS):
        raise t.invalid(f"the direction is {direction}, expected 0, 1 or 2")
    _require_full_quads(t)
    t.define(_across(t, QUAD_SWAPS[direction], shape_of(value), value))


CORE.add(quad_swap, {op.GroupNonUniformQuadSwap: 0}, takes=Signature(VALUES, _SCOPE, AS_RESULT, INT_SCALAR))


def _next_cluster_size(t: Translator) -> i64:
    size = t.literal()
    if size == 0 or (size & (size - 1)) != 0:
        raise t.invalid(f"the cluster size is {size}, expected a power of two")
    return size


def rotate(t: Translator) -> None:
    intrinsic, value, delta = _start(t), t.ssa(), next_word(t)
    cluster_size = _next_cluster_size(t) if t.more() else i64(0)
    t.define(_across(t, intrinsic, shape_of(value), value, delta))
    t.b.word(cluster_size)


CORE.add(
    rotate, {op.GroupNonUniformRotateKHR: intr.rotate}, takes=Signature(VALUES, _SCOPE, AS_RESULT, _LANE, INT_SCALAR)
)


def count_ballot(t: Translator) -> None:
    intrinsic = _start(t)
    if intrinsic == intr.ballot_bit_count_reduce:
        operation = t.word()
        if operation >= len(BIT_COUNTS):
            raise t.invalid("the operation must be Reduce, InclusiveScan or ExclusiveScan")
        intrinsic = BIT_COUNTS[operation]
    t.define(resize(t, _across(t, intrinsic, B32, t.ssa()), t.type.bits(), False))


CORE.add(
    count_ballot,
    {op.GroupNonUniformBallotFindLSB: intr.ballot_find_lsb, op.GroupNonUniformBallotFindMSB: intr.ballot_find_msb},
    takes=Signature(_LANE, _SCOPE, _BALLOT),
)
CORE.add(
    count_ballot,
    {op.GroupNonUniformBallotBitCount: intr.ballot_bit_count_reduce},
    takes=Signature(_LANE, _SCOPE, ANY, _BALLOT),
)


# Each has the rule for its values, NIR's opcode, and the instructions that reduce with it.
_REDUCTIONS: Final = [
    (INTS, alu.iadd, [op.GroupNonUniformIAdd, op.GroupIAdd, op.GroupIAddNonUniformAMD]),
    (FLOATS, alu.fadd, [op.GroupNonUniformFAdd, op.GroupFAdd, op.GroupFAddNonUniformAMD]),
    (INTS, alu.imul, [op.GroupNonUniformIMul, op.GroupIMulKHR]),
    (FLOATS, alu.fmul, [op.GroupNonUniformFMul, op.GroupFMulKHR]),
    (INTS, alu.imin, [op.GroupNonUniformSMin, op.GroupSMin, op.GroupSMinNonUniformAMD]),
    (UINTS, alu.umin, [op.GroupNonUniformUMin, op.GroupUMin, op.GroupUMinNonUniformAMD]),
    (FLOATS, alu.fmin, [op.GroupNonUniformFMin, op.GroupFMin, op.GroupFMinNonUniformAMD]),
    (INTS, alu.imax, [op.GroupNonUniformSMax, op.GroupSMax, op.GroupSMaxNonUniformAMD]),
    (UINTS, alu.umax, [op.GroupNonUniformUMax, op.GroupUMax, op.GroupUMaxNonUniformAMD]),
    (FLOATS, alu.fmax, [op.GroupNonUniformFMax, op.GroupFMax, op.GroupFMaxNonUniformAMD]),
    (INTS, alu.iand, [op.GroupNonUniformBitwiseAnd, op.GroupBitwiseAndKHR]),
    (INTS, alu.ior, [op.GroupNonUniformBitwiseOr, op.GroupBitwiseOrKHR]),
    (INTS, alu.ixor, [op.GroupNonUniformBitwiseXor, op.GroupBitwiseXorKHR]),
    (BOOLS, alu.iand, [op.GroupNonUniformLogicalAnd, op.GroupLogicalAndKHR]),
    (BOOLS, alu.ior, [op.GroupNonUniformLogicalOr, op.GroupLogicalOrKHR]),
    (BOOLS, alu.ixor, [op.GroupNonUniformLogicalXor, op.GroupLogicalXorKHR]),
]


PARTITIONED: Final = {
    GroupOperation.PartitionedReduceEXT: intr.partitioned_reduce,
    GroupOperation.PartitionedInclusiveScanEXT: intr.partitioned_inclusive_scan,
    GroupOperation.PartitionedExclusiveScanEXT: intr.partitioned_exclusive_scan,
}


def _reduce_partitioned(t: Translator, operation: i64, reduction: i64, value: Def) -> None:
    """The next operand is the ballot of the invocation's partition."""
    if operation not in PARTITIONED:
        raise t.invalid(f"unknown group operation {operation}")
    t.define(t.b.intrinsic(PARTITIONED[operation], shape_of(value), [value, next_ssa(t, IVEC4)], [reduction]))


def reduce(t: Translator) -> None:
    spans_workgroup = _spans_workgroup(t)
    reduction, operation, value = t.argument if spans_workgroup else _start(t), t.word(), t.ssa()
    if operation >= GroupOperation.ClusteredReduce:
        use(t, _OPERATIONS.of(operation))
    if reduction == alu.fadd or reduction == alu.fmul:
        float_controls.apply(t, t.type)
    elif reduction == alu.fmin or reduction == alu.fmax:
        float_controls.apply(t, t.type, float_controls.NAN_AND_INF)
    if spans_workgroup:
        _combine_workgroup(t, value, reduction, operation)
        return
    if operation > GroupOperation.ClusteredReduce:
        _reduce_partitioned(t, operation, reduction, value)
        return
    if operation == GroupOperation.InclusiveScan or operation == GroupOperation.ExclusiveScan:
        scan = intr.inclusive_scan if operation == GroupOperation.InclusiveScan else intr.exclusive_scan
        t.define(_across(t, scan, shape_of(value), value))
        t.b.word(reduction)
        return
    cluster_size = _next_cluster_size(t) if operation == GroupOperation.ClusteredReduce else i64(0)
    t.define(_across(t, intr.reduce, shape_of(value), value))
    t.b.word(reduction)
    t.b.word(cluster_size)


for _values, _reduction, _opcodes in _REDUCTIONS:
    CORE.add(reduce, dict.fromkeys(_opcodes, _reduction), takes=Signature(_values, _SCOPE, ANY, AS_RESULT, more=True))
