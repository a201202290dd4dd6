"""The profile format, as people type it."""

import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import caps
from caps import ProfileError, load_caps
from caps.features import FEATURES
from drivers.sim.driver import subgroup_sizes
from vtn.spirv.generated.enums import Capability
from vtn.spirv.stages import STAGES

CLEAN = """\
name: my-driver
extends: vulkan-1.1
spirv_version: 1.4
features:
  subgroup_uniform_control_flow: true
  multiview: false
capabilities: [ShaderClockKHR]
limits: {subgroup_size: 16, max_workgroup_size: [512, 512, 64]}
options: {dont_inline: [compute, fragment]}
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="p.yaml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_caps(tmp_path / name)

    return load


def capability(name):
    return ("capability", getattr(Capability, name))


def test_each_key_has_its_effect(load):
    profile = load(CLEAN)
    assert (profile.name, profile.environment, profile.spirv_version) == ("my-driver", "vulkan", (1, 4))
    assert profile.options.dont_inline == {"compute", "fragment"}
    assert profile.limits.subgroup_size == 16
    allowed = [
        ("version", 1, 4),
        ("feature", "subgroup_uniform_control_flow"),
        ("extension", "SPV_KHR_subgroup_uniform_control_flow"),
        capability("GroupNonUniform"),
        capability("ShaderClockKHR"),
        ("extension", "SPV_KHR_shader_clock"),
        ("feature", "shader_clock_device"),
        ("workgroup_size", "compute", 1, 128, 1),
        ("push_constant_bytes", 128),
    ]
    refused = [
        ("version", 1, 5),
        capability("MultiView"),
        ("extension", "SPV_KHR_multiview"),
        capability("Float64"),
        ("extension", "SPV_NEW_thing"),
        ("workgroup_size", "compute", 1, 129, 1),
        ("workgroup_size", "compute", 1, 1, 65),
        ("push_constant_bytes", 132),
        ("subgroup_stage", "fragment"),
        ("limit", "min_texel_offset", -9),
    ]
    assert caps.unmet(profile, allowed + refused) == refused


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        f"---\n# note\n{CLEAN}---\n",
        CLEAN.replace("1.4", '"1.4"'),
        CLEAN.replace("true", "yes").replace("false", "Off"),
        CLEAN.replace("true", '"TRUE"'),
        CLEAN.replace("features", "Features").replace("vulkan", "Vulkan").replace("ShaderClockKHR", "shaderclockkhr"),
        CLEAN.replace("subgroup_uniform_control_flow", "subgroup-uniform-control-flow").replace("compute", "COMPUTE"),
        CLEAN + "extensions:\n",
        CLEAN.replace("[ShaderClockKHR]", "ShaderClockKHR"),
        CLEAN.replace("  subgroup_u", "  - subgroup_u").replace("  multiview", "  - multiview"),
        CLEAN.replace("size: 16", "size: 0x10"),
    ],
    ids=range(13),
)
def test_as_typed(load, text):
    assert load(text) == load(CLEAN) == load_caps(yaml.safe_load(CLEAN))


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("name: x\nfeatures:\n  flaot64: true\n", 3, "did you mean 'float64'"),
        ("features:\n  shaderInt64: true\n", 2, "did you mean 'int64'"),
        ("name: x\nfetures: {}\n", 2, "did you mean 'features'"),
        ("features:\nfloat64: true\n", 2, "indent it under `features:`"),
        ("features:\n  float64:true\n", 2, "a space after the colon"),
        ("features:\n  float64:\n", 2, "is empty, expected true or false"),
        ("features:\n  float64: maybe\n", 2, "'maybe'"),
        ("features:\n  int8: true\n  int8: false\n", 3, "given twice, first on line 2"),
        ("features:\n  int8: true\n  Int8: false\n", 3, "given twice"),
        ("features:\n\tint8: true\n", 2, "tab"),
        ("capabilities:\n  - Float64\n  - Int46\n", 3, "did you mean 'Int"),
        ("extensions: [VK_KHR_shader_clock]\n", 1, "did you mean 'SPV_KHR_shader_clock'"),
        ("spirv_version: 1.10\n", 1, "from 1.0 to 1.6"),
        ("\nextends: vulkan-1.9\n", 2, "did you mean 'vulkan-1."),
        ("extends: [a, b]\n", 1, "one built-in profile or file"),
        ("extends: p.yaml\n", 1, "cycle"),
        ("environment: metal\n", 1, "vulkan, opengl, opencl"),
        ("limits:\n  subgroup_size: 24\n", 2, "power of two"),
        ("limits:\n  max_workgroup_size: 1024\n", 2, "three sizes"),
        ("limits:\n  max_shared_bytes: -1\n", 2, "whole number"),
        ("options:\n  dont_inline: [cs]\n", 2, "did you mean 'compute'"),
        ("name: !!python/object/apply:os.getcwd []\n", 1, "tag"),
        ('name: "a\\e[31m"\n', 1, "printable"),
        ("name: a\n---\nname: b\n", 3, "second YAML document"),
        ("name: " + "[" * 100000, 1, "nest"),
        ("name: &a [*a]\n", 1, "anchor"),
        ("features: {int8: true\n", 2, "not YAML"),
        (b"name: x\ndescription: caf\xe9\n", 2, "not UTF-8"),
        ("", None, "empty"),
        ("limits:\n  cooperative_matrices: [16x16 f16]\n", 2, "such as 16x8x16 f16 f16 f32 f32"),
        ("limits:\n  maxBoundDescriptorSets: 8\n", 2, "did you mean 'max_descriptor_sets'"),
        ("unreported: [flaot64]\n", 1, "did you mean 'float64'"),
        ("==========\r\nVULKANINFO\r\n==========\r\n".encode("utf-16"), None, "vulkaninfo --json"),
        ("GPU0:\nVkPhysicalDeviceLimits:\n------\n\tmaxViewports = 16\n", None, "vulkaninfo --json"),
        ("version https://git-lfs.github.com/spec/v1\n", None, "Git LFS"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_name_the_place_and_the_cause(load, text, line, said):
    with pytest.raises(ProfileError) as caught:
        load(text)
    assert said in str(caught.value)
    assert (Path(caught.value.file).name, caught.value.line) == ("p.yaml", line)


def test_extends_is_relative_to_the_file_and_errors_name_the_file_at_fault(load, tmp_path):
    (tmp_path / "base.yaml").write_text("features: [float64]\n")
    assert "float64" in load("extends: base.yaml\n").features
    (tmp_path / "base.yaml").write_text("\nfeatures: [flaot64]\n")
    with pytest.raises(ProfileError, match=r"base\.yaml:2: "):
        load("extends: base.yaml\n")


def test_what_is_stated_wins_over_what_is_implied():
    assert load_caps({"features": ["subgroup_vote"]}).allows(capability("GroupNonUniformVote"))
    without_basic = load_caps({"features": {"subgroup_vote": True, "subgroup_basic": False}})
    assert "subgroup_basic: true" in caps.explain(without_basic, [capability("GroupNonUniformVote")])
    widths = load_caps({"features": {"denorm_preserve_16": False, "denorm_preserve": True}}).features
    assert "denorm_preserve_32" in widths
    assert "denorm_preserve_16" not in widths


def test_all_can_be_narrowed():
    assert load_caps({"extends": "all", "limits": {"subgroup_size": 8}}).unrestricted
    profile = load_caps({"extends": "all", "features": {"float64": False}})
    asked = [capability("Float64"), capability("Int64"), ("extension", "SPV_NEW_thing"), ("push_constant_bytes", 9999)]
    assert caps.unmet(profile, asked) == [capability("Float64")]
    assert profile.options.dont_inline == set(STAGES.values()) == set(caps.STAGES)


def test_all_imports_nothing_slow():
    script = "import sys, caps; caps.load_caps('all'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"caps.features", "caps.formats", "yaml", "json"} & set(loaded.split())


@pytest.mark.parametrize("name", caps.builtin_names())
def test_builtins_are_values_that_survive_yaml_and_pickle(name, load):
    profile = load_caps(name)
    assert profile.name == name
    assert {load(caps.to_yaml(profile)), pickle.loads(pickle.dumps(profile))} == {profile}
    with pytest.raises(AttributeError):
        profile.name = "other"


def test_each_explained_line_allows_its_requirement():
    start = load_caps("vulkan-1.0")
    requirements = [
        *(("feature", name) for name in FEATURES),
        *(("capability", number) for number in caps.ALL.capabilities),
        *(("extension", name) for name in caps.ALL.extensions),
        *(("version", 1, 4), ("subgroup_stage", "mesh"), ("workgroup_size", "task", 200, 2, 1)),
        *(("shared_bytes", "mesh", 1 << 20), ("extension", "SPV_NEW_thing"), ("limit", "min_texel_offset", -20)),
    ]
    for requirement in caps.unmet(start, requirements):
        profile = start
        for line in caps.explain(start, [requirement]).splitlines()[2::2]:
            added = {"extends": "x", **yaml.safe_load(line)}
            profile = caps.formats.document.read(added, "x", lambda _, base=profile: base)
        assert profile.allows(requirement), requirement


def test_the_least_profile_needs_each_of_its_features():
    rng = random.Random(1)
    pool = [
        *(("feature", name) for name in FEATURES),
        *(("capability", number) for number in sorted(caps.ALL.capabilities)),
        *(("extension", name) for name in sorted(caps.ALL.extensions)),
    ]
    for _ in range(60):
        requirements = [("version", 1, rng.randrange(7)), *rng.sample(pool, 8)]
        content = yaml.safe_load(caps.to_yaml(caps.least_profile(requirements)))
        assert not caps.unmet(load_caps(content), requirements)
        for name, on in content["features"].items():
            others = {other: value for other, value in content["features"].items() if other != name}
            assert not on or caps.unmet(load_caps({**content, "features": others}), requirements), name


def test_damaged_text_gives_a_profile_or_a_profile_error(load):
    rng = random.Random(2)
    pieces = [*(bytes([byte]) for byte in b"[]{}:,-&*!|>'\"#?%\n\t \0\xff"), b"9" * 5000, b"null", b"<<"]
    loaded = 0
    for _ in range(300):
        data = bytearray(CLEAN.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(12)] = rng.choice(pieces)
        try:
            loaded += isinstance(load(bytes(data)), caps.Profile)
        except ProfileError as error:
            assert str(error).isprintable()
    assert loaded


@pytest.mark.parametrize(
    ("limits", "usual", "sizes"),
    [
        ({"subgroup_size": 64, "min_subgroup_size": 32}, 64, [32, 64]),
        ({"subgroup_size": 8}, 8, [8]),
        ({"subgroup_size": 1}, 4, [4, 8, 16, 32, 64, 128]),  # a file of requirements, which allows any size
    ],
)
def test_subgroup_sizes(limits, usual, sizes):
    profile = load_caps({"limits": limits})
    assert (profile.limits.usual_subgroup_size, subgroup_sizes(profile)) == (usual, sizes)
