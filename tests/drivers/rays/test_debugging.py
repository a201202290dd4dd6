"""Traces, watches and coverage in the stages of ray and mesh pipelines."""

import numpy as np
import pytest

import drivers

pytestmark = pytest.mark.slow

RAY_SHADERS = {
    "a.rgen": """layout(location = 0) rayPayloadEXT float light;
        void main() {
            light = 1;
            traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(gl_LaunchIDEXT) + 0.25, 0, vec3(0, 0, 1), 9, 0);
            results[gl_LaunchIDEXT.x] = light;
        }""",
    "a.rchit": """layout(location = 0) rayPayloadInEXT float light; hitAttributeEXT vec2 place;
        void main() {
            if (place.x > 0.5)
                light += gl_HitTEXT;
        }""",
}
MESH_SHADERS = {
    "a.task": """taskPayloadSharedEXT uint first;
        void main() {
            first = 10 * gl_WorkGroupID.x;
            EmitMeshTasksEXT(gl_WorkGroupID.x + 1, 1, 1);
        }""",
    "a.mesh": """layout(local_size_x = 2) in; layout(points, max_vertices = 2, max_primitives = 2) out;
        taskPayloadSharedEXT uint first; layout(location = 0) out uint number[];
        void main() {
            SetMeshOutputsEXT(2, 0);
            uint own = first + gl_GlobalInvocationID.x;
            number[gl_LocalInvocationIndex] = own;
        }""",
}


@pytest.fixture
def rays(source, tmp_path):
    for name, text in RAY_SHADERS.items():
        (tmp_path / name).write_bytes(source(text))
    simulator = drivers.Simulator(optimize=True)
    pipeline = simulator.compile_rays(tmp_path / "a.rgen", miss=[None], hit=[tmp_path / "a.rchit"])
    scene = drivers.TopLevel(drivers.Triangles([[0, 0, 2.25], [2, 0, 2.25], [0, 2, 2.25]]))
    return simulator, lambda: pipeline.trace(3, {"scene": scene, "R": np.zeros(3, np.float32)})


def test_a_ray_is_traced_watched_and_counted(rays):
    simulator, run = rays
    with (
        simulator.trace(1) as first,
        simulator.trace(1, stage="closest_hit") as hit,
        simulator.watch("a.rgen:4", "light") as after,
        simulator.watch("a.rchit:3", "place") as place,
        simulator.watch("a.rchit:4", "light") as light,
        simulator.coverage() as coverage,
    ):
        run()
    assert first.values("results[1]") == hit.values("light") == [3]
    assert "the closest_hit shader of launch (1, 0, 0)" in str(hit)
    assert after.values.tolist() == [1, 3, 1]
    assert (place.values.tolist(), light.values.tolist()) == ([[0.125, 0.125], [0.625, 0.125]], [0, 3])
    executions = {(file[-5:], line): own.executions for (file, line), own in coverage.lines.items()}
    assert (executions[".rgen", 4], executions["rchit", 3], executions["rchit", 4]) == (3, 2, 1)


def test_a_mesh_is_traced_watched_and_counted(tool, tmp_path):
    tool("glslang")
    for name, text in MESH_SHADERS.items():
        (tmp_path / name).write_text(f"#version 460\n#extension GL_EXT_mesh_shader : require\n#line 1\n{text}")
    simulator = drivers.Simulator()
    pipeline = simulator.compile_mesh(tmp_path / "a.mesh", task=tmp_path / "a.task")
    with (
        simulator.trace(1, stage="mesh") as trace,
        simulator.watch("a.task:3", "first") as first,
        simulator.watch("a.mesh:5", "own") as own,
        simulator.watch("a.mesh:6", "number") as number,
        simulator.coverage() as coverage,
    ):
        pipeline.draw(groups=2, size=(1, 1))
    assert trace.values("number[1]") == [1, 11]
    assert "invocation (1, 0, 0) of mesh workgroup (0, 0, 0) of task workgroup (1, 0, 0)" in str(trace)
    assert (first.values.tolist(), own.values.tolist()) == ([0, 10], [10, 11, 12, 13])
    assert number.values[2].tolist() == [12, 13]
    assert coverage.lines[str(tmp_path / "a.mesh"), 5].executions == 6
