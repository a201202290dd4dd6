import numpy as np
import pytest

import drivers
from drivers import Image, Sampler
from drivers.sim import sampler as texture
from drivers.sim.sampler import ImageType

FLAT = ImageType("2d")
LINEAR = {"mag_filter": "linear", "min_filter": "linear"}


def ramp():
    return Image.of(np.arange(16, dtype=np.float32).reshape(4, 4))


def lanes(*points):
    return np.array(points).T


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("repeat", [2, 3, 0, 1]),
        ("mirrored_repeat", [1, 0, 3, 2]),
        ("clamp_to_edge", [0, 0, 3, 3]),
        ("mirror_clamp_to_edge", [1, 0, 3, 3]),
        ("clamp_to_border", [1, 1, 1, 1]),
    ],
)
def test_address_modes(mode, expected):
    sampler = Sampler(address_mode_u=mode, border_color="opaque_white")
    coords = lanes(*[((x + 0.5) / 4, 0.1) for x in (-2, -1, 4, 5)])
    assert texture.sample(ramp(), sampler, FLAT, coords)[0].tolist() == expected


def test_linear_filter_offset_and_gather():
    assert texture.sample(ramp(), Sampler(**LINEAR), FLAT, lanes((0.5, 0.5), (0.375, 0.25)))[0].tolist() == [7.5, 3]
    assert texture.sample(ramp(), Sampler(), FLAT, lanes((0.1, 0.1)), offset=lanes((1, 2)))[0].tolist() == [9]
    assert texture.gather(ramp(), Sampler(), FLAT, lanes((0.5, 0.5)))[:, 0].tolist() == [9, 10, 6, 5]


def test_shadow_compares_before_it_filters():
    sampler = Sampler(compare_op="less", **LINEAR)
    assert texture.sample(ramp(), sampler, FLAT, lanes((0.5, 0.5)), dref=np.array([5.5]))[0].tolist() == [0.75]


def test_mip_levels():
    image = Image("R32_SFLOAT", 8, 8, levels=4)
    for level in range(4):
        image.write(10.0 * level, level)
    coords = lanes(*[(0.5, 0.5)] * 3)
    lod = texture.lod_from_gradients(image, FLAT, coords, lanes((0, 0), (0.5, 0), (9, 0)), np.zeros((2, 3)))
    assert texture.sample(image, Sampler(), FLAT, coords, lod)[0].tolist() == [0, 20, 30]
    assert texture.sample(image, Sampler(mipmap_mode="linear"), FLAT, coords, 1.25)[0].tolist() == [12.5] * 3
    assert texture.size(image.view(1), FLAT, np.array([0, 2])).tolist() == [[4, 1], [4, 1]]


def test_cube_faces_and_seams():
    cube = Image("R32_SFLOAT", 2, 2, layers=6, data=np.repeat(np.arange(6, dtype=np.float32), 4))
    axes = lanes((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), (1, 0, 1), (1, 1, 1))
    assert texture.sample(cube, Sampler(**LINEAR), ImageType("cube"), axes)[0].tolist() == [0, 1, 2, 3, 4, 5, 2, 2]


def test_fetch_by_layer_and_sample():
    image = Image("R32_UINT", 2, 2, layers=2, samples=4)
    rows, inside = texture.locate(image, ImageType("2d", True), lanes((1, 0, 1), (2, 0, 0)), sample=np.array([3, 0]))
    image.texels[rows[inside]] = [7, 0, 0, 0]
    assert np.argwhere(image.read()[..., 0]).tolist() == [[1, 0, 1, 3]]
    assert texture.fetch(image, rows, inside)[0].tolist() == [7, 0]


@pytest.mark.parametrize("dim", ["1d", "2d", "3d", "cube"])
def test_idle_lanes_may_hold_anything(dim):
    image = Image("R8_UNORM", 4, 4, layers=6, levels=2)
    wild = np.array([[np.nan, np.inf, -3e38, 0]] * 4, np.float32)
    result = texture.sample(image, Sampler(mipmap_mode="linear", **LINEAR), ImageType(dim, True), wild, wild[0])
    assert not result[0].any()


def test_a_misspelt_sampler_setting_names_the_choices():
    with pytest.raises(drivers.UsageError, match="nearest, linear"):
        Sampler(mag_filter="bilinear")
