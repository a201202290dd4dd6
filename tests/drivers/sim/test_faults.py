"""What the simulator reports in its default mode, and what robust access does instead."""

import weakref

import numpy as np
import pytest

import drivers
from drivers.sim import simulated_intrinsics
from nir.tables.intrinsics import INTRINSICS

HEADER = """layout(local_size_x = 4) in;
layout(set = 1, binding = 2) buffer Data { uint head[2]; uint items[]; } data;
uint id = gl_GlobalInvocationID.x;
"""


@pytest.fixture
def run(glsl):
    def dispatch(source, resources=None, push_constants=None, **options):
        data = np.arange(100, 108, dtype=np.uint32)
        kernel = drivers.Simulator(**options).compile(glsl(HEADER + source))
        kernel.dispatch(2, {(1, 2): data, **(resources or {})}, push_constants=push_constants)
        return data.tolist()

    return dispatch


def test_an_access_past_a_buffer_names_resource_index_invocation_and_line(run):
    with pytest.raises(drivers.ExecutionError) as caught:
        run("void main() {\ndata.items[id] = 1;\n}")
    assert str(caught.value) == (
        "out-of-bounds write of Data.items[6]: bytes 32 to 35 of set 1, binding 2, which has 32, "
        "by invocation (6, 0, 0) (local (2, 0, 0) of workgroup (1, 0, 0)) at test.glsl:6"
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("void main() { data.head[0] = data.items[int(id) - 3]; }", r"read of Data.items\[-3\].*\(0, 0, 0\)"),
        ("void main() { data.head[0] = data.items[id << 30]; }", r"read of Data.items\[1073741824\]"),
        ("void main() { data.head[id] = 0; }", r"write of Data.head\[2\]: index 2 of 2"),
        ("void main() { atomicAdd(data.items[id], 1); }", r"atomic operation of Data.items\[6\]"),
        (
            "shared uint tile[2][3]; void main() { tile[0][id] = 1; data.head[0] = tile[1][0]; }",
            r"tile\[0\]\[3\]: index 3 of 3",
        ),
        ("void main() { uint own[5]; own[id] = 1; data.head[0] = own[data.head[1] & 1]; }", r"write of own\[5\]"),
        (
            "layout(binding = 0) buffer B { uint x; } b[8]; void main() { b[gl_WorkGroupID.x * 2].x = 0; }",
            "descriptor index 2 in set 0, binding 0, which has 2",
        ),
        (
            "layout(push_constant) uniform P { uint a, b; }; void main() { data.head[0] = b; }",
            "bytes 4 to 7 of the push constants, which has 4",
        ),
        (
            "layout(binding = 1, r32ui) uniform uimage2D i; "
            "void main() { data.head[0] = imageLoad(i, ivec2(id, 1)).x; }",
            r"read of texel \(3, 1\) of set 0, binding 1, which is 3x2",
        ),
    ],
)
def test_out_of_bounds(run, source, message):
    resources = {0: [np.zeros(1, np.uint32)] * 2, 1: drivers.Image("R32_UINT", 3, 2)}
    with pytest.raises(drivers.ExecutionError, match=message):
        run(source, resources, np.uint32(0))


def test_an_access_that_no_invocation_makes_is_no_fault(run):
    assert run("void main() { if (id < 6) data.items[id] += data.head[id & 1] & 0; }") == list(range(100, 108))


def test_robust_access_reads_zero_and_drops_writes(run):
    source = (
        "void main() { uint x = data.items[id + 4]; barrier(); data.items[id] = x; data.items[-1 - id * 99 - 8] = 7; }"
    )
    assert run(source, robust=True, ignore="race") == [100, 101, 106, 107, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("bound", "message"),
    [
        ({}, "nothing is bound to the storage buffer B .set 0, binding 3"),
        ({3: drivers.Sampler()}, "set 0, binding 3 holds a Sampler, but the shader needs a buffer"),
        ({3: b"1234"}, "writes to set 0, binding 3, which is read-only"),
    ],
)
def test_wrong_bindings(run, bound, message):
    with pytest.raises(drivers.UsageError, match=message):
        run("layout(binding = 3) buffer B { uint x; }; void main() { x = 1; }", bound)


def test_physical_pointers(glsl):
    simulator = drivers.Simulator()
    kernel = simulator.compile(
        glsl(
            """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Node;
            layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
            layout(binding = 0) buffer Heads { Node heads[]; };
            layout(local_size_x = 2) in;
            void main() { heads[gl_LocalInvocationIndex].next.value += 1 + gl_LocalInvocationIndex; }"""
        )
    )
    first, second = np.uint64([0, 10]), np.uint64([0, 20])
    heads = np.uint64([simulator.address_of(first), simulator.address_of(second)])
    with pytest.raises(drivers.ExecutionError, match="a null pointer is followed"):
        kernel.dispatch(1, {0: heads})
    first[0], second[0] = heads[1], heads[0]
    kernel.dispatch(1, {0: heads})
    assert (first[1], second[1]) == (12, 21)
    second[0] += 8
    with pytest.raises(drivers.ExecutionError, match=r"read of Node.value: bytes 16 to 19 of the array at 0x"):
        kernel.dispatch(1, {0: heads})
    with pytest.raises(drivers.ExecutionError, match="0x1234 is followed, which leads to no global memory"):
        kernel.dispatch(1, {0: np.uint64([0x1234, 0x1234])})


def test_a_workgroup_may_wait_for_an_earlier_one(run):
    source = """void main() {
        if (id % 4 != 0) return;
        while (id > 0 && atomicAdd(data.head[0], 0) == 100) {}
        atomicAdd(data.head[0], 5);
    }"""
    assert run(source, step_limit=10_000)[0] == 110


def test_memory_past_the_limit_is_refused(run):
    with pytest.raises(drivers.ExecutionError, match=r"4 invocations that run together need up to .* limit"):
        run("void main() { uint big[50000000]; big[id] = 1; data.head[0] = big[data.head[1]]; }")


def test_each_simulated_intrinsic_exists():
    assert {"load_deref", "ballot", "printf"} < simulated_intrinsics() <= {row.name for row in INTRINSICS}


def test_an_address_does_not_keep_its_array_alive(glsl):
    simulator = drivers.Simulator()
    kernel = simulator.compile(
        glsl(
            """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Word { uint value; };
            layout(push_constant) uniform P { Word word; };
            void main() { word.value = 7; }"""
        )
    )
    array = np.zeros(8, np.uint32)
    address, alive = np.uint64(simulator.address_of(array[4:])), weakref.ref(array)
    kernel.dispatch(1, push_constants=address)
    assert array[4] == 7
    del array
    assert alive() is None
    with pytest.raises(drivers.ExecutionError, match="has been freed"):
        kernel.dispatch(1, push_constants=address)
