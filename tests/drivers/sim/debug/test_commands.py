"""nir-sim --coverage, spirv2nir --interface, and the picture in the docs."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import drivers
from drivers.cli import main
from vtn.cli.translate import main as spirv2nir

ROOT = Path(__file__).parents[4]
SCRIPT = """#!amber
SHADER compute c GLSL
#version 450
layout(binding = 0) buffer B { uint v[]; };
void main() {
    if (gl_WorkGroupID.x > 0)
        v[0] = 1;
}
END
BUFFER b DATA_TYPE uint32 SIZE 1 FILL 0
PIPELINE compute p
ATTACH c
BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 2 1 1
RUN p 1 1 1
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_coverage_is_at_the_lines_of_the_scripts(tool, tmp_path, capsys, jobs):
    tool("glslang")
    (tmp_path / "a.amber").write_text(SCRIPT)
    assembly = ROOT / "tests/conformance/scripts/buffers.vkscript"
    assert main([str(tmp_path), str(assembly), "-j", jobs, "--coverage", str(tmp_path / "lcov.info")]) == 0
    files = [record.splitlines() for record in (tmp_path / "lcov.info").read_text().split("TN:\n")[1:]]
    records = {rows[0]: rows[1:] for rows in files}
    expected = "BRDA:6,0,0,1 BRDA:6,0,1,2 BRF:2 BRH:2 DA:6,3 DA:7,1 LF:2 LH:2 end_of_record"
    assert records[f"SF:{tmp_path}/a.amber"] == expected.split()
    store = assembly.read_text().splitlines().index("OpStore %to %sum") + 1
    assert f"DA:{store},6" in records[f"SF:{assembly}"]
    assert "a.amber:6  if (gl_WorkGroupID.x > 0)" in capsys.readouterr().err


def test_coverage_does_not_replace_a_script(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.amber").write_text(SCRIPT)
    assert main(["--coverage", str(tmp_path / "a.amber"), str(tmp_path / "b.amber")]) == 2
    assert (tmp_path / "a.amber").read_text() == SCRIPT


def test_the_interface_of_a_file(capsys):
    assert spirv2nir(["--interface", "--spec", "0=3", str(ROOT / "examples/scale.spvasm")]) == 0
    assert "  id 0: float = 3 (given)\nresources:\n  set 0, binding 0: storage buffer" in capsys.readouterr().out


def test_the_picture_in_the_docs_is_what_the_example_draws(tool, tmp_path, monkeypatch):
    tool("glslang")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples/draw_floor.py"))
    drawn, shown = (drivers.Image.load_png(folder / "floor.png").read() for folder in (tmp_path, ROOT / "docs"))
    np.testing.assert_allclose(drawn, shown, atol=0.01)
