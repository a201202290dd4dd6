from functools import cache

import pytest

import drivers
import vtn


@pytest.fixture(params=["simulator", "device"])
def driver(request):
    return drivers.Simulator() if request.param == "simulator" else request.getfixturevalue("vulkan")


@pytest.fixture(scope="session")
def words(tool):
    tool("glslang")
    return cache(lambda source, stage="compute": vtn.read_module(f"#version 460\n{source}".encode(), stage=stage))
