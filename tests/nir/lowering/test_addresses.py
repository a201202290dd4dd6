"""Buffers in each address format, on the simulator."""

import numpy as np
import pytest

import nir
from drivers import ExecutionError, Simulator

TEXT = """workgroup_size: 8
decl_struct Data (block) {
    uint[stride=4] words (offset=0)
}
decl_var ubo Data from (binding=0)
decl_var ssbo Data to (binding=1)
impl main {
    %i = @load_subgroup_invocation
    32x2 %from = deref_var &from
    %source = deref_struct &%from->words
    %p = deref_array &(*%source)[%i]
    %value = @load_deref (%p)
    32x2 %to = deref_var &to
    %target = deref_struct &%to->words
    %q = deref_array &(*%target)[%i]
    %old = @deref_atomic (%q, %value) (atomic_op=iadd)
    %sum = iadd %old, %value
    %more = iadd %sum, %i
    @store_deref (%q, %more)
}"""


def run(address_format, sources, targets):
    shader = nir.parse(TEXT)
    nir.Editor(shader).set_options(ubo_addr_format=address_format, ssbo_addr_format=address_format)
    nir.lower_explicit_io(shader)
    assert {"load_global_constant", "global_atomic", "store_global"} < {instr.op for instr in shader.instrs()}
    result = np.full(targets, 100, np.uint32)
    Simulator().load(shader).dispatch(1, {0: np.full(sources, 10, np.uint32), 1: result})
    return result.tolist()


def test_flat_addresses():
    assert run("64bit_global", 8, 8) == list(range(110, 118))
    with pytest.raises(ExecutionError):
        run("64bit_global", 8, 6)


def test_bounded_addresses_read_zero_and_write_nothing_past_the_end():
    assert run("64bit_bounded_global", 3, 6) == [110, 111, 112, 103, 104, 105]
