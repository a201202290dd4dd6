"""Specialisation constants by name and by SpecId, and what the interface says of them."""

import copy
import pickle

import numpy as np
import pytest

import vtn

WORDS = vtn.assemble("""
OpCapability Shader
OpCapability Int64
OpCapability BFloat16TypeKHR
OpExtension "SPV_KHR_bfloat16"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpName %gain "GAIN"
OpName %width "WIDTH"
OpName %flag "FLAG"
OpDecorate %size_x SpecId 3
OpDecorate %width SpecId 3
OpDecorate %gain SpecId 0
OpDecorate %flag SpecId 7
OpDecorate %long SpecId 8
OpDecorate %brain SpecId 9
OpDecorate %size BuiltIn WorkgroupSize
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%int64 = OpTypeInt 64 1
%float = OpTypeFloat 32
%bfloat = OpTypeFloat 16 BFloat16KHR
%uvec3 = OpTypeVector %uint 3
%size_x = OpSpecConstant %uint 1
%without_id = OpSpecConstant %uint 2
%size = OpSpecConstantComposite %uvec3 %size_x %without_id %without_id
%width = OpSpecConstant %uint 1
%gain = OpSpecConstant %float 1.5
%flag = OpSpecConstantTrue %bool
%long = OpSpecConstant %int64 -5
%brain = OpSpecConstant %bfloat 0.5
%main = OpFunction %void None %signature
%start = OpLabel
OpReturn
OpFunctionEnd
""")


def listed(shader):
    return [(c.id, c.name, str(c.type), c.value, c.given) for c in shader.interface.spec_constants]


def test_names_and_ids_mix_and_the_interface_tells_which_were_given():
    shader = vtn.spirv_to_nir(WORDS, spec_constants={"WIDTH": 64, 0: 2})
    assert shader.workgroup_size == (64, 2, 2)
    assert listed(shader) == [
        (0, "GAIN", "float", 2.0, True),
        (3, "WIDTH", "uint", 64, True),
        (7, "FLAG", "bool", True, False),
        (8, "", "int64_t", -5, False),
        (9, "", "bfloat16_t", 0.5, False),
    ]
    assert listed(copy.copy(shader)) == listed(pickle.loads(pickle.dumps(shader))) == listed(shader)


@pytest.mark.parametrize("key", [-1, 1, 0xFFFFFFFF, 1 << 32 | 3, 1 << 70])
def test_a_key_that_is_no_spec_id_changes_nothing(key):
    assert vtn.spirv_to_nir(WORDS, spec_constants={key: 9}).workgroup_size == (1, 2, 2)


@pytest.mark.parametrize(
    ("given", "message"), [({"GIAN": 1}, "named 'GIAN'; it has GAIN, WIDTH, FLAG"), ({"GAIN": 1, 0: 2}, "given twice")]
)
def test_a_wrong_name_is_refused(given, message):
    with pytest.raises(vtn.InputError, match=message):
        vtn.spirv_to_nir(WORDS, spec_constants=given)


def test_an_integer_scalar_for_a_float_gives_its_bits_with_a_warning():
    with pytest.warns(vtn.SpirvWarning, match="takes the bits of"):
        shader = vtn.spirv_to_nir(WORDS, spec_constants={"GAIN": np.uint32(0x40000000)})
    assert shader.interface.spec_constants[0].value == 2.0
