"""Divergence, loops, phis and calls, on NIR that is written out so that its shape is known."""

import numpy as np
import pytest

import drivers
import nir

TEMPLATE = """
shader: MESA_SHADER_COMPUTE
workgroup_size: 16, 1, 1
decl_struct Data (block) {{ uint[stride=4] items (offset=0) }}
decl_var ssbo Data data (binding=0)
decl_var system uvec3 id (SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
{declarations}
impl main {{
    {locals}
    block start:
    %0 = load_const (0)
    %1 = load_const (1)
    %2 = load_const (2)
    %3 = load_const (3)
    %ids_at = deref_var &id
    %ids = @load_deref (%ids_at)
    %id = mov %ids.x
    %data = deref_var &data
    %items = deref_struct &%data->items
    %item = deref_array &%items[%id]
    {body}
    @store_deref (%item, %result)
}}
{functions}
"""


def shader(body, functions="", locals="", declarations=""):
    return nir.parse(TEMPLATE.format(body=body, functions=functions, locals=locals, declarations=declarations))


def run(shader, groups=2, **options):
    data = np.full(16 * groups, 999, np.uint32)
    drivers.Simulator(**options).load(shader).dispatch(groups, {0: data})
    return data.tolist()


@pytest.fixture(params=[False, True], ids=["plain", "checked"])
def check(request):
    return request.param


def test_a_value_outlives_the_iterations_that_other_lanes_go_on_to(check):
    body = """
    loop {
        %i = phi start: %0, latch: %next
        %result = imul %i, %i
        %done = uge %i, %id
        if %done { break }
        block latch:
        %next = iadd %i, %1
    }"""
    assert run(shader(body), check=check) == [n * n for n in range(32)]


def test_a_value_outlives_two_loops(check):
    body = """
    loop {
        block outer:
        %i = phi start: %0, outer_latch: %i_next
        loop {
            %j = phi outer: %0, inner_latch: %j_next
            %result = imad %i, %3, %j
            %found = uge %result, %id
            %last = uge %j, %2
            %stop = ior %found, %last
            if %stop { break }
            block inner_latch:
            %j_next = iadd %j, %1
        }
        if %found { break }
        block outer_latch:
        %i_next = iadd %i, %1
    }"""
    assert run(shader(body), check=check) == list(range(32))


def test_phis_swap_at_once_on_each_back_edge(check):
    body = """
    loop {
        %i = phi start: %0, odd: %next, latch: %next
        %result = phi start: %1, odd: %other, latch: %result
        %other = phi start: %2, odd: %result, latch: %other
        %done = uge %i, %id
        if %done { break }
        %next = iadd %i, %1
        %mixed = iadd %i, %id
        %bit = iand %mixed, %1
        %swap = ine %bit, %0
        if %swap {
            block odd:
            continue
        }
        block latch:
    }"""
    swaps = [sum((i + n) & 1 for i in range(n)) for n in range(32)]
    assert run(shader(body), check=check) == [1 + count % 2 for count in swaps]


def test_calls_return_early_halt_and_get_new_locals(check):
    functions = """
    impl count {
        decl_var uint total = { 10 }
        %out = @load_param (param_idx=0)
        %n = @load_param (param_idx=1)
        %to = deref_cast (uint *)%out (function_temp uint)
        %total = deref_var &total
        %before = @load_deref (%total)
        %after = iadd %before, %n
        @store_deref (%total, %after)
        @store_deref (%to, %after)
        %five = load_const (5)
        %small = ult %n, %five
        if %small { return }
        %is_five = ieq %n, %five
        if %is_five { halt }
        @store_deref (%to, %n)
    }"""
    body = """
    %slot = deref_var &slot
    call count %slot, %3
    call count %slot, %id
    %result = @load_deref (%slot)"""
    made = shader(body, functions, "decl_var uint slot", "decl_function count (32, 32)")
    assert run(made, check=check) == [10, 11, 12, 13, 14, 999, *range(6, 32)]


def test_control_flow_thousands_deep():
    depth = 3000
    level = "loop {{\n%c{0} = load_const ({0})\n%in{0} = uge %id, %c{0}\nif %in{0} {{\n@store_deref (%item, %c{0})\n"
    opening = "".join(map(level.format, range(depth // 2)))
    body = opening + "}\nbreak\n}\n" * (depth // 2) + "%result = @load_deref (%item)"
    assert run(shader(body), groups=100) == [min(n, depth // 2 - 1) for n in range(1600)]


def test_a_loop_that_never_ends_stops_at_the_step_limit():
    body = """
    %result = mov %id
    loop {
        %leaves = ine %id, %3
        if %leaves { break }
    }"""
    with pytest.raises(drivers.ExecutionError, match=r"limit of 5,000 steps.*invocation \(3, 0, 0\)"):
        run(shader(body), step_limit=5000)


def test_recursion_is_refused():
    made = shader("call again\n%result = mov %id", "impl again {\ncall again\n}")
    with pytest.raises(drivers.Unsupported, match="recursive"):
        run(made)


def test_load_takes_a_copy():
    made = shader("%sum = iadd %1, %2\n%result = iadd %id, %sum")
    kernel, data = drivers.Simulator().load(made), np.zeros(16, np.uint32)
    nir.to_ssa(made)
    kernel.dispatch(1, {0: data})
    assert data.tolist() == list(range(3, 19))


def test_many_batches_cover_every_workgroup_once():
    body = "%old = @load_deref (%item)\n%result = iadd %old, %id"
    assert run(shader(body), groups=5000) == list(range(999, 999 + 80000))
