"""Traces, watches, callbacks and coverage. The expected values are worked out by hand from sum.comp."""

import subprocess
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import drivers
import vtn

SOURCE = Path(__file__).with_name("sum.comp")
SUMS = [0.5, 0.5, 5, 8.5]


@pytest.fixture(scope="module")
def module(tool):
    tool("glslang")
    return vtn.read_module(SOURCE)


@pytest.fixture(params=[{}, {"optimize": True, "check": False, "seed": 1}], ids=["default", "unchecked"])
def sim(request):
    return drivers.Simulator(subgroup_size=4, **request.param)


def run(kernel, size=8):
    data = np.arange(size, dtype=np.float32)
    kernel.dispatch(1, {0: data}, push_constants=np.float32(2.5))
    assert data[4:].tolist() == SUMS


def test_a_trace_has_each_line_with_its_values(sim, module):
    with sim.trace(3) as trace:
        run(sim.compile(module))
    assert [step.line for step in trace if step.line != 18][:9] == [12, 13, 14, 15, 17, 6, 7, 9, 17]
    assert trace.values("sum") == [0, 0.5, 5, 8.5] and trace.values("return") == [0, 4, 3]
    assert [step.writes["condition"] for step in trace if step.line == 7] == [False, False, True]
    assert (
        " ".join(str(trace).splitlines()[-1].split()) == "sum.comp:23 d[i + 4] = sum; | i = 3, sum = 8.5 -> d[7] = 8.5"
    )


def test_a_fault_shows_the_last_steps(sim, module):
    with pytest.raises(drivers.ExecutionError) as caught, sim.trace(3):
        run(sim.compile(module), size=7)
    assert caught.value.__notes__[0].endswith("| i = 3, sum = 8.5")


@pytest.mark.parametrize(
    ("line", "name", "values", "reached"),
    [
        (23, "sum", SUMS, [1, 1, 1, 1]),
        ("sum.comp:17", "sum", SUMS, [1, 1, 1, 1]),
        (16, "k", [0, 1, 1, 1], [0, 1, 1, 1]),
        (20, "k", [3, 3, 3, 3], [1, 1, 1, 1]),
        (8, "x", [0, 0, 0, 3], [0, 0, 0, 1]),
        (6, "calls", [1, 1, 2, 3], [1, 1, 1, 1]),
        (6, "limit", [2.5] * 4, [1, 1, 1, 1]),
        (22, "sum", [0] * 4, [0] * 4),
    ],
)
def test_a_watch_gathers_a_variable(sim, module, line, name, values, reached):
    with sim.watch(line, name) as watch:
        run(sim.compile(module))
    assert (watch.values.tolist(), watch.reached.tolist()) == (values, reached)


def test_a_callback_sees_each_execution_of_a_line(sim, module):
    after, before = [], []
    kernel = sim.compile(module)
    with sim.at_line(17, after.append, invocation=3), sim.at_line(17, before.append, invocation=3, before=True):
        run(kernel)
    run(kernel)
    assert [(frame.k, frame.sum, frame["calls"]) for frame in after] == [(0, 0.5, 1), (2, 5, 2), (3, 8.5, 3)]
    assert [frame.sum for frame in before] == [0, 0.5, 5]
    assert after[0].invocation == (3, 0, 0) and "sum = 0.5" in repr(after[0])


def test_coverage_counts_lines_branches_and_blocks(sim, module):
    kernel = sim.compile(module)
    with sim.coverage() as coverage:
        run(kernel)
    counts = {line.number: count.executions for line, count in coverage.lines.items()}
    assert [counts[number] for number in (6, 8, 9, 12, 14, 15, 16, 17, 20, 22)] == [7, 1, 6, 4, 14, 10, 3, 7, 16, 0]
    rows = coverage.lcov().splitlines()
    assert {f"SF:{SOURCE}", "DA:22,0", "BRDA:21,0,0,0", "BRDA:21,0,1,4", "BRDA:7,0,0,1", "BRF:10", "BRH:9"} <= set(rows)
    assert [coverage.lines[str(SOURCE), number].divergence for number in (8, 23)] == [0.75, 0]
    assert coverage.hottest(1)[0][0].number == 18 and "calls += k" in str(coverage)
    blocks = coverage.blocks(kernel)
    assert [count for block, count in blocks.items() if block.index == 0] == [4, 7]


@pytest.mark.parametrize(
    ("observe", "message"),
    [
        (lambda sim: sim.trace(4), "invocation 4 did not run"),
        (lambda sim: sim.trace(1.5), "up to 3 integers"),
        (lambda sim: sim.watch(19, "sum"), "no code at line 19; the nearest is at .*sum.comp:18 and"),
        (lambda sim: sim.watch("other.comp:23", "sum"), "no code at line other.comp:23"),
        (lambda sim: sim.watch(23, "sun"), "no variable at .*:23 named 'sun'; did you mean 'sum'"),
        (lambda sim: sim.watch("last", "sum"), "expected a number"),
    ],
)
def test_observing_nothing_is_an_error(sim, module, observe, message):
    with pytest.raises(drivers.UsageError, match=message), observe(sim):
        run(sim.compile(module))


@pytest.mark.parametrize("passes", [[], ["-O"]], ids=["declared", "values"])
def test_names_come_from_non_semantic_debug_info(tool, tmp_path, passes):
    path = tmp_path / "a.spv"
    subprocess.run([tool("glslang"), "-V", "-gVS", SOURCE, "-o", path], check=True, capture_output=True)
    subprocess.run([tool("spirv-opt"), *passes, path, "-o", path], check=True)
    text = vtn.disassemble(path.read_bytes())
    nameless = vtn.assemble("\n".join(line for line in text.splitlines() if "OpName" not in line))
    sim = drivers.Simulator()
    with sim.trace(3) as trace, sim.watch(23, "sum") as watch:
        run(sim.compile(nameless))
    assert trace.values("sum")[-1] == 8.5 and "d[i + 4] = sum;" in str(trace)
    assert watch.values.tolist() == SUMS


def test_without_lines_the_nir_stands_for_the_source(tool):
    tool("glslang")
    words, sim = vtn.read_module(SOURCE, lines=False), drivers.Simulator()
    with sim.trace(3) as trace:
        run(sim.compile(words))
    step = [step for step in trace if "fadd" in step.text][-1]
    assert str(vtn.spirv_to_nir(words)).splitlines()[step.line - 1].split() == step.text.split()
    with sim.watch(step.line, *step.writes) as watch:
        run(sim.compile(words))
    assert watch.values.tolist() == SUMS and trace.values("sum")[-1] == 8.5


def test_a_watch_has_the_axes_of_a_large_dispatch(words):
    source = """layout(local_size_x = 8, local_size_y = 8) in; shared uint tile[64];
    void main() { uvec2 at = gl_GlobalInvocationID.xy; bool odd = at.x % 2 == 1; tile[gl_LocalInvocationIndex] = at.y;
    }"""
    sim = drivers.Simulator()
    with sim.watch(3, "at") as at, sim.watch(3, "odd") as odd, sim.coverage() as coverage:
        sim.compile(words(source)).dispatch((40, 30))
    assert np.array_equal(at.values, np.indices((240, 320))[::-1].transpose(1, 2, 0))
    assert odd.values.dtype == bool and odd.values[7, :3].tolist() == [False, True, False]
    assert coverage.lines["<source 1>", 3].executions == 240 * 320


def test_a_draw_is_observed_by_pixel_and_by_vertex(words):
    vertex = """void main() {
        vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1;
        gl_Position = vec4(corner, 0, 1);
    }"""
    fragment = """layout(location = 0) out vec4 color;
    void main() {
        float slope = dFdx(gl_FragCoord.x) * gl_FragCoord.x;
        color = vec4(slope);
    }"""
    sim = drivers.Simulator()
    pipeline = sim.compile_graphics(words(vertex, "vertex"), words(fragment, "fragment"))
    with sim.watch(4, "slope") as slope, sim.watch(3, "corner", stage="vertex") as corner, sim.trace((1, 0)) as trace:
        pipeline.draw(drivers.Image("R32_SFLOAT", 3, 2), count=3)
    assert slope.values.tolist() == [[0.5, 1.5, 0], [0.5, 0, 0]]
    assert slope.image().read()[0].tolist() == [[0.5, 0.5, 0.5, 1], [1.5, 1.5, 1.5, 1], [0, 0, 0, 0]]
    assert corner.values.tolist() == [[-1, -1], [1, -1], [-1, 1]]
    assert [value.tolist() for value in trace.values("color")] == [[1.5] * 4]


def test_debug_printf_names_its_invocation_and_line(words, capsys):
    source = """#extension GL_EXT_debug_printf : require
    void main() { debugPrintfEXT("group %u", gl_WorkGroupID.x); }"""
    drivers.Simulator().compile(words(source)).dispatch(2)
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("invocation (1, 0, 0)") and last.endswith("line 3 of the shader: group 1")


BLUR = """layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float values[4]; };
shared float tile[4];
void main() {
    uint i = gl_LocalInvocationID.x;
    tile[i] = values[i];
    barrier();
    float slope = tile[min(i + 1, 3)] - tile[i];
    values[i] = sqrt(abs(slope));
}"""


@pytest.mark.parametrize(
    ("right", "wrong", "report", "step"),
    [
        ("min(i + 1, 3)", "min(i + 1, 4)", r"out-of-bounds read of tile\[4\].* line 9", "i = 3"),
        ("barrier();", "", r"(?s)race.*tile.* line (9.* line 7|7.* line 9)", "tile[3] = 1.0"),
        ("abs(slope)", "slope", r"sqrt.* line 10", "slope = -6.0 -> values[2] = nan"),
    ],
    ids=["off by one", "race", "NaN"],
)
@pytest.mark.filterwarnings("error")
def test_a_planted_mistake_is_found_from_one_run(words, right, wrong, report, step):
    sim = drivers.Simulator()
    sim.compile(words(BLUR)).dispatch(1, {"Data": np.float32([2, 3, 7, 1])})
    kernel = sim.compile(words(BLUR.replace(right, wrong)))
    with pytest.raises((drivers.ExecutionError, drivers.ShaderWarning), match=report):
        kernel.dispatch(1, {"Data": np.float32([2, 3, 7, 1])})
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(drivers.ExecutionError),
        sim.trace(2) as second,
        sim.trace(3) as third,
    ):
        kernel.dispatch(1, {"Data": np.float32([2, 3, 7, 1])})
    assert step in f"{second}{third}"


def test_a_kernel_keeps_its_variables_while_it_is_observed():
    source = """OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\nOpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %main "count"
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %pointer = OpTypePointer CrossWorkgroup %uint
    %signature = OpTypeFunction %void %pointer
    %one = OpConstant %uint 1
    %total = OpVariable %pointer CrossWorkgroup %one
    %main = OpFunction %void None %signature
    %out = OpFunctionParameter %pointer
    %start = OpLabel
    %old = OpLoad %uint %total
    %new = OpIAdd %uint %old %one
    OpStore %total %new
    OpStore %out %new
    OpReturn
    OpFunctionEnd"""
    sim, out = drivers.Simulator(), np.zeros(1, np.uint32)
    kernel = sim.compile(vtn.assemble(source))
    kernel.launch(1, out)
    with sim.trace(0) as trace:
        kernel.launch(1, out)
    kernel.launch(1, out)
    assert out.tolist() == [4] and "= 3" in str(trace)
