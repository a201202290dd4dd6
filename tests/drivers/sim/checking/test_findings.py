"""What a finding says, what becomes of it, and the checks that depend on what a run is given."""

import pickle

import numpy as np
import pytest

import drivers
import nir
from drivers.amber import Options, run_script
from drivers.cli import main

HEADER = """layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uint v[]; };
shared uint s[16];
void main() { uint i = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
"""
VERTEX = """layout(location = 0) in vec2 corner; layout(location = 0) out {0} value;
void main() {{ gl_Position = vec4(corner, 0, 1); value = {0}(1); }}"""
FRAGMENT = "layout(location = 0) in float value; layout(location = 0) out vec4 c; void main() { c = vec4(value); }"
CORNERS = np.float32([[-1, -1], [3, -1], [-1, 3]])


@pytest.fixture
def run(glsl):
    """The body starts at line 6."""

    def dispatch(body, simulator=None, groups=2, extensions="", **options):
        data = np.zeros(16 * groups, np.uint32)
        kernel = (simulator or drivers.Simulator(**options)).compile(glsl(f"{extensions}{HEADER}{body}\n}}"))
        kernel.dispatch(groups, {0: data})
        return data

    return dispatch


def test_a_race_names_both_accesses(run):
    with pytest.raises(drivers.ExecutionError) as caught:
        run("s[i] = i;\nv[id] = s[15 - i];")
    error = caught.value
    assert str(error) == (
        "data race: read of s[15] in shared variable s, by invocation (0, 0, 0) (local (0, 0, 0) of workgroup "
        "(0, 0, 0)) at test.glsl:7; nothing orders it after the write by invocation (15, 0, 0) (local (15, 0, 0) of "
        "workgroup (0, 0, 0)) at test.glsl:6"
    )
    assert (error.kind, error.variable, error.index, error.line, error.origin_line) == ("race", "s", (15,), 7, 6)
    assert pickle.loads(pickle.dumps(error)).finding == error.finding


@pytest.mark.parametrize(("read", "variable", "index"), [("s[15 - i]", "s", (12,)), ("unset", "unset", ())])
def test_an_undefined_value_names_its_origin(run, read, variable, index):
    with pytest.raises(drivers.ExecutionError, match="an uninitialised value decides a branch") as caught:
        run(f"uint unset, x = 1;\nif (i == 3) x = {read} + 1;\nbool large = x > 4;\nif (large) v[id] = 1;")
    finding = caught.value.finding
    assert (finding.invocation, finding.file, finding.line) == ((3, 0, 0), "test.glsl", 9)
    assert (finding.variable, finding.index, finding.origin_line) == (variable, index, 7)


def test_without_source_lines_a_finding_names_the_instruction():
    shader = nir.parse(
        """shared_size: 8
        impl main {
            %near = load_const (4)
            %far = load_const (64)
            32 %a = @load_shared (%near)
            32 %b = @load_shared (%far)
        }"""
    )
    with pytest.raises(drivers.ExecutionError, match=r"at `32 %3 = @load_shared .*`, line (\d+) of the NIR") as caught:
        drivers.Simulator().load(shader).dispatch(1)
    number = int(str(caught.value).split()[-4])
    assert str(shader).split("\n")[number - 1].split() == caught.value.instruction.split()


def test_a_nan_is_a_gpus_and_warns_of_the_line_that_made_it(run):
    body = "float x = pow(float(i) - 2, 2.0);\nv[id] = floatBitsToUint(x + 1);"
    with pytest.warns(drivers.ShaderWarning, match="fpow is taken of -2 and 2") as caught:
        data = run(body)
    assert (caught[0].message.line, caught[0].filename) == (6, __file__)
    np.testing.assert_array_equal(data.view(np.float32)[:4], [np.nan, np.nan, 1, 2])
    np.testing.assert_array_equal(run(body, check=False), data)


def test_findings_are_collected_once_for_each_place(run):
    simulator = drivers.Simulator()
    with simulator.collect() as findings:
        for _ in range(2):
            data = run("for (uint k = 0; k < 3; k++) v[id] = 7 / i;\nif (i < 8) barrier();", simulator)
    assert [(each.kind, each.line) for each in findings] == [("division", 6), ("barrier", 7)]
    assert data[7] == 1


def test_without_checks_only_accesses_out_of_bounds_are_faults(run):
    assert run("uint unset; if (i < 8) barrier(); v[id] = 7 / i + (unset & 0);", check=False)[7] == 1
    with pytest.raises(drivers.ExecutionError, match="out-of-bounds read"):
        run("v[id] = v[id + 1] * 2;", check=False)


def test_a_pass_that_drops_a_barrier_is_caught(run):
    @nir.instr_pass
    def drop_barriers(b, instr):
        if instr.op == "barrier":
            b.remove(instr)

    body = "s[i] = i; barrier(); v[id] = s[15 - i];"
    assert run(body, passes=["lower_explicit_io"])[0] == 15
    with pytest.raises(drivers.ExecutionError, match="data race"):
        run(body, passes=[drop_barriers])


def test_an_unknown_kind_is_refused():
    with pytest.raises(drivers.UsageError, match=r"'races', expected any of .*race"):
        drivers.Simulator(ignore="races")


@pytest.mark.parametrize("optimize", [False, True])
def test_a_run_that_is_repeated_has_its_effects_once(run, optimize):
    """The racing read is looked into by a second run."""
    printed = []
    body = """v[id] += 1; if (id == 0) debugPrintfEXT("once");
        s[i] = i; barrier(); uint x = s[i | 1]; if (i % 2 == 0) { s[i + 1] = 99; v[id] += x; }"""
    with pytest.warns(drivers.ShaderWarning, match="data race"):
        data = run(
            body, extensions="#extension GL_EXT_debug_printf : require\n", optimize=optimize, printf=printed.append
        )
    assert (data[:4].tolist(), printed) == ([2, 1, 4, 1], ["once"])


@pytest.mark.parametrize(
    ("body", "races"),
    [
        ("v[id] = v[id] + 1;", False),
        ("v[id] = v[(id + 1) % 131072] + 1;", True),
        ("uint x = 0; for (uint k = 0; k < 40; k++) x += v[id ^ 1]; v[id] = x + 1;", True),
        ("uint x = 0; for (uint k = 0; k < 40; k++) x += v[id ^ 1]; v[id ^ 1] = x + 1;", False),
        ("if (id < 131071) v[id + 1] = 1; if (id == 65536) v[id] = 2;", True),
    ],
)
def test_races_among_many_batches(run, body, races):
    simulator = drivers.Simulator()
    with simulator.collect() as findings:
        run(body, simulator, groups=8192)
    assert {(each.kind, each.severity) for each in findings} == ({("race", "fault")} if races else set())


@pytest.mark.parametrize(
    "body",
    [
        "if (i == 0) v[id] = atomicAdd(v[1], 1);",  # the order of workgroups
        "if (id < 16) { uint turn = atomicAdd(v[17], 1); v[id] = turn; }",  # of lanes
        "if (id == 0) atomicExchange(v[0], 1); if (id == 8) atomicExchange(v[0], 2);",  # of subgroups
    ],
)
def test_a_seed_varies_the_order(run, body):
    results = [run(body, groups=4, subgroup_size=8, seed=seed).tobytes() for seed in (*range(8), 0)]
    assert len(set(results)) > 1 and results[0] == results[-1]


@pytest.mark.parametrize("check", [False, True])
def test_a_seed_leaves_barriers_their_meaning(run, check):
    body = """s[i] = id;
        for (uint n = 8; n > id / 32; n /= 2) { barrier(); if (i < n) s[i] += s[i + n]; }
        barrier(); v[id] = s[0];"""
    for seed in range(3):
        assert (run(body, groups=40, subgroup_size=4, seed=seed, check=check) == run(body, groups=40)).all()
    with pytest.raises(drivers.ExecutionError, match="reached by 4 of 16"):
        run("if (i < 4) barrier();", subgroup_size=4, seed=1)


def test_one_call_runs_at_each_subgroup_size(run):
    extension = "#extension GL_KHR_shader_subgroup_shuffle : require\n"
    simulator = drivers.Simulator({"extends": "all", "limits": {"min_subgroup_size": 8, "max_subgroup_size": 32}})
    results = simulator.at_each_subgroup_size(lambda each: run("v[id] = gl_SubgroupSize;", each, extensions=extension))
    assert {size: data[0] for size, data in results.items()} == {8: 8, 16: 16, 32: 32}
    with pytest.raises(drivers.ExecutionError, match=r"with subgroups of 8: .* inactive or absent"):
        simulator.at_each_subgroup_size(lambda each: run("v[id] = subgroupShuffle(i, 9);", each, extensions=extension))


@pytest.mark.parametrize("options", [{}, {"check": False}, {"optimize": True}])
@pytest.mark.parametrize(("caps", "expected"), [("vulkan-1.1", 1000), ("android-baseline-2022", np.inf)])
def test_a_phone_does_mediump_arithmetic_in_16_bits(tool, caps, expected, options):
    tool("glslang")
    source = b"""#version 310 es
        layout(binding = 0) buffer B { highp float v[]; };
        void main() { mediump float x = v[0]; highp float y = v[1]; v[0] = sqrt(x * x); v[1] = sqrt(y * y); }"""
    data = np.float32([1000, 1000])
    drivers.Simulator(caps, **options).compile(source).dispatch(1, {0: data})
    assert data.tolist() == [expected, 1000]


@pytest.mark.parametrize("reached", ["true", "false"])
def test_op_unreachable(reached):
    module = f"""OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid
        %bool = OpTypeBool
        %reached = OpConstant{reached.title()} %bool
        %function = OpTypeFunction %void
        %main = OpFunction %void None %function
        %start = OpLabel
        OpSelectionMerge %end None
        OpBranchConditional %reached %never %end
        %never = OpLabel
        OpUnreachable
        %end = OpLabel
        OpReturn
        OpFunctionEnd"""
    simulator = drivers.Simulator()
    with simulator.collect() as findings:
        simulator.compile(module.encode()).dispatch()
    assert [each.kind for each in findings] == ["unreachable"] * (reached == "true")


def test_sizes_obey_the_profile(run):
    limits = {"max_workgroup_count": [4, 1, 1], "max_storage_buffer_bytes": 128}
    caps = {"extends": "vulkan-1.3", "limits": limits}
    assert run("v[id] = 1;", caps=caps, groups=2).all()
    with pytest.raises(drivers.ExecutionError, match=r"has 192 bytes, and the maxStorageBufferRange .* is 128"):
        run("v[id] = 1;", caps=caps, groups=3)
    with pytest.raises(drivers.ExecutionError, match=r"5 workgroups in x, and the maxComputeWorkGroupCount .* is 4"):
        run("v[id] = 1;", caps=caps, groups=5)


def test_a_pointer_has_the_alignment_that_it_claims(glsl):
    simulator, data = drivers.Simulator(), np.zeros(8, np.uint32)
    kernel = simulator.compile(
        glsl(
            """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference, buffer_reference_align = 16) buffer Word { uint value; };
            layout(push_constant) uniform P { Word word; };
            void main() { word.value = 7; }"""
        )
    )
    kernel.dispatch(1, push_constants=np.uint64(simulator.address_of(data) + 16))
    with pytest.raises(drivers.ExecutionError, match="4 bytes past the alignment of 16"):
        kernel.dispatch(1, push_constants=np.uint64(simulator.address_of(data) + 4))


@pytest.mark.parametrize(
    ("type_", "read", "right", "wrong", "message"),
    [
        ("sampler2D", "texelFetch(t, ivec2(0), 0)", {}, {"format": "R32_UINT"}, "takes its texels for floats"),
        ("isampler2D", "textureLod(t, vec2(0), 0)", {"format": "R8_SINT"}, {"format": "R8_UINT"}, "signed integers"),
        ("layout(r32f) image2D", "imageLoad(t, ivec2(0))", {}, {"format": "R8G8B8A8_UNORM"}, "format r32_float"),
        ("sampler2D", "textureLod(t, vec2(0), 0)", {}, {"samples": 4}, "is not multisampled"),
        ("sampler2D", "textureLod(t, vec2(0), 0)", {}, {"depth": 2}, "is 2x2x2, but the shader's image is 2D"),
        ("samplerCube", "textureLod(t, vec3(1), 0)", {"layers": 6}, {}, "is no cube"),
    ],
)
def test_an_image_has_the_shaders_type(glsl, type_, read, right, wrong, message):
    source = f"layout(binding = 0) buffer B {{ float f; }}; layout(binding = 1) uniform {type_} t;"
    kernel = drivers.Simulator().compile(glsl(f"{source} void main() {{ f = {read}.x; }}"))

    def dispatch(fields):
        image = drivers.Image(**{"format": "R32_SFLOAT", "width": 2, "height": 2} | fields)
        kernel.dispatch(1, {0: np.zeros(1, np.float32), 1: image if "image" in type_ else (image, drivers.Sampler())})

    dispatch(right)
    with pytest.raises(drivers.ExecutionError, match=message) as caught:
        dispatch(wrong)
    assert isinstance(caught.value, drivers.UsageError) and caught.value.variable == "t"


@pytest.mark.parametrize(
    ("output", "attribute", "target", "message"),
    [
        ("float", "R32G32_SINT", "R8_UNORM", "is R32G32_SINT, but the shader's input corner takes floats"),
        ("uint", "R32G32_SFLOAT", "R8_UNORM", "output value at location 0 is uint32, but .* input value is float32"),
        ("float", "R32G32_SFLOAT", "R32_UINT", "is R32_UINT, but the output c has floats"),
    ],
)
def test_the_interfaces_of_a_draw_match(glsl, output, attribute, target, message):
    pipeline = drivers.Simulator().compile_graphics(glsl(VERTEX.format(output), "vertex"), glsl(FRAGMENT, "fragment"))
    with pytest.raises(drivers.ExecutionError, match=message):
        pipeline.draw(drivers.Image(target, 4, 4), {0: drivers.Attribute(CORNERS, attribute)})


@pytest.mark.slow
def test_an_endless_loop_in_a_large_draw_is_found_on_a_few_fragments(glsl):
    fragment = """layout(location = 0) out vec4 c;
        void main() { c = gl_FragCoord; while (gl_FragCoord.y > 99) c = sin(c); }"""
    simulator = drivers.Simulator(step_limit=100_000)
    pipeline = simulator.compile_graphics(glsl(VERTEX.format("float"), "vertex"), glsl(fragment, "fragment"))
    with pytest.raises(drivers.ExecutionError, match="limit of 100,000 steps") as caught:
        pipeline.draw(drivers.Image("R8_UNORM", 250, 250), {0: CORNERS})
    assert caught.value.pixel[1] >= 98


SCRIPT = """#!amber
SHADER compute c GLSL
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer B { uint v[]; };
void main() { uint i = gl_LocalInvocationIndex;
    v[i] = 7 / i;
    if (i == 0) barrier();
    v[2] = 1; }
END
BUFFER b DATA_TYPE uint32 SIZE 3 FILL 0
PIPELINE compute p
ATTACH c
BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
"""


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("", 1, "division by zero"),
        ("--no-check", 0, "PASS"),
        ("--ignore division", 1, "barrier in non-uniform"),
        ("--ignore division,barrier --seed 0", 0, "warning: data race"),
        ("--keep-going", 1, "barrier in non-uniform"),
        ("--subgroup-size all", 1, "with subgroups of 4: "),
        ("--ignore nothing", 2, "no kind of finding"),
    ],
)
def test_the_flags_of_nir_sim(tool, tmp_path, capsys, flags, status, said):
    tool("glslang")
    (path := tmp_path / "a.amber").write_text(SCRIPT)
    try:
        result = main([*flags.split(), str(path)])
    except SystemExit as stop:
        result = stop.code
    assert result == status and said in "".join(capsys.readouterr())


def test_a_scripts_result_has_its_findings(tool):
    tool("glslang")
    result = run_script("a.amber", Options(keep_going=True), SCRIPT.encode())
    assert [each.kind for each in result.findings] == ["division", "barrier", "race"]


@pytest.mark.parametrize(
    ("source", "wrapper", "kinds"),
    [
        ("undefined", "freeze", []),
        ("undefined", "arithmetic_fence", ["uninitialised"]),
        ("@load_ssbo (%buffer, %far)", "freeze", ["out-of-bounds"]),
    ],
)
def test_freezing_defines_a_value_and_excuses_no_access(source, wrapper, kinds):
    shader = nir.parse(f"""impl main {{
        %zero = load_const (0)
        %far = load_const (64)
        32 %buffer = @vulkan_resource_index (%zero) (desc_type=SSBO)
        32 %source = {source}
        %result = @{wrapper} (%source)
        @store_ssbo (%result, %buffer, %zero)
    }}""")
    simulator = drivers.Simulator()
    with simulator.collect() as findings:
        simulator.load(shader).dispatch(1, {0: np.zeros(1, np.uint32)})
    assert [each.kind for each in findings if each.severity == "fault"] == kinds
