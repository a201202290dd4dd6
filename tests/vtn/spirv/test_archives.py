"""Reading Fossilize archives."""

import base64
import random
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from fossilize import HEADER, described, module, record

import vtn
from vtn.cli.caps import main as spirv_caps
from vtn.cli.translate import main as spirv2nir

SIZED = vtn.assemble("""
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpEntryPoint GLCompute %main "other"
    OpDecorate %x SpecId 7
    OpDecorate %size BuiltIn WorkgroupSize
    %void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0  %uvec3 = OpTypeVector %uint 3
    %x = OpSpecConstant %uint 1  %one = OpConstant %uint 1  %top = OpConstant %uint 0xffffffff
    %size = OpSpecConstantComposite %uvec3 %x %one %one
    %main = OpFunction %void None %action  %a = OpLabel  OpReturn  OpFunctionEnd
""")
VERTEX = vtn.assemble("""
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main"
    %void = OpTypeVoid  %action = OpTypeFunction %void
    %main = OpFunction %void None %action  %a = OpLabel  OpReturn  OpFunctionEnd
""")


def compute(number, width, packed=True):
    values = {"data": base64.b64encode(struct.pack("<2I", 9, width)).decode()}
    values["mapEntries"] = [{"constantID": 7, "offset": 4, "size": 4}, {"constantID": 99, "offset": 0, "size": 4}]
    stage = {"module": f"{0xA:016x}", "name": "other", "stage": 0x20, "specializationInfo": values}
    return described(7, "computePipelines", number, {"stage": stage}, packed)


def game(packed=True):
    return [
        record(1, 0xA, b"a sampler"),
        compute(1, 64, packed),
        module(0xA, SIZED, packed),
        module(0xA, SIZED),
        compute(2, 64),
        compute(3, 4096),
        described(4, "shaderModules", 0xB, {"code": base64.b64encode(VERTEX).decode()}, packed),
        module(0xC, VERTEX),
        described(6, "graphicsPipelines", 4, {"stages": [{"module": f"{0xB:016x}", "name": "main", "stage": 1}]}),
        described(6, "graphicsPipelines", 5, {"flags": 0}),
    ]


NAMES = [
    f"{0xA:016x}.{1:016x}.compute",
    f"{0xA:016x}.{3:016x}.compute",
    f"{0xB:016x}.{4:016x}.vertex",
    f"{0xC:016x}.spv",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(records, name="game.foz"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(HEADER + b"".join(records))
    return name


def test_each_distinct_stage_and_each_unused_module_is_listed():
    shaders = vtn.read_archive(write([*game(), module(0xD, VERTEX)[:-3]]))
    assert [shader.name for shader in shaders] == NAMES
    assert [shader.read() for shader in shaders] == [SIZED, SIZED, VERTEX, VERTEX]
    assert (shaders[0].entry_point, shaders[0].stage, shaders[0].spec_constants[7]) == ("other", "compute", b"@\0\0\0")


def test_a_module_of_several_chunks():
    code = random.Random(0).randbytes(1 << 20)
    assert vtn.read_archive(write([module(1, code, packed=False)]))[0].read() == code


def test_the_commands_use_each_pipelines_values(capsys):
    write(game(), "d/game.bin")
    assert spirv2nir(["d"]) == 0
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith(("//", "workgroup_size"))]
    headings = [f"// d/game.bin/{name}" for name in NAMES]
    assert lines == [headings[0], "workgroup_size: 64, 1, 1", headings[1], "workgroup_size: 4096, 1, 1", *headings[2:]]
    assert spirv2nir([f"d/game.bin/{NAMES[1]}", "--spec", "7=2"]) == 0
    assert "workgroup_size: 2, 1, 1" in capsys.readouterr().out
    assert spirv2nir(["d/game.bin/f"]) == spirv2nir(["d", "-o", "d/game.bin"]) == 2
    assert spirv_caps(["check", "--caps", "vulkan-1.0", "d/game.bin"]) == 1
    assert "3 of 4 pass" in capsys.readouterr().out


def test_several_processes_give_the_same_as_one():
    command = [sys.executable, "-m", "vtn.cli.caps", "check", "--caps", "vulkan-1.0", write(game()), "-j"]
    one, two = (subprocess.run([*command, jobs], capture_output=True).stdout for jobs in "12")
    assert one == two and b"3 of 4 pass" in one


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (module(0xD, VERTEX)[:-1] + b"?", "checksum is wrong"),
        (record(4, 0xD, bytes(1 << 20), size=100), "does not unpack to the 100 bytes"),
        (record(4, 0xD, b"{}", size=1 << 30), "larger than the limit of 256 MiB"),
        (record(7, 0xD, b"[" * 100_000), "pipeline is damaged"),
        (
            described(7, "computePipelines", 6, {"stage": {"module": "d", "name": "m", "stage": 32}}),
            "lacks this module",
        ),
        (b"?" * 100, "damaged at byte"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_an_error_that_hides_no_other_shader(bad, message, capsys):
    assert spirv2nir([write([*game(), bad])]) == 1
    out, err = capsys.readouterr()
    assert out.count("// game.foz/") == len(NAMES) and message in err and err.count("\n") == 1


def test_an_archive_without_modules_or_of_another_version(capsys):
    assert spirv2nir([write([record(0x1234, 1, b"a driver's binary")])]) == 2
    Path("game.foz").write_bytes(HEADER[:-1] + b"\7")
    assert spirv2nir(["game.foz"]) == 1
    err = capsys.readouterr().err
    assert "holds no shaders" in err and "version 7" in err


def test_mutants_are_read_or_refused():
    rng, whole, refused = random.Random(0), b"".join(game(packed=False)), 0
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.choice(b'\0\xff-.09e"[{ ')
        for shader in vtn.read_archive(write([data])):
            try:
                shader.read()
            except vtn.InputError:
                refused += 1
    assert refused > 100
