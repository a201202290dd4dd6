import numpy as np
import pytest

import drivers
from drivers.formats import parse_format


@pytest.mark.parametrize(
    ("name", "texel", "values"),
    [
        ("B8G8R8A8_UNORM", "0033ff66", (1, 0.2, 0, 0.4)),
        ("R8G8_SNORM", "817f", (-1, 1, 0, 1)),
        ("R8G8B8A8_SRGB", "bc00ff33", (0.50289, 0, 1, 0.2)),
        ("R5G6B5_UNORM_PACK16", "00f8", (1, 0, 0, 1)),
        ("A2B10G10R10_SINT_PACK32", "ff0700c0", (-1, 1, 0, -1)),
        ("B10G11R11_UFLOAT_PACK32", "c0032070", (1, 2, 0.5, 1)),
        ("E5B9G9R9_UFLOAT_PACK32", "00010181", (1, 0.5, 0.25, 1)),
        ("R16G16B16_SFLOAT", "003c00c00038", (1, -2, 0.5, 1)),
        ("R64_SINT", "feffffffffffffff", (-2, 0, 0, 1)),
        ("R16_SSCALED", "fdff", (-3, 0, 0, 1)),
        ("A8_UNORM", "33", (0, 0, 0, 0.2)),
        ("X8_D24_UNORM_PACK32", "ffffff00", (1, 0, 0, 1)),
        ("D24_UNORM_S8_UINT", "33333300", (0.2, 0, 0, 1)),
        ("D32_SFLOAT_S8_UINT", "0000003f00", (0.5, 0, 0, 1)),
        ("S8_UINT", "07", (7, 0, 0, 1)),
    ],
)
def test_known_texels(name, texel, values):
    layout = parse_format(name)
    texels = np.frombuffer(bytes.fromhex(texel) * 2, np.uint8).reshape(2, -1)
    unpacked = layout.unpack(texels)
    assert unpacked[:, 1] == pytest.approx(values, abs=1e-5)
    assert layout.pack(unpacked).tobytes() == texels.tobytes()


def test_sizes_agree_with_the_vulkan_registry():
    registry = pytest.importorskip("vulkan_object").get_vulkan_object().formats
    plain = [entry for entry in registry.values() if not (entry.compressed or entry.planes or entry.chroma)]
    plain = [entry for entry in plain if not entry.name.endswith(("_NV", "_ARM", "2PACK16"))]
    assert len(plain) > 130
    for entry in plain:
        assert parse_format(entry.name).size == entry.blockSize, entry.name


def test_packing_saturates():
    values = np.array([[-1.0], [2.0], [np.nan], [0.5]], np.float32)
    assert parse_format("R8G8B8A8_UNORM").pack(values).tolist() == [[0, 255, 0, 128]]
    assert parse_format("R8_UINT").pack(np.array([[300]], np.uint32)).tolist() == [[255]]


def test_every_small_float_survives_a_round_trip():
    layout = parse_format("B10G11R11_UFLOAT_PACK32")
    texels = np.arange(0x7C1, dtype=np.uint32).view(np.uint8).reshape(-1, 4)
    assert (layout.pack(layout.unpack(texels)) == texels).all()


@pytest.mark.parametrize("name", ["RGBA8", "R7_UNORM", "R8R8_UINT", "R8_SFLOAT", "R5G5_UNORM_PACK16", "X8_UINT", ""])
def test_an_invented_format_is_refused(name):
    with pytest.raises(drivers.UsageError, match="not a Vulkan format"):
        parse_format(name)
