"""GLSL and HLSL as inputs: their stage, includes, macros, limits and lines."""

import subprocess
from pathlib import Path

import pytest

import nir
import vtn
from vtn import glslang
from vtn.spirv.words import unpack

HLSL = "RWStructuredBuffer<float> v; [numthreads(8, 1, 1)] void run(uint i : SV_GroupIndex) { v[i] *= 2.5; }"
INCLUDING = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
STORE_K = "layout(binding = 0) buffer B { uint u; };\nvoid main() { u = K; }\n"


@pytest.fixture(autouse=True)
def folder(tool, tmp_path, monkeypatch):
    tool("glslang")
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text(text)
    return name


def assembly(name, **options):
    return vtn.disassemble(vtn.read_module(name, lines=False, **options))


def test_the_version_is_the_first_that_has_what_the_source_uses():
    source = "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { subgroupBarrier(); }"
    assert unpack(vtn.read_module(write("a.comp", source)))[1] == 0x00010300


def test_hlsl():
    assert vtn.entry_points(vtn.read_module(write("a.comp.hlsl", HLSL), entry_point="run")) == [("run", "compute")]
    with pytest.raises(glslang.CompileError, match='no function "main"'):
        vtn.read_module("a.comp.hlsl")


def test_an_error_has_its_file_and_line():
    with pytest.raises(glslang.CompileError, match=r"^a\.frag:3: glslang: 'oops' : undeclared"):
        vtn.read_module(write("a.frag", "#version 450\n\nvoid main() { oops = 1; }\n"))
    write("sub/k.h", "\nvoid main() { oops = 1; }\n")
    with pytest.raises(glslang.CompileError, match=r"^sub/k\.h:2: glslang: 'oops'"):
        vtn.read_module(write("sub/a.frag", INCLUDING + '#include "k.h"\n'))


def test_without_glslang(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(glslang.GlslangMissing, match="needs glslang on PATH"):
        vtn.read_module(write("a.comp", "#version 450\nvoid main() {}"))


def test_includes_are_beside_the_source_then_in_the_folders_given_and_never_in_the_current_one():
    source = write("sub/m.comp", INCLUDING + '#include "k.h"\n' + STORE_K)
    write("k.h", "#define K 111u\n")
    with pytest.raises(glslang.CompileError, match=r"k\.h"):
        vtn.read_module(source)
    for number, header in ((222, "second/k.h"), (333, "first/k.h"), (444, "sub/k.h")):
        write(header, f"#define K {number}u\n")
        assert f" {number}\n" in assembly(source, include_dirs=["first", Path("second")])


@pytest.mark.parametrize(("value", "number"), [(77, 77), ("7 * 11", 77), (None, 1), (True, 1)])
def test_defines(value, number):
    assert f" {number}\n" in assembly(write("a.comp", "#version 450\n" + STORE_K), defines={"K": value})


def test_a_define_cannot_be_an_option_or_hold_more_lines():
    for defines in ({"": 1}, {"A B": 1}, {"K": "1\nvoid f() {}"}):
        with pytest.raises(vtn.InputError, match="cannot define"):
            vtn.read_module(write("a.comp", "#version 450\n" + STORE_K), defines=defines)


def test_lines_name_the_source_and_its_includes():
    write("sub/lib/f.h", "layout(binding = 0) buffer B { uint u; };\nvoid f() { u = 1; }\n")
    module = vtn.read_module(write("sub/m.comp", INCLUDING + '#include "lib/f.h"\nvoid main() { f(); }\n'))
    text = nir.to_text(vtn.spirv_to_nir(module), locations=True)
    assert '"sub/m.comp":4' in text and '"sub/lib/f.h":2' in text


def test_only_a_pragma_in_force_gives_the_stage():
    pragmas = "#ifdef V\n#pragma shader_stage(vertex)\n#elif defined VULKAN\n#pragma shader_stage(fragment)\n#endif\n"
    write("a.glsl", f"#version 450\n{pragmas}void main() {{}}")
    write("a.comp", "#version 450\n#if 0\n#pragma shader_stage(vertex)\n#endif\nvoid main() {}")
    modules = [vtn.read_module("a.glsl"), vtn.read_module("a.glsl", defines={"V": 1}), vtn.read_module("a.comp")]
    assert [vtn.entry_points(module)[0][1] for module in modules] == ["fragment", "vertex", "compute"]
    with pytest.raises(vtn.InputError, match="one stage, found vertex, fragment"):
        vtn.read_module(write("a.comp", "#version 450\n#pragma shader_stage(vertex)\n#pragma shader_stage(fragment)\n"))


PAST_GLSLANG_LIMITS = {
    "offset.frag": "layout(binding = 90) uniform sampler2D t; layout(location = 0) out vec4 o;\n"
    "void main() { o = textureOffset(t, vec2(0), ivec2(12, -20)); }",
    "size.comp": "layout(local_size_z = 128) in; void main() {}",
    "size.mesh": "#extension GL_EXT_mesh_shader : require\n"
    "layout(local_size_x = 256) in; layout(points, max_vertices = 512, max_primitives = 512) out; void main() {}",
    "vertices.geom": "layout(points) in; layout(points, max_vertices = 1024) out; void main() {}",
    "clip.vert": "out float gl_ClipDistance[12]; void main() { gl_ClipDistance[11] = 0; }",
    "feedback.vert": "layout(location = 0, xfb_buffer = 5, xfb_offset = 400) out vec4 o; void main() { o = vec4(0); }",
}


@pytest.mark.parametrize("name", PAST_GLSLANG_LIMITS)
def test_limits_are_left_to_the_profile(name):
    write(name, "#version 460\n" + PAST_GLSLANG_LIMITS[name])
    plain = subprocess.run(["glslang", "-V", "--target-env", "vulkan1.2", name], capture_output=True, text=True)
    assert "gl_M" in plain.stdout + plain.stderr and plain.returncode != 0
    assert vtn.entry_points(vtn.read_module(name))[0][0] == "main"


def test_a_limit_that_is_not_exceeded_keeps_its_value():
    source = "#version 450\nlayout(local_size_z = 128) in;\n" + STORE_K
    assert " 65535\n" in assembly(write("a.comp", source), defines={"K": "gl_MaxComputeWorkGroupCount.x"})
