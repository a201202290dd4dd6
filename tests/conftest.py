"""Fixtures for what lies outside the project: reference programs, lavapipe and ../shared.

The tests use the installed build where there is one, and the checkout otherwise.
"""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import pytest

from . import checks

# Our own tests run these scripts, some of which must fail, so the plug-in is not to collect them.
collect_ignore_glob = ["*.amber", "*.vkscript", "*shader_test"]

ROOT = Path(__file__).parents[1]
TOOLCHAIN = Path(os.environ.get("SPIRV_TOOLCHAIN") or Path.home() / ".cache/spirv-toolchain")

if importlib.util.find_spec("vtn") is None:
    sys.path.append(str(ROOT))
UNDER_TEST = Path(importlib.util.find_spec("vtn").origin).parents[1]
if UNDER_TEST == ROOT:  # for the commands that tests start
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))


def pytest_report_header():
    return f"testing: {UNDER_TEST}"


def _missing(name):
    if os.environ.get("SPIRV2NIR_REQUIRE_TOOLS") == "1":
        pytest.fail(f"missing tool: {name}", pytrace=False)
    pytest.skip(f"missing tool: {name}")


def _first(name, pattern, *prefixes):
    found = [path for prefix in prefixes for path in sorted(Path(prefix).glob(pattern))]
    return found[0] if found else _missing(name)


@pytest.fixture(scope="session")
def check_text():
    return checks.check_text


@pytest.fixture(scope="session")
def tool():
    """`tool("glslang")` is the path of that program, which is then on PATH too."""

    def find(name):
        if not shutil.which(name) and shutil.which(name, path=TOOLCHAIN / "bin"):
            os.environ["PATH"] += os.pathsep + str(TOOLCHAIN / "bin")
        return shutil.which(name) or _missing(name)

    return find


@pytest.fixture(scope="session")
def lavapipe():
    """The path of lavapipe's ICD manifest, which VK_DRIVER_FILES then names too."""
    manifest = _first("lavapipe", "share/vulkan/icd.d/lvp_icd*.json", TOOLCHAIN, "/usr")
    os.environ["VK_DRIVER_FILES"] = str(manifest)
    return manifest


@pytest.fixture(scope="session")
def toolchain():
    """The folder that tools/toolchain fills. Its lib/ holds the Vulkan loader and libvulkan_lvp.so."""
    return _first("tools/toolchain", "lib/libvulkan_lvp.so", TOOLCHAIN).parents[1]


@pytest.fixture(scope="session")
def shared():
    """The optional folder of public test files beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared beside the checkout")
    return folder


@pytest.fixture(scope="session")
def vulkan(lavapipe):
    """A `drivers.Vulkan` on lavapipe."""
    import ctypes

    import drivers

    for loader in TOOLCHAIN.glob("lib/libvulkan.so.1"):
        ctypes.CDLL(str(loader))  # The binding asks for the loader by name, and then finds this one.
    try:
        driver = drivers.Vulkan("llvmpipe")
    except drivers.DeviceError as error:
        _missing(str(error))
    with driver:
        yield driver
