"""Resources, push constants and specialisation constants by name, on the simulator and on lavapipe."""

import pydoc

import numpy as np
import pytest

import drivers
import nir
import vtn

SCALE = """layout(local_size_x = 4) in;
layout(constant_id = 3) const float GAIN = 1.0;
layout(binding = 0) buffer Data { float d[]; };
layout(binding = 1) uniform Offsets { float bias; } offsets;
layout(binding = 2) buffer Spare { float spare; };
layout(push_constant) uniform Constants { uint n; float s; };
void main() { uint i = gl_LocalInvocationID.x; if (i < n) d[i] = d[i] * s * GAIN + offsets.bias; }"""

LAYOUTS = """struct Part { vec3 p; int id; mat3 m; };
layout(binding = 0, std140) uniform U { float w[3]; layout(row_major) mat2x3 r; Part parts[2]; bool on; } u;
layout(binding = 1) buffer Out { uint count; float results[]; };
void main() {
    results[0] = u.w[2]; results[1] = u.r[1][2]; results[2] = u.parts[1].m[2][1];
    results[3] = u.on ? u.parts[1].p.z * u.parts[0].id : 0;
    count = results.length();
}"""


def scale(kernel, data=None, push=None, **others):
    data = np.arange(4, dtype=np.float32) if data is None else data
    resources = {"Data": data, "offsets": {"bias": 1}, **others}
    kernel.dispatch(1, resources, push_constants={"n": 3, "s": 2} if push is None else push)
    return data.tolist()


def test_everything_goes_by_name(driver, words):
    kernel = driver.compile(words(SCALE), spec_constants={"GAIN": 5})
    assert scale(kernel, Spare=np.zeros(1, np.float32)) == [1, 11, 21, 3]


def test_a_path_with_defines_and_include_folders(driver, tool, tmp_path):
    tool("glslang")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/out.h").write_text("layout(binding = 0) buffer Out { int x; };\n")
    source = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "out.h"\nvoid main() { x = X; }'
    (tmp_path / "a.glsl").write_text(source)
    out = {"x": 0}
    driver.compile(tmp_path / "a.glsl", defines={"X": 7}, include_dirs=[tmp_path / "lib"]).dispatch(1, {"Out": out})
    assert out == {"x": 7}


def test_the_simulator_takes_nir_and_its_text(words, tmp_path):
    shader = vtn.spirv_to_nir(words(SCALE))
    (tmp_path / "a.nir").write_text(text := str(shader))
    for module in (shader, str(tmp_path / "a.nir")):
        assert scale(drivers.Simulator(optimize=True).compile(module)) == [1, 3, 5, 3]
    assert str(shader) == text and isinstance(shader, nir.Shader)


def test_a_mapping_is_laid_out_as_the_shader_reads_it(driver, words):
    matrix = np.arange(9.0).reshape(3, 3)
    parts = [{"p": (0, 0, 0), "id": -2, "m": matrix}, {"p": (1, 2, 3), "id": 0, "m": 10 * matrix}]
    block = {"w": [1, 2, 3.5], "r": [[1, 2, 3], [4, 5, 6]], "parts": parts, "on": True}
    out = {"count": 0, "results": np.zeros(5)}
    driver.compile(words(LAYOUTS)).dispatch(1, {"u": block, "Out": out})
    assert (out["count"], out["results"].tolist()) == (5, [3.5, 6, 70, -6, 0])


def test_dtype_has_the_shaders_offsets(driver, words):
    kernel = driver.compile(words(LAYOUTS))
    block, out = np.zeros((), kernel.dtype("U")), np.zeros((), kernel.dtype("Out", length=4))
    block["w"], block["on"] = [1, 2, 3.5], 1
    block["r"]["value"] = [[1, 4], [2, 5], [3, 6]]
    block["parts"]["m"]["value"][1, 2, 1], block["parts"]["id"], block["parts"]["p"] = 70, -2, (1, 2, 3)
    kernel.dispatch(1, {0: block, 1: out})
    assert (out["count"], out["results"].tolist()) == (4, [3.5, 6, 70, -6])
    assert kernel.dtype("Part").itemsize == 64 and kernel.dtype("Out.results") == np.float32


def test_a_struct_behind_a_pointer_and_one_with_two_layouts(words):
    source = """#extension GL_EXT_buffer_reference : require
    struct Body { vec3 at; }; struct Twice { float a[2]; };
    layout(buffer_reference) buffer Bodies { Body all[]; };
    layout(binding = 0) buffer B { Twice t[]; }; layout(binding = 1) uniform U { Twice once; };
    layout(push_constant) uniform P { Bodies bodies; };
    void main() { bodies.all[1].at.y = t[0].a[1] + once.a[1]; }"""
    sim = drivers.Simulator()
    kernel = sim.compile(words(source))
    bodies = np.zeros(2, kernel.dtype("Body"))
    resources = {"B": {"t": np.ones(1, kernel.dtype("B"))}, "U": {"once": {"a": [0, 2]}}}
    kernel.dispatch(1, resources, push_constants={"bodies": sim.address_of(bodies)})
    assert bodies["at"].tolist() == [[0, 0, 0], [0, 3, 0]]
    with pytest.raises(drivers.UsageError, match="2 layouts"):
        kernel.dtype("Twice")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            dict(data=np.arange(4.0)),
            r"Data \(set 0, binding 0\) has the wrong type: it is float64, but d\[0\] is float",
        ),
        (dict(data=np.arange(4, dtype=np.int32)), "it is int32"),
        (dict(data=np.arange(4, dtype=np.uint32)), r"it is uint32, but d\[1\] is float"),
        (dict(data=np.zeros(4, [("d", "f8")])), r"it has float64 at byte 0, where d\[0\] is float"),
        (dict(data=np.zeros(8, np.float32)[::2]), "writes to Data .*not contiguous"),
        (dict(push=np.array([4, 2])), "it is int64, but n is uint"),
        (dict(push=np.float32([4, 2])), "it is float32, but n is uint"),
        (dict(push=np.uint32([4, 2])), "it is uint32, but s is float"),
        (dict(push=np.array([4, 2], ">u4")), "byte order"),
        (dict(push=np.array([4, 2], object)), "plain data"),
        (dict(push=np.zeros((), [("s", "f4"), ("n", "u4")])), "it has n at byte 4"),
        (dict(push={"n": 4}), "needs a value for s"),
        (dict(push={"n": 4, "s": 1, "t": 1}), "has no member 't'"),
        (dict(push={"n": 2.5, "s": 1}), "n is uint, and cannot be 2.5"),
        (dict(push={"n": -1, "s": 1}), "cannot be -1"),
        (dict(push={"n": 1 << 70, "s": 1}), "n is uint, and cannot be"),
        (dict(push={"n": 1, "s": "1"}), "s is float, and cannot be '1'"),
        (dict(push={"n": 1, "s": 1e60}), "s is float, and cannot be"),
        (dict(push={"n": 1, "s": [1, 2]}), r"has shape \(2,\)"),
        (dict(Dtaa=b""), "no resource named 'Dtaa'; did you mean 'Data'"),
        (dict(Offsets=b""), "given twice"),
    ],
)
def test_a_wrong_input_is_an_error(driver, words, arguments, message):
    with pytest.raises(drivers.UsageError, match=message):
        scale(driver.compile(words(SCALE)), **arguments)


def test_words_may_carry_the_bits_of_floats(words):
    push = np.uint32([2, np.float32(3).view(np.uint32)])
    assert scale(drivers.Simulator().compile(words(SCALE)), push=push) == [1, 4, 2, 3]


@pytest.mark.parametrize("data", [np.zeros((4, 3), np.float32), np.zeros(4, [("x", "f4", 3)])], ids=["rows", "structs"])
def test_data_without_the_shaders_padding_is_refused(words, data):
    kernel = drivers.Simulator().compile(words("layout(binding = 0) buffer B { vec3 v[]; }; void main() { v[0].x++; }"))
    with pytest.raises(drivers.UsageError, match=r"have 12 bytes, but each vec3 .* 16"):
        kernel.dispatch(1, {0: data})


def test_one_message_lists_all_that_is_unbound(driver, words):
    kernel = driver.compile(words(SCALE))
    with pytest.raises(drivers.UsageError, match=r"storage buffer Data .*uniform buffer offsets .*constants \(n, s\)$"):
        kernel.dispatch()
    with pytest.raises(drivers.UsageError, match=r"Data .* offsets \(set 0, binding 1\)$"):
        kernel.dispatch(push_constants={"n": 1, "s": 1})


def test_an_input_need_not_be_contiguous(driver, words):
    source = (
        "layout(binding = 0) buffer A { int a[]; }; layout(binding = 1) buffer B { int b; }; void main() { b = a[1]; }"
    )
    out = np.zeros(1, np.int32)
    driver.compile(words(source)).dispatch(1, {"A": np.arange(9, dtype=np.int32).reshape(3, 3).T, "B": out})
    assert out.tolist() == [3]


@pytest.mark.filterwarnings("ignore:.*takes the bits")
@pytest.mark.parametrize("two", [2, 2.0, np.float64(2), np.uint32(0x40000000), np.float32(2).tobytes()], ids=repr)
def test_both_drivers_specialise_alike(driver, words, two):
    assert scale(driver.compile(words(SCALE), spec_constants={3: two})) == [1, 5, 9, 3]


def test_specialisation_mistakes(driver, words):
    with pytest.warns(vtn.SpirvWarning, match="no shader has the specialisation constant 0; .* GAIN, 3") as caught:
        driver.compile(words(SCALE), spec_constants={0: 3.0})
    assert caught[0].filename == __file__
    with pytest.raises(drivers.UsageError, match="'GIAN'"):
        driver.compile(words(SCALE), spec_constants={"GIAN": 3.0})
    with pytest.raises(vtn.InputError, match=r"cannot be 2\.5"):
        driver.compile(words("layout(local_size_x_id = 0) in; void main() {}"), spec_constants={0: 2.5})


@pytest.mark.parametrize("order", [1, -1], ids=["texture first", "sampler first"])
def test_a_texture_and_a_sampler_share_a_binding(driver, words, order):
    declarations = ["layout(binding = 1) uniform texture2D t;", "layout(binding = 1) uniform sampler s;"][::order]
    body = "layout(binding = 0) buffer B { float d; }; void main() { d = textureLod(sampler2D(t, s), vec2(.5), 0).x; }"
    out, linear = {"d": 0}, drivers.Sampler(mag_filter="linear")
    image = drivers.Image.of(np.float32([[1, 2], [3, 6]]))
    driver.compile(words("".join([*declarations, body]))).dispatch(1, {"B": out, "t": (image, linear)})
    assert out == {"d": 3}


def test_a_device_refuses_a_buffer_and_a_texture_at_one_binding(vulkan, words):
    source = """layout(binding = 0) buffer B { float d; }; layout(binding = 0) uniform sampler2D s;
    void main() { d = textureLod(s, vec2(0), 0).x; }"""
    with pytest.raises(drivers.UsageError, match="binding 0 is both a combined image sampler and a storage buffer"):
        vulkan.compile(words(source))


def test_printing_a_kernel_shows_what_it_takes(driver, words):
    assert "id 3: float GAIN = 2.5 (given)" in str(driver.compile(words(SCALE), spec_constants={3: 2.5}))
    assert repr(driver.compile(words(LAYOUTS))).splitlines()[1:9] == [
        "resources:",
        "  set 0, binding 0: uniform buffer U u",
        "    offset 0: float[3] w, stride 16",
        "    offset 48: mat2x3 r, rows 16 bytes apart",
        "    offset 96: Part[2] parts, stride 64",
        "      offset 0: vec3 p",
        "      offset 12: int id",
        "      offset 16: mat3x3 m, columns 16 bytes apart",
    ]


def test_help_shows_everything():
    page = pydoc.render_doc(drivers, renderer=pydoc.plaintext)
    assert {"Simulator", "Vulkan", "Image"} <= set(drivers.__all__) <= set(dir(drivers))
    assert "class Simulator" in page and "class Vulkan" in page
