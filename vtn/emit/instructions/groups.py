"""Operations across a subgroup."""

from nir.enums import Base, Scope
from nir.generated import intr
from nir.generated import op as alu
from nir.tables.opcodes import ALU_OPS
from vtn.core.dispatch import AMD_BALLOT, CORE
from vtn.emit import tables
from vtn.emit.core.emitter import INTRINSIC, Emitter
from vtn.emit.core.module import PAIR, float_base, is_integer, unsigned_base
from vtn.emit.core.target import Needs
from vtn.emit.core.values import floats, integers, is_constant, own_base, resized, unsigned, whole
from vtn.emit.instructions.floats import control
from vtn.handlers.groups import subgroups
from vtn.spirv.generated import amd_shader_ballot, op
from vtn.spirv.generated.enums import Capability, GroupOperation

_PLAIN = (subgroups.elect, subgroups.of_value, subgroups.of_value_and_lane, subgroups.rotate, subgroups.count_ballot)
_FORMS = tables.by_argument(CORE, *_PLAIN)
_ALL_EQUAL = tuple(number for number, _, _ in tables.served(CORE, subgroups.all_equal))
_UNSCOPED = {number for number, _, second in tables.served(CORE, *_PLAIN, subgroups.all_equal) if second}
_REDUCTIONS = tables.by_argument(CORE, subgroups.reduce)
_OPERATIONS = {
    intr.reduce: GroupOperation.Reduce,
    intr.inclusive_scan: GroupOperation.InclusiveScan,
    intr.exclusive_scan: GroupOperation.ExclusiveScan,
    **{intrinsic: operation for operation, intrinsic in subgroups.PARTITIONED.items()},
}
_DYNAMIC_LANES_FROM = 5  # This is a minor version.


def _start(e: Emitter, opcodes: tuple[int, ...]) -> tuple[int, list[int]]:
    """The opcode, and its scope if it has one."""
    opcode = e.m.choose(Needs.opcode, opcodes)
    return opcode, [] if opcode in _UNSCOPED else [e.m.uint(tables.SCOPES[Scope.subgroup])]


def _moved_base(e: Emitter) -> int:
    """Of a value that is only passed between invocations."""
    base = own_base(e, e.source(0))
    if base > PAIR:
        raise e.refuse("its value is no number")
    return base


def _define(e: Emitter, opcodes: tuple[int, ...], base: int, operands: list[int]) -> None:
    opcode, scope = _start(e, opcodes)
    e.result(opcode, base, [*scope, *operands])


@INTRINSIC.handles(
    intr.elect, intr.vote_all, intr.vote_any, intr.quad_vote_all, intr.quad_vote_any, intr.inverse_ballot
)
@INTRINSIC.handles(intr.ballot_bitfield_extract, intr.ballot_find_lsb, intr.ballot_find_msb)
def of_booleans_or_ballots(e: Emitter) -> None:
    operands = [unsigned(e, e.source(index)) for index in range(e.n.sources(e.node))]
    _define(e, _FORMS[e.n.op(e.node)], unsigned_base(e.n.bits(e.node)), operands)


@INTRINSIC.handles(intr.ballot)
def ballot(e: Emitter) -> None:
    if e.n.bits(e.node) != 32 or e.n.components(e.node) > 4:
        raise e.refuse("a ballot of SPIR-V's is four words")
    opcode, scope = _start(e, _FORMS[intr.ballot])
    e.define(e.m.compute(opcode, e.m.vector(Base.uint, 4), [*scope, unsigned(e, e.source(0))]), Base.uint, 4)


@INTRINSIC.handles(*subgroups.BIT_COUNTS)
def count_ballot(e: Emitter) -> None:
    operands = [subgroups.BIT_COUNTS.index(e.n.op(e.node)), unsigned(e, e.source(0))]
    _define(e, _FORMS[intr.ballot_bit_count_reduce], Base.uint, operands)


def _compared(e: Emitter, are_floats: bool) -> int:
    return floats(e, e.source(0)) if are_floats else integers(e, e.source(0))


@INTRINSIC.handles(intr.vote_ieq, intr.vote_feq)
def all_equal(e: Emitter) -> None:
    _define(e, _ALL_EQUAL, Base.bool, [_compared(e, e.n.op(e.node) == intr.vote_feq)])


@INTRINSIC.handles(intr.partition, intr.partition_float)
def partition(e: Emitter) -> None:
    e.result(op.GroupNonUniformPartitionEXT, Base.uint, [_compared(e, e.n.op(e.node) == intr.partition_float)])


@INTRINSIC.handles(intr.read_first_invocation, intr.read_invocation, intr.quad_broadcast, intr.rotate)
@INTRINSIC.handles(intr.shuffle, intr.shuffle_xor, intr.shuffle_up, intr.shuffle_down)
def move(e: Emitter) -> None:
    intrinsic, base = e.n.op(e.node), _moved_base(e)
    opcode, scope = _start(e, _FORMS[intrinsic])
    operands = [whole(e, e.source(0), base), *(unsigned(e, e.source(index)) for index in range(1, e.n.sources(e.node)))]
    if intrinsic == intr.rotate and e.index(0):
        operands.append(e.m.uint(e.index(0)))
    if opcode in (op.GroupNonUniformBroadcast, op.GroupNonUniformQuadBroadcast) and not is_constant(e, e.source(1)):
        e.m.need(Needs.version + _DYNAMIC_LANES_FROM)
    e.has_quad_operation |= intrinsic == intr.quad_broadcast
    e.result(opcode, base, [*scope, *operands])


@INTRINSIC.handles(*subgroups.QUAD_SWAPS)
def swap(e: Emitter) -> None:
    base, direction = _moved_base(e), subgroups.QUAD_SWAPS.index(e.n.op(e.node))
    e.has_quad_operation = True
    _define(e, (op.GroupNonUniformQuadSwap,), base, [whole(e, e.source(0), base), e.m.uint(direction)])


@INTRINSIC.handles(*_OPERATIONS)
def reduce(e: Emitter) -> None:
    m, bits, reduction, operation = e.m, e.n.bits(e.node), e.index(0), _OPERATIONS[e.n.op(e.node)]
    opcodes = tuple(opcode for opcode in _REDUCTIONS.get(reduction, ()) if tables.is_logical(opcode) == (bits == 1))
    if not opcodes:
        raise e.refuse("SPIR-V has no such reduction")
    base = own_base(e, e.source(0))
    is_float = ALU_OPS[reduction].dest.base == "float"
    if is_float or not is_integer(base) or reduction in (alu.umin, alu.umax):
        base = float_base(bits) if is_float else unsigned_base(bits)
    last = [unsigned(e, e.source(1))] if e.n.sources(e.node) == 2 else []
    if operation == GroupOperation.Reduce and e.index(1):
        operation, last = GroupOperation.ClusteredReduce, [m.uint(e.index(1))]
    if operation > GroupOperation.ExclusiveScan:
        m.need(Needs.group_operation + operation)
        opcodes = opcodes[:1]
    elif not m.has(Capability.Groups):
        opcodes = opcodes[:1]
        m.need(Capability.GroupNonUniformArithmetic)
    elif not m.has(Capability.GroupNonUniformArithmetic):
        opcodes = opcodes[:0:-1]  # AMD's work under any control flow, and so stand for the others too.
    _define(e, opcodes, base, [operation, whole(e, e.source(0), base), *last])
    if is_float:
        control(e, e.values[e.node] >> 16, base, base, ALU_OPS[reduction].fp_math)


# Vendors


def _amd(e: Emitter, number: int, base: int, operands: list[int]) -> None:
    count = e.n.components(e.node)
    e.define(e.m.extended(AMD_BALLOT.name.encode(), number, e.m.computed(base, count), operands), base, count)


@INTRINSIC.handles(intr.quad_swizzle_amd, intr.masked_swizzle_amd)
def swizzle(e: Emitter) -> None:
    m, base, is_quad = e.m, _moved_base(e), e.n.op(e.node) == intr.quad_swizzle_amd
    count, bits = (4, 2) if is_quad else (3, 5)
    fields = [m.uint((e.index(0) >> (bits * index)) & ((1 << bits) - 1)) for index in range(count)]
    number = amd_shader_ballot.SwizzleInvocationsAMD if is_quad else amd_shader_ballot.SwizzleInvocationsMaskedAMD
    _amd(
        e,
        number,
        base,
        [whole(e, e.source(0), base), m.constant(op.ConstantComposite, m.vector(Base.uint, count), fields)],
    )


@INTRINSIC.handles(intr.write_invocation_amd)
def write_invocation(e: Emitter) -> None:
    base = _moved_base(e)
    operands = [whole(e, e.source(0), base), whole(e, e.source(1), base), unsigned(e, e.source(2))]
    _amd(e, amd_shader_ballot.WriteInvocationAMD, base, operands)


@INTRINSIC.handles(intr.mbcnt_amd)
def count_lower_bits(e: Emitter) -> None:
    uint = e.m.vector(Base.uint, 1)
    count = e.m.extended(AMD_BALLOT.name.encode(), amd_shader_ballot.MbcntAMD, uint, [unsigned(e, e.source(0))])
    resized(e, e.m.binary(op.IAdd, uint, count, unsigned(e, e.source(1))), Base.uint, 1, 32)
