"""Seeded random mesh draws give the same pictures on the simulator as on lavapipe."""

import re
from functools import cache

import numpy as np
import pytest

import drivers
import nir
import vtn

pytestmark = pytest.mark.slow

SIDE = 32
HEADER = "#version 460\n#extension GL_EXT_mesh_shader : require\n#extension GL_EXT_multiview : enable\n#line 1\n"
SHARED = """
    struct Meshlet { vec4 position[6], color[6]; uvec4 primitive[5]; uint vertices, primitives; };
    layout(binding = 0) readonly buffer Meshlets { Meshlet meshlets[]; };
    layout(binding = 1) readonly buffer Tasks { uvec4 tasks[]; };
    struct Payload { uint first; float tint[4]; };
"""
TASK = """
    layout(local_size_x = 2, local_size_y = 2) in;
    taskPayloadSharedEXT Payload payload;
    void main() {
        uvec4 task = tasks[gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupID.y];
        if (gl_LocalInvocationIndex == 0) payload.first = task.w;
        payload.tint[gl_LocalInvocationIndex] = gl_LocalInvocationID.x + 0.25 * gl_WorkGroupID.y;
        barrier();
        EmitMeshTasksEXT(task.x, task.y, task.z);
    }"""
MESH = """
    layout(local_size_x = 4) in; layout(SHAPE, max_vertices = 6, max_primitives = 5) out;
    #if HAS_TASK
    taskPayloadSharedEXT Payload payload;
    #else
    const Payload payload = Payload(0, float[](1, 2, 3, 4));
    #endif
    layout(location = 0) out vec4 color[]; layout(location = 1) perprimitiveEXT out vec2 own[];
    shared vec4 reversed[6];
    void main() {
        uvec3 id = gl_WorkGroupID, size = gl_NumWorkGroups;
        Meshlet m = meshlets[payload.first + id.x + size.x * (id.y + size.y * id.z)];
        SetMeshOutputsEXT(m.vertices, m.primitives);
        for (uint i = gl_LocalInvocationIndex; i < 6; i += 4) reversed[5 - i] = m.color[i];
        barrier();
        for (uint i = gl_LocalInvocationIndex; i < m.vertices; i += 4) {
            gl_MeshVerticesEXT[i].gl_Position = m.position[i];
            gl_MeshVerticesEXT[i].gl_PointSize = 2;
            color[i] = reversed[i];
        }
        for (uint i = gl_LocalInvocationIndex; i < m.primitives; i += 4) {
            INDICES;
            own[i] = vec2(payload.tint[i % 4], i);
            gl_MeshPrimitivesEXT[i].gl_PrimitiveID = int(m.primitive[i].w);
            gl_MeshPrimitivesEXT[i].gl_Layer = int(m.primitive[i].w & 1);
            // Lavapipe's compiler aborts if this is given the comparison itself.
            if (m.primitive[i].w > 12) gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = true;
            else gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = false;
        }
    }"""
FRAGMENT = """
    layout(location = 0) in vec4 color; layout(location = 1) perprimitiveEXT in vec2 own;
    layout(location = 0) out vec4 result;
    void main() { result = vec4(color.r + color.b, own.x + 8 * own.y, gl_PrimitiveID, 0.5); }"""
INDICES = {
    "triangles": "gl_PrimitiveTriangleIndicesEXT[i] = m.primitive[i].xyz",
    "lines": "gl_PrimitiveLineIndicesEXT[i] = m.primitive[i].xy",
    "points": "gl_PrimitivePointIndicesEXT[i] = m.primitive[i].x",
}
# Blending makes the order of the primitives show.
BLEND = drivers.State(blend=True, src_color_blend_factor="src_alpha", dst_color_blend_factor="one_minus_src_alpha")


@cache
def source(text, stage):
    return vtn.read_module((HEADER + text).encode(), stage=stage)


def random_inputs(rng, dtype, shape):
    meshlets = np.zeros(24, dtype)
    meshlets["position"] = np.dstack([rng.integers(-28, 28, (24, 6, 2)) / SIDE, rng.random((24, 6)), np.ones((24, 6))])
    if shape == "lines":  # Devices differ in the pixels of a slanted line, and at its ends.
        meshlets["position"][..., 0] = np.where(np.arange(6) % 2, 1, -1) * rng.integers(1, 14, (24, 6)) / 16
        meshlets["position"][..., 1] = (2 * rng.integers(-14, 14, (24, 1)) + 1) / SIDE
    meshlets["color"] = rng.random((24, 6, 4))
    meshlets["vertices"], meshlets["primitives"] = rng.integers(3, 7, 24), rng.integers(0, 6, 24)
    meshlets["primitive"] = rng.integers(0, meshlets["vertices"][:, None, None], (24, 5, 4))
    meshlets["primitive"][..., 3] = rng.integers(16, size=(24, 5))
    tasks = np.column_stack([rng.integers(0, 4, 6), rng.integers(1, 3, (6, 2)), rng.integers(12, size=6)])
    return {"Meshlets": meshlets, "Tasks": tasks.astype(np.uint32)}


@pytest.mark.parametrize(("shape", "has_task"), [("triangles", 1), ("lines", 0), ("points", 1)])
def test_pictures_match_lavapipe(vulkan, tool, monkeypatch, shape, has_task):
    tool("glslang")
    passes = [nir.PASSES[name] for name in ("lower_explicit_io", "lower_io", "optimize")]
    monkeypatch.setattr(nir, "optimize", lambda shader: [run(shader) for run in passes])
    mesh = source(
        SHARED + MESH.replace("SHAPE", shape).replace("INDICES", INDICES[shape]).replace("HAS_TASK", str(has_task)),
        "mesh",
    )
    pipelines = [
        driver.compile_mesh(
            mesh, source(FRAGMENT, "fragment"), task=source(SHARED + TASK, "task") if has_task else None
        )
        for driver in (vulkan, drivers.Simulator(check=True), drivers.Simulator(optimize=True, check=False))
    ]
    for seed in range(4):
        resources = random_inputs(np.random.default_rng(seed), pipelines[0].dtype("Meshlet"), shape)
        expected, *pictures = targets = [drivers.Image("R32G32B32A32_SFLOAT", SIDE, SIDE, layers=2) for _ in pipelines]
        for pipeline, target in zip(pipelines, targets, strict=True):
            pipeline.draw(target, (3, 2) if has_task else (3, 2, 2), resources, state=BLEND)
        assert expected.read().any(axis=(1, 2, 3)).all()
        for picture in pictures:
            np.testing.assert_allclose(picture.read(), expected.read(), atol=2e-3)


def test_views_of_a_mesh(tool):
    tool("glslang")
    mesh = """layout(points, max_vertices = 1, max_primitives = 1) out; void main() {
        SetMeshOutputsEXT(1, 1);
        gl_MeshVerticesEXT[0].gl_Position = vec4(gl_ViewIndex - 0.5, 0, 0, 1);
        gl_MeshVerticesEXT[0].gl_PointSize = 1;
        gl_PrimitivePointIndicesEXT[0] = 0;
    }"""
    target = drivers.Image("R32_SFLOAT", 2, 1, layers=2)
    fragment = source("layout(location = 0) out float c; void main() { c = 1 + gl_ViewIndex; }", "fragment")
    drivers.Simulator().compile_mesh(source(mesh, "mesh"), fragment).draw(target)
    assert target.read()[:, 0, :, 0].tolist() == [[1, 0], [0, 2]]


@pytest.mark.parametrize(
    ("task", "mesh", "message"),
    [
        (
            "1",
            "SetMeshOutputsEXT(gl_WorkGroupID.x + 4, 0);",
            "mesh workgroup .0, 0, 0. of task workgroup .* 4 vertices",
        ),
        ("1", "SetMeshOutputsEXT(1, 1); if (n == 0) gl_PrimitivePointIndicesEXT[0] = 1;", "uses vertex 1, of 1"),
        ("1", "SetMeshOutputsEXT(n, 0);", "differ in the size of their mesh"),
        (
            "2",
            "SetMeshOutputsEXT(1, 2); gl_PrimitivePointIndicesEXT[n + gl_WorkGroupID.x] = 0;",
            r"index 2 of 2, by invocation \(1, 0, 0\) of mesh workgroup \(1, 0, 0\)",
        ),
        ("1", "gl_PrimitivePointIndicesEXT[n] = 0;", r"IndicesEXT\[0\] is written before SetMeshOutputsEXT"),
        ("1", "if (n == 1) gl_MeshVerticesEXT[n].gl_PointSize = 1; SetMeshOutputsEXT(2, 0);", r"before.*\(1, 0, 0\)"),
        ("1", "SetMeshOutputsEXT(0, 0); SetMeshOutputsEXT(0, 0);", "is called a second time"),
        (
            "2",
            "SetMeshOutputsEXT(2 - gl_WorkGroupID.x, 0); gl_MeshVerticesEXT[n].gl_Position = vec4(1);",
            r"vertex count of 1, by invocation \(1, 0, 0\) of mesh workgroup \(1, 0, 0\)",
        ),
        ("1", "SetMeshOutputsEXT(3, 1); gl_MeshPrimitivesEXT[n].gl_Layer = 0;", "primitive count of 1"),
        ("gl_LocalInvocationIndex", "", "differ in the number of mesh workgroups"),
        ("1 << 23", "", r"task workgroup \(0, 0, 0\) launches 8388608 x 1 x 1 mesh workgroups"),
    ],
)
def test_faults(tool, task, mesh, message):
    tool("glslang")
    size = "layout(local_size_x = 2) in;"
    task = f"{size} void main() {{ EmitMeshTasksEXT({task}, 1, 1); }}"
    mesh = f"""{size} layout(points, max_vertices = 3, max_primitives = 2) out;
        void main() {{ uint n = gl_LocalInvocationIndex; {mesh} }}"""
    with pytest.raises(drivers.ExecutionError, match=message):
        drivers.Simulator(check=True).compile_mesh(source(mesh, "mesh"), task=source(task, "task")).draw(size=(4, 4))


@pytest.mark.parametrize(
    ("kind", "use", "right", "wrong"),
    [
        ("uninitialised", "reaches a pixel", "payload[n] = 1;", "if (n == 0) payload[n] = 1;"),
        ("uninitialised", "reaches a pixel", "color[n] = payload[n];", "if (n == 0) color[n] = 1;"),
        ("uninitialised", "position of a vertex", "gl_Position = vec4(n - 0.5, 0, 0, 1);", "gl_Position.x = 0;"),
        ("uninitialised", "index of a vertex", "IndicesEXT[n] = n;", "IndicesEXT[n] += n;"),
        ("race", "write of payload", "payload[n] = 1;", "payload[0] = payload[1] = n;"),
        ("race", "write of color", "color[n] = payload[n];", "color[0] = color[1] = n;"),
        ("barrier", "1 of 2 invocations", "barrier();", "if (n == 0) barrier();"),
        ("mismatch", "mesh shader's output color", "out float color", "out double color"),
    ],
)
def test_the_checks_follow_values_from_task_to_pixel(tool, kind, use, right, wrong):
    tool("glslang")
    start = "layout(local_size_x = 2) in; taskPayloadSharedEXT float payload[2]; uint n = gl_LocalInvocationIndex;"
    stages = {
        "task": start + "void main() { payload[n] = 1; barrier(); EmitMeshTasksEXT(1, 1, 1); }",
        "mesh": start + """
            layout(points, max_vertices = 2, max_primitives = 2) out; layout(location = 0) out float color[];
            void main() {
                SetMeshOutputsEXT(2, 2);
                gl_MeshVerticesEXT[n].gl_Position = vec4(n - 0.5, 0, 0, 1);
                gl_MeshVerticesEXT[n].gl_PointSize = 1;
                gl_PrimitivePointIndicesEXT[n] = n;
                color[n] = payload[n];
            }""",
        "fragment": "layout(location = 0) in float color; layout(location = 0) out float c; void main() { c = color; }",
    }  # fmt: skip

    def draw(change):
        target = np.zeros((1, 2), np.float32)
        changed = {stage: source(text.replace(right, change), stage) for stage, text in stages.items()}
        drivers.Simulator(seed=1).compile_mesh(**changed).draw(drivers.Image.of(target))
        return target.tolist()

    if kind == "barrier":  # The shaders that are right are the same in each case.
        assert draw(right) == [[1, 1]]
    with pytest.raises(drivers.ExecutionError, match=use) as raised:
        draw(wrong)
    assert raised.value.kind == kind


def test_an_initializer_is_no_early_write(tool):
    tool("glslang")
    text = """layout(points, max_vertices = 2, max_primitives = 1) out; layout(location = 0) out float color[];
        void main() {
            SetMeshOutputsEXT(1, 1);
            gl_MeshVerticesEXT[0].gl_Position = vec4(0, 0, 0, 1);
            gl_MeshVerticesEXT[0].gl_PointSize = 1;
            gl_PrimitivePointIndicesEXT[0] = 0;
            if (gl_WorkGroupID.x == 1) color[0] = 1;
        }"""
    assembly = vtn.disassemble(source(text, "mesh"))
    color = re.search(r'OpName (%\d+) "color"', assembly)[1]
    declared = re.search(rf"OpTypePointer Output (%\d+)\s+({color} = OpVariable .*)", assembly)
    mesh = vtn.assemble(assembly.replace(declared[2], f"%null = OpConstantNull {declared[1]}\n{declared[2]} %null"))
    fragment = "layout(location = 0) in float color; layout(location = 0) out float c; void main() { c = color + 2; }"
    target = np.zeros((1, 1), np.float32)
    drivers.Simulator().compile_mesh(mesh, source(fragment, "fragment")).draw(drivers.Image.of(target))
    assert target.item() == 2


def test_a_launch_obeys_the_profile(tool):
    tool("glslang")
    mesh = source("layout(points, max_vertices = 1, max_primitives = 1) out; void main() {}", "mesh")
    with pytest.raises(drivers.ExecutionError, match="launches 65537 x 1 x 1 mesh workgroups, and profile lavapipe"):
        drivers.Simulator("lavapipe").compile_mesh(mesh).draw(groups=65537, size=(1, 1))
