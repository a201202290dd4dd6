"""The files of examples/ do what they say."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import drivers
import vtn

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_run_scale(capsys):
    runpy.run_path(str(EXAMPLES / "run_scale.py"))
    assert capsys.readouterr().out == "[-2. -1.  0. 10. 20. 30.]\n"


def test_the_source_of_scale_does_the_same(tool):
    tool("glslang")
    data = np.arange(-2, 62, dtype=np.float32)
    drivers.Simulator().compile(vtn.read_module(EXAMPLES / "scale.comp")).dispatch(1, {0: data})
    assert data[:4].tolist() == [-2, -1, 0, 2]


def test_tint_needs_the_example_profile(tool):
    tool("glslang")
    words = vtn.read_module(EXAMPLES / "tint.frag")
    assert "f2f16" in str(vtn.spirv_to_nir(words, EXAMPLES / "my-driver.yaml"))
    with pytest.raises(vtn.UnsupportedFeature, match="float16: true"):
        vtn.spirv_to_nir(words, "vulkan-1.1")


def test_count_branches(vulkan, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["count_branches.py", "llvmpipe"])
    runpy.run_path(str(EXAMPLES / "count_branches.py"), run_name="__main__")
    assert capsys.readouterr().out == "if 0: then 61 times, else 3\n"
