"""spirv-caps, run in this process."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import caps
from vtn.cli.caps import main

CASES = Path(__file__).parent / "cases"
REFLECTION = """\
OpCapability Shader
OpExtension "SPV_GOOGLE_hlsl_functionality1"
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%void = OpTypeVoid
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shaders").mkdir()
    shutil.copy(CASES / "two_entry_points.spvasm", "shaders/two.spvasm")
    (tmp_path / "shaders/hlsl.spvasm").write_text("; Version: 1.0\n" + REFLECTION)

    def run(line):
        status = main(line.split())
        return (status, *capsys.readouterr())

    return run


def test_check_gives_a_table_reasons_and_hints(run):
    status, out, _ = run("check --caps vulkan-1.1 --caps radv shaders")
    assert status == 1
    assert [line.split() for line in out.splitlines()[:3]] == [
        ["shader", "vulkan-1.1", "radv"],
        ["shaders/hlsl.spvasm", "yes", "yes"],
        ["shaders/two.spvasm", "no", "yes"],
    ]
    assert "features: {local_size_id: true}  # maintenance4" in out
    assert "subgroup operations in the vertex stage, in place (vertex)" in out
    assert "VK_GOOGLE_hlsl_functionality1, which vulkan-1.1 lacks" in out
    assert "which radv lacks" not in out
    assert run("check --caps vulkan-1.0 shaders/hlsl.spvasm")[0] == 0
    assert run("check shaders/hlsl.spvasm --caps vulkan-1.1 shaders/two.spvasm")[1].endswith("1 of 2 pass\n")
    assert "hlsl" not in run("check -q --caps vulkan-1.1 shaders")[1]


def test_a_bad_file_does_not_stop_the_rest(run):
    Path("shaders/cut.spv").write_bytes(b"\x03\x02\x23\x07\0\0")
    status, out, err = run("check --json --caps radv shaders")
    assert status == 1
    assert "cut.spv" in err
    assert [(each["ok"], bool(each["error"])) for each in json.loads(out)["shaders"]] == [
        (False, True),
        (True, False),
        (True, False),
    ]
    status, out, _ = run("needs shaders")
    assert (status, "local_size_id" in out) == (1, True)
    assert run("needs --yaml -o out.yaml shaders")[0] == 1
    assert not Path("out.yaml").exists()


@pytest.mark.slow
def test_several_processes_print_the_same(run):
    Path("shaders/cut.spv").write_bytes(b"\x03\x02\x23\x07\0\0")
    line = "check --caps vulkan-1.1 --caps radv shaders"
    result = subprocess.run(
        [sys.executable, "-m", "vtn.cli.caps", *line.split(), "-j3"], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout, result.stderr) == run(line)


def sized(name, size):
    text = (CASES / "two_entry_points.spvasm").read_text().replace("%uint 64", f"%uint {size}")
    Path(name).write_text(text.replace('OpEntryPoint Vertex %vertex "place"\n', ""))


def test_reasons_are_grouped_unless_the_full_list_is_asked_for(run):
    for size in range(129, 169):
        sized(f"shaders/s{size}.spvasm", size)
    status, out, _ = run("check -q --caps vulkan-1.3 shaders")
    assert (status, len(out.splitlines()) < 45) == (1, True)
    assert "up to a compute workgroup of 168 x 1 x 1 = 168 invocations (max_workgroup_invocations is 128): 40" in out
    assert "limits: {max_workgroup_invocations: 168}" in out
    assert "s160" not in out
    assert run("check -q --full --caps vulkan-1.3 shaders")[1].count("s160.spvasm") == 3


def test_a_spec_that_no_shader_has_is_no_yes(run):
    assert run("check --caps radv --spec 0=32 shaders")[::2] == (0, "")
    status, out, err = run("check --caps radv --spec 0=32 --spec 7=2000 --unknown-status 0 shaders")
    assert (status, "yes" in out, "--spec 7 has no effect" in err, "--spec 0" in err) == (1, False, True, False)
    assert run("needs --spec 7=1 shaders")[0] == 1


def test_unknown_in_each_form(run):
    Path("open.yaml").write_text("extends: radv\nfeatures: {local_size_id: false}\nunreported: [local_size_id]")
    line = "check --caps open.yaml shaders/two.spvasm"
    status, out, _ = run(line)
    assert (status, out.splitlines()[1].split()[1]) == (1, "unknown")
    assert "execution mode LocalSizeId, which the profile's source cannot speak of" in out
    assert [run(f"{line} --unknown-status {status}")[0] for status in (0, 3)] == [0, 3]
    assert run(f"{line} --caps vulkan-1.0 --unknown-status 0")[0] == 1
    cell = json.loads(run(f"{line} --json")[1])["shaders"][0]["profiles"]["open"]
    assert (cell["ok"], cell["verdict"], cell["reasons"]) == (False, "unknown", [])
    assert cell["doubts"][0]["yaml"] == "features: {local_size_id: true}"
    (result,) = json.loads(run(f"{line} --sarif")[1])["runs"][0]["results"]
    assert (result["level"], result["properties"]["verdict"]) == ("warning", "unknown")
    assert run(f"{line} --github")[1].startswith("::warning file=shaders/two.spvasm,line=8,")


def test_a_baseline_accepts_old_failures_and_no_others(run, monkeypatch):
    sized("shaders/big.spvasm", 200)
    Path("shaders/cut.spv").write_bytes(b"\x03\x02\x23\x07\0\0")
    line = "check --caps vulkan-1.3 --baseline accepted.json shaders"
    assert run(line)[0] == 2
    assert run(f"{line} --update-baseline")[0] == 0
    status, out, err = run(line)
    assert (status, err, out.splitlines()[-1]) == (0, "", "vulkan-1.3: 1 of 4 pass, 3 accepted")
    assert all(result["suppressions"] for result in json.loads(run(f"{line} --sarif")[1])["runs"][0]["results"])
    assert "::" not in run(f"{line} --github")[1]
    assert run(f"{line} --caps vulkan-1.2")[0] == 1
    assert run(f"{line} -o accepted.json")[0] == 2
    for size, status, note in (199, 0, False), (201, 1, False), (64, 0, True):
        sized("shaders/big.spvasm", size)
        assert (run(line)[0], "--update-baseline drops" in run(line)[2]) == (status, note)
    monkeypatch.chdir("shaders")
    assert run("check --caps vulkan-1.3 --baseline ../accepted.json two.spvasm")[0] == 0
    Path("../accepted.json").write_text('{"two": []}')
    assert run("check --caps vulkan-1.3 --baseline ../accepted.json two.spvasm")[0] == 2


@pytest.mark.parametrize(
    ("version", "feature", "status"),
    [("1.3", True, 0), (1.4, True, 0), ("1.2", True, 1), (None, True, 2), ("1.3", False, 1), ("1.3", "no", 1)],
)
def test_an_edited_baseline_accepts_only_what_it_says(run, version, feature, status):
    shutil.copy(Path(__file__).parents[2] / "examples/double.spvasm", ".")
    accepted = {"spirv_version": version, "features.float64": feature}
    Path("accepted.json").write_text(json.dumps({"double.spvasm": {"vulkan-1.0": accepted}}))
    assert run("check --caps vulkan-1.0 --baseline accepted.json double.spvasm")[0] == status


def test_annotations_have_source_lines(run, tool):
    tool("glslang")
    source = "#version 450\nlayout(push_constant) uniform P { float f[40]; };\nvoid main() {\n\n"
    Path("a,b%.vert").write_text(source + "gl_Position.x = f[0];\ngl_Position.y = float(double(f[1]) * 3.0lf);\n}\n")
    results = json.loads(run("check --sarif --caps vulkan-1.0 a,b%.vert")[1])["runs"][0]["results"]
    places = {result["ruleId"]: result["locations"][0]["physicalLocation"] for result in results}
    assert places["features.float64"] == {"artifactLocation": {"uri": "a%2Cb%25.vert"}, "region": {"startLine": 6}}
    assert places["limits.max_push_constant_bytes"]["region"] == {"startLine": 5}
    assert "::error file=a%2Cb%25.vert,line=6," in run("check --github --caps vulkan-1.0 a,b%.vert")[1]


def test_needs_in_each_form(run):
    status, out, _ = run("needs shaders")
    assert (status, out.splitlines()[0]) == (0, "SPIR-V 1.3 (Vulkan 1.1)")
    assert "shaders/two.spvasm:8" in out
    data = json.loads(run("needs --json --spec 0=7 shaders")[1])
    assert (data["vulkan_version"], data["features"]) == ("1.1", ["local_size_id", "subgroup_basic"])
    assert {need["name"]: need["value"] for need in data["needs"]}["max_shared_bytes"] == 28
    assert run("needs --yaml -o least.yaml shaders")[0] == 0
    assert run("check --caps least.yaml shaders")[0] == 0
    assert run("check --caps least.yaml --spec 0=65 shaders")[0] == 1


def test_list_show_and_diff(run):
    assert [line.split()[0] for line in run("list")[1].splitlines()] == caps.builtin_names()
    assert [row["name"] for row in json.loads(run("list --json")[1])] == caps.builtin_names()
    for name in ("all", "moltenvk", "opencl-3.0"):
        assert caps.load_caps(yaml.safe_load(run(f"show {name}")[1])) == caps.load_caps(name)
        assert caps.load_caps(json.loads(run(f"show --json {name}")[1])) == caps.load_caps(name)
    assert ["features.int16", "false", "true"] in map(str.split, run("diff vulkan-1.3 vulkan-1.4")[1].splitlines())
    assert json.loads(run("diff --json vulkan-1.0 vulkan-1.1")[1])["differences"]["spirv_version"] == ["1.0", "1.3"]


def test_import_keeps_all_that_the_json_says(run, shared):
    for path in sorted((shared / "corpus/profiles").glob("*.json")):
        profile = caps.load_all(path)[-1]
        assert main(["import", str(path), "--profile", profile.name, "-o", "out.yaml"]) == 0
        assert caps.load_caps("out.yaml") == profile


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("check --caps vulkan-1.7 shaders", "did you mean"),
        ("check --caps radv missing.spv", "missing.spv"),
        ("check shaders", "--caps"),
        ("show shaders", "cannot read it"),
        ("needs -o shaders/two.spvasm shaders", "overwrite an input"),
        ("check --caps radv --update-baseline shaders", "--baseline"),
        ("", "COMMAND"),
    ],
)
def test_a_wrong_call_is_status_2(run, line, said):
    status, _, err = run(line)
    assert (status, said in err) == (2, True)
