"""Partitioned subgroups, and AMD's and Intel's exchanges within a subgroup."""

from collections.abc import Callable

import numpy as np

import nir
from drivers.formats import Array
from drivers.sim.compiler import Compiler
from drivers.sim.intrinsics import simulates
from drivers.sim.intrinsics.subgroups import function_step, identity_of
from drivers.sim.lanes import ballot_words, floats, widen
from drivers.sim.machine import Machine, Step
from nir.evaluate import prepare


def _own(m: Machine) -> Array:
    return np.asarray(m.system_value("subgroup_invocation")[0], np.int64)


def _from_lanes(m: Machine, size: int, value: Array, sources: Array | int) -> Array:
    """`sources` count from the start of each lane's subgroup."""
    return widen(value, m.lanes).take(np.arange(m.lanes) & -size | sources & size - 1, axis=1)


def _partition(m: Machine, size: int, value: Array) -> Array:
    runs = widen(value, m.lanes).reshape(len(value), -1, size)
    equal = (runs[..., :, None] == runs[..., None, :]).all(axis=0) | np.eye(size, dtype=bool)
    return ballot_words((equal & m.mask.bits.reshape(-1, 1, size)).reshape(-1, size))


def _count_lower_bits(m: Machine, size: int, mask: Array, addend: Array) -> Array:
    lower = m.system_value("subgroup_lt_mask").astype(np.uint64)
    count: Array = np.bitwise_count(mask & (lower[:1] | lower[1:2] << 32)) + addend
    return count


def _write(m: Machine, size: int, value: Array, written: Array, index: Array) -> Array:
    return np.where(_own(m) == index, written, value)


def _across_two(m: Machine, size: int, low: Array, high: Array, place: Array) -> Array:
    return np.where(place < size, _from_lanes(m, size, low, place), _from_lanes(m, size, high, place))


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    "arithmetic_fence": lambda m, size, value: value,
    "partition": _partition,
    "partition_float": lambda m, size, value: _partition(m, size, floats(value)),
    "mbcnt_amd": _count_lower_bits,
    "write_invocation_amd": _write,
    "shuffle_down_intel": lambda m, size, low, high, delta: _across_two(m, size, low, high, _own(m) + delta[0]),
    "shuffle_up_intel": lambda m, size, low, high, delta: _across_two(m, size, low, high, _own(m) + size - delta[0]),
}


@simulates(*_FUNCTIONS)
def simple(c: Compiler, instr: nir.Intrinsic) -> Step:
    return function_step(c, instr, _FUNCTIONS[instr.op])


@simulates("quad_swizzle_amd", "masked_swizzle_amd")
def swizzle(c: Compiler, instr: nir.Intrinsic) -> Step:
    """What comes from an invocation that is not active is 0."""
    mask, in_quads = instr.indices["swizzle_mask"], instr.op == "quad_swizzle_amd"

    def function(m: Machine, size: int, value: Array) -> Array:
        own = _own(m)
        within = mask >> 2 * (own & 3) & 3 if in_quads else (own & mask | mask >> 5) & 31 ^ mask >> 10 & 31
        sources = own & (-4 if in_quads else -32) | within
        active = _from_lanes(m, size, m.mask.bits[None], sources) & (sources < size)
        return np.where(active, _from_lanes(m, size, value, sources), value.dtype.type(0))

    return function_step(c, instr, function)


@simulates("partitioned_reduce", "partitioned_inclusive_scan", "partitioned_exclusive_scan")
def reduce(c: Compiler, instr: nir.Intrinsic) -> Step:
    op, bits = instr.indices["reduction_op"], instr.bit_size
    identity, combine = identity_of(op, bits), prepare(op, bits, c.info["float_controls_execution_mode"])
    reach = {"partitioned_inclusive_scan": 0, "partitioned_exclusive_scan": -1}.get(instr.op, 128)

    def function(m: Machine, size: int, value: Array, ballot: Array) -> Array:
        total = np.full((len(value), m.lanes), identity)
        for lane in range(size):
            counts = (ballot[lane >> 5] >> (lane & 31) & 1 != 0) & (lane <= _own(m) + reach)
            counts &= _from_lanes(m, size, m.mask.bits[None], lane)[0]
            total = np.where(counts, combine(total, _from_lanes(m, size, value, lane)), total)
        return total

    return function_step(c, instr, function)
