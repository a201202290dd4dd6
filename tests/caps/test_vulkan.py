"""Vulkan Profiles JSON, the built-in profiles and the generated tables."""

import copy
import json
import random
import subprocess

import pytest

import caps
from caps import ProfileError, ProfileWarning, load_caps


def profiles_file(blocks, **profiles):
    entries = {name: {"api-version": "1.1.0", **entry} for name, entry in profiles.items()}
    return {"capabilities": blocks, "profiles": entries}


def device(version="1.1.0", **block):
    return load_caps(profiles_file({"device": block}, VP_device={"api-version": version, "capabilities": ["device"]}))


def features(**members):
    return {"features": {"VkPhysicalDeviceFeatures": members}}


FAMILY = profiles_file(
    {
        "base": features(shaderInt16=True),
        "a": features(shaderInt64=True, geometryShader=True),
        "b": features(shaderInt64=True, shaderFloat64=True),
        "extra": features(tessellationShader=True),
        "big": {
            "properties": {
                "VkPhysicalDeviceProperties": {"limits": {"maxComputeWorkGroupSize": [512, 512, 64]}},
                "VkPhysicalDeviceSubgroupProperties": {"supportedStages": ["VK_SHADER_STAGE_ALL_GRAPHICS"]},
            }
        },
    },
    VP_old={"capabilities": ["base", "big"], "optionals": ["extra"]},
    VP_new={"api-version": "1.3.204", "profiles": ["VP_old"], "capabilities": [["a", "b"]]},
)


@pytest.mark.parametrize(
    "struct",
    ["Vulkan12Features", "ShaderFloat16Int8Features", "ShaderFloat16Int8FeaturesKHR", "Float16Int8FeaturesKHR"],
)
def test_promoted_and_aliased_structs(struct):
    found = device(features={f"VkPhysicalDevice{struct}": {"shaderInt8": True, "shaderFloat16": False}}).features
    assert "int8" in found
    assert "float16" not in found


def test_a_vendor_struct_with_the_same_member_is_another_feature():
    found = device(features={"VkPhysicalDeviceCooperativeMatrixFeaturesNV": {"cooperativeMatrix": True}}).features
    assert "cooperative_matrix_nv" in found
    assert "cooperative_matrix" not in found


def test_what_versions_and_extensions_imply():
    assert device("1.3.204").features == load_caps("vulkan-1.3").features
    assert device(extensions={"VK_KHR_spirv_1_4": 1}).spirv_version == (1, 4)
    uniform_flow = device(extensions={"VK_KHR_shader_subgroup_uniform_control_flow": 1})
    assert "subgroup_uniform_control_flow" in uniform_flow.features
    assert "int16" not in device("1.4.304", **features(shaderInt16=False)).features


def test_the_structs_that_wrap_the_core_ones():
    profile = device(
        features={"VkPhysicalDeviceFeatures2": {"sType": "VK_X", "pNext": None, "features": {"shaderInt16": 1}}},
        properties={"VkPhysicalDeviceProperties2KHR": {"properties": {"limits": {"maxPushConstantsSize": 256.0}}}},
    )
    assert caps.diff("vulkan-1.1", profile) == {
        "features.int16": (False, True),
        "limits.max_push_constant_bytes": (128, 256),
    }
    with pytest.raises(ProfileError, match="shaderInt16 is 'maybe'"):
        device(**features(shaderInt16="maybe"))


@pytest.mark.parametrize("member", [{"minTexelOffset": 2**32 - 8}, {"subgroupSize": 43}, {"maxPushConstantsSize": -1}])
def test_an_impossible_limit_is_passed_over(member):
    with pytest.warns(ProfileWarning, match=next(iter(member))):
        assert not caps.diff("vulkan-1.1", device(properties={"VkPhysicalDeviceProperties": {"limits": member}}))


def test_stage_masks():
    def stages(*names):
        mask = [f"VK_SHADER_STAGE_{name}" for name in names]
        profile = device(properties={"VkPhysicalDeviceVulkan11Properties": {"subgroupSupportedStages": mask}})
        return profile.limits.subgroup_stages

    assert stages("FRAGMENT_BIT", "COMPUTE_BIT", "ALL_GRAPHICS", "ALL") == {"fragment", "compute"}  # gpuinfo.org
    assert stages("ALL_GRAPHICS") == {"vertex", "tess_ctrl", "tess_eval", "geometry", "fragment"}
    assert stages("TASK_BIT_NV", "MESH_BIT_EXT") == {"task", "mesh"}


def report(description, **block):
    entry = {"api-version": "1.1.0", "description": description, "capabilities": ["device"]}
    return load_caps(profiles_file({"device": block}, VP_device=entry))


def test_what_a_report_cannot_speak_of_is_unreported():
    block = {"extensions": {"VK_NV_cooperative_matrix2": 1}, **features(shaderInt16=False)}
    whole, export = (report(f"Exported from {by}", **block) for by in ("vulkaninfo", "https://vulkan.gpuinfo.org"))
    assert {"cooperative_matrix_reductions", "float64", "max_samplers"} <= whole.unreported
    assert not {"int16", "ray_query", "maximal_reconvergence"} & whole.unreported
    assert "maximal_reconvergence" in export.unreported - whole.unreported
    assert "ray_query" not in export.unreported  # the export would have listed it
    assert report("What we require", **block).unreported == load_caps("vulkan-1.1").unreported


def test_a_whole_report_of_gpuinfo():
    content = {
        "properties": {"deviceName": "GPU", "apiVersionText": "1.1.128", "limits": {"maxBoundDescriptorSets": 7}},
        "features": {"shaderInt16": 1, "dualSrcBlend": 1},
        "core11": {"features": {"storageBuffer16BitAccess": 1}},
        "extensions": [{"extensionName": "VK_NV_mesh_shader"}],
        "extended": {
            "deviceproperties2": [{"extension": "VK_NV_mesh_shader", "name": "maxMeshOutputVertices", "value": "9"}]
        },
    }
    profile = load_caps(content)
    assert profile.features - load_caps("vulkan-1.1").features == {"int16", "storage_buffer_16bit", "mesh_shading_nv"}
    limits = profile.limits
    assert (limits.max_descriptor_sets, limits.max_dual_source_outputs) == (7, 1)
    assert (limits.max_mesh_nv_output_vertices, limits.max_mesh_output_vertices) == (9, 256)
    with pytest.raises(ProfileError, match="device report"):
        load_caps(content | {"extensions": [1]})


def test_a_stage_is_held_to_the_limit_of_the_whole_layout_too():
    limits = {
        "maxPerStageDescriptorSamplers": 900,
        "maxDescriptorSetSamplers": 100,
        "maxDescriptorSetStorageImages": 50,
    }
    found = device(properties={"VkPhysicalDeviceProperties": {"limits": limits}}).limits
    assert (found.max_samplers, found.max_storage_images) == (100, 4)


def test_profiles_of_the_last_release_load(shared):
    for path in (shared / "released/1").glob("*.yaml"):
        assert load_caps(path).name == path.stem


def test_inheritance_alternatives_and_choosing(tmp_path):
    path = tmp_path / "family.json"
    path.write_bytes(json.dumps(FAMILY).encode("utf-16"))
    new = load_caps(f"{path}#new")
    assert new.features - load_caps("vulkan-1.3").features == {"int16", "int64"}
    assert new.limits.max_workgroup_size == (512, 512, 64)
    assert [profile.name for profile in caps.load_all(path)] == ["VP_old", "VP_new"]
    with pytest.warns(ProfileWarning, match="VP_old, VP_new"):
        assert not caps.diff(load_caps(path), f"{path}#VP_old")
    with pytest.raises(ProfileError, match="did you mean 'VP_new'"):
        load_caps(f"{path}#VP_nwe")


def test_a_parent_is_found_beside_the_file_or_built_in(tmp_path):
    def child(parent):
        (tmp_path / "child.json").write_text(json.dumps(profiles_file({}, VP_child={"profiles": [parent]})))
        return load_caps(tmp_path / "child.json")

    (tmp_path / "broken.json").write_text("{")
    (tmp_path / "family.json").write_text(json.dumps(FAMILY))
    assert "int16" in child("VP_old").features
    assert child("VP_KHR_roadmap_2022").features == load_caps("roadmap-2022").features
    with pytest.raises(ProfileError, match="inherits from 'VP_lost'"):
        child("VP_lost")
    with pytest.raises(ProfileError, match="cycle"):
        child("VP_child")


@pytest.mark.filterwarnings("ignore::caps.ProfileWarning")
def test_damaged_json_gives_profiles_or_a_profile_error():
    rng = random.Random(3)
    junk = [None, True, -1, 1.5, 10**30, "", "x", "VP_new", [], [[]], [1], ["a", {}], {}, {"a": 1}, [0, 0]]
    refused = 0
    for _ in range(300):
        content = node = copy.deepcopy(FAMILY)
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not isinstance(node[key], (dict, list)) or rng.random() < 0.2:
                break
            node = node[key]
        node[key] = rng.choice(junk)
        try:
            caps.load_all(content)
        except ProfileError:
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("shaderInt16", "vulkan-1.4", "vulkan-1.3"),
        ("Float16Int8Features.shaderFloat16", "roadmap-2024", "vulkan-1.4"),
        ("SubgroupSupportedStages.fragment", "roadmap-2022", "vulkan-1.4"),
        ("SubgroupSupportedOperations.shuffleRelative", "roadmap-2022", "vulkan-1.4"),
        ("FloatControlsProperties.shaderDenormPreserveFloat16", "radv", "moltenvk"),
        ("VK_KHR_spirv_1_4", "vulkan-1.2", "vulkan-1.1"),
        ("VK_KHR_zero_initialize_workgroup_memory", "vulkan-1.3", "vulkan-1.2"),
        ("VK_KHR_shader_terminate_invocation", "vulkan-1.3", "vulkan-1.2"),
    ],
)
def test_has_vulkan(name, has, lacks):
    assert load_caps(has).has_vulkan(name)
    assert not load_caps(lacks).has_vulkan(name)
    assert load_caps(lacks).has_vulkan("fillModeNonSolid")


def test_every_sample_loads(shared):
    paths = sorted((shared / "corpus/profiles").glob("*.json"))
    assert paths
    for path in paths:
        names = [profile.name for profile in caps.load_all(path)]
        assert names == list(json.loads(path.read_bytes())["profiles"])


def test_lavapipe_agrees_with_the_device(tool, lavapipe, tmp_path):
    subprocess.run([tool("vulkaninfo"), "--json", "-o", tmp_path / "real.json"], capture_output=True, check=True)
    differences = caps.diff("lavapipe", tmp_path / "real.json")
    # The subgroup size follows the CPU, and vulkaninfo does not make the queries of cooperative matrices.
    assert {key for key in differences if not key.endswith("subgroup_size") and "matri" not in key} == set()
