"""What an install must hold besides the code."""

import importlib.resources
import shutil
import subprocess
import sysconfig

import pytest


@pytest.mark.parametrize("package", ["caps", "drivers", "nir", "vtn"])
def test_packages_are_marked_as_typed(package):
    assert (importlib.resources.files(package) / "py.typed").is_file()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["spirv2nir", "--list-passes"], "to_ssa"),
        (["spirv-caps", "show", "vulkan-1.3"], "spirv_version"),
        (["nir-sim", "--help"], "usage: nir-sim"),
        (["nir-diff", "--help"], "usage: nir-diff"),
    ],
    ids=["spirv2nir", "spirv-caps", "nir-sim", "nir-diff"],
)
def test_commands_run_outside_the_checkout(command, expected, tmp_path):
    program = shutil.which(command[0], path=sysconfig.get_path("scripts"))
    if program is None:
        pytest.skip("the project is not installed")
    assert expected in subprocess.check_output([program, *command[1:]], cwd=tmp_path, text=True)
