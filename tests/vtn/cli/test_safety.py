"""No command loses data, passes in silence or leaves something behind."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from drivers.cli import main as nir_sim
from vtn.cli.caps import main as spirv_caps
from vtn.cli.translate import main as spirv2nir

EXAMPLE = str(Path(__file__).parents[3] / "examples/scale.spvasm")
GLSL = "#version 450\nvoid main() {}\n"
INCLUDING = '#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "one"\nvoid main() {}\n'
PASSING = "#!amber\nBUFFER b DATA_TYPE uint32 SIZE 1 FILL 5\nEXPECT b IDX 0 EQ 5\n"
COMPILING = f"#!amber\nSHADER compute s GLSL\n{GLSL}END\n"
SPIRV2NIR, SPIRV_CAPS, NIR_SIM = ([sys.executable, "-m", name] for name in ("vtn", "vtn.cli.caps", "drivers.cli"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.comp", GLSL),
        ("a.txt", "// a comment\n" + GLSL),
        ("a.hlsl", "float4 f() : SV_Target { return 0; }"),
        ("a.h", "const int n = 1;"),
        ("a.spvasm", "OpCapability Shader\n"),
        ("a.asm", "; SPIR-V\n"),
        ("a.amber", "BUFFER b"),
        ("a.test", "[require]\n[test]\n"),
    ],
)
def test_output_never_replaces_what_people_wrote(name, text, capsys):
    write(name, text)
    assert spirv2nir(["-o", name, EXAMPLE]) == 2
    assert spirv_caps(["check", "--caps", "all", "-o", name, EXAMPLE]) == 2
    assert spirv_caps(["show", "all", "-o", name]) == 2
    assert Path(name).read_text() == text and capsys.readouterr().err.count("would overwrite") == 3


def test_output_replaces_earlier_output():
    for arguments in ([], ["--stats"], ["--dot"], []):
        assert spirv2nir([EXAMPLE, "-o", "out", *arguments]) == 0
    for arguments in (["show", "all"], ["needs", EXAMPLE], ["needs", "--yaml", EXAMPLE], ["list"]):
        assert spirv_caps([*arguments, "-o", "out"]) == 0


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("text", ["const int n = 1;\n", "this does not compile\n"])
def test_output_never_replaces_an_include(tool, jobs, text):
    tool("glslang")
    write("sub/one", '#include "two"\n')
    write("lib/two", text)
    arguments = [EXAMPLE, write("sub/a.comp", INCLUDING), "-Ilib", "-j", jobs, "-o", "lib/two"]
    assert spirv2nir(arguments) != 0
    assert spirv_caps(["check", "--caps", "all", *arguments]) == 2
    assert Path("lib/two").read_text() == text


@pytest.mark.parametrize("command", [[*SPIRV2NIR, EXAMPLE], [*SPIRV_CAPS, "show", "radv"]], ids=["nir", "caps"])
def test_a_short_write_is_an_error_even_when_unbuffered(command):
    with open("out", "w") as out:
        result = subprocess.run(
            command,
            stdout=out,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
        )
    assert result.returncode == 1 and b"File too large" in result.stderr


def test_a_dangling_link_in_a_folder_is_an_error(capsys):
    write("d/a.spvasm", Path(EXAMPLE).read_text())
    write("d/a.amber", PASSING)
    for name in ("b.spv", "b.amber", "notes.txt"):
        os.symlink("nowhere", f"d/{name}")
    assert (spirv2nir(["d"]), spirv_caps(["check", "--caps", "all", "d"]), nir_sim(["d"])) == (2, 2, 1)
    out, err = capsys.readouterr()
    assert "1 of 2 pass" in out and "FAIL d/b.amber" in out and "d/b.spv: cannot read it" in err


def test_nir_sim_does_not_succeed_when_nothing_ran():
    skipped = write("a.amber", "SHADER compute k OPENCL-C")
    assert (nir_sim([skipped]), nir_sim([skipped, write("b.amber", PASSING)])) == (3, 0)


def test_pictures_need_a_folder(capsys):
    for folder in ("a.amber", "a.amber/pictures"):
        assert nir_sim(["--png", folder, write("a.amber", PASSING)]) == 2
    assert capsys.readouterr().out == ""


def test_defines_and_includes_reach_each_command(tool):
    tool("glslang")
    write("lib/one", "#if N != 2\n#error\n#endif\n")
    calls = [
        (spirv2nir, [write("a.comp", INCLUDING)]),
        (spirv_caps, ["needs", "a.comp"]),
        (nir_sim, [write("a.amber", f"#!amber\nSHADER compute s GLSL\n{INCLUDING}END\n")]),
    ]
    for main, arguments in calls:
        assert [main([*arguments, "-I", "lib", f"-DN={n}"]) for n in (2, 3)] == [0, 1]


@pytest.fixture
def stuck(monkeypatch, tmp_path):
    """Start nir-sim with two workers, each waiting for a glslang that writes its process's id and never ends."""
    os.chmod(write("bin/glslang", f"#!/bin/sh\ntouch '{tmp_path}'/started/$PPID\nexec sleep 60\n"), 0o755)
    os.mkdir("started")
    os.mkdir("scratch")
    monkeypatch.setenv("PATH", f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    command = [*NIR_SIM, "-j2", *[write("a.amber", COMPILING)] * 4]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while process.poll() is None and len(os.listdir("started")) < 2:
            time.sleep(0.01)
        yield process


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_workers_and_leaves_no_scratch_file(stuck, stop):
    stuck.send_signal(stop)
    assert stuck.communicate(timeout=30) == (b"", b"")  # the pipes close only when the workers have gone
    assert stuck.returncode == 128 + stop and os.listdir("scratch") == []


def test_a_worker_that_dies_is_an_error(stuck):
    os.kill(int(os.listdir("started")[0]), signal.SIGTERM)
    assert b"a worker process" in stuck.communicate(timeout=30)[1] and stuck.returncode == 1
