"""NIR, and passes on it, reach a real device."""

from pathlib import Path

import numpy as np
import pytest

import nir
import vtn
from drivers.cli import main
from drivers.errors import UsageError

ROOT = Path(__file__).parents[3]
SCALE = ROOT / "examples/scale.spvasm"
PASS = """import nir

@nir.instr_pass
def add(b, instr):
    if instr.op == "fmul":
        return b.fadd(*instr.srcs)
"""
SCRIPT = """#!amber
SHADER compute scale SPIRV-ASM
{source}
END
BUFFER data DATA_TYPE float SIZE 64 FILL 5
PIPELINE compute scaling
  ATTACH scale SPECIALIZE 0 AS float 3
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN scaling 1 1 1
EXPECT data IDX 0 EQ 8
"""


def test_the_device_takes_a_shader(vulkan):
    shader = vtn.spirv_to_nir(vtn.read_module(SCALE), spec_constants={0: 3.0})
    data = np.arange(-2, 62, dtype=np.float32)
    vulkan.compile(shader).dispatch(1, {"data": data})
    assert data[:5].tolist() == [-2, -1, 0, 3, 6]
    with pytest.raises(UsageError, match="compute shader is given as the vertex shader"):
        vulkan.compile_graphics(shader, shader)
    nir.to_ssa(shader)
    nir.PASSES["lower_explicit_io"](shader)
    with pytest.raises(vtn.EmitError, match="@load_ssbo"):
        vulkan.compile(shader)


def test_a_pass_under_a_script(vulkan, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(PASS)
    Path("a.amber").write_text(SCRIPT.format(source=SCALE.read_text()))
    assert main(["--device", "llvmpipe", "-O", "a.amber"]) == 1
    assert main(["--device", "llvmpipe", "-O", "--pass", "mine.py:add", "a.amber"]) == 0
    assert main(["--device", "llvmpipe", "--pass", "lower_explicit_io", "a.amber"]) == 1
    assert "cannot be written as SPIR-V" in capsys.readouterr().out
