"""Images to and from arrays and PNG, their mip levels, and views."""

import io

import numpy as np
import PIL.Image
import pytest

import drivers
import vtn
from drivers import Image

PIXELS = np.random.default_rng(0).integers(0, 256, (3, 4, 4), np.uint8)


@pytest.mark.parametrize("format", ["R8G8B8A8_UNORM", "B8G8R8A8_UNORM", "R16G16B16A16_UNORM", "R32G32B32A32_SFLOAT"])
def test_write_and_of_agree_on_bytes(format):
    image = Image(format, 4, 3)
    image.write(PIXELS)
    np.testing.assert_allclose(image.read(), Image.of(PIXELS).read(), atol=1e-6)


@pytest.mark.parametrize("format", ["R8G8B8A8_UNORM", "B8G8R8A8_SRGB", "R8G8B8A8_UINT"])
def test_bytes_and_png_come_back_unchanged(format, tmp_path):
    PIL.Image.fromarray(PIXELS).save(tmp_path / "a.png")
    image = Image.load_png(tmp_path / "a.png", format)
    assert np.array_equal(image, PIXELS) and np.asarray(image).dtype == np.uint8
    assert np.array_equal(PIL.Image.open(io.BytesIO(image._repr_png_())), PIXELS)


@pytest.mark.parametrize("array", [PIXELS[..., :3], PIXELS[..., :2].astype("f2"), np.eye(4, dtype="i4") - 3], ids="abc")
def test_what_of_takes_can_be_written_and_comes_back(array):
    first = Image.of(array)
    second = Image(first.format, first.width, first.height)
    second.write(array)
    assert np.array_equal(second.to_array(), array) and second.to_array().dtype == array.dtype


def test_a_png_of_16_bit_grey_is_scaled(tmp_path):
    PIL.Image.fromarray(np.uint16([[0x8000, 0xFFFF]])).save(tmp_path / "a.png")
    assert Image.load_png(tmp_path / "a.png").to_array()[0, :, 0].tolist() == [128, 255]


def test_mip_levels_keep_the_mean():
    values = np.random.default_rng(1).random((6, 5), np.float32)
    image = Image.of(values).with_mips()
    assert [image.to_array(level).shape for level in range(image.levels)] == [(6, 5), (3, 2), (1, 1)]
    assert image.to_array(1)[0, 0] == pytest.approx((values[:2, :3] * [1, 1, 0.5]).sum() / 5)
    assert image.to_array(2)[0, 0] == pytest.approx(values.mean())
    assert Image.of(np.uint8([[0, 255]]), "R8_SRGB").with_mips().to_array(1).tolist() == [[188]]


@pytest.mark.parametrize("on_device", [False, True])
def test_a_shader_reads_and_writes_views(on_device, request, tool):
    tool("glslang")
    source = b"""#version 450
    layout(binding = 0) uniform sampler2DArray source; layout(binding = 1, r32f) uniform image2D target;
    void main() {
        imageStore(target, ivec2(1, 0), texelFetch(source, ivec3(0, 0, 1), 1) + textureSize(source, 0).z);
    }"""
    kernel = (request.getfixturevalue("vulkan") if on_device else drivers.Simulator()).compile(
        vtn.read_module(source, stage="compute")
    )
    layers = Image("R32_SFLOAT", 4, 4, layers=3)
    layers.write(np.float32([10, 20, 30]).reshape(3, 1, 1, 1))
    source, target = layers.with_mips(), Image("R32_SFLOAT", 4, 4, layers=2, levels=2)
    kernel.dispatch(1, {0: (source.view(base_layer=1), drivers.Sampler()), 1: target.view(1, base_layer=1, layers=1)})
    assert target.to_array(1).tolist() == [[[0, 0], [0, 0]], [[0, 32], [0, 0]]] and not target.to_array().any()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Image("R8_UNORM", 2, layers=2).view(base_layer=1, layers=2), "has 2 layers"),
        (lambda: Image.of(PIXELS[:, ::2]).write(0), "an image that can change"),
        (lambda: Image.of(PIXELS.copy()).write(np.zeros((2, 2, 4))), "do not fit"),
        (lambda: Image.load_png(__file__), "not a PNG"),
        (lambda: Image.load_png("absent.png"), "cannot read absent.png"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(drivers.UsageError, match=message):
        mistake()
