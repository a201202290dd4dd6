"""Each file of cases/ starts with all that it needs: features, and limits as name=value."""

import random
import subprocess
from pathlib import Path

import pytest
import yaml

import caps
import vtn
import vtn.requirements.modules
from vtn.glslang import compile_source

CASES = Path(__file__).parent / "cases"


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
    if isinstance(value, int):
        return value - 1 if value > 0 else value + 1
    return [value[0] - 1, *value[1:]] if isinstance(value[0], int) else value[1:]


@pytest.mark.filterwarnings("ignore::caps.ProfileWarning")
@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_needs_are_enough_and_each_is_needed(path, tool):
    module = module_of(path, tool)
    needs = vtn.find_needs(module)
    found = [
        f"{need.name}={need.shown_value.replace(' ', '')}" if need.section == "limits" else need.name
        for need in needs
        if need.name
    ]
    assert sorted(found) == sorted(path.read_text().splitlines()[0].split()[2:])

    content = yaml.safe_load(caps.to_yaml(needs.profile()))
    assert not refuses(module, content)
    assert vtn.check(module, content)
    features, limits = content["features"], content.get("limits", {})
    lesser = [{"features": {**features, name: False}} for name in needs.features]
    lesser += [{"features": {other: True for other in features if other != name}} for name in features]
    lesser += [{"limits": {**limits, name: tighter(value)}} for name, value in limits.items()]
    lesser += [{"spirv_version": (1, needs.spirv_version[1] - 1)}] if needs.spirv_version > (1, 0) else []
    for change in lesser:
        assert refuses(module, content | change), change
        assert not vtn.check(module, content | change), change
    # A translation skips the rules that its profile cannot fail, and what the profile has allowed before.
    for name in ("radv", "moltenvk", "vulkan-1.0"):
        assert refuses(module, name) == refuses(module, name) == (str(vtn.check(module, name)) == "no"), name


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
