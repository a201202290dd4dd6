"""Every script in this folder passes on the simulator, optimised or not. Lavapipe vouches for the expected values."""

from pathlib import Path

import pytest

from drivers.amber import Options, run_script
from nir import lowering

HERE = Path(__file__).parent
SCRIPTS = sorted(path for pattern in ("*.amber", "*.vkscript") for path in HERE.rglob(pattern))
each_script = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: str(path.relative_to(HERE)))


@each_script
@pytest.mark.parametrize("optimize", [False, True], ids=["plain", "optimized"])
def test_simulator(script, optimize):
    result = run_script(str(script), Options(optimize=optimize))
    assert (result.status, result.reasons) == ("PASS", [])


@each_script
def test_simulator_after_lowering(script):
    result = run_script(str(script), Options(passes=["lower_explicit_io", "lower_io"], optimize=True))
    assert (result.status, result.reasons) == ("PASS", [])


@pytest.mark.slow
@pytest.mark.parametrize("name", lowering.HOMES)
def test_simulator_after_each_lowering_pass(name):
    passes = ["lower_system_values", name] if name == "lower_compute_system_values" else [name]
    results = [run_script(str(script), Options(passes=passes, check=False)) for script in SCRIPTS]
    assert [(result.path, result.reasons) for result in results if result.status != "PASS"] == []


@each_script
@pytest.mark.parametrize(
    "optimize", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["plain", "written again"]
)
def test_lavapipe(script, optimize, vulkan):
    result = run_script(str(script), Options(device="llvmpipe", optimize=optimize))
    if result.status == "SKIP":
        pytest.skip(result.reasons[0])
    assert result.reasons == []
