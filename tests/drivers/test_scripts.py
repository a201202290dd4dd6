"""Scripts that are wrong, fail or are skipped, and the nir-sim command. tests/conformance has those that pass."""

import random
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import get_args

import PIL.Image
import pytest

from drivers.amber import Options, run_script
from drivers.cli import main
from drivers.state import Topology

CONFORMANCE = Path(__file__).parents[1] / "conformance"
HEAD = "#!amber\nBUFFER b DATA_TYPE int32 DATA 1 2 3 END\n"
COPY = f"SHADER compute c SPIRV-ASM FILE {CONFORMANCE}/scripts/copy_words.spvasm\n"
PIPELINE = """PIPELINE compute p
ATTACH c
BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
BIND BUFFER b AS storage DESCRIPTOR_SET 1 BINDING 2
END
"""


def run(text, **options):
    return run_script("test.amber", Options(**options), text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HEAD + "EXPECT b IDX 4 EQ 2 4", r"line 3: buffer b, byte 8: expected 4, actual 3 \(1 of 2"),
        (HEAD + "EXPECT b IDX 0 LT 1", "expected < 1, actual 1"),
        (HEAD + "EXPECT b IDX 8 TOLERANCE 10% EQ 4", "expected 4 within 10%, actual 3"),
        (HEAD + "EXPECT b IDX 8 EQ 3 4", "line 3: the check reads to byte 16 of buffer b, which has 12"),
        (
            HEAD + "BUFFER c DATA_TYPE int32 SIZE 3 FILL 1\nEXPECT b EQ_BUFFER c",
            "element 1: expected 1 as in c, actual 2",
        ),
        (HEAD + "BUFFER c DATA_TYPE int32 SIZE 3 FILL 1\nEXPECT b RMSE_BUFFER c TOLERANCE 1", "up to 1, actual 1.29"),
        (
            "BUFFER f DATA_TYPE float DATA inf END\nEXPECT f IDX 0 TOLERANCE 1% EQ 5",
            "expected 5.0 within 1%, actual inf",
        ),
        ("[test]\nclear\nprobe all rgb 1 0 0", r"pixel \(0, 0\): expected \(255, 0, 0\), actual \(0, 0, 0\)"),
        ("[test]\nprobe rgb (250, 0) (0, 0, 0)", "is not inside buffer framebuffer, which is 250x250"),
        (
            HEAD + "expect b IDX 0 EQ 1",
            "line 3: expected a declaration or command, found 'expect'; did you mean EXPECT",
        ),
        (HEAD + "EXPECT c IDX 0 EQ 1", "line 3: expected the name of a buffer that is declared above, found 'c'"),
        (HEAD + "EXPECT b IDX 0 EQ 1.5", "line 3: expected an integer for int32, found 1.5"),
        (HEAD + "BUFFER b FORMAT R8_UNORM", "line 3: there is already a buffer named b"),
        (HEAD + "BUFFER c DATA_TYPE vec2<float> DATA 1 2 3 END", "3 values do not make whole elements of 2"),
        (HEAD + "BUFFER c DATA_TYPE flaot SIZE 1 FILL 0", "line 3: 'flaot' is not a type"),
        (HEAD + "BUFFER c DATA_TYPE float DATA\n1\n2", "line 3: DATA has no END"),
        (HEAD + "BUFFER c DATA_TYPE double SIZE 4000000000 FILL 0", "line 3: .* limit of 512 MiB"),
        (HEAD + "BUFFER c DATA_TYPE float SIZE 1 FILE TEXT absent.txt", "line 3: there is no file absent.txt"),
        (HEAD + "SHADER compute c GLSL\nvoid main() {}", "line 3: SHADER c has no END"),
        (HEAD + "SHADER compute c SPIRV-ASM\nOpCapability Shader\nOpBogus\nEND", "line 5: shader c: .*OpBogus"),
        (HEAD + "SHADER compute c SPIRV-HEX\n03 02 23 07\nzz\nEND", "line 5: shader c: expected a byte"),
        (HEAD + COPY + PIPELINE + "RUN p 4 1 1", "line 9: out-of-bounds read"),
        (HEAD + COPY + PIPELINE + "RUN p 4 1", "line 9: expected a number of workgroups"),
        (HEAD + COPY + PIPELINE.replace("SET 1", "SET 3") + "RUN p 1 1 1", "line 9: .*set 1, binding 2"),
        ("[tset]\nclear", r"line 1: unknown section \[tset\]"),
        ("[test]\ncompute 1 1 1", "line 2: the script has no compute shader"),
        ("[test]\ndepthCompareOp VK_COMPARE_OP_SMALLER", "line 2: depth_compare_op is 'smaller', expected one of"),
        ("[vertex data]\n0/R8G8_UNORM\n1 2 3", "line 3: the row has 3 values, and the header asks for 2"),
        ("#!amber\n", "the script is empty"),
        (HEAD.encode("utf-16"), "UTF-16"),
    ],
)
def test_failures_name_their_cause(text, reason):
    result = run(text)
    assert result.status == "FAIL"
    assert re.search(reason, result.reasons[0])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HEAD + "DEVICE_FEATURE shaderFloat64\nEXPECT b IDX 0 EQ 0", "profile vulkan-1.0 lacks shaderFloat64"),
        (HEAD + COPY.replace("FILE", "TARGET_ENV spv1.3 FILE") + PIPELINE + "RUN p 1 1 1", "needs: SPIR-V 1.3"),
        ("[test]\ncolorBlendOp VK_BLEND_OP_COLORDODGE_EXT", "advanced blend operation colordodge"),
    ],
)
def test_skips_have_a_reason(text, reason):
    result = run(text, caps="vulkan-1.0")
    assert result.status == "SKIP"
    assert reason in result.reasons[0]
    assert not result.reasons[0].endswith(":")


@pytest.mark.parametrize(
    ("mode", "damaged", "reason"),
    [
        ("OutputVertices 1", "OutputVertices 4294967295", "expected 1 to 32"),
        ("Invocations 1", "Invocations 4294967295", "at most 128 Invocations"),
        ("OutputPoints", "InputPoints", "no execution mode for its output primitive"),
        ("Isolines", "PointMode", "Triangles, Quads or Isolines"),
    ],
)
def test_impossible_execution_modes(mode, damaged, reason):
    script = (CONFORMANCE / "graphics/tessellation_and_geometry.vkscript").read_text()
    assert reason in run(script.replace(mode, damaged, 1)).reasons[0]


def test_a_shader_past_the_inlining_limit_fails():
    calls = "%{0} = OpFunction %void None %type\n%a{0} = OpLabel\n{1}OpReturn\nOpFunctionEnd\n"
    twice = "%b{0} = OpFunctionCall %void %{1}\n%c{0} = OpFunctionCall %void %{1}\n"
    shader = """SHADER compute c SPIRV-ASM
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %1 "main"
        OpExecutionMode %1 LocalSize 1 1 1
        %void = OpTypeVoid
        %type = OpTypeFunction %void
    """ + "".join(calls.format(n, twice.format(n, n + 1) * (n < 40)) for n in range(1, 41))
    assert re.match("line 3: shader c: .*inlin", run(HEAD + shader + "END\n" + PIPELINE + "RUN p 1 1 1").reasons[0])


def test_robust_access_is_asked_for_by_option_or_by_the_script():
    script = COPY + PIPELINE + "RUN p 4 1 1\n"
    assert run(HEAD + script, robust=True).status == "PASS"
    assert run(HEAD + "DEVICE_FEATURE robustBufferAccess\n" + script).status == "PASS"


@pytest.mark.parametrize("name", ["offsets_and_checks.amber", "buffers.vkscript"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: b"\n# caf\xe9\n" + text.replace(b"  ", b"\t").replace(b"\n", b" \n").rstrip(),
        lambda text: text.removeprefix(b"#!amber\n"),
    ],
    ids=["windows", "untidy", "headless"],
)
def test_scripts_as_people_save_them(name, save):
    path = CONFORMANCE / "scripts" / name
    result = run_script(str(path), data=save(path.read_bytes()))
    assert (result.status, result.reasons) == ("PASS", [])


def test_data_from_files(tmp_path):
    (tmp_path / "numbers.txt").write_text("1 2 # comment\n0x10\n")
    (tmp_path / "bytes.bin").write_bytes(b"\x01\x02")
    PIL.Image.new("RGB", (2, 1), (10, 20, 30)).save(tmp_path / "picture.png")
    script = b"""#!amber
        BUFFER t DATA_TYPE int8 SIZE 3 FILE TEXT numbers.txt
        BUFFER b DATA_TYPE uint16 SIZE 1 FILE BINARY bytes.bin
        BUFFER p FORMAT R8G8B8A8_UNORM FILE PNG picture.png
        EXPECT t IDX 0 EQ 1 2 16
        EXPECT b IDX 0 EQ 0x201
        EXPECT p IDX 0 0 SIZE 2 1 EQ_RGBA 10 20 30 255"""
    assert run_script(str(tmp_path / "files.amber"), data=script).reasons == []


def test_glsl_errors_are_placed_in_the_script(tool, monkeypatch):
    tool("glslang")
    script = HEAD + "SHADER compute c GLSL\n#version 450\nvoid main() { oops; }\nEND"
    assert re.match("line 5: shader c: glslang: 'oops'", run(script).reasons[0])
    monkeypatch.setenv("PATH", "")
    assert "needs glslang on PATH: install" in run(script).reasons[0]


def test_a_shader_is_compiled_again_only_if_it_could_differ(tool, monkeypatch, tmp_path):
    tool("glslang")
    plain = "#version 450\nlayout(binding = 0) buffer B { int v; };\nvoid main() { v = 7; }\n"
    including = "#version 450\n#extension GL_GOOGLE_include_directive : require\n" + '#include "body.h"\n'

    def status(source, value):
        script = f"{HEAD}SHADER compute c GLSL\n{source}END\n{PIPELINE}RUN p 1 1 1\nEXPECT b IDX 0 EQ {value}"
        return run_script(str(tmp_path / "a.amber"), data=script.encode()).status

    for value in "89":
        (tmp_path / "body.h").write_text(plain.partition("\n")[2].replace("7", value))
        assert status(including, value) == "PASS"
    assert status(plain, 7) == "PASS"
    monkeypatch.setenv("PATH", "")
    assert status(plain, 7) == "PASS"


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_command(tmp_path, capsys, jobs):
    (tmp_path / "a.amber").write_text(HEAD + "EXPECT b IDX 0 EQ 5")
    (tmp_path / "b.vkscript").write_text("[require]\nfbsize 2 1\n[test]\nclear color 1 0 0 1\nclear")
    (tmp_path / "c.amber").write_text("SHADER compute k OPENCL-C")
    (tmp_path / "notes.txt").write_text("not a script")
    assert main([str(tmp_path), "-j", jobs, "--png", str(tmp_path / "out")]) == 1
    assert capsys.readouterr().out.replace(f"{tmp_path}/", "").splitlines() == [
        "FAIL a.amber: line 3: buffer b, byte 0: expected 5, actual 1",
        "PASS b.vkscript",
        "SKIP c.amber: OPENCL-C shaders need clspv, which is not run",
        "1 passed, 1 failed, 1 skipped",
    ]
    assert PIL.Image.open(tmp_path / "out/b.vkscript.png").getpixel((1, 0)) == (255, 0, 0, 255)


@pytest.mark.parametrize("arguments", [["absent.amber"], ["-t", "spv9"], ["--caps", "nothing"], ["-j", "x"]])
def test_a_wrong_call_gives_status_2(arguments, capsys):
    assert main([str(CONFORMANCE / "scripts/layouts.amber"), *arguments]) == 2
    assert "error" in capsys.readouterr().err


NUMBERS = ["0", "-1", "1", "2", "3", "7", "0.5", "-0.0", "1e-40", "1e38", "1e999", "nan", "255", "4294967295"]
ODD_WORDS = ["", "0x", "1%", "END", "\\", '"', "[test]", "#", "é", "\n"]
FORMATS = ["S8_UINT", "D16_UNORM_S8_UINT", "R64_SINT", "R8G8B8_SRGB", "E5B9G9R9_UFLOAT_PACK32", "R16G16_UINT"]


def mutations(seed, count):
    """Conformance scripts with a few words or lines replaced, mostly by ones that could stand there."""
    rng = random.Random(seed)
    paths = sorted([*CONFORMANCE.glob("[gs]*/*.amber"), *CONFORMANCE.glob("[gs]*/*.vkscript")])
    followers = defaultdict(list, FORMAT=FORMATS[:], DATA_TYPE=FORMATS[:], AS=[*map(str.upper, get_args(Topology))])
    for path in paths:
        for before, word in pairwise(["", *path.read_text().split()]):
            followers[before].append(word)
    for _ in range(count):
        path = rng.choice(paths)
        lines = path.read_text().split("\n")
        statements = [index for index, line in enumerate(lines) if not re.match(r"Op|%|#|$", line)]
        for index in rng.sample(statements, rng.randint(1, 2)):
            words, chance = lines[index].split(), rng.random()
            at = rng.randrange(len(words) > 1, len(words))
            likely = NUMBERS if re.match(r"-?\d", words[at]) else followers[words[at - 1]]
            words[at] = rng.choice(likely if likely and chance < 0.8 else ODD_WORDS)
            lines[index] = " ".join(words) if chance < 0.9 else rng.choice(["", lines[rng.choice(statements)]])
        yield str(path), "\n".join(lines).encode()


def test_damaged_scripts_end_with_a_reason():
    for path, data in mutations(seed=0, count=300):
        result = run_script(path, Options(step_limit=1000), data)
        assert bool(result.reasons) == (result.status != "PASS")


def test_a_profile_that_allows_any_subgroup_size_runs():
    profile = {"extends": "vulkan-1.1", "limits": {"subgroup_size": 1}}
    smallest = PIPELINE.replace("END", "SUBGROUP c\nREQUIRED_SIZE MIN\nEND\nEND")
    for pipeline in (PIPELINE, smallest):
        assert run(HEAD + COPY + pipeline + "RUN p 1 1 1", caps=profile).status == "PASS"
