"""What modules mean, shown by running them. runner.py has the format of the files under cases/."""

from pathlib import Path

import pytest

from . import runner

# Every fragment or vertex of a draw writes the same output.
pytestmark = pytest.mark.filterwarnings("ignore:data race.*the same either way:drivers.ShaderWarning")

CASES = Path(__file__).with_name("cases")


@runner.each_case(CASES)
def test_case(path):
    runner.check_case(path)


@pytest.mark.slow
@runner.each_case(CASES, holding="; output:")
def test_lavapipe_agrees(path, vulkan):
    runner.check_on_device(path, vulkan)


@pytest.mark.slow
@runner.each_case(CASES)
def test_spirv_val_agrees(path, tool):
    runner.check_validity(path, tool)
