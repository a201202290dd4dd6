"""Random draws give the same pictures on the simulator as on lavapipe."""

import functools
import re
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import drivers
from drivers import state as choices
from drivers.resources import CompareOp
from vtn.glslang import compile_source

SIDE = 32
SOURCES = {
    "vertex": """
        layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;
        layout(location = 0) out vec4 smooth_color; layout(location = 1) flat out vec4 flat_color;
        void main() { gl_Position = position; gl_PointSize = 3; smooth_color = flat_color = color; }""",
    "fragment": """
        layout(location = 0) in vec4 smooth_color; layout(location = 1) flat in vec4 flat_color;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(smooth_color.r, flat_color.g, gl_FrontFacing, smooth_color.a); }""",
    "tess_ctrl": """
        layout(vertices = 1) out; layout(binding = 0) uniform Levels { vec4 outer; vec2 inner; };
        void main() {
            for (int i = 0; i < 4; i++) { gl_TessLevelOuter[i] = outer[i]; gl_TessLevelInner[i % 2] = inner[i % 2]; }
        }""",
    "tess_eval": """
        layout(MODES) in; layout(location = 0) out vec2 coord; void main() { coord = gl_TessCoord.xy; }""",
    # Records each primitive that it is given.
    "geometry": """
        layout(MODES) in; layout(points, max_vertices = 1) out; layout(location = 0) in vec2 coord[];
        layout(binding = 1) buffer Seen { int count; vec2 seen[][6]; };
        void main() { int n = atomicAdd(count, 1); for (int i = 0; i < coord.length(); i++) seen[n][i] = coord[i]; }""",
    "numbering": "layout(location = 0) out vec2 coord; void main() { coord = vec2(gl_VertexIndex, gl_InstanceIndex); }",
}


@functools.cache
def module(name, modes=""):
    source = "#version 450\n" + SOURCES[name].replace("MODES", modes)
    return compile_source(source, "vertex" if name == "numbering" else name)


@pytest.fixture(scope="module")
def both(vulkan, tool):
    tool("glslang")
    return drivers.Simulator(), vulkan


@pytest.fixture(scope="module")
def pipelines(both):
    return [driver.compile_graphics(module("vertex"), module("fragment")) for driver in both]


def pick(rng, literal):
    return str(rng.choice([word for word in get_args(literal) if "src1" not in word]))


def on_grid(rng, count):
    """Vertices on half pixels, so that many samples lie exactly on an edge."""
    positions = np.ones((count, 4), np.float32)
    positions[:, :2] = rng.integers(-SIDE + 4, SIDE - 4, (count, 2)) / SIDE
    positions[:, 2] = rng.random(count)
    return positions * rng.choice(np.float32([0.5, 1, 4]), (count, 1))


def differing(pipelines, rng, positions, format="R32G32B32A32_SFLOAT", tolerance=1e-3, **options):
    """How many pixels differ in colour, depth or stencil."""
    vertices = {0: positions, 1: rng.random((len(positions), 4), np.float32)}
    start, pictures = rng.random((SIDE, SIDE, 4)), []
    for pipeline in pipelines:
        color, depth = drivers.Image(format, SIDE, SIDE), drivers.Image("D32_SFLOAT_S8_UINT", SIDE, SIDE)
        color.write(start)
        drivers.clear_depth_stencil(depth, 0.6, 1)
        pipeline.draw(color, vertices, depth_stencil=depth, **options)
        pictures.append(np.dstack([color.read(), depth.read(), depth.texels[:, 4].reshape(SIDE, SIDE)]))
    return (np.abs(pictures[0] - pictures[1]) > tolerance).any(axis=2).sum()


@pytest.mark.parametrize("topology", [name for name in get_args(choices.Topology) if name.startswith(("tri", "poi"))])
def test_coverage_facing_and_interpolation(pipelines, topology):
    rng = np.random.default_rng(1)
    indices = np.where(rng.random(60) < 0.1, 255, rng.integers(0, 30, 60)).astype(np.uint8)
    for viewport, cull in [(None, "none"), (drivers.Viewport(0, SIDE, SIDE, -SIDE), "back")]:
        state = drivers.State(topology=topology, primitive_restart=True, viewport=viewport, cull_mode=cull)
        assert differing(pipelines, rng, on_grid(rng, 33), state=state, indices=indices, first_vertex=3) == 0


@pytest.mark.parametrize("seed", range(4))
def test_clipping(pipelines, seed):
    rng = np.random.default_rng(seed)
    positions = (rng.normal(size=(24, 4)) + np.array([0, 0, 0.4, 1])).astype(np.float32)
    state = drivers.State(viewport=drivers.Viewport(3, 2, 24, 27), scissor=(5, 0, 30, 20))
    # Lavapipe snaps the new vertices that it clips to, which moves edges by a fraction of a pixel.
    assert differing(pipelines, rng, positions, tolerance=0.02, state=state) <= 3


@pytest.mark.parametrize("seed", range(8))
def test_depth_and_stencil(pipelines, seed):
    rng = np.random.default_rng(seed)
    front, back = (
        drivers.Stencil(
            compare_op=pick(rng, CompareOp),
            **{name: pick(rng, choices.StencilOp) for name in ("fail_op", "pass_op", "depth_fail_op")},
            **{name: int(rng.integers(256)) for name in ("compare_mask", "write_mask", "reference")},
        )
        for _ in range(2)
    )
    state = drivers.State(
        depth_test=True,
        depth_write=seed % 4 > 0,
        depth_compare_op=["less", "greater_or_equal", "always"][seed % 3],
        depth_bias=seed % 2 == 0,
        depth_bias_slope_factor=0.5,
        depth_bias_clamp=0.01,
        viewport=drivers.Viewport(0, 0, SIDE, SIDE, 0.9, 0.2),
        stencil_test=True,
        front=front,
        back=back,
    )
    assert differing(pipelines, rng, on_grid(rng, 24), state=state) == 0


@pytest.mark.parametrize("seed", range(8))
def test_blending_and_logic(pipelines, seed):
    rng = np.random.default_rng(seed)
    factors = {
        f"{a}_{b}_blend_factor": pick(rng, choices.BlendFactor) for a in ("src", "dst") for b in ("color", "alpha")
    }
    ops = {name: pick(rng, choices.BlendOp) for name in ("color_blend_op", "alpha_blend_op")}
    state = drivers.State(blend=True, **factors, **ops, blend_constants=(0.1, 0.4, 0.7, 0.9), color_write_mask="rba")
    assert differing(pipelines, rng, on_grid(rng, 9), "R16G16B16A16_UNORM", state=state) == 0
    state = drivers.State(logic=True, logic_op=pick(rng, choices.LogicOp), color_write_mask="gb")
    assert differing(pipelines, rng, on_grid(rng, 9), "R8G8B8A8_UNORM", state=state) == 0


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("pipelines/*.glsl")), ids=lambda path: path.stem)
def test_pipelines(both, path):
    """Each file has a comment line that names the stage above each shader."""
    prologues = {
        "vertex": "layout(location = 0) in vec4 position; layout(location = 1) in vec4 color;",
        "fragment": "layout(location = 0) out vec4 result;",
    }
    _, *parts = re.split(r"^// (\w+)$", path.read_text(), flags=re.MULTILINE)
    modules = {
        stage: compile_source(f"#version 450\n{prologues.get(stage, '')}{source}", stage)
        for stage, source in zip(parts[::2], parts[1::2], strict=True)
    }
    state = drivers.State(
        topology="patch_list" if "tess_ctrl" in modules else "triangle_list",
        depth_test=True,
        depth_write=True,
        blend=path.stem == "dual_source",
        dst_color_blend_factor="one_minus_src1_color" if path.stem == "dual_source" else "zero",
    )
    rng, results = np.random.default_rng(3), []
    vertices = {0: on_grid(rng, 30), 1: rng.random((30, 4), np.float32)}
    for driver in both:
        color, depth = (drivers.Image(name, SIDE, SIDE, layers=2) for name in ("R32G32B32A32_SFLOAT", "D32_SFLOAT"))
        drivers.clear_depth_stencil(depth)
        counts = np.zeros(SIDE, np.uint32)
        driver.compile_graphics(**modules).draw(color, vertices, {0: counts}, state=state, depth_stencil=depth)
        results.append((color.read(), depth.read(), counts))
    assert results[1][0].any()
    for ours, theirs in zip(*results, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-3)


def primitives_seen(pipeline, levels=(0,) * 6, **options):
    seen = np.zeros(2 + 12 * 1024, np.float32)
    pipeline.draw(resources={0: np.float32(levels), 1: seen}, size=(1, 1), **options)
    return seen[2:].reshape(-1, 6, 2)[: seen[:1].view(np.int32)[0]]


@pytest.mark.parametrize(
    ("topology", "modes"),
    [("line_strip_with_adjacency", "lines_adjacency"), ("triangle_strip_with_adjacency", "triangles_adjacency")],
)
def test_adjacent_vertices(both, topology, modes):
    options = {"state": drivers.State(topology=topology), "count": 12, "instances": 2, "first_instance": 5}
    linked = [driver.compile_graphics(module("numbering"), geometry=module("geometry", modes)) for driver in both]
    ours, theirs = (sorted(primitives_seen(pipeline, **options).tolist()) for pipeline in linked)
    assert ours == theirs != []


@pytest.mark.parametrize("modes", ["triangles, cw", "quads, ccw", "triangles, fractional_odd_spacing, ccw"])
def test_tessellated_triangles_tile_the_domain(both, modes):
    stages = {"tess_ctrl": module("tess_ctrl"), "tess_eval": module("tess_eval", modes)}
    linked = [d.compile_graphics(module("numbering"), **stages, geometry=module("geometry", "triangles")) for d in both]
    rng = np.random.default_rng(2)
    for levels in [(1,) * 6, (3, 1, 1, 1, 1, 1), (2, 0, 2, 2, 2, 2), *rng.uniform(0.5, 7, (6, 6))]:
        seen = [primitives_seen(pipeline, levels, count=3)[:, :3] for pipeline in linked]
        ours, theirs = (np.linalg.det(corners[:, 1:] - corners[:, :1]) for corners in seen)
        assert (len(ours), ours.sum(), abs(ours).sum()) == pytest.approx(
            (len(theirs), theirs.sum(), abs(theirs).sum()), abs=1e-3
        )
        if "fractional" not in modes and len(ours):  # Where the shorter segments lie is up to the device.
            points = [corners.reshape(-1, 2) for corners in seen]
            assert np.abs(points[0][:, None] - points[1]).max(axis=2).min(axis=0).max() < 1e-3


def test_a_vertex_past_its_buffer_is_named(pipelines):
    vertices = {0: np.zeros((2, 4), np.float32), 1: np.zeros((3, 4), np.float32)}
    with pytest.raises(drivers.ExecutionError, match=r"vertex 2 reads location 0 .*holds 2 values"):
        pipelines[0].draw(drivers.Image("R8_UNORM", 1), vertices, count=3)
    with pytest.raises(drivers.UsageError, match="nothing is bound to the vertex input color"):
        pipelines[0].draw(drivers.Image("R8_UNORM", 1), {0: vertices[1]})
