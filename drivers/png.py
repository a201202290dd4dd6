"""Pixels to and from the bytes of a PNG file."""

import io

import numpy as np

from drivers.errors import UsageError
from drivers.formats import Array


def encode_png(pixels: Array) -> bytes:
    """`pixels` are (height, width, RGBA) bytes."""
    import PIL.Image

    encoded = io.BytesIO()
    PIL.Image.fromarray(pixels).save(encoded, "PNG")
    return encoded.getvalue()


def decode_png(data: bytes, name: str) -> Array:
    """Pixels as (height, width, RGBA) bytes."""
    import PIL.Image

    try:
        with PIL.Image.open(io.BytesIO(data), formats=["PNG"]) as picture:
            is_deep_grey = picture.mode.startswith("I")  # Pillow would clip its 16 bits, where it scales a colour's.
            shallow = PIL.Image.fromarray((np.array(picture) >> 8).astype(np.uint8)) if is_deep_grey else picture
            return np.array(shallow.convert("RGBA"))
    except (OSError, SyntaxError, ValueError, PIL.Image.DecompressionBombError):  # all that Pillow raises over bad data
        raise UsageError(f"{name} is not a PNG file that can be read") from None
