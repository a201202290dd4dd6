"""Whole compute shaders. Each .comp in shaders/ reads noise from binding 0 and fills binding 1, as on lavapipe."""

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


@pytest.mark.parametrize("limit", [4000, 4096], ids=["guarded", "whole"])
def test_large_batches_of_consecutive_elements(limit, glsl):
    source = f"""struct Item {{ float first; vec3 rest; }};
    layout(binding = 0) buffer B {{ Item items[]; }};
    layout(local_size_x = 64) in;
    void main() {{
        uint i = gl_GlobalInvocationID.x;
        if (i < {limit} && i % 3 != 0) items[i].rest = items[i].rest.zxy + items[{limit - 1} - i].first;
    }}"""
    for rows in limit, 5000:
        items = np.arange(8 * rows, dtype=np.float32).reshape(rows, 8)
        expected, chosen = items.copy(), np.flatnonzero(np.arange(limit) % 3)
        expected[chosen, 4:7] = items[chosen][:, [6, 4, 5]] + items[limit - 1 - chosen, :1]
        drivers.Simulator().compile(glsl(source)).dispatch(64, {0: items})
        assert items.tolist() == expected.tolist()


@pytest.mark.parametrize(("divisor", "lowest"), [(7, 0), (7, -3000), (-7, 0)])
def test_many_lanes_divide_by_one_number(divisor, lowest, glsl):
    source = """layout(binding = 0) buffer B { ivec4 v[]; };
    layout(push_constant) uniform P { int d; };
    layout(local_size_x = 64) in;
    void main() {
        int x = v[gl_GlobalInvocationID.x].x;
        v[gl_GlobalInvocationID.x] = ivec4(x / d, x % d, uint(x) / uint(d), uint(x) % uint(d));
    }"""
    numbers = np.arange(lowest, lowest + 4096, dtype=np.int32)
    data = numbers[:, None].repeat(4, axis=1)
    drivers.Simulator().compile(glsl(source)).dispatch(64, {0: data}, push_constants=np.int32([divisor]))
    unsigned = np.divmod(numbers.view(np.uint32), np.int32(divisor).view(np.uint32))
    expected = [np.trunc(numbers / divisor), numbers % divisor, *(part.view(np.int32) for part in unsigned)]
    assert np.array_equal(data.T, expected)
