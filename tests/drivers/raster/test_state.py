"""Multiview, viewports, blending by target, transform feedback and input attachments."""

import numpy as np
import pytest

import drivers
from drivers import Blend, Image, State, Viewport

pytestmark = pytest.mark.slow

COVER = "gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 0) * 4 - vec4(1, 1, 0, -1);"
VIEWS = "#extension GL_EXT_multiview : require\n"
LAYERS = "#extension GL_ARB_shader_viewport_layer_array : require\n"
OUTPUT = "layout(location = 0) out float c;"


@pytest.fixture
def compile_(driver, words):
    return lambda **stages: driver.compile_graphics(**{stage: words(text, stage) for stage, text in stages.items()})


@pytest.mark.parametrize(("mask", "expected"), [(None, [1, 12, 23]), (0b101, [1, 0, 23]), (0, [1, 0, 0])])
def test_each_view_draws_its_layer(compile_, mask, expected):
    pipeline = compile_(
        vertex=VIEWS + f"layout(location = 0) out float v; void main() {{ {COVER} v = 10 * gl_ViewIndex; }}",
        fragment=VIEWS + OUTPUT + "layout(location = 0) in float v; void main() { c = v + gl_ViewIndex + 1; }",
    )
    target, depth = (Image(format, 2, 2, layers=3) for format in ("R32_SFLOAT", "D32_SFLOAT"))
    drivers.clear_depth_stencil(depth)
    pipeline.draw(target, count=3, depth_stencil=depth, state=State(view_mask=mask, depth_test=True, depth_write=True))
    np.testing.assert_allclose(target.read()[:, 1, 1, 0], expected, rtol=1e-6)
    assert depth.read()[:, 1, 1, 0].tolist() == [not value for value in expected]


def test_wrong_views(compile_):
    pipeline = compile_(vertex=LAYERS + f"void main() {{ {COVER} gl_Layer = 1; }}")
    for mask, message in (0b100, "the targets have 2 layers"), (0b11, "writes Layer"):
        with pytest.raises(drivers.UsageError, match=message):
            pipeline.draw(Image("R32_SFLOAT", 2, 2, layers=2), count=3, state=State(view_mask=mask))


@pytest.mark.parametrize(("second", "expected"), [(2, [3, 0, 4, 4]), (1, [3, 2, 4, 0]), (0, [4, 2, 0, 0])])
def test_viewports_apart_and_overlapping(compile_, second, expected):
    pipeline = compile_(
        vertex=LAYERS + "layout(location = 0) flat out int n;"
        f"void main() {{ {COVER} n = gl_InstanceIndex + 1; gl_ViewportIndex = gl_InstanceIndex % 2; }}",
        fragment=OUTPUT + "layout(location = 0) flat in int n;"
        "void main() { if (n == 4 && gl_FragCoord.x == 1.5) discard; c = n; }",
    )
    target = np.zeros((1, 4), np.float32)
    state = State(viewports=[Viewport(0, 0, 2, 1), Viewport(second, 0, 2, 1)], scissors=[(0, 0, 1, 1), (0, 0, 4, 1)])
    pipeline.draw(Image.of(target), count=3, instances=4, state=state)
    assert target[0].tolist() == expected


def test_a_viewport_that_is_not_there(words):
    pipeline = drivers.Simulator(check=True).compile_graphics(
        words(LAYERS + f"void main() {{ {COVER} gl_ViewportIndex = 1; }}", "vertex")
    )
    with pytest.raises(drivers.ExecutionError, match="is for viewport 1, of 1"):
        pipeline.draw(count=3, size=(2, 2))


def test_each_target_has_its_own_blending(compile_):
    pipeline = compile_(
        vertex=f"void main() {{ {COVER} }}",
        fragment="layout(location = 0) out vec2 c[3]; void main() { c[0] = c[1] = c[2] = vec2(2, 3); }",
    )
    targets = np.full((3, 1, 1, 2), 10, np.float32)
    blends = {1: Blend(color_write_mask="g"), 2: Blend(blend=True, src_color_blend_factor="dst_color")}
    state = State(blend=True, dst_color_blend_factor="one", blends=blends)
    pipeline.draw([Image.of(target) for target in targets], count=3, instances=2, state=state)
    assert targets.reshape(3, 2).tolist() == [[14, 16], [10, 3], [40, 90]]


@pytest.mark.parametrize(("room", "vertices"), [(12, [0, 1, 2, 1, 3, 2] * 2), (5, [0, 1, 2])])
def test_feedback_takes_whole_primitives_in_order(compile_, room, vertices):
    pipeline = compile_(
        vertex="""
        layout(xfb_buffer = 0, xfb_stride = 16) out; layout(location = 0, xfb_offset = 4) out ivec2 ids;
        layout(location = 1, xfb_buffer = 2) out Block { layout(xfb_offset = 0) float pair[2]; float left_out; };
        void main() { ids = ivec2(gl_VertexIndex, gl_InstanceIndex); pair = float[](0.5, ids.x); left_out = 1; }"""
    )
    ids, pairs, count = np.full((20, 4), -1, np.int32), np.zeros((room, 2), np.float32), len(vertices)
    state = State(topology="triangle_strip", rasterizer_discard=True)
    written = pipeline.draw(count=4, instances=2, state=state, feedback={0: ids, 2: pairs})
    assert written == {0: 16 * count, 2: 8 * count}
    assert ids[: count + 1].tolist() == [[-1, vertex, n // 6, -1] for n, vertex in enumerate(vertices)] + [[-1] * 4]
    assert pairs[:count].tolist() == [[0.5, vertex] for vertex in vertices]


def test_each_stream_has_its_buffer_and_only_the_first_is_drawn(compile_):
    pipeline = compile_(
        vertex="void main() {}",
        geometry="""
        layout(points) in; layout(points, max_vertices = 3) out;
        layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out float first;
        layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out int second;
        void main() {
            for (int i = 0; i < gl_PrimitiveIDIn; i++) { second = 10 * gl_PrimitiveIDIn + i; EmitStreamVertex(1); }
            first = gl_PrimitiveIDIn + 1; gl_Position = vec4(gl_PrimitiveIDIn / 2.0 - 0.75, 0, 0, 1);
            gl_PointSize = 1;
            EmitStreamVertex(0);
        }""",
        fragment=OUTPUT + "layout(location = 0) in float first; void main() { c = first; }",
    )
    target, first, second = np.zeros((1, 4), np.float32), np.zeros(4, np.float32), np.zeros(4, np.int32)
    pipeline.draw(Image.of(target), count=3, state=State(topology="point_list"), feedback={0: first, 1: second})
    assert (target[0].tolist(), first.tolist(), second.tolist()) == ([1, 2, 3, 0], [1, 2, 3, 0], [10, 20, 21, 0])


def test_an_input_attachment_is_read_in_the_view_that_is_drawn(words):
    fragment = (
        OUTPUT
        + "layout(input_attachment_index = 0, binding = 0) uniform subpassInput g;"
        + "void main() { c = subpassLoad(g).x; }"
    )
    pipeline = drivers.Simulator().compile_graphics(
        words(f"void main() {{ {COVER} }}", "vertex"), words(fragment, "fragment")
    )
    given, target = np.arange(8, dtype=np.float32), Image("R32_SFLOAT", 2, 2, layers=2)
    pipeline.draw(
        target, resources={"g": Image("R32_SFLOAT", 2, 2, layers=2, data=given)}, count=3, state=State(view_mask=3)
    )
    assert target.read()[..., 0].ravel().tolist() == given.tolist()


def test_what_is_not_modelled_is_refused_by_name(words):
    fragment = """#extension GL_NV_sample_mask_override_coverage : require
        layout(override_coverage) out int gl_SampleMask[]; void main() { gl_SampleMask[0] = 1; }"""
    with pytest.raises(drivers.Unsupported, match="fragment shader has OverrideCoverageNV"):
        drivers.Simulator().compile_graphics(words("void main() {}", "vertex"), words(fragment, "fragment"))


def test_feedback_of_an_unwritten_output_is_a_fault(words):
    vertex = "layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out vec2 v; void main() { v.x = 1; }"
    pipeline, data = drivers.Simulator().compile_graphics(words(vertex, "vertex")), np.zeros(6, np.float32)
    with pytest.raises(drivers.ExecutionError, match="is captured in feedback buffer 1"):
        pipeline.draw(count=3, size=(1, 1), feedback={1: data})
    with pytest.raises(drivers.UsageError, match="no output is captured in feedback buffer 0"):
        pipeline.draw(count=3, size=(1, 1), feedback={0: data})


def test_feedback_of_built_ins_and_doubles(compile_):
    pipeline = compile_(
        vertex="""
        layout(xfb_buffer = 1, xfb_stride = 32) out;
        out gl_PerVertex { layout(xfb_offset = 16) vec4 gl_Position; float gl_PointSize; };
        layout(location = 0, xfb_offset = 8) out double wide;
        void main() { gl_Position = vec4(gl_VertexIndex, 1, 2, 3); wide = 0.1lf * gl_VertexIndex; }"""
    )
    data = np.zeros(2, [("unused", "f8"), ("wide", "f8"), ("position", "f4", 4)])
    pipeline.draw(count=3, state=State(topology="line_list", rasterizer_discard=True), feedback={1: data})
    assert (data["wide"].tolist(), data["position"].tolist()) == ([0, 0.1], [[0, 1, 2, 3], [1, 1, 2, 3]])
