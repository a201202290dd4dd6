"""The checks of a script. Each gives the text of its failure, or None."""

import numpy as np

from drivers.amber.elements import to_scalars
from drivers.amber.model import Buffer, ExpectBuffers, ExpectPixels, ExpectValues
from drivers.amber.reader import Tolerance
from drivers.errors import UsageError
from drivers.formats import Array
from drivers.resources import Image

# Amber's defaults. The first is tighter than a float's precision, and leaves doubles some room.
_FLOAT_TOLERANCE = Tolerance(1e-6, percent=True)
_PIXEL_TOLERANCE = Tolerance(0.002, percent=False)
_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


def _tolerance(given: list[Tolerance], component: int, default: Tolerance) -> Tolerance:
    return given[component] if component < len(given) else given[0] if given else default


def _near(actual: Array, expected: Array, tolerance: Tolerance, scale: Array) -> Array:
    """A NaN matches a NaN. A tolerance in percent is a share of `scale`."""
    with np.errstate(all="ignore"):
        allowed = np.abs(scale.astype(np.float64)) * tolerance.value / 100 if tolerance.percent else tolerance.value
        distance = np.abs(actual.astype(np.float64) - expected)
    same = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    near: Array = same | (np.isfinite(distance) & (distance <= allowed))
    return near


def _how_many(wrong: int, total: int, noun: str) -> str:
    return f" ({wrong} of {total} {noun} differ)" if total > 1 else ""


def _within(tolerance: Tolerance) -> str:
    return f" within {tolerance.value:g}{'%' * tolerance.percent}"


def check_values(check: ExpectValues) -> str | None:
    buffer, element, width = check.buffer, check.element, len(check.element.scalars)
    end = check.offset + element.extent(len(check.values))
    if end > buffer.data.size:
        raise UsageError(f"the check reads to byte {end} of buffer {buffer.name}, which has {buffer.data.size}")
    failures, wrong = [], 0
    for index, actual in enumerate(element.columns(buffer.data[check.offset :], len(check.values))):
        scalar, is_float = element.scalars[index], actual.dtype.kind == "f"
        dtype = np.promote_types(actual.dtype, np.float32) if is_float else actual.dtype
        expected = to_scalars(check.values[index::width], dtype)
        tolerance = _tolerance(check.tolerances, scalar.component, _FLOAT_TOLERANCE)
        if check.comparison in _ORDERS:
            good = _ORDERS[check.comparison](actual, expected)
        else:
            equal = _near(actual, expected, tolerance, expected) if is_float or check.tolerances else actual == expected
            good = equal == (check.comparison == "==")
        wrong += int((~good).sum())
        for row in np.flatnonzero(~good)[:1]:
            wanted = f"{check.comparison} {expected[row]!s}".removeprefix("== ") + _within(tolerance) * bool(
                check.tolerances
            )
            failures.append((check.offset + row * element.size + scalar.offset, wanted, actual[row]))
    if not failures:
        return None
    offset, wanted, value = min(failures)
    count = _how_many(wrong, len(check.values), "values")
    return f"buffer {buffer.name}, byte {offset}: expected {wanted}, actual {value!s}{count}"


def _color(values: Array | list[float], image: Image) -> str:
    scale = 255 if image.format.kind in ("UNORM", "SRGB") else 1
    return "(" + ", ".join(f"{value * scale:.5g}" for value in values) + ")"


def check_pixels(check: ExpectPixels) -> str | None:
    image = check.buffer.image()
    with np.errstate(all="ignore"):
        sides = np.array([image.width, image.height] * 2, np.float32)[: len(check.rectangle)] if check.relative else 1
        x, y, width, height = [*np.trunc(np.array(check.rectangle, np.float32) * sides).tolist(), 1, 1][:4]
    if not (0 <= x <= x + width <= image.width and 0 <= y <= y + height <= image.height):
        place = f"{width:g}x{height:g} at ({x:g}, {y:g})"
        raise UsageError(f"{place} is not inside buffer {check.buffer.name}, which is {image.width}x{image.height}")
    rows = image.level_texels()[:: image.samples].reshape(-1, image.width, image.format.size)
    region = rows[int(y) : int(y + height), int(x) : int(x + width)]
    actual = image.format.unpack(np.ascontiguousarray(region).reshape(-1, image.format.size))[: len(check.color)]
    good = np.ones(actual.shape[1], bool)
    for index, name in enumerate("RGBA"[: len(check.color)]):
        if image.format.channel(name) or (index == 0 and not image.format.channel("A")):
            tolerance = _tolerance(check.tolerances, index, _PIXEL_TOLERANCE)
            good &= _near(actual[index], np.array(check.color[index], np.float32), tolerance, actual[index])
    if good.all():
        return None
    first = int(np.argmin(good))
    row, column = divmod(first, int(width))
    place = f"buffer {check.buffer.name}, pixel ({int(x) + column}, {int(y) + row})"
    count = _how_many(int((~good).sum()), len(good), "pixels")
    return f"{place}: expected {_color(check.color, image)}, actual {_color(actual[:, first].tolist(), image)}{count}"


def check_buffers(check: ExpectBuffers) -> str | None:
    actual, expected = check.actual, check.expected
    if actual.count != expected.count or actual.element.size != expected.element.size:
        sizes = [
            f"{buffer.name} has {buffer.count} elements of {buffer.element.size} bytes" for buffer in (actual, expected)
        ]
        raise UsageError(f"the buffers cannot be compared: {' and '.join(sizes)}")
    if np.array_equal(actual.contents, expected.contents):
        return None
    if check.measure == "EQ_BUFFER":
        return _first_difference(actual, expected)
    left, right = (np.array(actual.element.columns(buffer.contents), np.float64) for buffer in (actual, expected))
    if check.measure == "RMSE_BUFFER":
        with np.errstate(all="ignore"):
            name, distance = "root mean square error", float(np.sqrt(np.mean((left - right) ** 2)))
    else:
        if any(scalar.dtype != np.uint8 for scalar in actual.element.scalars):
            raise UsageError(f"{check.measure} needs channels of 8 unsigned bits")
        # Between two sets of equal size, the cheapest way to move one onto the other keeps their order.
        name, distance = "histogram distance", float(np.abs(np.sort(left) - np.sort(right)).mean(axis=1).max() / 256)
    if distance <= check.tolerance:
        return None
    return (
        f"buffers {actual.name} and {expected.name}: expected a {name} up to {check.tolerance:g}, actual {distance:g}"
    )


def _first_difference(actual: Buffer, expected: Buffer) -> str:
    element = actual.element
    rows = [buffer.contents.reshape(-1, element.size) for buffer in (expected, actual)]
    differing = np.flatnonzero((rows[0] != rows[1]).any(axis=1)).tolist()
    first = differing[0]
    shown = [" ".join(str(column[0]) for column in element.columns(side[first])[:16]) for side in rows]
    if shown[0] == shown[1]:  # They differ in padding, or in the bits of a NaN.
        shown = [side[first][:64].tobytes().hex(" ") for side in rows]
    place = f"pixel {divmod(first // actual.samples, actual.extent[0])[::-1]}" if actual.extent else f"element {first}"
    count = _how_many(len(differing), actual.count, "elements")
    return f"buffer {actual.name}, {place}: expected {shown[0]} as in {expected.name}, actual {shown[1]}{count}"
