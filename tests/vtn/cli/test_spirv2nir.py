"""The spirv2nir command, as a user calls it."""

import io
import os
import pty
import re
import signal
import subprocess
import sys
import time
from array import array
from pathlib import Path
from types import SimpleNamespace

import pytest

import nir
import vtn
from vtn.cli.translate import main

COMMAND = [sys.executable, "-m", "vtn"]

SHADER = """\
OpCapability Shader
OpCapability Float64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "blur.comp"
OpName %total "total"
OpName %step "STEP"
OpDecorate %step SpecId 3
%void = OpTypeVoid
%action = OpTypeFunction %void
%uint = OpTypeInt 32 0
%shared_uint = OpTypePointer Workgroup %uint
%local_uint = OpTypePointer Function %uint
%total = OpVariable %shared_uint Workgroup
%zero = OpConstant %uint 0
%step = OpSpecConstant %uint 7
%main = OpFunction %void None %action
%entry = OpLabel
%local = OpVariable %local_uint Function
OpLine %file 17 0
OpStore %local %step
%a = OpLoad %uint %local
%b = OpLoad %uint %total
%c = OpIAdd %uint %a %b
%d = OpIAdd %uint %c %zero
OpStore %total %d
OpReturn
OpFunctionEnd
"""
MODULE = vtn.assemble(SHADER)

TWO_STAGES = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %vs "main"
OpEntryPoint Fragment %fs "main"
OpEntryPoint Fragment %fs "other"
OpExecutionMode %fs OriginUpperLeft
%void = OpTypeVoid
%action = OpTypeFunction %void
%vs = OpFunction %void None %action  %a = OpLabel  OpReturn  OpFunctionEnd
%fs = OpFunction %void None %action  %b = OpLabel  OpReturn  OpFunctionEnd
"""


def text_of(module=MODULE, *passes, **options):
    shader = vtn.spirv_to_nir(module, "all", **options)
    for run_pass in passes:
        run_pass(shader)
    return str(shader).rstrip("\n") + "\n"


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.spv", MODULE)


@pytest.fixture
def run(capsys):
    def call(*arguments):
        status = main(list(arguments))
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return call


def spawn(*arguments, **options):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, timeout=60, **options)


# Inputs


def test_prints_what_the_library_gives():
    result = spawn("a.spv")
    assert (result.returncode, result.stdout.decode(), result.stderr) == (0, text_of(), b"")
    assert text_of().startswith("shader: MESA_SHADER_COMPUTE\n")


def test_a_clean_run_imports_nothing_slow():
    log = spawn("a.spv", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    imported = set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))
    assert "vtn.cli.translate" in imported
    assert not imported & {"yaml", "rich", "numpy", "subprocess", "vtn.spirv.grammar"}
    assert not imported & {"dataclasses", "inspect"} or sys.version_info >= (3, 14)  # whose argparse imports them


def test_every_form_gives_the_same_nir(run, monkeypatch):
    words = array("I", MODULE)
    forms = [MODULE + bytes(12), "\ufeff" + SHADER.replace("\n", "\r\n"), "{" + ",".join(map(hex, words)) + "}"]
    words.byteswap()
    for form in [*forms, words.tobytes(), text_of(), "\ufeff" + text_of().replace("\n", "\r\n")]:
        assert run(write("input", form)).out == text_of()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("input").read_bytes())))
        assert run("-").out == text_of()


def test_glsl(run, tool):
    tool("glslang")
    result = run(write("a.frag", "#version 450\nlayout(location = 0) out float c; void main() { c = 0.5; }"))
    assert result.status == 0
    assert result.out.startswith("shader: MESA_SHADER_FRAGMENT\n") and "0x3f000000" in result.out


def test_source_is_compiled_to_suit_the_options(run, tool):
    tool("glslang")
    source = (
        "#version 450\nlayout(location = 1) uniform float k; layout(location = 0) out float c;\nvoid main() { c = k; }"
    )
    assert 'loc: "old.frag":3' in run("--caps", "opengl-4.6", "--locations", write("old.frag", source)).out


def test_a_folder_is_read_in_order_and_a_bad_file_stops_nothing(run):
    for name in ("d/c.spv", "d/a.bin", "d/sub/e.spv", "d/.hidden.spv"):
        write(name, MODULE)
    write("d/b.spv", b"DXBC" + bytes(40))
    write("d/notes.txt", "not a shader")
    os.symlink("..", "d/sub/cycle")
    result = run("d")
    assert result.out == "".join(f"// {name}\n{text_of()}" for name in ("d/a.bin", "d/c.spv", "d/sub/e.spv"))
    assert result.status == 1
    assert result.err.startswith("spirv2nir: error: d/b.spv: this is DXBC") and result.err.count("\n") == 1


@pytest.mark.parametrize("output", [[], ["-o", "out.nir"]])
@pytest.mark.parametrize("damaged", [(), (3, 28)])
def test_several_processes_give_the_same_as_one(output, damaged):
    for index in range(30):
        module = vtn.assemble(SHADER.replace('"total"', f'"total{index}"'))
        write(f"d/{index:02}.spv", module[:-6] if index in damaged else module)

    def outcome(jobs):
        write("out.nir", "old")
        result = spawn("d", "-j", jobs, *output)
        return result.returncode, result.stdout, result.stderr, Path("out.nir").read_bytes()

    serial = outcome("1")
    assert serial[0] == bool(damaged)
    assert outcome("3") == serial


# Options


def test_entry_points(run):
    write("two.spvasm", TWO_STAGES)
    result = run("two.spvasm")
    assert (result.status, result.out) == (1, "")
    assert all(word in result.err for word in ("two.spvasm: ", "main", "other", "vertex", "fragment", "-e", "-s"))
    for stage in ("vs", "vertex", "VERT", "MESA_SHADER_VERTEX"):
        assert run("two.spvasm", "-s", stage).out.startswith("shader: MESA_SHADER_VERTEX")
    assert run("-s", "fs", "-e", "main", "two.spvasm").out.startswith("shader: MESA_SHADER_FRAGMENT")
    assert run("two.spvasm", "--entry", "other").out.startswith("shader: MESA_SHADER_FRAGMENT")
    assert run("two.spvasm", "-e", "mian").status == 1


def test_help_and_version(run):
    assert "--caps P" in run("--help").out
    assert run("--version").out.startswith("spirv2nir ")


def test_opengl(run):
    write("gl.spvasm", TWO_STAGES.replace("OriginUpperLeft", "OriginLowerLeft"))
    expected = vtn.spirv_to_nir(
        vtn.read_module("gl.spvasm"), vtn.load_caps("all").with_environment("opengl"), entry_point="other"
    )
    assert run("-g", "-e", "other", "gl.spvasm").out.rstrip() == str(expected).rstrip()


@pytest.mark.parametrize("value", ["64", "0x40", "64u", " 64"])
def test_spec(run, value):
    out = run("a.spv", "--spec", f"3={value}").out
    assert "0x00000040" in out and "0x00000007" not in out


def test_spec_by_name(run):
    assert "0x00000040" in run("a.spv", "--spec", "STEP=64").out
    assert "it has STEP" in run("a.spv", "--spec", "STOP=64").err
    assert run("a.spv", write("b.spvasm", SHADER.replace("STEP", "other")), "--spec", "STEP=64").status == 0


def test_spec_that_does_not_apply(run):
    assert run("a.spv", "--spec", "4=1").err.endswith("a.spv: --spec 4 has no effect: the module's SpecIds are 3\n")
    result = run("a.spv", "--spec", "3=1.5")
    assert result.status == 1 and "32-bit integer" in result.err


def test_passes(run):
    assert run("a.spv", "--ssa", "--validate").out == text_of(MODULE, nir.to_ssa) != text_of()
    optimised = run("a.spv", "--optimize").out
    assert optimised == text_of(MODULE, nir.to_ssa, nir.optimize)
    assert (text_of().count("iadd"), optimised.count("iadd")) == (2, 1)
    assert run(write("a.nir", text_of()), "--optimize").out == optimised


def test_each_listed_pass_can_be_run(run):
    names = run("--list-passes").out.split()
    assert set(names) >= {"to_ssa", "optimize", *nir.PASSES}
    for name, run_pass in nir.PASSES.items():
        assert run("a.spv", "--ssa", "--pass", name, "--validate").out == text_of(MODULE, nir.to_ssa, run_pass)


def test_locations_stats_and_dot(run):
    assert "blur.comp" in run("a.spv", "--locations").out and "blur.comp" not in text_of()
    assert re.search(r"^ +iadd: 2$", run("a.spv", "--stats").out, re.MULTILINE)
    assert run("a.spv", "--dot").out.startswith("digraph")


def test_origins(run):
    optimised = run(write("a.spvasm", SHADER), "--optimize", "--origins").out
    assert re.search(r'// from: "line 25: %c = OpIAdd %uint %a %b"\n.* = iadd ', optimised)
    assert re.sub(r" *// (from|loc): .*\n", "", optimised) == run("a.spv", "--optimize").out
    assert re.search(r'// from: "word \d+: OpStore %\d+ %\d+"\n.*deref', run("a.spv", "--origins").out)


def test_a_name_after_two_dashes_is_a_file(run):
    assert run("--ssa", "--", write("-o.spv", MODULE)).out == text_of(MODULE, nir.to_ssa)


def test_options_on_nir_text(run):
    write("a.nir", "decl_function f () (noinline)\nimpl main {\n call f\n}\nimpl f {\n}\n")
    write("kept.nir", run("--caps", "all", "a.nir").out)
    calls = [["a.nir"], ["--caps", "all", "a.nir"], ["kept.nir"], ["--caps", "vulkan-1.3", "kept.nir"]]
    assert ["call f" in run("--ssa", *arguments).out for arguments in calls] == [False, True, True, False]
    assert run("-s", "cs", "-e", "main", "a.nir").status == 0
    for choice in (["-s", "fs"], ["-e", "other"]):
        result = run(*choice, "a.nir")
        assert result.status == 1 and '"main" (compute)' in result.err
    assert "-g has no effect" in run("-g", "a.nir").err


def test_profiles(run):
    result = run("--caps", "vulkan-1.0", "a.spv")
    assert (result.status, result.out) == (1, "")
    assert "a.spv" in result.err and "float64: true" in result.err
    write("mine.yaml", "extends: vulkan-1.0\nfeatures: {float64: true}\n")
    assert run("--caps", "mine.yaml", "a.spv").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no FILE"),
        (["missing.spv"], "missing.spv: cannot read it: No such file"),
        ([""], "is empty"),
        (["empty"], "holds no shaders"),
        (["-", "-"], "only once"),
        (["a.spv", "-s", "pixle"], "unknown stage 'pixle'"),
        (["a.spv", "--spec", "3"], "ID=VALUE"),
        (["a.spv", "--spec", "3=x"], "found 'x'"),
        (["a.spv", "--spec", "3=1", "--spec", "3=2"], "two values"),
        (["a.spv", "--pass", "to_sa"], "did you mean to_ssa?"),
        (["a.spv", "-j", "many"], "number of processes"),
        (["a.spv", "--stats", "--dot"], "not allowed with"),
        (["a.spv", "--caps", "vulkan-9"], "vulkan-9"),
        (["a.spv", "--caps", "typo.yaml"], "float64"),
        (["a.spv", "-o", "nowhere/out.nir"], "cannot write it"),
        (["a.spv", "-o", "empty"], "cannot write it"),
    ],
)
def test_wrong_calls(run, arguments, message):
    os.mkdir("empty")
    write("typo.yaml", "features: {flaot64: true}\n")
    result = run(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


# Messages


def test_an_error_has_the_file_word_instruction_and_source_line(run):
    bad = SHADER.replace("%a %b", "%a %uint")
    result = run(write("bad.spv", vtn.assemble(bad)))
    assert result.status == 1
    assert re.fullmatch(
        r"spirv2nir: error: bad.spv: word \d+ \(blur.comp:17\): .*expected.*\n +%\d+ = OpIAdd .*\n", result.err
    )
    err = run(write("bad.spvasm", bad)).err
    assert "bad.spvasm:25: word" in err and "%uint " in err.split("\n")[0]
    assert err.endswith("\n    %c = OpIAdd %uint %a %uint\n")


def test_a_module_cut_off_anywhere_is_refused(run):
    for size in range(len(MODULE)):
        result = run(write("cut.spv", MODULE[:size]))
        assert (result.status, result.out) == (1, ""), size
        assert "cut.spv" in result.err and re.search("cut off|empty", result.err), (size, result.err)


def test_an_error_in_nir_text_has_its_line(run):
    lines = text_of().split("\n")
    line = next(index for index, text in enumerate(lines, 1) if "iadd" in text)
    result = run(write("bad.nir", text_of().replace("iadd", "iaddd")))
    assert result.status == 1
    assert re.match(rf"spirv2nir: error: bad.nir:{line}:\d+: .*iaddd", result.err)


def test_a_warning_names_the_file_and_is_not_a_failure(run):
    result = run(write("odd.spvasm", SHADER.replace("OpDecorate", "OpDecorate %uint Binding 1\nOpDecorate")))
    assert (result.status, result.out) == (0, text_of())
    assert result.err.startswith("spirv2nir: warning: odd.spvasm:") and "Binding" in result.err


def on_terminal(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    ours, theirs = pty.openpty()
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, env={**environment, "TERM": "xterm", **variables}):
        os.close(theirs)
        chunks = []
        try:
            while chunk := os.read(ours, 65536):
                chunks.append(chunk)
        except OSError:  # how Linux reports the end
            pass
    os.close(ours)
    return b"".join(chunks).decode().replace("\r\n", "\n")


def test_colour_is_for_a_terminal_and_names_stay_text():
    module = vtn.assemble(SHADER.replace('"total"', '"[red]x[/] \x1b]0;title\x07\x9b2J"'))
    plain = text_of(module)
    coloured = on_terminal(write("names.spv", module))
    assert coloured != plain == re.sub(r"\x1b\[\d+m", "", coloured)
    assert "[red]x[/]" in coloured and plain.replace("\n", "").isprintable()
    assert on_terminal("names.spv", NO_COLOR="1") == plain


def test_file_names_stay_text(run):
    result = run(write("d/\x1b[2J\n.spv", MODULE), write("d/\x1b[2J\udcff.spv", b"DXBC"))
    assert result.out == "// d/\\x1b[2J\\n.spv\n" + text_of()
    assert result.err.startswith("spirv2nir: error: d/\\x1b[2J\\udcff.spv: ")


# Output


def test_output_is_whole_or_untouched(run):
    assert vars(run("a.spv", "-o", "out.nir")) == {"status": 0, "out": "", "err": ""}
    assert Path("out.nir").read_text() == text_of()
    for name in ("out.nir", "new.nir"):
        assert run("a.spv", write("bad.spv", MODULE[:40]), "-o", name).status == 1
    assert Path("out.nir").read_text() == text_of()
    assert sorted(os.listdir()) == ["a.spv", "bad.spv", "out.nir"]


def test_output_never_overwrites_an_input(run):
    os.symlink("a.spv", "soft")
    os.link("a.spv", "hard")
    write("p.yaml", "extends: all\n")
    write("child.yaml", "extends: p.yaml\n")
    profiles = [["p.yaml", "--caps", name] for name in ("p.yaml", "child.yaml")]
    for arguments in (["a.spv"], ["./a.spv"], ["soft"], ["hard"], *profiles):
        result = run("a.spv", "-o", *arguments)
        assert result.status == 2 and "would overwrite an input" in result.err
    with open(write("a.spvasm", SHADER)) as stream:
        assert spawn("-", "-o", "a.spvasm", stdin=stream).returncode == 2
    assert "would overwrite a SPIR-V module" in run("-o", "a.spv", "a.spvasm").err
    assert Path("a.spv").read_bytes() == MODULE


def test_output_to_a_redirection_appends():
    with open(write("log", "before\n"), "a") as log:
        subprocess.run([*COMMAND, "a.spv", "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text() == "before\n" + text_of()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        result = subprocess.run([*COMMAND, "a.spv"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, b"spirv2nir: error: No space left on device\n")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(jobs):
    command = [*COMMAND, "-j", jobs, *["a.spv"] * 2000]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_ends_quietly_and_leaves_no_file(stop, jobs):
    command = [*COMMAND, "-j", jobs, "a.spv", "-", "-o", "out.nir"]  # it waits for standard input
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as process:
        while process.poll() is None and not any(path.stat().st_size for path in Path().glob(".*.tmp")):
            time.sleep(0.01)
        os.killpg(process.pid, stop)
        assert (process.stderr.read(), process.wait(60)) == (b"", 128 + stop)
    assert os.listdir() == ["a.spv"]
