"""Statistics of shaders, their totals, and the comparison of two runs."""

import json
from pathlib import Path

import pytest

import nir
from vtn.cli.translate import main

ACCESSES = """
shader: fragment
decl_var shader_out float colour (FRAG_RESULT_DATA0.x)
decl_var shared uint count
impl main {
    %colour = deref_var &colour
    %count = deref_var &count
    %a = @load_deref (%count)
    32 %b = @load_ubo (%a, %a)
    %c = @deref_atomic (%count, %b)
    %d = iadd %b, %c
    @store_deref (%colour, %d)
}"""


def sums(count):
    lines = [f"%{index + 1} = iadd %{index}, %0" for index in range(count)]
    return "\n".join(["impl main {", "%0 = @load_subgroup_invocation", *lines, "}"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_run(folder, **shaders):
    Path(folder).mkdir()
    for name, count in shaders.items():
        Path(folder, f"{name}.nir").write_text(sums(count))
    assert main(["--stats", "--json", folder, "-o", f"{folder}.json"]) == 0
    return f"{folder}.json"


def test_inputs_and_outputs_are_no_memory():
    counts = nir.statistics(nir.parse(ACCESSES))
    assert [counts[name] for name in ("instructions", "alu", "loads", "stores")] == [7, 1, 2, 1]
    assert counts["operations"]["deref_var"] == 2


LOOP = """
decl_function twice ()
impl main {
    call twice
    call twice
}
impl twice {
    %zero = load_const (0)
    %one = load_const (1)
    %limit = LIMIT
    loop {
        %i = phi b0: %zero, b4: %next
        %done = ige %i, %limit
        if %done {
            break
        }
        %next = iadd %i, %one
    }
}"""


@pytest.mark.parametrize("trips", [0, 8, 64])
def test_loops_and_calls_count_as_often_as_they_run(trips):
    counts = nir.statistics(nir.parse(LOOP.replace("LIMIT", f"load_const ({trips})")))
    assert (counts["executed"], counts["uncounted_loops"]) == (2 + 2 * (3 + 3 * (trips + 1) + trips), 0)


def test_a_loop_of_unknown_trips_counts_once():
    counts = nir.statistics(nir.parse(LOOP.replace("LIMIT", "@load_subgroup_size")))
    assert (counts["executed"], counts["uncounted_loops"]) == (2 + 2 * 7, 1)


def test_totals(capsys):
    run = json.loads(Path(save_run("d", a=1, b=3)).read_text())
    assert (run["shaders"]["d/b.nir"]["alu"], run["totals"]["alu"], run["totals"]["operations"]["iadd"]) == (3, 4, 4)
    assert main(["--stats", "d"]) == 0
    assert "alu: 4\n" in capsys.readouterr().out.partition("// total of 2 shaders\n")[2]
    assert main(["--stats", "--json", "d", "absent.spv"]) == 2
    assert json.loads(capsys.readouterr().out)["refused"] == ["absent.spv"]


def test_helped_and_hurt(capsys):
    runs = [save_run("old", a=10, b=4, c=6, gone=100), save_run("new", a=5, b=5, c=6, added=1)]
    assert main(["--compare", *runs]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"alu 20 -> 16 (-20.00%) 14 -> 10 (-28.57%) 1 1", "alu hurt: b.nir 4 -> 5 (+25.00%)"} <= set(lines)
    assert "lost: gone.nir" in lines and lines[-1] == "3 compared, 1 lost, 1 gained"
    assert main(["--compare", "--json", *runs]) == 0
    assert json.loads(capsys.readouterr().out)["figures"]["alu"]["helped"] == {"a.nir": [10, 5]}


@pytest.mark.parametrize("text", ["", "[]", '{"shaders": {"a": {"alu": "1"}}}', '{"shaders": {}}', "[" * 9999], ids=len)
def test_only_runs_compare(text, capsys):
    Path("bad.json").write_text(text)
    assert main(["--compare", save_run("d", a=1), "bad.json"]) == 2
    assert capsys.readouterr().out == ""
