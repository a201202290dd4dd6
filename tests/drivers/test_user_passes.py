"""A user's passes and intrinsics, under the simulator and the commands.

What registers a name runs in a process of its own, since the tables keep it for good.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import drivers
import nir
from drivers.cli import main as nir_sim
from vtn.cli.translate import main as spirv2nir

ROOT = Path(__file__).parents[2]
SCALE, TOY = str(ROOT / "examples/scale.spvasm"), ROOT / "examples/toy"
PASSES = """import nir

@nir.instr_pass
def add_instead(b, instr):
    if instr.op == "fmul":
        return b.fadd(*instr.srcs)

def crash(shader):
    return {}["missing"]

def spoil(shader):
    b, (first, *_, last) = nir.Editor(shader), [instr for instr in shader.instrs() if instr.op == "load_deref"]
    b.before(first).move(last)
"""


@pytest.fixture
def passes(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "my_passes.py").write_text(PASSES)
    return tmp_path / "my_passes.py"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=ROOT / "docs")


@pytest.mark.parametrize("check", [False, True])
def test_the_simulator_runs_what_a_pass_makes(passes, check):
    data, seen = np.full(64, 5, np.float32), []
    simulator = drivers.Simulator(passes=[seen.append, f"{passes}:add_instead", "convert_from_ssa"], check=check)
    simulator.compile(SCALE).dispatch(1, {0: data})
    assert data[0] == 5 + 2 and [type(each) for each in seen] == [nir.Shader]


def test_a_pass_that_spoils_the_shader_is_named(passes):
    scope = {}
    exec(PASSES, scope)
    with pytest.raises(nir.ValidationError, match="after spoil"):
        drivers.Simulator(passes=[scope["spoil"]]).compile(SCALE)
    with pytest.raises(drivers.UsageError, match="did you mean lower_io"):
        drivers.Simulator(passes=["lower_i"])


def test_spirv2nir_takes_a_file_or_a_module(passes, capsys, monkeypatch):
    monkeypatch.chdir(passes.parent)
    for place in passes, "my_passes":
        assert spirv2nir(["--pass", f"{place}:add_instead", SCALE]) == 0
        assert "fmul" not in capsys.readouterr().out
    assert spirv2nir(["--pass", f"{passes}:add_instead", SCALE, "-o", str(passes)]) == 2
    assert passes.read_text() == PASSES


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("{}:crash", 1, r"crash failed: KeyError: 'missing' \(at .*my_passes.py:9\)"),
        ("{}:spoil", 1, "spoil failed: ValidationError"),
        ("{}:add_insted", 2, "did you mean add_instead"),
        ("{}x.py:crash", 2, "cannot be loaded: FileNotFoundError"),
        ("no_such_module:crash", 2, "cannot be loaded: ModuleNotFoundError"),
    ],
)
def test_a_fault_of_a_pass_is_one_line(passes, capsys, name, status, message):
    script = next((ROOT / "tests/conformance").rglob("*.amber"))
    for command, file in (spirv2nir, SCALE), (nir_sim, script):
        if command is spirv2nir or "spoil" not in name:
            assert command(["--pass", name.format(passes), str(file)]) == status
            assert re.search(message, "".join(capsys.readouterr()))


@pytest.mark.slow
def test_the_example_driver_passes_the_conformance_scripts():
    options = "--caps", TOY / "toy.yaml", "--pass", f"{TOY / 'driver.py'}:compile"
    done = python("-c", "import drivers.cli; exit(drivers.cli.main())", *options, ROOT / "tests/conformance")
    assert done.returncode == 0 and "PASS" in done.stdout and "SKIP" not in done.stdout, done.stdout + done.stderr
    assembly = python(TOY / "driver.py", SCALE).stdout
    assert re.search(r"if_masked v\d+\n +fmul +v", assembly), assembly


def test_nir_and_a_loaded_stage_can_be_drawn():
    vertex = nir.parse("""shader: vertex
        decl_var shader_in vec4 corner (VERT_ATTRIB_GENERIC0)
        decl_var shader_out vec4 position (VARYING_SLOT_POS)
        impl main {
            %corner = deref_var &corner
            %position = deref_var &position
            @copy_deref (%position, %corner)
        }""")
    fragment = nir.parse("""shader: fragment
        decl_var system vec4 place (SYSTEM_VALUE_FRAG_COORD)
        decl_var shader_out vec4 colour (FRAG_RESULT_DATA0)
        impl main {
            %place = deref_var &place
            %colour = deref_var &colour
            @copy_deref (%colour, %place)
        }""")
    simulator = drivers.Simulator(passes=["lower_system_values", "lower_io"])
    target, corners = drivers.Image("R32G32B32A32_SFLOAT", 2, 1), [[-1, -1, 0, 1], [3, -1, 0, 1], [-1, 3, 0, 1]]
    pipeline = simulator.compile_graphics(simulator.load_stage(vertex), fragment)
    pipeline.draw([target], {0: np.array(corners, np.float32)})
    assert target.read().reshape(2, 4)[:, 0].tolist() == [0.5, 1.5]


def test_registering_again_changes_nothing():
    """All that the page registers and runs, twice over in one process."""
    page = (ROOT / "docs/extending.md").read_text()
    code, output = zip(*re.findall(r"^```python\n(.*?)^```\n\n```text\n(.*?)^```", page, re.S | re.M), strict=True)
    done = python("-c", "".join(code * 2))
    assert (done.stderr, done.stdout) == ("", "".join(output * 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("load_ssbo",), "is taken"),
        (("fadd",), "is taken"),
        (("Toy op",), "is no name"),
        (("toy", {"x": "33"}), "is no size"),
        (("toy", {}, "deref"), "is no size"),
        (("toy", {}, None, ["a", "a"]), "must differ"),
        (("toy", {f"x{i}": "32" for i in range(17)}), "more than 16 sources"),
    ],
)
def test_a_wrong_intrinsic_is_refused(arguments, message):
    with pytest.raises((ValueError, nir.LimitError), match=message):
        nir.register_intrinsic(*arguments)
    with pytest.raises(drivers.UsageError, match=r"no intrinsic|already"):
        drivers.simulates(arguments[0])
