"""The shader side of graphics: slots, derivatives, helpers, and the stages that see many vertices."""

import numpy as np
import pytest

import drivers
import nir
import vtn
from drivers.resources import Bindings
from drivers.sim.raster.pipeline import SimulatedPipeline
from drivers.sim.raster.stage import Inputs

FORMS = {"as translated": [], "to_ssa": ["to_ssa"], "lowered": ["to_ssa", "lower_io"]}
CORNERS = np.float32([[-1, -1], [3, -1], [-1, 3]])
VERTEX = """layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 pixel;
void main() { gl_Position = vec4(corner, 0, 1); pixel = corner * 2 + 2; }"""
FRAGMENT_INTERFACE = "layout(location = 0) in vec2 pixel; layout(location = 0) out vec4 color;"


@pytest.fixture(params=FORMS)
def load(request, glsl):
    def build(source, stage):
        shader = vtn.spirv_to_nir(glsl(source, stage), "all")
        for name in FORMS[request.param]:
            nir.PASSES[name](shader)
        return drivers.Simulator().load_stage(shader)

    return build


@pytest.fixture
def draw(load):
    """A triangle over 4x4 pixels, whose input `pixel` is the fragment's position."""

    def run(body, header="", resources=None, **options):
        source = f"{header}\n{FRAGMENT_INTERFACE}\nvoid main() {{ {body} }}"
        target = np.full((4, 4, 4), -1, np.float32)
        pipeline = SimulatedPipeline({"vertex": load(VERTEX, "vertex"), "fragment": load(source, "fragment")})
        pipeline.draw(drivers.Image.of(target), {0: CORNERS}, resources, **options)
        return target

    return run


def test_locations_components_blocks_and_wide_types(load):
    stage = load(
        """layout(location = 1, component = 2) in ivec2 pair;
        layout(location = 2) in dvec3 wide;
        layout(location = 4) in mat2 turn;
        layout(location = 3) out Block { float first[2]; layout(location = 7) flat uvec2 last; } block;
        layout(location = 0) out dvec4 wider;
        void main() {
            block.first[pair.x] = turn[1][0];
            block.first[1 - pair.x] = -1;
            block.last = uvec2(pair.y, gl_VertexIndex);
            wider = wide.zyxz;
            gl_ClipDistance[5] = 0.5;
        }""",
        "vertex",
    )
    values = {(1, 2): np.int32([0, 1]), (1, 3): np.int32([8, 9]), (5, 0): np.float32([2, 3])}
    values |= {(2, 0): np.float64([1, 2]), (3, 0): np.float64([5, 6]), ("VertexIndex", 0): np.int32([4, 5])}
    found = {slot: value.tolist() for slot, value in stage.run(Inputs(2, values), Bindings()).values.items()}
    expected = {(3, 0): [2, -1], (4, 0): [-1, 3], (7, 0): [8, 9], (7, 1): [4, 5], ("ClipDistance", 5): [0.5, 0.5]}
    assert found.items() >= (expected | {(0, 0): [5, 6], (1, 0): [1, 2], (1, 2): [5, 6]}).items()


def test_derivatives(draw):
    image = draw("float v = pixel.x * pixel.y; color = vec4(dFdxFine(v), dFdyFine(v), dFdxCoarse(v), fwidth(pixel.x));")
    y, x = np.mgrid[:4, :4] + 0.5
    assert image.tolist() == np.dstack([y, x, y // 2 * 2 + 0.5, np.ones((4, 4))]).tolist()


def test_interpolation_at_an_offset(draw):
    image = draw("color = vec4(interpolateAtOffset(pixel, vec2(0.25, -0.5)), interpolateAtCentroid(pixel.y), pixel.x);")
    assert image[2, 1].tolist() == [1.75, 2, 2.5, 1.5]


def test_a_demoted_fragment_still_helps_but_writes_nothing(draw):
    count = np.zeros(1, np.uint32)
    image = draw(
        """if (pixel.x < 1) demote;
        atomicAdd(count, 1);
        color = vec4(dFdxFine(helperInvocationEXT() ? 5.0 : 7.0));""",
        "#extension GL_EXT_demote_to_helper_invocation : require\nlayout(binding = 0) buffer B { uint count; };",
        {0: count},
    )
    assert (image[0, :, 0].tolist(), count[0]) == ([-1, 2, 0, 0], 12)


def test_a_terminated_fragment_leaves_its_loop_and_its_callers(draw):
    header = "#extension GL_EXT_terminate_invocation : require\nvoid spin(bool b) { while (b) terminateInvocation; }"
    assert draw("color = vec4(1); spin(pixel.y > 2); color.x = 2;", header)[:, 0, 0].tolist() == [2, 2, -1, -1]


def test_the_level_of_detail_comes_from_the_quad(draw):
    levels = drivers.Image("R32_SFLOAT", 16, 16, levels=5)
    for level in range(5):
        levels.write(level, level)
    body = "color = vec4(texture(s, pixel / 4).x, texture(s, pixel / 4, 1).x, textureQueryLod(s, pixel / 8));"
    image = draw(body, "layout(binding = 0) uniform sampler2D s;", {0: (levels, drivers.Sampler())})
    assert image[1, 2].tolist() == [2, 3, 1, 1]


def test_an_interlock_orders_the_fragments_of_a_pixel(draw):
    cells = np.zeros(16, np.uint32)
    draw(
        """uint at = uint(pixel.x) + 4 * uint(pixel.y); color = vec4(0);
        beginInvocationInterlockARB(); cells[at] = cells[at] * 10 + gl_PrimitiveID + 1; endInvocationInterlockARB();""",
        """#extension GL_ARB_fragment_shader_interlock : require
        layout(pixel_interlock_ordered) in;
        layout(binding = 0) coherent buffer B { uint cells[]; };""",
        {0: cells},
        indices=np.uint32([0, 1, 2] * 3),
    )
    assert cells.tolist() == [123] * 16


def test_a_fault_names_the_fragment(draw):
    with pytest.raises(drivers.ExecutionError, match=r"read of B.v\[3\].* by the fragment at \(3, 0\) at test.glsl"):
        draw("color.x = v[int(pixel.x)];", "layout(binding = 0) buffer B { float v[]; };", {0: np.zeros(3, np.float32)})


def test_the_invocations_of_a_patch_share_its_outputs(load):
    stage = load(
        """layout(vertices = 3) out;
        layout(location = 0) in float given[];
        layout(location = 0) out float kept[];
        layout(location = 1) patch out float total;
        void main() {
            kept[gl_InvocationID] = given[1 - gl_InvocationID / 2];
            barrier();
            if (gl_InvocationID == 1) gl_TessLevelInner[1] = total = kept[0] + kept[2];
        }""",
        "tess_ctrl",
    )
    values = {(0, 0): np.float32([[1, 10], [2, 20]]).repeat(3, axis=1), ("InvocationId", 0): np.int32([0, 1, 2] * 2)}
    found = stage.run(Inputs(6, values), Bindings()).values
    assert found[0, 0].tolist() == [[2, 20], [2, 20], [1, 10]]
    assert found[1, 0].tolist() == found["TessLevelInner", 1].tolist() == [3, 30]


def test_each_primitive_emits_its_own_number_of_vertices(load):
    stage = load(
        """layout(lines) in;
        layout(line_strip, max_vertices = 2) out;
        void main() {
            for (int i = 0; i <= gl_PrimitiveIDIn; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); }
            EndPrimitive();
        }""",
        "geometry",
    )
    values = {("Position", 0): np.float32([[1, 2], [3, 4]]), ("PrimitiveId", 0): np.int32([0, 1])}
    emissions = stage.run(Inputs(2, values), Bindings()).emissions
    emitted = [each.values and each.values["Position", 0][each.mask].tolist() for each in emissions]
    assert (emitted, stage.info.output_primitive) == ([[1, 2], [4], None], "line_strip")


def test_the_vertices_of_a_fragments_primitive(load):
    source = """#extension GL_EXT_fragment_shader_barycentric : require
    layout(location = 0) pervertexEXT in float given[];
    layout(location = 0) out float color;
    void main() { color = given[gl_PrimitiveID]; }"""
    values = {(0, 0): np.float32([[1] * 4, [2] * 4, [3] * 4]), ("PrimitiveId", 0): np.int32([2, 0, 1, 2])}
    assert load(source, "fragment").run(Inputs(4, values), Bindings()).values[0, 0].tolist() == [3, 1, 2, 3]


def test_interpolation_at_a_vertex():
    text = """shader: MESA_SHADER_FRAGMENT
    decl_var shader_in INTERP_MODE_EXPLICIT none float given (VARYING_SLOT_VAR0.x)
    decl_var shader_out float color (FRAG_RESULT_DATA0.x)
    impl main {
        %given = deref_var &given
        %2 = load_const (2)
        %value = @interp_deref_at_vertex (%given, %2)
        %color = deref_var &color
        @store_deref (%color, %value)
    }"""
    inputs = Inputs(4, {(0, 0): np.arange(12, dtype=np.float32).reshape(3, 4)})
    outputs = drivers.Simulator().load_stage(nir.parse(text)).run(inputs, Bindings())
    assert outputs.values[0, 0].tolist() == [8, 9, 10, 11]


def test_an_array_of_blocks_has_its_locations_whatever_its_members_say(load):
    """Only the fragment shader need say how a member is interpolated."""
    vertex = """layout(location = 0) in vec2 corner;
    layout(location = 0) out Block { float across; int number; } blocks[2];
    void main() {
        gl_Position = vec4(corner, 0, 1);
        for (int i = 0; i < 2; i++) { blocks[i].across = corner.x * 2 + 2 + 10 * i; blocks[i].number = 7 + i; }
    }"""
    fragment = """layout(location = 0) in Block { float across; flat int number; } blocks[2];
    layout(location = 0) out vec4 color;
    void main() { color = vec4(blocks[0].across, blocks[0].number, blocks[1].across, blocks[1].number); }"""
    target = np.zeros((4, 4, 4), np.float32)
    pipeline = SimulatedPipeline({"vertex": load(vertex, "vertex"), "fragment": load(fragment, "fragment")})
    pipeline.draw(drivers.Image.of(target), {0: CORNERS})
    assert target[1, 2].tolist() == [2.5, 7, 12.5, 8]
