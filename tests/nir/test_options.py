"""The compiler options, from a profile to a shader, its text and its pickle."""

import pickle
from pathlib import Path

import pytest

import caps
import nir
import vtn
from vtn.cli.translate import main

MODULE = Path(__file__).parents[2] / "examples/scale.spvasm"
STATED = {"lower": ["ffma", "int64"], "scalar": True, "max_unroll_iterations": 0, "ssbo_addr_format": "64bit_global"}


def translated(options):
    return vtn.spirv_to_nir(vtn.read_module(MODULE), {"extends": "all", "options": options})


def test_options_travel_with_the_shader():
    shader = translated(STATED)
    expected = nir.Options(frozenset(["ffma", "int64"]), True, 0, ssbo_addr_format="64bit_global")
    for each in shader, shader.clone(), nir.parse(str(shader)), pickle.loads(pickle.dumps(shader)):
        assert each.options == expected
    assert expected.lacking == {"ffma", "ffma_weak"}


def test_a_profile_has_the_same_defaults_and_they_are_not_printed():
    shader = translated({})
    assert shader.options == nir.Options()
    assert "options" not in str(shader)


def test_a_profile_is_written_with_its_options():
    profile = caps.load_caps({"extends": "vulkan-1.1", "options": STATED})
    assert "lower: [ffma, int64]" in caps.to_yaml(profile)


def test_lines_change_an_inherited_list(tmp_path):
    (tmp_path / "a.yaml").write_text("options: {lower: [fsub, fdiv]}")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\noptions: {lower: {fsub: false, Int64: true}}")
    assert caps.load_caps(tmp_path / "b.yaml").options.lower == ("fdiv", "int64")


def test_the_editor_changes_some_and_keeps_the_rest():
    shader = translated(STATED)
    nir.Editor(shader).set_options(scalar=False, lower=["fsub"])
    assert shader.options == nir.Options(frozenset(["fsub"]), False, 0, ssbo_addr_format="64bit_global")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("lower", "fsubb", "fsubb"),
        ("min_ubo_alignment", 12, "a power of two"),
        ("max_unroll_iterations", -1, "a whole number"),
        ("ubo_addr_format", "flat", "32bit_index_offset"),
        ("scalar", "maybe", "true"),
        ("scaler", True, "scalar"),
    ],
)
def test_a_wrong_option_is_refused_wherever_it_is_given(name, value, message):
    with pytest.raises(caps.ProfileError, match=message):
        translated({name: value})
    with pytest.raises(ValueError, match=message):
        nir.Editor(nir.Shader()).set_options(**{name: value})
    with pytest.raises(nir.ParseError, match=f"line 1.*{message}"):
        nir.parse(f'options: "{name}={value}"\nimpl main {{\n}}')


def test_a_profile_gives_its_options_to_nir_text(tmp_path, capsys):
    (tmp_path / "a.nir").write_text(str(translated({})))
    (tmp_path / "a.yaml").write_text("options: {scalar: true}")
    assert main(["--caps", str(tmp_path / "a.yaml"), str(tmp_path / "a.nir")]) == 0
    assert nir.parse(capsys.readouterr().out).options.scalar


def test_optimize_refuses_to_leave_what_the_machine_lacks():
    with pytest.raises(nir.Error, match="lacks fmul, and no rule"):
        nir.optimize(translated({"lower": ["fmul"]}))
