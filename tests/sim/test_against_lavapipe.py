"""Each shader in shaders/ reads noise from binding 0 and fills binding 1, here and on lavapipe."""

from pathlib import Path

import numpy as np
import pytest

import drivers
import nir
import vtn

SHADERS = sorted((Path(__file__).parent / "shaders").glob("*.comp"))
GROUPS = {"layouts": 1, "small_types": 1, "built_ins": (4, 3, 2)}
FORMS = {
    "as translated": [],
    "to_ssa": ["to_ssa"],
    "optimize": ["to_ssa", "optimize"],
    "lowered": ["to_ssa", "lower_explicit_io"],
}


def run(kernel, name):
    noise = np.random.default_rng(7).integers(0, 1 << 32, 2048, np.uint32) & ~np.uint32(1 << 23)  # never NaN
    noise[::5] = 0
    results = np.zeros(2048, np.uint32)
    kernel.dispatch(GROUPS.get(name, (3, 2)), {0: noise, 1: results})
    return results.tolist()


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.stem)
def test_every_form_gives_what_lavapipe_does(path, glsl, vulkan):
    module = glsl(path.read_text())
    expected = run(vulkan.compile(module), path.stem)
    assert any(expected)
    for form, passes in FORMS.items():
        shader = vtn.spirv_to_nir(module, "all")
        for name in passes:
            nir.PASSES[name](shader)
        for check in (False, True):
            simulator = drivers.Simulator(subgroup_size=vulkan.subgroup_size, check=check)
            assert run(simulator.load(nir.parse(str(shader)) if check else shader), path.stem) == expected, form
