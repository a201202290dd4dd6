"""Every subgroup operation at every size, under divergence, against a plain model of one invocation."""

import functools
import operator

import numpy as np
import pytest

import drivers
import nir

INVOCATIONS = 200  # a multiple of four, and of no larger size but eight
TEMPLATE = """
shader: MESA_SHADER_COMPUTE
workgroup_size: 200, 1, 1
decl_struct Data (block) {{ uvec4[stride=16] items (offset=0) }}
decl_var ssbo Data data (binding=0)
decl_var system uvec3 id (SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
impl main {{
    %ids_at = deref_var &id
    %ids = @load_deref (%ids_at)
    %id = mov %ids.x
    %data = deref_var &data
    %items = deref_struct &%data->items
    %item = deref_array &%items[%id]
    %given = @load_deref (%item)
    %0 = load_const (0)
    %x = mov %given.x
    %index = mov %given.y
    %active = ine %given.z, %0
    %flag = ine %given.w, %0
    if %active {{
        32x4 %ballot = @ballot (%flag)
        {operation}
        %stored = u2u32 %r.{swizzle}
        @store_deref (%item, %stored)
    }}
}}
"""


class Lane:
    """One active invocation, and what it can see of its subgroup."""

    def __init__(self, rows, place, size):
        self.place, self.size, self.rows = place, size, rows
        self.x, self.index, _, self.flag = rows[place]
        self.active = [at for at, row in enumerate(rows) if row[2]]
        self.flagged = [at for at in self.active if rows[at][3]]

    def read(self, place):
        return self.rows[place][0] if place in self.active else None  # undefined

    def fold(self, function, first, keep=lambda at: True):
        return functools.reduce(function, [self.rows[at][0] for at in self.active if keep(at)], first) % 2**32


def words(places):
    bits = sum(1 << at for at in places)
    return [bits >> shift & 0xFFFFFFFF for shift in range(0, 128, 32)]


def as_signed(x):
    return x - (x >> 31 << 32) if x >= 0 else x


MODELS = {
    "@elect": lambda v: v.place == v.active[0],
    "@vote_any (%flag)": lambda v: bool(v.flagged),
    "@vote_all (%flag)": lambda v: v.flagged == v.active,
    "@vote_ieq (%flag)": lambda v: len(v.flagged) in (0, len(v.active)),
    "@quad_vote_any (%flag)": lambda v: any(at // 4 == v.place // 4 for at in v.flagged),
    "@quad_vote_all (%flag)": lambda v: all(at in v.flagged for at in v.active if at // 4 == v.place // 4),
    "mov %ballot": lambda v: words(v.flagged),
    "@inverse_ballot (%ballot)": lambda v: v.flag,
    "@ballot_bitfield_extract (%ballot, %index)": lambda v: v.index in v.flagged,
    "@ballot_bit_count_reduce (%ballot)": lambda v: len(v.flagged),
    "@ballot_bit_count_inclusive (%ballot)": lambda v: sum(at <= v.place for at in v.flagged),
    "@ballot_bit_count_exclusive (%ballot)": lambda v: sum(at < v.place for at in v.flagged),
    "@ballot_find_lsb (%ballot)": lambda v: min(v.flagged, default=None),
    "@ballot_find_msb (%ballot)": lambda v: max(v.flagged, default=None),
    "@read_first_invocation (%x)": lambda v: v.read(v.active[0]),
    "@read_invocation (%x, %index)": lambda v: v.read(v.index),
    "@shuffle (%x, %index)": lambda v: v.read(v.index),
    "@shuffle_xor (%x, %index)": lambda v: v.read(v.place ^ v.index),
    "@shuffle_up (%x, %index)": lambda v: v.read(v.place - v.index),
    "@shuffle_down (%x, %index)": lambda v: v.read(v.place + v.index),
    "@rotate (%x, %index)": lambda v: v.read((v.place + v.index) % v.size),
    "@rotate (%x, %index) (cluster_size=4)": lambda v: v.read(v.place // 4 * 4 + (v.place + v.index) % 4),
    "@quad_broadcast (%x, %0)": lambda v: v.read(v.place // 4 * 4),
    "@quad_swap_horizontal (%x)": lambda v: v.read(v.place ^ 1),
    "@quad_swap_vertical (%x)": lambda v: v.read(v.place ^ 2),
    "@quad_swap_diagonal (%x)": lambda v: v.read(v.place ^ 3),
    "@reduce (%x) (reduction_op=iadd)": lambda v: v.fold(operator.add, 0),
    "@reduce (%x) (reduction_op=iand, cluster_size=2)": lambda v: v.fold(
        operator.and_, -1, lambda at: at // 2 == v.place // 2
    ),
    "@reduce (%x) (reduction_op=imax)": lambda v: v.fold(lambda a, b: max(a, as_signed(b)), -(2**31)),
    "@inclusive_scan (%x) (reduction_op=imul)": lambda v: v.fold(operator.mul, 1, lambda at: at <= v.place),
    "@exclusive_scan (%x) (reduction_op=umin)": lambda v: v.fold(min, 2**32 - 1, lambda at: at < v.place),
    "@exclusive_scan (%x) (reduction_op=ixor)": lambda v: v.fold(operator.xor, 0, lambda at: at < v.place),
    "@partition (%flag)": lambda v: words(at for at in v.active if v.rows[at][3] == v.flag),
    "@partitioned_reduce (%x, %ballot) (reduction_op=iadd)": lambda v: v.fold(operator.add, 0, v.flagged.__contains__),
    "@partitioned_exclusive_scan (%x, %ballot) (reduction_op=ior)": lambda v: v.fold(
        operator.or_, 0, lambda at: at in v.flagged and at < v.place
    ),
    "@quad_swizzle_amd (%x) (swizzle_mask=0x1b)": lambda v: v.read(v.place ^ 3) or 0,
    "@masked_swizzle_amd (%x) (swizzle_mask=0x83f)": lambda v: v.read((v.place | 1) ^ 2) or 0,
    "@write_invocation_amd (%x, %index, %0)": lambda v: v.x if v.place else v.index,
    "@mbcnt_amd (%x, %index)": lambda v: (v.x % 2**v.place).bit_count() + v.index,
    "@shuffle_up_intel (%0, %x, %index)": lambda v: v.read(v.place - v.index) if v.index <= v.place else 0,
    "@shuffle_down_intel (%0, %x, %index)": lambda v: v.read(at) if (at := v.place + v.index - v.size) >= 0 else 0,
    "@load_subgroup_invocation": lambda v: v.place,
    "@load_subgroup_size": lambda v: v.size,
}


@pytest.mark.parametrize("operation", MODELS)
def test_operation(operation):
    text = TEMPLATE.format(
        operation=f"%r = {operation}", swizzle="xyzw" if operation.split()[0] in ("mov", "@partition") else "xxxx"
    )
    shader = nir.parse(text)
    for size in (4, 8, 16, 32, 64, 128):
        random, count = np.random.default_rng(size), 2 * INVOCATIONS
        columns = (
            random.integers(0, 2**32, count) | 1,
            random.integers(0, size, count),
            *(random.random((2, count)) < 0.7),
        )
        data = np.array(columns, np.uint32).T.copy()
        before = data.tolist()
        drivers.Simulator(subgroup_size=size, ignore=["inactive-lane", "non-uniform"]).load(shader).dispatch(
            2, {0: data}
        )
        for number, found in enumerate(data.tolist()):
            place = number % INVOCATIONS % size
            end = min(number - place + size, (number // INVOCATIONS + 1) * INVOCATIONS)
            if not before[number][2]:
                assert found == before[number]
            elif (expected := MODELS[operation](Lane(before[number - place : end], place, size))) is not None:
                assert found == (expected if isinstance(expected, list) else [expected] * 4), (size, number)


def test_the_profile_sets_the_size():
    assert drivers.Simulator({"extends": "vulkan-1.3", "limits": {"subgroup_size": 64}}).subgroup_size == 64
    with pytest.raises(drivers.UsageError, match="power of two from 4 to 128"):
        drivers.Simulator(subgroup_size=12)
