"""The inputs of a draw, on the simulator and on lavapipe."""

import numpy as np
import pytest

import drivers
import vtn

VERTEX = """layout(location = 0) in vec2 position; layout(location = 1) in mat2 turn;
layout(location = 3) in vec3 color;
layout(location = 0) out vec3 shade;
layout(constant_id = 0) const float ZOOM = 1;
layout(push_constant) uniform V { float depth; };
void main() { gl_Position = vec4(turn * position * ZOOM, depth, 1); shade = color; }"""
FRAGMENT = """layout(location = 0) in vec3 shade; layout(location = 0) out vec4 pixel;
layout(constant_id = 1) const float ALPHA = 1;
layout(push_constant) uniform F { layout(offset = 4) float light; };
void main() { pixel = vec4(shade * light, ALPHA); }"""
CORNERS = np.float32([[-1, -1], [3, -1], [-1, 3]])
INPUTS = {
    "position": CORNERS,
    "turn": np.broadcast_to(np.eye(2, dtype=np.float32), (3, 2, 2)),
    "color": np.full((3, 8), 0.25, np.float32)[:, :3],
}


@pytest.fixture
def draw(driver, words):
    def run(vertices, spec_constants=None, format="R32G32B32A32_SFLOAT", **options):
        pipeline = driver.compile_graphics(
            words(VERTEX, "vertex"), words(FRAGMENT, "fragment"), spec_constants=spec_constants
        )
        target = drivers.Image(format, 4, 4)
        pipeline.draw(target, vertices, push_constants={"depth": 0, "light": 2}, **options)
        return target.read()[3, 3].tolist()

    return run


def test_vertices_and_constants_go_by_name(draw):
    assert draw(INPUTS, {"ZOOM": 2, "ALPHA": 0.75}) == [0.5, 0.5, 0.5, 0.75]


def test_only_an_id_that_no_stage_has_is_a_warning(draw):
    with pytest.warns(vtn.SpirvWarning, match="constant 2") as caught:
        draw(INPUTS, {0: 1, 1: 1, 2: 1})
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"position": CORNERS.astype(np.int32)}, {}, r"location 0 \(position\) is int32, but the input is vec2"),
        ({"position": CORNERS.astype(np.float64)}, {}, "is float64"),
        ({"color": INPUTS["color"][:2]}, {}, r"vertex 2 reads location 3 \(color\), whose buffer holds 2 values"),
        ({}, {"count": 6}, "vertex 5 reads location 0"),
        ({}, {"indices": np.uint16([0, 1, 3])}, "vertex 3 reads location 0"),
        ({"colour": CORNERS}, {}, "no vertex input named 'colour'; did you mean 'color'"),
        ({"turn": CORNERS[:, 0]}, {}, r"turn is mat2x2, so it takes an array of shape \(vertices, 2"),
        ({0: CORNERS}, {}, "given twice"),
    ],
)
def test_wrong_vertices_are_an_error(draw, changes, options, message):
    with pytest.raises(drivers.UsageError, match=message):
        draw(INPUTS | changes, **options)


def test_unbound_inputs_are_listed_together(draw):
    with pytest.raises(drivers.UsageError, match=r"input turn \(location 1\); the vertex input color"):
        draw({"position": CORNERS})


def test_printing_a_pipeline_shows_each_stage(driver, words):
    text = str(driver.compile_graphics(words(VERTEX, "vertex"), words(FRAGMENT, "fragment")))
    for line in (
        "location 1: mat2x2 turn",
        'fragment shader "main"',
        "offset 4: float light",
        "location 0: vec4 pixel",
    ):
        assert line in text


def test_floats_and_integers_do_not_mix(draw, driver, words):
    with pytest.raises(drivers.UsageError, match="target at location 0 is R32G32B32A32_UINT"):
        draw(INPUTS, format="R32G32B32A32_UINT")
    with pytest.raises(drivers.UsageError, match=r"location 0.* is R32G32_SINT"):
        draw(INPUTS | {"position": drivers.Attribute(CORNERS.astype(np.int32), "R32G32_SINT")})
    source = """layout(binding = 0) buffer B { float f; }; layout(binding = 1) uniform sampler2D s;
    void main() { f = textureLod(s, vec2(0), 0).x; }"""
    texture = drivers.Image.of(np.uint32([[7]])), drivers.Sampler()
    with pytest.raises(drivers.UsageError, match=r"s \(set 0, binding 1\) is R32_UINT"):
        driver.compile(words(source)).dispatch(1, {"B": {"f": 0}, "s": texture})


def test_an_input_that_no_stage_writes_is_an_error(driver, words):
    fragment = words(FRAGMENT.replace("location = 0) in", "location = 3) in"), "fragment")
    pipeline = driver.compile_graphics(words(VERTEX, "vertex"), fragment)
    with pytest.raises(drivers.ExecutionError, match=r"shade.*location 3"):
        pipeline.draw(drivers.Image("R32_SFLOAT", 2, 2), INPUTS, push_constants={"depth": 0, "light": 1})
