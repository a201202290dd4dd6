"""What only wide batches do: fused arithmetic, packed loops, shortcuts to memory, and threads."""

import _thread
import os
import threading

import numpy as np
import pytest

import drivers
from drivers.sim import machine
from drivers.sim.fusing import narrowing
from drivers.sim.memory.access import Access
from drivers.sim.stages import schedule

COUNT = 1 << 19
IDS = np.arange(COUNT, dtype=np.uint32)
HEAD = """#extension GL_EXT_debug_printf : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint v[]; };
layout(binding = 1) buffer Other { uint w[]; };
layout(binding = 2) uniform Limits { uvec2 limits; };
shared uvec2 s[64];
void main() { uint i = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;
"""


@pytest.fixture
def run(glsl, monkeypatch):
    """`run(body)` gives both buffers, which start as `IDS`. It takes four batches."""
    monkeypatch.setattr(schedule, "_PLAIN_LANES", COUNT // 4)

    def run(body, cores=3, other=None, count=COUNT, **options):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores))
        run.v = IDS.copy()
        w = IDS.copy() if other is None else other(run.v)
        kernel = drivers.Simulator(**{"check": False, **options}).compile(glsl(HEAD + body + "}"))
        kernel.dispatch(count // 64, {0: run.v, 1: w, 2: np.array([5, 3], np.uint32)})
        return run.v, w

    return run


def collatz(n):
    steps = np.zeros_like(n)
    while (going := n != 1).any():
        n, steps = np.where(going, np.where(n % 2, 3 * n + 1, n // 2), n), steps + going
    return steps


def first_factors(n):
    return np.array([next((k * 100 + x // k for k in range(2, 12) if x % k == 0 and x // k > 1), 0) for x in n])


ANSWERS = {
    "a loop that lanes leave one by one": (
        "uint n = i % 64 + 1, k = 0; for (; n != 1; k++) n = (n & 1) != 0 ? 3 * n + 1 : n / 2; v[i] = k;",
        lambda: collatz(IDS[:64] + 1)[IDS % 64],
    ),
    "a value that leaves two loops": (
        """uint found = 0;
        for (uint a = 2; a < 12 && found == 0; a++)
            for (uint b = 2; a * b <= i % 97; b++) { if (a * b < i % 97) continue; found = a * 100 + b; break; }
        v[i] = found;""",
        lambda: first_factors(range(97))[IDS % 97],
    ),
    "phis that swap": (
        "uvec2 p = uvec2(i, 7); for (uint k = 0; k < i % 11; k++) p = p.yx + uvec2(0, 1); v[i] = p.x;",
        lambda: np.where(IDS % 11 % 2, 7, IDS) + IDS % 11 // 2,
    ),
    "ifs within an if": (
        "uint x = 1; if (i % 3 == 0) { if (i % 2 == 0) x = i; else x = 2; x *= 3; } else if (i > 99) x = 5; v[i] = x;",
        lambda: np.where(IDS % 3, np.where(IDS > 99, 5, 1), np.where(IDS % 2, 2, IDS) * 3),
    ),
    "idle lanes that point outside": (
        "if (i >= 5 && i % 2 == 1) v[i] = w[(i - 5) / 2];",
        lambda: np.where((IDS >= 5) & (IDS % 2 == 1), (IDS - 5) // 2, IDS),
    ),
    "vectors in shared memory": (
        "s[63 - own] = uvec2(i, 2 * i); barrier(); uvec2 p = s[own ^ 1]; v[i] = p.x + p.y;",
        lambda: 3 * (IDS ^ 62),
    ),
    "a local array": (
        "uint a[4] = {i, 1, 2, 3}; a[i % 4] += 10; v[i] = a[i / 4 % 4];",
        lambda: np.where(IDS // 4 % 4, IDS // 4 % 4, IDS) + 10 * (IDS % 4 == IDS // 4 % 4),
    ),
    "a local array in loops with fixed counts": (
        """uint a[4];
        for (int k = 0; k < 4; k++) a[k] = i * (k + 3) % 17;
        for (int end = 3; end > 0; end--)
            for (int k = 0; k < end; k++) if (a[k] > a[k + 1]) { uint t = a[k]; a[k] = a[k + 1]; a[k + 1] = t; }
        v[i] = a[1];""",
        lambda: np.sort(IDS * np.arange(3, 7)[:, None] % 17, axis=0)[1],
    ),
    "uniform data and ids in a loop": (
        """uint x = 0;
        for (uint k = 0; k < i % 32 * limits.y; k++) x += gl_LocalInvocationID.x / 4 + limits.x;
        v[i] = x;""",
        lambda: IDS % 32 * 3 * (IDS % 64 // 4 + 5),
    ),
    "one invocation that sums for its workgroup": (
        """s[own] = uvec2(i, 1); barrier();
        if (own == 0) { uint x = 0; for (uint k = 0; k < 64; k++) x += s[k].x + s[x % 64].y + w[i + k]; v[i] = x; }""",
        lambda: np.where(IDS % 64, IDS, 2 * (64 * IDS + 2016) + 64),
    ),
    "a few that read their own arrays in a long loop": (
        """uint a[4] = {i, 1, 2, 3}, x = 0;
        for (uint k = 0; k < (i % 50 == 7 ? 40 : 0); k++) x += a[k % 4] + (a[0] >> k % 8 >> 24);
        v[i] = x;""",
        lambda: np.where(IDS % 50 == 7, 10 * (IDS + 6), 0),
    ),
    "atomics in the order of the invocations": ("v[i] = atomicAdd(w[i % 8 * 2], 1);", lambda: IDS % 8 * 2 + IDS // 8),
}


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize("name", ANSWERS)
def test_beside_numpy(run, name, check):
    body, answer = ANSWERS[name]
    assert np.array_equal(run(body, check=check)[0], answer())


@pytest.mark.parametrize(
    ("body", "other"),
    [
        ("v[i] = v[(i + 400000) % 524288] + 1;", None),
        ("v[i] = v[max(i, 1) - 1] * 3;", None),
        ("uint x = v[0]; if (own == 0) v[0] = x + i;", None),
        ("v[i] = w[i / 2] + 7;", lambda v: v),
        ("v[i % 1000] = i;", None),
        # A batch that ran ahead on what its predecessor has yet to write would stray, or never end.
        ("v[i] = i < 131072 ? 0 : w[v[i % 131072] * 99];", None),
        ("uint k = i < 131072 ? 0 : v[i % 131072]; while (k != 0) k |= 1; v[i] = 0;", None),
    ],
)
def test_batches_that_race_give_what_they_give_on_one_core(run, body, other):
    assert np.array_equal(run(body, 3, other), run(body, 1, other))


@pytest.mark.parametrize("shift", [0, 300])
def test_an_image_in_place(glsl, monkeypatch, shift):
    """With a shift, each batch reads what the one before has written."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(2))
    source = f"""layout(local_size_x = 64) in; layout(binding = 0, r32ui) uniform uimage2D picture;
    void main() {{
        ivec2 at = ivec2(gl_GlobalInvocationID);
        imageStore(picture, at, imageLoad(picture, max(at - ivec2(0, {shift}), 0)) + 1);
    }}"""
    texels = np.arange(1 << 20, dtype=np.uint32).reshape(1024, 1024)
    expected = texels.copy()
    for rows in np.arange(1024).reshape(4, -1):
        expected[rows] = expected[np.maximum(rows - shift, 0)] + 1
    drivers.Simulator(check=False).compile(glsl(source)).dispatch((16, 1024), {0: drivers.Image.of(texels)})
    assert np.array_equal(texels, expected)


def test_the_first_fault_is_reported_and_nothing_later_is_written(run):
    with pytest.raises(drivers.ExecutionError, match="out-of-bounds write") as caught:
        run("w[i == 200000 || i > 262144 ? 1 << 30 : i] = 0; v[i] = 0;")
    assert caught.value.invocation == (200000, 0, 0)
    assert not run.v[: 1 << 17].any() and np.array_equal(run.v[1 << 17 :], IDS[1 << 17 :])


def test_a_stray_read_is_followed_through_fused_arithmetic(run):
    body = "uint x = w[i + (i == 300000 ? 1 << 20 : 0)] * 3 + 1; v[i] = i {} 300000 ? x + 1 : 0;"
    with pytest.raises(drivers.ExecutionError, match="out-of-bounds read") as caught:
        run(body.format("=="))
    assert caught.value.invocation == (300000, 0, 0)
    with pytest.warns(drivers.ShaderWarning, match="out-of-bounds read"):
        assert np.array_equal(run(body.format("!="))[0], (3 * IDS + 2) * (IDS != 300000))


def test_an_undefined_condition_spoils_what_it_chooses(run):
    with pytest.raises(drivers.ExecutionError) as caught:
        run("uint x; if (i != 9) x = i; v[i] = x == 0 ? 0 : i * 7 + 1;", check=True, count=1 << 16)
    assert (caught.value.kind, caught.value.invocation) == ("uninitialised", (9, 0, 0))


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("uint a[4]; for (int k = 0; k <= 4; k++) a[k] = i; v[i] = a[1];", "out-of-bounds"),
        ("uint a[4]; for (int k = 0; k < 3; k++) a[k] = i; for (int k = 0; k < 4; k++) v[i] += a[k];", "uninitialised"),
        ("uint x = 0; for (int k = 0; k < 3; k++) x += limits[k]; v[i] = x;", "out-of-bounds"),
        ("uint x = 0; for (uint k = 0; k < 3; k++) x += 6 / k; v[i] = x;", "division"),
    ],
)
def test_unrolling_hides_no_fault(run, body, kind):
    with pytest.raises(drivers.ExecutionError) as caught:
        run(body, check=True, count=1 << 16)
    assert caught.value.kind == kind


@pytest.mark.parametrize(
    ("term", "check", "kind"), [("w[i + k * 9000]", False, "out-of-bounds"), ("1 << k", True, "shift")]
)
def test_a_fault_in_a_packed_loop_names_its_lane(run, term, check, kind):
    with pytest.raises(drivers.ExecutionError) as caught:
        run(f"uint x = 0; for (uint k = 0; k < (i == 200001 ? 50 : i % 2); k++) x += {term}; v[i] = x;", check=check)
    assert (caught.value.kind, caught.value.invocation) == (kind, (200001, 0, 0))


def test_the_step_limit_names_the_lane_that_loops(run):
    with pytest.raises(drivers.ExecutionError, match="limit of 5,000 steps") as caught:
        run("uint k = i; while (k == 333333 || k % 4 != 0) k += uint(k != 333333); v[i] = k;", step_limit=5000)
    assert caught.value.invocation == (333333, 0, 0)


def test_messages_come_in_order(run):
    messages = []
    run('if (i % 65536 == 5) debugPrintfEXT("%u", i);', printf=messages.append)
    assert messages == [str(i) for i in range(5, COUNT, 65536)]


def test_an_interrupt_ends_all_threads(run):
    run("v[i] = 0;")
    before, timer = threading.active_count(), threading.Timer(0.5, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        run("uint k = v[i]; while (i >= 64 && k != 1) k *= 2; v[i] = k;", step_limit=1 << 60)
    timer.join()
    assert threading.active_count() == before


def test_batches_do_run_side_by_side(run, monkeypatch):
    meeting, start = threading.Barrier(2, timeout=30), machine.Machine.start
    monkeypatch.setattr(machine.Machine, "start", lambda m, mask: (meeting.wait(), start(m, mask)))
    assert np.array_equal(run("v[i] += w[i];", cores=2)[0], 2 * IDS)


def random_body(rng):
    """In some, a variable and most of an array start undefined."""
    values = ["x", "y", "i", "own", "3u", "w[x % 999]", "(x * 5 + y)", "(y >> 2)", "x / 4", "x / 3", "limits.y", "a[2]"]
    values += ["gl_LocalInvocationID.x", "a[c % 4]", "a[x % 4]", "c"]
    is_sound = rng.random() < 0.7

    def statement(depth):
        test, inner = (
            f"({rng.choice(values)} + {rng.choice(['i', 'i', 'c', 'limits.x'])}) % {rng.integers(2, 9)}",
            lambda: statement(depth - 1) + statement(rng.integers(depth)),
        )
        match rng.integers(5) if depth else -1:
            case 0 | 1:
                return f"if ({test} == 0) {{ {inner()} }} else {{ {inner() * rng.integers(2)} }}"
            case 2 | 3:
                jump = rng.choice(["break", "break", "continue", "x++", "{ v[i] = y; return; }"])
                head = f"uint c = {rng.choice(['3', '(x + i) % 7'])}; c > 0; c--"
                return f"for ({head}) {{ {inner()} if ({test} == 1) {jump}; {statement(0)} }}"
        target = rng.choice(["x", "y"] * 3 + ["a[2]", "a[c % 4]", "v[i]"])
        return f"{target} = {rng.choice(values)} + {rng.choice(values)};"

    start = "uint x = v[i], y = 1, c = 2, a[4] = {i, 1, 2, 3};" if is_sound else "uint x = i, y, c = 2, a[4]; a[2] = 1;"
    return f"{start} {statement(3)} {statement(2)} {statement(2)} v[i] += x * 31 + y + a[1];"


@pytest.mark.parametrize("seed", range(12))
def test_random_statements_give_the_same_results_and_findings_step_by_step(glsl, monkeypatch, seed):
    module = glsl(HEAD + random_body(np.random.default_rng(seed)) + "}")

    def outcome():
        simulator, v = drivers.Simulator(check=seed % 3 > 0), IDS[:1024].copy()
        with simulator.collect() as findings:
            simulator.compile(module).dispatch(16, {0: v, 1: IDS, 2: np.array([5, 3], np.uint32)})
        return [str(finding) for finding in findings] or v.tolist()

    monkeypatch.setattr(machine, "_HOT", 0)
    monkeypatch.setattr(narrowing, "_LEAST_LANES", 16)
    quick = outcome()
    monkeypatch.setattr(machine, "_HOT", 1 << 60)
    monkeypatch.setattr(Access, "_shortcut", lambda *_, **__: None)
    assert quick == outcome()
