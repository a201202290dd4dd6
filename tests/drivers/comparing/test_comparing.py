"""drivers.compare and nir-diff, on NIR text so that they need no other tool."""

import numpy as np
import pytest

import drivers
import nir
import vtn
from drivers.amber import run_script
from drivers.comparing.cli import main

FRAGMENT = """shader: MESA_SHADER_FRAGMENT
decl_var shader_in vec2 uv (VARYING_SLOT_VAR0)
decl_var shader_in float gain (VARYING_SLOT_VAR1)
decl_var shader_out vec2 colour (FRAG_RESULT_DATA0)
decl_var shader_out vec2 other (FRAG_RESULT_DATA1)
impl main {
    %uv = deref_var &uv
    %gain = deref_var &gain
    %x = @load_deref (%uv)
    %k = @load_deref (%gain)
    %root = fabs %x
    %scaled = fmul %root, %k.xx
    %result = fsub %x, %scaled
    %colour = deref_var &colour
    @store_deref (%colour, %result)
    %other = deref_var &other
    @store_deref (%other, %scaled)
}
"""
A, B = FRAGMENT.encode(), FRAGMENT.replace("fsub", "fadd").encode()
COMPUTE = """#version 450
struct Item { vec2 place; int count; };
layout(binding = 1) buffer Items { uint total; Item items[]; } list;
layout(push_constant) uniform Params { int bias; } params;
void main() {
    list.total = uint(list.items[2].count %s params.bias);
}"""


@nir.instr_pass
def swap_fsub(b, instr):
    match instr:
        case nir.Alu("fsub", [x, y]):
            return b.fadd(y, b.fneg(x))


@pytest.fixture
def kernels(tmp_path, tool):
    tool("glslang")
    paths = tmp_path / "a.comp", tmp_path / "b.comp"
    for path, operator in zip(paths, "+-", strict=True):
        path.write_text(COMPUTE % operator)
    return paths


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in {"a.nir": A, "same.nir": A, "b.nir": B, "bad.nir": A.replace(b"fsub", b"fsup")}.items():
        (tmp_path / name).write_bytes(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_no_difference_says_what_was_tried():
    result = drivers.compare(A, nir.parse(A), count=5)
    assert str(result) == "no difference found on 5 inputs, which reached 1 of 1 blocks in A and 1 of 1 in B"


def test_a_difference_is_shrunk_and_named_with_its_lines(kernels):
    difference = drivers.compare(*kernels).difference
    assert (difference.name, difference.a.value, difference.b.value) == ("list.total", 1, 2**32 - 1)
    assert difference.a.lines[0].endswith("a.comp:6") and difference.b.lines[0].endswith("b.comp:6")
    assert (difference.inputs, difference.groups) == ({"params.bias": 1}, (1, 1, 1))


def test_a_seed_gives_the_same_answer_again():
    assert str(drivers.compare(A, B, seed=3)) == str(drivers.compare(A, B, seed=3))


@pytest.mark.parametrize(
    "inputs",
    [
        {"bias": 5, "list.items[2].count": 30},
        {"push_constants": {"bias": 5}, "Items.items.count": [0, 0, 30]},
        {"Params.bias": 5, (0, 1): np.int32([0, 0, *[0, 0, 30, 0] * 3]).tobytes()},
    ],
)
def test_inputs_are_pinned_by_any_of_their_names(kernels, inputs):
    difference = drivers.compare(*kernels, inputs=inputs).difference
    assert (difference.a.value, difference.b.value) == (35, 25)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"gian": 1}, "did you mean 'gain'"),
        ({"uv": [1, 2, 3]}, "shape"),
        ({"uv.z": 1}, "past the end"),
        ({"uv": "x"}, "cannot be"),
        ({"gain": 1j}, "cannot be"),
        ({(): 1}, "expected a name, a binding or"),
        ({(0, 1, 2): 1}, "expected a name, a binding or"),
    ],
)
def test_a_wrong_pin_is_refused(inputs, message):
    with pytest.raises(drivers.UsageError, match=message):
        drivers.compare(A, B, inputs=inputs)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("other", [("items[7].count", 1), ("list", bytes(200))])
def test_pins_that_disagree_on_a_length_are_refused(kernels, other, step):
    with pytest.raises(drivers.UsageError, match="does not fit the length"):
        drivers.compare(*kernels, inputs=dict([("items.count", [1, 2, 3]), other][::step]))


def test_spec_constants_must_be_a_mapping(kernels):
    with pytest.raises(drivers.UsageError, match="spec_constants is"):
        drivers.compare(*kernels, spec_constants=[1, 2])


def test_the_first_faulty_pass_is_named_and_the_shader_reduced():
    result = drivers.compare(A, passes=["opt_cse", swap_fsub], optimize=True, reduce=True)
    assert result.culprit == "swap_fsub"
    ops = [instr.op for instr in result.reduced.instrs() if not isinstance(instr, nir.Const | nir.Deref)]
    assert ops.count("store_deref") == 1 and "fsub" in ops and len(ops) <= 4


def test_lowered_inputs_and_outputs_match_by_location():
    assert drivers.compare(A, passes=["lower_io"], count=8).counted == 8
    assert drivers.compare(A, passes=["lower_io", swap_fsub]).culprit == "swap_fsub"


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ("a.nir same.nir -n 3", 0, "no difference found on 3 inputs"),
        ("a.nir b.nir", 1, "colour."),
        ("a.nir b.nir --set gain=0 -n 9", 0, "9 inputs"),
        ("a.nir b.nir --set uv=(0.5,0) --set gain=2", 1, "A: -0.5"),
        ("a.nir same.nir b.nir bad.nir -n 9 -j 1", 1, "DIFF b.nir"),
        ("a.nir -O -n 3", 0, "3 inputs"),
        ("a.nir", 2, "either A and B"),
        ("a.nir missing.spv", 2, "missing.spv"),
        ("a.nir bad.nir", 2, "bad.nir: line 13"),
        ("a.nir b.nir --set gain=two", 2, "NAME=VALUE"),
        ("a.nir b.nir --set gain=0x1p99999", 2, "NAME=VALUE"),
        ("a.nir b.nir -o a.nir", 2, "overwrite"),
    ],
)
def test_command(folder, capsys, arguments, status, text):
    assert main(arguments.split()) == status
    assert text in "".join(capsys.readouterr())


def test_a_shader_that_is_never_defined_cannot_be_compared(folder, capsys):
    (folder / "a.nir").write_bytes(A.replace(b"    %root", b"    loop {\n}\n    %root"))
    assert main(["a.nir", "b.nir", "-n", "2"]) == 3
    assert "A is undefined on all 2" in capsys.readouterr().out


def test_an_error_names_the_file_that_it_is_in(kernels):
    with pytest.raises(vtn.EntryPointError, match=r"b\.spv"):
        kernels[1].with_suffix(".spv").write_bytes(vtn.read_module(kernels[1]))
        drivers.compare(
            vtn.read_module(kernels[0]).replace(b"main", b"mine"), kernels[1].with_suffix(".spv"), entry_point="mine"
        )


def test_folders_pair_by_name(folder, capsys):
    for name, text in {"old/x.nir": A, "new/x.nir": B, "old/y.nir": A, "new/y.nir": A, "old/z.nir": A}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text)
    assert main(["old", "new", "-n", "5"]) == 1
    lines = [line.split(":")[0] for line in capsys.readouterr().out.splitlines() if not line.startswith(" ")]
    assert lines == ["DIFF x.nir", "OK y.nir", "SKIP z.nir", "1 with no difference found, 1 different, 1 not compared"]


def test_nir_is_saved_as_a_script_only_if_it_differs(folder, tool):
    tool("glslang")
    assert main(["a.nir", "same.nir", "-n", "2", "-o", "out.amber"]) == 0 and not (folder / "out.amber").exists()
    assert main(["a.nir", "b.nir", "-o", "out.amber"]) == 1
    assert "color0_b" in run_script("out.amber").reasons[0]
