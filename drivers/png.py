"""Images to and from PNG files."""

import io
import os
from pathlib import Path

import numpy as np
import PIL.Image

from drivers.errors import UsageError
from drivers.formats import Array, parse_format
from drivers.resources import Image


def save_png(image: Image, path: str | os.PathLike[str], level: int = 0) -> None:
    width, height, _ = image.extents[level].tolist()
    values = image.format.unpack(image.level_texels(level)[:: image.samples][: width * height])
    if image.format.channel("D") or image.format.channel("S"):
        values[1:3] = values[0]
    if image.format.is_integer:
        values = values / 255
        if not image.format.channel("A"):
            values[3] = 1
    pixels = parse_format("R8G8B8A8_SRGB" if image.format.kind == "SRGB" else "R8G8B8A8_UNORM").pack(values)
    encoded = io.BytesIO()
    PIL.Image.fromarray(pixels.reshape(height, width, 4)).save(encoded, "PNG")
    Path(path).write_bytes(encoded.getvalue())


def load_png(stream: io.BytesIO, name: str) -> Array:
    """Pixels as (height, width, RGBA) bytes."""
    try:
        with PIL.Image.open(stream, formats=["PNG"]) as picture:
            return np.array(picture.convert("RGBA"))
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):  # all that Pillow raises over bad data
        raise UsageError(f"{name} is not a PNG file that can be read") from None
