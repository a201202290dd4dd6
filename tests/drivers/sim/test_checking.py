"""The checking mode finds uninitialised values and data races, and raises no false alarm."""

import numpy as np
import pytest

import drivers

HEADER = """#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 16) in;
layout(binding = 0) coherent buffer Data { uint flag; uint total; uint v[]; };
layout(binding = 1) buffer Alias { uint w[]; };
shared uint s[16];
uint i = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
"""


@pytest.fixture
def run(glsl):
    def dispatch(body, functions=""):
        data = np.zeros(66, np.uint32)
        kernel = drivers.Simulator(check=True, subgroup_size=8).compile(
            glsl(f"{HEADER}{functions}void main() {{\n{body}\n}}")
        )
        kernel.dispatch(2, {0: data, 1: data[2:]})
        return data.tolist()

    return dispatch


def test_a_race_names_both_accesses(run):
    with pytest.raises(drivers.ExecutionError) as caught:
        run("s[i] = i;\nv[id] = s[15 - i];")
    assert str(caught.value) == (
        "data race: read of s[15] in shared variable s, by invocation (0, 0, 0) (local (0, 0, 0) of workgroup "
        "(0, 0, 0)) at test.glsl:11; nothing orders it after the write by invocation (15, 0, 0) (local (15, 0, 0) of "
        "workgroup (0, 0, 0)) at test.glsl:10"
    )


RACES = {
    "two writes of one instruction": "v[id / 2] = id;",
    "read, then write": "s[i] = 1; barrier(); uint x = s[i ^ 1]; s[i] = 2; v[id] = x;",
    "one of many readers writes": "uint x = total; if (id == 0) total = x + 1; v[id] = x;",
    "the last of many readers writes": "uint x = total; if (id == 31) total = x + 1; v[id] = x;",
    "a barrier does not reach other workgroups": "v[id] = 1; barrier(); v[32 + id] = v[31 - id];",
    "a subgroup barrier does not reach other subgroups": "s[i] = 1; subgroupBarrier(); v[id] = s[i ^ 8];",
    "a memory barrier makes no one wait": "s[i] = 1; memoryBarrierShared(); v[id] = s[i ^ 1];",
    "an atomic and a plain read": "atomicAdd(total, 1); v[id] = total;",
    "a plain write and an atomic": "if (id == 0) total = 0; atomicAdd(total, 1);",
    "through another binding": "v[id] = 1; w[id ^ 1] = 2;",
    "an atomic before the write orders nothing": "atomicAdd(flag, 1); s[i] = 1; v[id] = s[i ^ 1];",
    "a loop lacks its second barrier": "for (uint k = 0; k < 2; k++) { s[i] = k; barrier(); v[id] += s[i ^ 1]; }",
}


@pytest.mark.parametrize("body", RACES.values(), ids=RACES)
def test_races(run, body):
    with pytest.raises(drivers.ExecutionError, match=r"data race: .* nothing orders it (after|before) the"):
        run(body)


UNINITIALISED = {
    "uint x; v[id] = x + 1;": r"is written to set 0, binding 0, .*:10; it was read from x .*:10",
    "uint x; if (i != 3) x = 1;\nif (x > 0) v[id] = 1;": r"decides a branch, by invocation \(3,.*:11; .* from x",
    "uvec2 x; x.x = 0; v[id] = v[x.y];": "is the index or pointer of a read",
    "if (i < 15) s[i] = 1; barrier(); v[id] = s[15 - i];": r"invocation \(0, 0, 0\).*shared variable s",
    "uint a[2], b[2]; a[0] = 1; b = a; v[id] = b[i / 15];": r"invocation \(15, 0, 0\).*read from a",
    "atomicAdd(s[0], 1);": "is what an atomic operation starts from",
    "uint x; atomicAdd(total, x);": "is given to deref_atomic",
    "uint x; uint y = x; for (uint k = 0; k < i; k++) y = 1; v[id] = y;": r"invocation \(0, 0, 0\)",
}


@pytest.mark.parametrize("body", UNINITIALISED)
def test_uninitialised_values(run, body):
    with pytest.raises(drivers.ExecutionError, match=f"an uninitialised value .*{UNINITIALISED[body]}"):
        run(body)


def test_each_call_has_new_locals(run):
    with pytest.raises(drivers.ExecutionError, match="read from kept"):
        run("v[id] = f(true) + f(false);", "uint f(bool set) { uint kept; if (set) kept = 1; return kept; }\n")


RELEASE, ACQUIRE = (f"gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_Semantics{kind}" for kind in ("Release", "Acquire"))
CLEAN = {
    "a barrier": ("s[i] = 1; barrier(); atomicAdd(total, s[15 - i]);", 32),
    "a subgroup barrier": ("s[i] = 1; subgroupBarrier(); atomicAdd(total, s[i ^ 7]);", 32),
    "a tree": (
        """s[i] = 1;
        for (uint n = 8; n > 0; n /= 2) { barrier(); if (i < n) s[i] += s[i + n]; }
        if (i == 0) atomicAdd(total, s[0]);""",
        32,
    ),
    "only reads": ("atomicAdd(total, v[0] + 1);", 32),
    "a flag": (
        f"""if (id == 0) {{ v[0] = 5; atomicStore(flag, 1u, {RELEASE}); }}
        if (id == 20 && atomicLoad(flag, {ACQUIRE}) == 1) total = v[0];""",
        5,
    ),
    "the last workgroup sums": (
        """v[id] = 1; memoryBarrierBuffer(); barrier();
        if (i == 0) s[0] = atomicAdd(flag, 1);
        memoryBarrierBuffer(); barrier();
        if (s[0] == 1) atomicAdd(total, v[i] + v[16 + i]);""",
        32,
    ),
    "a lock": (
        """for (bool done = false; !done;)
            if (atomicCompSwap(flag, 0, 1) == 0) {
                total++; memoryBarrierBuffer(); atomicExchange(flag, 0); done = true;
            }""",
        32,
    ),
    "a vector built in parts": ("uvec3 x; x.y = 1; x[i & 1] = 1; uvec3 y = x; atomicAdd(total, y.y);", 32),
    "a select of the defined side": ("uint x; atomicAdd(total, mix(x, 1u, i < 99));", 32),
    "a condition that is settled without it": ("bool x; if (i > 99 && x) total = 1;", 0),
    "an unwritten member is copied": ("struct P { uint a, b; } p, q; p.a = 1; q = p; atomicAdd(total, q.a);", 32),
}


@pytest.mark.parametrize(("body", "total"), CLEAN.values(), ids=CLEAN)
def test_no_false_alarm(run, body, total):
    assert run(body)[1] == total
