"""The plug-in, as another project's pytest meets it, and the test in examples/."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAD = "#!amber\nBUFFER b DATA_TYPE int32 DATA 1 END\n"

pytestmark = pytest.mark.slow


def run_pytest(folder, *arguments):
    """-p finds the entry point where the project is installed, and else the module."""
    command = [sys.executable, "-m", "pytest", "-p", "spirv2nir_pytest", "-p", "no:cacheprovider", "-rs", *arguments]
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


def test_scripts_are_collected(tmp_path):
    (tmp_path / "good.amber").write_text(HEAD + "EXPECT b IDX 0 EQ 1")
    (tmp_path / "bad.amber").write_text(HEAD + "EXPECT b IDX 0 EQ 2")
    (tmp_path / "wide.amber").write_text(HEAD + "DEVICE_FEATURE shaderFloat64\nEXPECT b IDX 0 EQ 1")
    (tmp_path / "opengl.shader_test").write_text("[require]\nGLSL >= 1.10")
    (tmp_path / "test_a.py").write_text("def test_it(simulator):\n    assert simulator.caps.name == 'vulkan-1.0'")
    output = run_pytest(tmp_path, "--sim-caps", "vulkan-1.0")
    assert "1 failed, 2 passed, 1 skipped" in output
    assert "line 3: buffer b, byte 0: expected 2, actual 1" in output and "lacks shaderFloat64" in output


def test_another_project_loads_none_of_ours(tmp_path):
    test = "import sys\ndef test_it():\n    assert not {'drivers', 'caps', 'nir', 'vtn', 'numpy'} & sys.modules.keys()"
    (tmp_path / "test_a.py").write_text(test)
    assert "1 passed" in run_pytest(tmp_path)


def test_the_example(tool):
    tool("glslang")
    assert "1 passed" in run_pytest(EXAMPLES, "test_move.py")
