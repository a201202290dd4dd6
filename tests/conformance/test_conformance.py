"""Every script in this folder passes on the simulator, optimised or not. Lavapipe vouches for the expected values."""

from pathlib import Path

import pytest

import nir
from drivers.amber import Options, run_script

HERE = Path(__file__).parent
SCRIPTS = sorted(path for pattern in ("*.amber", "*.vkscript") for path in HERE.rglob(pattern))
each_script = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: str(path.relative_to(HERE)))


@each_script
@pytest.mark.parametrize("optimize", [False, True], ids=["plain", "optimized"])
def test_simulator(script, optimize):
    result = run_script(str(script), Options(optimize=optimize))
    assert (result.status, result.reasons) == ("PASS", [])


@each_script
def test_simulator_after_lowering(script, monkeypatch):
    passes = [nir.PASSES[name] for name in ("lower_explicit_io", "lower_io", "optimize")]
    monkeypatch.setattr(nir, "optimize", lambda shader: [run(shader) for run in passes])
    test_simulator(script, optimize=True)


@each_script
def test_lavapipe(script, vulkan):
    result = run_script(str(script), Options(device="llvmpipe"))
    if result.status == "SKIP":
        pytest.skip(result.reasons[0])
    assert result.reasons == []
