"""The cases in compute/ and graphics/, with and without optimisation.

A file is named for a kind of finding. A case starts with `== VERDICT[, OPTIONS]: title`, where the verdict is fault,
warning or defined and the options are the simulator's. Then comes the body of main, or of each stage after `-- STAGE`.
"""

import re
from pathlib import Path

import numpy as np
import pytest

import drivers

COMPUTE = """#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_nonuniform_qualifier : require
#define BUFFER gl_StorageSemanticsBuffer
#define EVERYTHING gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible
layout(local_size_x = 16) in;
layout(binding = 0) coherent buffer Data { uint flag; uint total; uint v[]; };
layout(binding = 1) buffer Alias { uint w[]; };
layout(binding = 1) nonprivate buffer NonPrivate { uint n[]; };
layout(binding = 2, r32ui) uniform uimage2D image;
layout(binding = 3) buffer Many { uint x, rest[]; } many[2];
layout(binding = 4) uniform usampler2D textures[2];
layout(binding = 5, r32ui) uniform uimage2D images[2];
layout(push_constant) uniform Constants { uint zero; };
shared uint s[16];
shared bool done;
uint i = gl_LocalInvocationIndex, id = gl_GlobalInvocationID.x;
uint kept(bool sets) { uint x; if (sets) x = 1; return x; }
uint kept_in_array(bool sets) { uint a[2]; if (sets) a[zero] = 1; return a[zero]; }
"""
TOTAL = "layout(binding = 2) buffer Data { uint total; };"
# What each stage declares, what its body starts with, and the rest of its body if the case gives none.
STAGES = {
    "vertex": (
        "layout(location = 0) out vec2 uv; layout(location = 1) out vec4 extra;",
        "uv = vec2(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2); gl_Position = vec4(uv * 2 - 1, 0, 1);",
        "",
    ),
    "tess_ctrl": (
        f"layout(vertices = 3) out; {TOTAL}",
        "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;",
        None,
    ),
    "tess_eval": (
        "layout(triangles) in; layout(location = 0) out vec2 uv;",
        "uv = gl_TessCoord.xy; gl_Position = vec4(uv, 0, 1);",
        None,
    ),
    "geometry": (
        """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in vec2 uv[]; layout(location = 0) out vec2 uv_out;""",
        "",
        None,
    ),
    "fragment": (
        f"""#extension GL_EXT_demote_to_helper_invocation : require
        #extension GL_EXT_terminate_invocation : require
        layout(location = 0) in vec2 uv; layout(location = 1) in vec4 extra; layout(location = 0) out vec4 color;
        layout(binding = 0) uniform sampler2D plain; layout(binding = 1) uniform sampler2D mipped; {TOTAL}""",
        "",
        "color = uv.xyxy;",
    ),
}


def cases(folder):
    for path in sorted(Path(__file__).with_name(folder).glob("*.txt")):
        for verdict, option, value, title, text in re.findall(
            r'^== (\w+)(?:, (\w+)="(.*)")?: (.*)\n((?:(?!==).*\n)*)', path.read_text(), re.M
        ):
            expected = set() if verdict == "defined" else {(path.stem, verdict)}
            yield pytest.param(text, {option: value} if option else {}, expected, id=f"{path.stem}: {title} {value}")


def findings_of(run, **options):
    simulator = drivers.Simulator(subgroup_size=8, **options)
    with simulator.collect() as findings:
        run(simulator)
    return findings


def check(run, options, expected):
    findings = findings_of(run, **options)
    faults = {(each.kind, "fault") for each in findings if each.severity == "fault"}
    assert (faults or {(each.kind, each.severity) for each in findings}) == expected, findings
    assert findings_of(run, optimize=True, **options) == findings
    assert not expected or findings_of(run, ignore=[kind for kind, _ in expected], **options) == []


@pytest.mark.parametrize(("text", "options", "expected"), list(cases("compute")))
def test_compute(glsl, text, options, expected):
    pragma, body = re.fullmatch(r"(#.*\n)?((?s:.*))", text).groups("")
    module = glsl(f"{pragma}{COMPUTE}void main() {{\n{body}}}")

    def run(simulator):
        data, texture = np.zeros(66, np.uint32), (drivers.Image("R32_UINT", 1), drivers.Sampler())
        resources = {0: data, 1: data[2:], 2: drivers.Image("R32_UINT", 32), 3: list(np.zeros((2, 2), np.uint32))}
        resources |= {4: [texture] * 2, 5: [drivers.Image("R32_UINT", 1)] * 2}
        simulator.compile(module).dispatch(2, resources, push_constants=np.uint32(0))

    check(run, options, expected)


@pytest.mark.parametrize(("text", "options", "expected"), list(cases("graphics")))
def test_graphics(glsl, text, options, expected):
    bodies = dict(re.findall(r"^-- (\w+)\n((?:(?!--).*\n)*)", text, re.M))
    bodies |= {"tess_eval": ""} if "tess_ctrl" in bodies else {}
    modules = {
        stage: glsl(f"{head}\nvoid main() {{ {start}\n{bodies.get(stage, usual)} }}", stage)
        for stage, (head, start, usual) in STAGES.items()
        if stage in bodies or usual is not None
    }

    def run(simulator):
        plain, mipped = ((drivers.Image("R8_UNORM", 4, 4, levels=levels), drivers.Sampler()) for levels in (1, 3))
        resources = {0: plain, 1: mipped, 2: np.zeros(1, np.uint32)}
        simulator.compile_graphics(**modules).draw(drivers.Image("R8G8B8A8_UNORM", 4, 4), {}, resources, count=3)

    check(run, options, expected)
