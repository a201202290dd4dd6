"""Each file of cases/ starts with its needs: features, and limits as name=value. It may leave out the USUAL ones."""

import random
import subprocess
from pathlib import Path

import pytest
import yaml

import caps
import vtn
import vtn.requirements.modules
from caps.limits import CHECKED
from vtn.glslang import compile_source

CASES = Path(__file__).parent / "cases"
USUAL = {
    *("max_descriptor_sets", "max_resources", "max_samplers", "max_sampled_images", "max_storage_images"),
    *("max_uniform_buffers", "max_uniform_buffer_bytes", "max_storage_buffers", "max_storage_buffer_bytes"),
    *("max_vertex_output_components", "max_fragment_input_components", "max_fragment_outputs"),
    "max_fragment_combined_outputs",
}


def stated_in(path):
    return {
        name: value for name, _, value in (word.partition("=") for word in path.read_text().split("\n")[0].split()[2:])
    }


def module_of(path, tool):
    if path.suffix != ".spvasm":
        tool("glslang")
    if path.name == "broadcast.frag":  # glslang takes a dynamic lane only for this version
        return compile_source(path.read_bytes(), "fragment", target="spv1.5")
    return vtn.read_module(path)


def refuses(module, content):
    try:
        for name, stage in vtn.entry_points(module):
            vtn.spirv_to_nir(module, content, entry_point=name, stage=stage)
    except vtn.UnsupportedFeature:
        return True
    return False


def tighter(value):
    """Each value that is one step short of this one."""
    if not isinstance(value, list):
        step = 1 if isinstance(value, int) else 1 / 16
        return [value - step if value > 0 else value + step]
    steps = [[item - 1] if isinstance(item, int) else [] for item in value]
    return [[*value[:index], *step, *value[index + 1 :]] for index, step in enumerate(steps)]


def test_every_limit_has_a_case():
    assert not set(CHECKED).difference(*map(stated_in, CASES.iterdir()))


@pytest.mark.filterwarnings("ignore::caps.ProfileWarning", "ignore::vtn.SpirvWarning")
@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_needs_are_enough_and_each_is_needed(path, tool):
    module = module_of(path, tool)
    needs = vtn.find_needs(module)
    stated = stated_in(path)
    found = {
        need.name: need.shown_value.replace(", ", ",").replace(" ", "_").replace('"', "") * (need.section == "limits")
        for need in needs
        if need.name and (need.name in stated or need.name not in USUAL)
    }
    assert found == stated

    content = yaml.safe_load(caps.to_yaml(needs.profile()))
    assert not refuses(module, content)
    assert vtn.check(module, content)
    features, limits = content["features"], content.get("limits", {})
    lesser = [{"features": {**features, name: False}} for name in needs.features]
    lesser += [{"features": {other: True for other in features if other != name}} for name in features]
    lesser += [{"limits": {**limits, name: less}} for name, value in limits.items() for less in tighter(value)]
    lesser += [{"spirv_version": (1, needs.spirv_version[1] - 1)}] if needs.spirv_version > (1, 0) else []
    for change in lesser:
        assert refuses(module, content | change), change
        assert not vtn.check(module, content | change), change
    # A translation skips the rules that its profile cannot fail, and what the profile has allowed before.
    for name in ("radv", "moltenvk", "vulkan-1.0"):
        assert refuses(module, name) == refuses(module, name) == (str(vtn.check(module, name)) == "no"), name


def verdict(name, profile, **choice):
    return str(vtn.check(CASES / name, profile, **choice))


def test_update_after_bind_leaves_the_verdict_to_the_pipeline(tool):
    tool("glslang")
    limits = {"max_samplers": 4, "max_samplers_after_bind": 5}
    found = vtn.check(CASES / "descriptors.frag", {"extends": "radv", "limits": limits})
    assert (str(found), found.reasons, "update-after-bind" in found.unknown) == ("unknown", (), True)
    with pytest.warns(caps.ProfileWarning, match="5 samplers"):
        vtn.spirv_to_nir(vtn.read_module(CASES / "descriptors.frag"), found.profile)
    assert verdict("descriptors.frag", {"extends": "radv", "limits": limits | {"max_samplers_after_bind": 4}}) == "no"


def test_how_a_device_allocates_counts(tool):
    tool("glslang")
    rounded = {"mesh_vertex_granularity": 4, "mesh_primitive_granularity": 8}  # 12 * 3 + 8 * 2 locations
    for size, expected in (832, "yes"), (831, "no"):
        assert (
            verdict("totals.mesh", {"extends": "all", "limits": rounded | {"max_mesh_output_bytes": size}}) == expected
        )
    for reserved, expected in (96, "yes"), (97, "no"):
        limits = {"max_shared_bytes": 100, "workgroup_matrix_reserved_bytes": reserved}
        assert verdict("products.comp", {"extends": "all", "limits": limits}) == expected


@pytest.mark.parametrize(
    ("listed", "rows", "expected"),
    [
        ("16x8x32 f16 f16 f32 f32", 16, "yes"),
        ("32x16x8 f16 f16 f32 f32", 16, "no"),
        ("16x8x32 f16 f16 f16 f16", 16, "no"),
        ("16x8x32 f16 f16 f32 f32 workgroup=32", 16, "no"),
        ("8x4x32 f16 f16 f32 f32 multiples", 24, "yes"),
        ("8x4x32 f16 f16 f32 f32 multiples", 20, "no"),
        ("16x8x32 f16 f16 f32 f32", None, "unknown"),  # the default of 3 is not what a pipeline would use
        ("3x8x32 f16 f16 f32 f32", None, "yes"),
    ],
)
def test_a_matrix_must_be_an_operand_of_a_listed_product(listed, rows, expected):
    module = b"""OpCapability Shader\nOpCapability CooperativeMatrixKHR\nOpCapability VulkanMemoryModel
        OpExtension "SPV_KHR_cooperative_matrix"\nOpMemoryModel Logical Vulkan\nOpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 32 1 1\nOpDecorate %rows SpecId 0
        %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32
        %subgroup = OpConstant %uint 3\n%rows = OpSpecConstant %uint 3\n%columns = OpConstant %uint 8
        %use = OpConstant %uint 2\n%matrix = OpTypeCooperativeMatrixKHR %float %subgroup %rows %columns %use
        %main = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\nOpFunctionEnd"""
    profile = {"extends": "radv", "limits": {"cooperative_matrices": [listed]}}
    assert str(vtn.check(module, profile, spec_constants=rows and {0: rows})) == expected
    assert str(vtn.check(module, "radv")) == "unknown"  # no report lists the shapes


def test_sizes_are_those_after_specialisation():
    module = vtn.read_module(CASES / "two_entry_points.spvasm")
    vtn.spirv_to_nir(module, "vulkan-1.3", entry_point="sum", spec_constants={0: 128})
    with pytest.raises(vtn.UnsupportedFeature) as caught:
        vtn.spirv_to_nir(module, "vulkan-1.3", entry_point="sum", spec_constants={0: 4097})
    assert caught.value.missing == [("workgroup_size", "compute", 4097, 1, 1), ("shared_bytes", "compute", 16388)]
    for line in ("max_workgroup_size: [4097, 128, 64]", "max_workgroup_invocations: 4097", "max_shared_bytes: 16388"):
        assert line in str(caught.value)


def test_every_entry_point_counts():
    path = CASES / "two_entry_points.spvasm"
    (reason,) = vtn.check(path, "vulkan-1.3").reasons
    assert (reason.need.name, reason.entry_points) == ("subgroup_stages", (("place", "vertex"),))
    assert vtn.check(path, "vulkan-1.3", entry_point="sum")
    with pytest.raises(vtn.EntryPointError, match="place"):
        vtn.check(path, "vulkan-1.3", entry_point="other")


def many_entry_points(count, last="OpReturn"):
    """Entry point `i` has a workgroup of i + 1, and its own array of 4 * (i + 1) shared floats."""
    sections = (
        'OpEntryPoint GLCompute %f{i} "k{i}"',
        "OpExecutionMode %f{i} LocalSize {n} 1 1",
        'OpName %v{i} "with %f0 inside"',
        "%n{i} = OpConstant %uint {n}\n%a{i} = OpTypeArray %vec4 %n{i}\n%p{i} = OpTypePointer Workgroup %a{i}\n"
        "%v{i} = OpVariable %p{i} Workgroup",
        "%f{i} = OpFunction %void None %fn\n%l{i} = OpLabel\n%e{i} = OpAccessChain %p %v{i} %zero\n"
        "%x{i} = OpLoad %vec4 %e{i}\nOpReturn\nOpFunctionEnd",
    )
    entries, modes, names, variables, functions = (
        "\n".join(section.format(i=i, n=i + 1) for i in range(count)) for section in sections
    )
    return f"""OpCapability Shader\nOpMemoryModel Logical GLSL450\n{entries}\n{modes}\n{names}
        %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%zero = OpConstant %uint 0
        %float = OpTypeFloat 32\n%vec4 = OpTypeVector %float 4\n%p = OpTypePointer Workgroup %vec4\n{variables}
        {last.join(functions.rsplit("OpReturn", 1))}""".encode()


def test_many_entry_points_are_cut_apart_and_give_what_the_whole_does(monkeypatch):
    walked = []
    prepare = vtn.requirements.modules.prepare
    monkeypatch.setattr("vtn.requirements.modules.prepare", lambda *given: walked.append(given[0]) or prepare(*given))
    module = vtn.Module(many_entry_points(130))
    (size, _) = vtn.check(module, "vulkan-1.0").reasons
    assert size.entry_points == (("k128", "compute"), ("k129", "compute"))
    assert sum(map(len, walked)) < 5 * len(module.words)
    alone = vtn.Module(module.words, entry_point="k99").requirements("vulkan")
    assert module.requirements("vulkan")["k99", "compute"] == alone["k99", "compute"]
    with pytest.raises(vtn.InvalidSpirv, match="%x0") as caught:
        vtn.check(many_entry_points(130, "OpStore %x0 %x0\nOpReturn"), "vulkan-1.0")
    assert "OpStore" in caught.value.location.instruction


def test_a_module_with_no_translation_is_never_a_yes():
    text = (CASES / "float_modes.spvasm").read_text().replace("%void = ", "%pipe = OpTypePipe ReadOnly\n%void = ")
    assert str(vtn.check(text.encode(), "vulkan-1.0")) == "no"
    verdict = vtn.check(text.encode(), "all")
    assert (bool(verdict), str(verdict)) == (False, "unknown")


@pytest.mark.filterwarnings("ignore::vtn.SpirvWarning")
def test_damaged_modules_give_a_verdict_or_an_error():
    rng = random.Random(4)
    seeds = [vtn.read_module(path) for path in sorted(CASES.glob("*.spvasm"))]
    outcomes = set()
    for _ in range(1500):
        words = memoryview(bytearray(rng.choice(seeds))).cast("I")
        at = rng.randrange(1, len(words))
        words[at] = rng.choice([0, rng.randrange(30), words[at] ^ 1 << rng.randrange(32)])
        try:
            outcomes.add(str(vtn.check(words.tobytes(), "radv")))
        except vtn.Error:
            outcomes.add("error")
    assert outcomes >= {"yes", "no", "error"}


def test_the_first_use_has_its_source_line(tool, tmp_path):
    source = tmp_path / "wide.comp"
    source.write_text(
        "#version 460\nlayout(binding = 0) buffer B { float f; };\nvoid main() {\n    f += 1;\n"
        "    f = float(double(f) * 3.0lf);\n}\n"
    )
    subprocess.run([tool("glslang"), "-V", "-g", source, "-o", tmp_path / "wide.spv"], check=True, capture_output=True)
    needs = vtn.find_needs(tmp_path / "wide.spv")
    location = needs.location(next(need for need in needs if need.name == "float64"))
    assert (location.source_file, location.source_line) == (str(source), 5)
    assert "OpFConvert" in location.instruction
