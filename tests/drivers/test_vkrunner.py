"""The parts of vkrunner's manual that Amber's lacks, and what scripts may require."""

import re
import struct

import pytest

import vtn
from drivers.amber import Options, run_script

SUM = """[compute shader]
#version 450
layout(push_constant) uniform P { int a; };
layout(binding = 1) uniform U { int b[2]; };
layout(binding = 0) buffer B { int sum[]; };
void main() { sum[0] += a * b[1]; sum[1] = sum.length(); }
"""


def run(text, name="a.vk_shader_test", **options):
    result = run_script(name, Options(**options), text.encode())
    return " ".join([result.status, *result.reasons])


@pytest.mark.parametrize(
    ("layout", "type_", "values", "stored"),
    [
        ("std140", "float", "1 2", "1 0 0 0 2"),
        ("std140", "vec2", "1 2 3 4", "1 2 0 0 3 4"),
        ("std430", "mat3", "1 2 3 4 5 6 7 8 9", "1 2 3 0 4 5 6 0 7 8 9"),
        ("row_major", "mat3", "1 2 3 4 5 6 7 8 9", "1 4 7 0 2 5 8 0 3 6 9"),
        ("row_major", "mat2x3", "1 2 3 4 5 6", "1 4 2 5 3 6"),
        ("std140 row_major", "mat2x3", "1 2 3 4 5 6", "1 4 0 0 2 5 0 0 3 6"),
        ("", "float", "0x3f800000 1\\\n2", "1 12"),
    ],
)
def test_layouts(layout, type_, values, stored):
    lines = [f"ssbo layout {layout}", f"ssbo 0 subdata {type_} 12 {values}", f"probe ssbo {type_} 0 12 == {values}"]
    assert run("\n".join(["[test]", *lines, "ssbo layout", f"probe ssbo float 0 12 == {stored}"])) == "PASS"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("[test]\nssbo 0 subdata float16_t 0 0.3\nprobe ssbo uint16_t 0 0 == 0x34cd", "PASS"),
        ("[test]\nssbo 0 subdata float 0 1\nprobe ssbo float 0 0 ~= 1.005", "PASS"),
        ("[test]\nssbo 0 subdata int 0 1\ntolerance 5\nprobe ssbo int 0 0 ~= 2", "FAIL"),
        ("[test]\nssbo 0 4\nprobe ssbo int 0 0 == 0 0", "FAIL .* which has 4"),
        ("[test]\npatchControlPoints 4\ndepthTestEnable 1\ncolorWriteMask 5\ncullMode 2\nclear", "PASS"),
        ("[test]\nssbo 0 subdata int 1 5", "FAIL line 2: the offset 1 counts bytes"),
        ("[test]\nssbo 0 8\nprobe ssbo double 0 4 == 0", "FAIL line 3: the offset 4"),
        ("[test]\nubo 0 8\nssbo 0 8", "FAIL line 3: binding 0:0 is used both"),
        ("[require]\nvulkan 1.1.0\n[test]\nclear", "PASS"),
        ("[require]\nvulkan 1.2\n[test]\nclear", "SKIP .* lacks Vulkan 1.2"),
        ("[require]\ncooperative_matrix m=8 a=float16_t scope=subgroup\n[test]\nclear", "SKIP .*cooperativeMatrix"),
        ("[require]\ncooperative_matrix a=flaot", "FAIL line 2: expected .* after a="),
        ("[require]\nshaderFloat46", "FAIL line 2: .*did you mean shaderFloat64"),
        ("DEVICE_FEATURE Float16Int8Features.shaderint8", "FAIL line 1: .*Float16Int8Features.shaderInt8"),
        ("DEVICE_FEATURE SubgroupSupportedOperations.balot", "FAIL .*SubgroupSupportedOperations.ballot"),
        ("DEVICE_PROPERTY FloatControlsProperties.nothing", "FAIL .*no feature, property or extension"),
        ("DEVICE_EXTENSION VK_KHR_16_bit_storage", "FAIL .*did you mean VK_KHR_16bit_storage"),
        ("[require]\nVK_ACME_teleportation\n[test]\nclear", "SKIP .*VK_ACME_teleportation, which is unknown"),
    ],
)
def test_outcomes(text, outcome):
    assert re.match(outcome, run(text, caps="vulkan-1.1"))


def test_a_buffer_is_written_at_once_and_a_push_constant_in_its_turn(tool):
    tool("glslang")
    commands = "ssbo 0 12\nubo 1 subdata int 0 0 5\npush int 0 1\ncompute 1 1 1\n"
    commands += "ubo 1 subdata int 16 7\npush int 0 SECOND\ncompute 1 1 1\nprobe ssbo int 0 0 == "
    assert run(f"{SUM}[test]\n{commands}77 3", defines={"SECOND": 10}) == "PASS"
    assert run(f"{SUM}[test]\n{commands}75 12", "a.vkscript", defines={"SECOND": 10}) == "PASS"


def test_sections_of_one_stage_are_linked(tool):
    tool("glslang")
    script = """[require]
    subgroup_size 8
    [compute shader]
    #version 450
    layout(binding = 0) buffer B { uint x; };
    uint size();
    void main() { x = size(); }
    [compute shader]
    #version 450
    #extension GL_KHR_shader_subgroup_basic : require
    uint size() { return gl_SubgroupSize; }
    [test]
    ssbo 0 4
    compute 1 1 1
    probe ssbo uint 0 0 == 8"""
    assert run(script) == "PASS"
    assert run(script.replace("gl_SubgroupSize", "oops")).startswith("FAIL line 11: shader compute: glslang: 'oops'")


def test_a_precompiled_shader(pytestconfig):
    module = vtn.read_module(pytestconfig.rootpath / "examples/scale.spvasm")
    words = " ".join(f"{word:x}" for (word,) in struct.iter_unpack("<I", module))
    test = "ssbo 0 256\nssbo 0 subdata float 0 3\ncompute 1 1 1\nprobe ssbo float 0 0 == 6"
    assert run(f"[compute shader binary]\n{words}\n[test]\n{test}") == "PASS"
