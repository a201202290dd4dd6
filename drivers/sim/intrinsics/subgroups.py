"""Subgroup and quad operations. A subgroup is a run of consecutive lanes, and a quad is a run of four."""

from collections.abc import Callable

import numpy as np

import nir
from drivers.errors import Unsupported
from drivers.formats import Array
from drivers.sim.compiler import Compiler, simulates
from drivers.sim.lanes import ballot_words, bit_patterns, floats, uniform, widen, zeros
from drivers.sim.machine import Machine, Step
from drivers.sim.memory.layout import vector_pattern
from nir.evaluate import DTYPES, prepare


def _function_step(c: Compiler, instr: nir.Intrinsic, function: Callable[..., Array], quad: bool = False) -> Step:
    """`function` takes the machine, the size of a subgroup (or quad) and the operands."""
    size = 4 if quad else c.settings.subgroup_size
    slots, dest = c.slots(instr), c.define(instr)
    c.look_across(size)

    def step(m: Machine) -> None:
        m.values[dest] = function(m, size, *[m.values[slot] for slot in slots])

    return step


def _to_each(per_run: Array, size: int) -> Array:
    """A column for each run of lanes, as a value."""
    return per_run if per_run.shape[1] == 1 else per_run.repeat(size, axis=1)


def first_lanes(m: Machine, size: int) -> Array:
    firsts: Array = m.mask.bits.reshape(-1, size).argmax(axis=1) + np.arange(0, m.lanes, size)
    return firsts


def _read_first(m: Machine, size: int, value: Array) -> Array:
    return value if value.shape[1] == 1 else _to_each(value[:, first_lanes(m, size)], size)


def _any(m: Machine, size: int, value: Array) -> Array:
    return _to_each(np.logical_or.reduce((value & m.mask.bits).reshape(1, -1, size), axis=2), size)


def _all(m: Machine, size: int, value: Array) -> Array:
    return ~_any(m, size, ~value)


def _elect(m: Machine, size: int) -> Array:
    elected = np.zeros((1, m.lanes), bool)
    elected[0, first_lanes(m, size)] = True
    return elected


def _all_equal(m: Machine, size: int, value: Array) -> Array:
    return _all(m, size, (value == _read_first(m, size, value)).all(axis=0, keepdims=True))


def _bit(ballot: Array, index: Array) -> Array:
    lanes = max(ballot.shape[1], index.shape[1])
    word = np.take_along_axis(widen(ballot, lanes), widen((index >> 5) & 3, lanes), axis=0)
    return np.asarray((word >> (index & 31)) & 1, bool)


def _count(ballot: Array, among: Array) -> Array:
    count: Array = np.bitwise_count(ballot & among).sum(axis=0, dtype=np.uint32, keepdims=True)
    return count


def _write_invocation(m: Machine, size: int, value: Array, written: Array, index: Array) -> Array:
    return np.where(m.system_value("subgroup_invocation") == index, written, value)


def _count_below(m: Machine, size: int, mask: Array, addend: Array) -> Array:
    words = np.concatenate([mask, mask.astype(np.uint64) >> 32]).astype(np.uint32)
    total: Array = _count(words, m.system_value("subgroup_lt_mask")[:2]) + addend
    return total


def _find(op: str, size: int, ballot: Array) -> Array:
    """The lowest or highest bit that stands for a lane, or all ones."""
    found = prepare(op, 32)(ballot & ballot_words(np.arange(size)[None] >= 0))
    places = np.where(found == 0xFFFFFFFF, found, found + np.arange(0, 128, 32, dtype=np.uint32)[:, None])
    best: Array = places.min(axis=0) if op == "find_lsb" else places.view(np.int32).max(axis=0).view(np.uint32)
    return best[None]


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    "elect": _elect,
    "vote_any": _any,
    "vote_all": _all,
    "quad_vote_any": _any,
    "quad_vote_all": _all,
    "vote_ieq": _all_equal,
    "vote_feq": lambda m, size, value: _all_equal(m, size, floats(value)),
    "read_first_invocation": _read_first,
    "inverse_ballot": lambda m, size, ballot: _bit(ballot, m.system_value("subgroup_invocation")),
    "ballot_bitfield_extract": lambda m, size, ballot, index: _bit(ballot, index),
    "ballot_bit_count_reduce": lambda m, size, ballot: _count(ballot, ballot_words(np.ones((1, size), bool))),
    "ballot_bit_count_inclusive": lambda m, size, ballot: _count(ballot, m.system_value("subgroup_le_mask")),
    "ballot_bit_count_exclusive": lambda m, size, ballot: _count(ballot, m.system_value("subgroup_lt_mask")),
    "ballot_find_lsb": lambda m, size, ballot: _find("find_lsb", size, ballot),
    "ballot_find_msb": lambda m, size, ballot: _find("ufind_msb", size, ballot),
    "write_invocation_amd": _write_invocation,
    "mbcnt_amd": _count_below,
}


@simulates(*_FUNCTIONS)
def simple(c: Compiler, instr: nir.Intrinsic) -> Step:
    return _function_step(c, instr, _FUNCTIONS[instr.op], quad=instr.op.startswith("quad"))


@simulates("ballot")
def ballot(c: Compiler, instr: nir.Intrinsic) -> Step:
    dtype, components = DTYPES[instr.bit_size], instr.num_components

    def function(m: Machine, size: int, value: Array) -> Array:
        return _to_each(ballot_words((value & m.mask.bits).reshape(-1, size), dtype, components), size)

    return _function_step(c, instr, function)


# The lane to read, from a lane's own place in its subgroup or quad, and the operand.
SOURCES: dict[str, Callable[..., Array]] = {
    "read_invocation": lambda own, index: index,
    "shuffle": lambda own, index: index,
    "shuffle_xor": lambda own, index: own ^ index,
    "shuffle_up": lambda own, index: own - index,
    "shuffle_down": lambda own, index: own + index,
    "rotate": lambda own, delta: own + delta,
    "quad_broadcast": lambda own, index: index,
    "quad_swap_horizontal": lambda own: own ^ 1,
    "quad_swap_vertical": lambda own: own ^ 2,
    "quad_swap_diagonal": lambda own: own ^ 3,
}


def source_lanes(m: Machine, instr: nir.Intrinsic, size: int, *index: Array) -> tuple[Array, Array]:
    """The lane that each reads, and whether that is within its subgroup. If it is not, the index wraps."""
    is_rotation = instr.op == "rotate"
    lanes, within = np.arange(m.lanes), min(instr.indices["cluster_size"] or size if is_rotation else size, size) - 1
    place = SOURCES[instr.op](lanes & within, *[row[0].astype(np.int64) for row in index])
    return (lanes & ~within) | (place & within), ((place & ~within) == 0) | is_rotation


@simulates(*SOURCES)
def shuffle(c: Compiler, instr: nir.Intrinsic) -> Step:
    def function(m: Machine, size: int, value: Array, *index: Array) -> Array:
        return value if value.shape[1] == 1 else value.take(source_lanes(m, instr, size, *index)[0], axis=1)

    return _function_step(c, instr, function, quad=instr.op.startswith("quad"))


@simulates("quad_swizzle_amd", "masked_swizzle_amd")
def swizzle_amd(c: Compiler, instr: nir.Intrinsic) -> Step:
    """An inactive lane gives zero."""
    mask, in_quads = instr.indices["swizzle_mask"], instr.op == "quad_swizzle_amd"

    def function(m: Machine, size: int, value: Array) -> Array:
        lanes, within = np.arange(m.lanes), 3 if in_quads else min(size, 32) - 1
        place = mask >> (2 * (lanes & 3)) if in_quads else ((lanes & mask) | (mask >> 5)) ^ (mask >> 10)
        source: Array = (lanes & ~within) | (place & within)
        return np.where(m.mask.bits, value, value.dtype.type(0))[:, source]

    return _function_step(c, instr, function)


@simulates("shuffle_up_intel", "shuffle_down_intel")
def shuffle_intel(c: Compiler, instr: nir.Intrinsic) -> Step:
    """The index counts through the subgroup's `low` values, and on through its `high` ones."""
    is_up = instr.op == "shuffle_up_intel"

    def function(m: Machine, size: int, low: Array, high: Array, delta: Array) -> Array:
        lanes = np.arange(m.lanes)
        place = lanes % size + size - delta[0] if is_up else lanes % size + delta[0]
        low, high = (widen(value, m.lanes).take((lanes & -size) | (place % size), axis=1) for value in (low, high))
        chosen: Array = np.where(place < size, low, high)
        return chosen

    return _function_step(c, instr, function)


@simulates("load_deref_block_intel", "store_deref_block_intel")
def block_transfer(c: Compiler, instr: nir.Intrinsic) -> Step:
    """Each component is a run of memory with an element for each invocation of the subgroup."""
    value, size = instr.named.get("value", instr), c.settings.subgroup_size
    path = c.pointers.path(instr.named["deref"])
    access, offsets = c.access(path, instr.indices["access"], writes=value is not instr), c.constant(zeros(64, 1))
    pattern = vector_pattern(value.bit_size, tuple(range(0, value.num_components * size, size)))
    slot = c.define(instr) if value is instr else c.carried(value)
    access.add_offsets(offsets)

    def step(m: Machine) -> None:
        m.values[offsets] = m.system_value("subgroup_invocation").astype(np.uint64) * (value.bit_size // 8)
        if value is instr:
            m.values[slot] = access.load(m, pattern)
        else:
            access.store(m, pattern, m.values[slot], m.shadows.get(slot))

    return step


@simulates("partition", "partition_float")
def partition(c: Compiler, instr: nir.Intrinsic) -> Step:
    """The ballot of the lanes whose value is equal. A NaN is alone."""
    is_float = instr.op == "partition_float"

    def function(m: Machine, size: int, value: Array) -> Array:
        runs = widen(floats(value) if is_float else value, m.lanes).reshape(len(value), -1, size)
        equal = (runs[..., None] == runs[..., None, :]).all(axis=0) & m.mask.bits.reshape(-1, 1, size)
        return ballot_words((equal | np.eye(size, dtype=bool)).reshape(-1, size))

    return _function_step(c, instr, function)


@simulates("partitioned_reduce", "partitioned_inclusive_scan", "partitioned_exclusive_scan")
def partitioned(c: Compiler, instr: nir.Intrinsic) -> Step:
    op, bits = instr.indices["reduction_op"], instr.bit_size
    identity, run = _identity(op, bits), prepare(op, bits, c.info["float_controls_execution_mode"])
    reach = {"partitioned_inclusive_scan": 1, "partitioned_exclusive_scan": 0}.get(instr.op, c.settings.subgroup_size)

    def function(m: Machine, size: int, value: Array, ballot: Array) -> Array:
        value, total = widen(value, m.lanes), np.full((len(value), m.lanes), identity)
        for place in range(size):
            theirs, active = (_to_each(each[:, place::size], size) for each in (value, m.mask.bits[None]))
            counts = active & _bit(ballot, uniform(place)) & (place < m.system_value("subgroup_invocation") + reach)
            total = np.where(counts, run(total, theirs), total)
        return total

    return _function_step(c, instr, function)


def _identity(op: str, bits: int) -> Array:
    dtype, top = DTYPES[bits], (1 << bits) - 1
    integers = {"iadd": 0, "ior": 0, "ixor": 0, "umax": 0, "imul": 1, "iand": top, "umin": top}
    integers |= {"imin": top >> 1, "imax": top ^ (top >> 1)}
    reals = {"fadd": 0.0, "fmul": 1.0, "fmin": np.inf, "fmax": -np.inf}
    if op not in integers and (op not in reals or bits < 16):
        raise Unsupported(f"a subgroup reduction by {bits}-bit {op} is not simulated")
    return np.array(integers[op], dtype) if op in integers else bit_patterns(np.array(reals[op], f"f{bits // 8}"))


@simulates("reduce", "inclusive_scan", "exclusive_scan")
def reduce(c: Compiler, instr: nir.Intrinsic) -> Step:
    indices, kind, bits = instr.indices, instr.op, instr.bit_size
    identity = _identity(indices["reduction_op"], bits)
    run = prepare(indices["reduction_op"], bits, c.info["float_controls_execution_mode"])

    def combine(a: Array, b: Array) -> Array:
        return run(a.reshape(1, -1), b.reshape(1, -1)).reshape(a.shape)

    def function(m: Machine, size: int, value: Array) -> Array:
        size = min(indices.get("cluster_size") or size, size)
        runs = np.where(m.mask.bits, value, identity).reshape(-1, size)
        if kind == "reduce":
            while runs.shape[1] > 1:
                runs = combine(runs[:, 0::2], runs[:, 1::2])
            return _to_each(runs.reshape(len(value), -1), size)
        if kind == "exclusive_scan":
            runs = np.concatenate([np.full((len(runs), 1), identity), runs[:, :-1]], axis=1)
        for power in range(size.bit_length() - 1):
            runs[:, 1 << power :] = combine(runs[:, : -(1 << power)], runs[:, 1 << power :])
        return runs.reshape(len(value), -1)

    return _function_step(c, instr, function)
