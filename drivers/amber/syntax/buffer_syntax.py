"""AmberScript's BUFFER, IMAGE, STRUCT and SAMPLER."""

import math
from typing import Any, get_args

import numpy as np

from drivers.amber import elements
from drivers.amber.elements import Element, to_scalars
from drivers.amber.model import Buffer, Script
from drivers.amber.reader import Number, Reader, decode
from drivers.formats import Array, parse_format
from drivers.png import decode_png
from drivers.resources import AddressMode, BorderColor, CompareOp, Filter, Sampler

Structs = dict[str, tuple[Element, Element]]  # in std430 and in std140

_MAX_LEVELS = 32
_SIDES = {"DIM_1D": 1, "DIM_2D": 2, "DIM_3D": 3}
_IMAGE_OPTIONS = ["DATA_TYPE", "FORMAT", "MIP_LEVELS", "SAMPLES", "WIDTH", "HEIGHT", "DEPTH", *_SIDES]
_INITIALIZERS = ["DATA", "FILL", "SERIES_FROM", "FILE"]
_BORDERS = [f"{kind}_{color}" for kind in ("float", "int") for color in get_args(BorderColor)]
_SAMPLER_OPTIONS = ["MAG_FILTER", "MIN_FILTER", "ADDRESS_MODE_U", "ADDRESS_MODE_V", "ADDRESS_MODE_W", "BORDER_COLOR"]
_SAMPLER_OPTIONS += ["MIN_LOD", "MAX_LOD", "NORMALIZED_COORDS", "UNNORMALIZED_COORDS", "COMPARE", "COMPARE_OP"]


def switch(r: Reader) -> bool:
    return r.choice(["on", "off"]) == "on"


def _type(name: str, structs: Structs, std140: bool) -> Element:
    return structs[name][std140] if name in structs else elements.amber_type(name, std140)


def _samples(r: Reader) -> int:
    return int(r.choice(["1", "2", "4", "8", "16", "32", "64"], "a power of two up to 64"))


def parse_struct(r: Reader, structs: Structs) -> tuple[Element, Element]:
    stride = r.keyed("STRIDE", 0) or None
    members = []
    for _ in r.block("STRUCT"):
        name, _, offset = r.word("a type"), r.word("the member's name"), None
        while r.next:
            option = r.choice(["OFFSET", "MATRIX_STRIDE"])
            value = r.integer(f"the value of {option}")
            if option == "OFFSET":
                offset = value
            elif value != _type(name, structs, False).alignment:
                r.fail(f"the columns of {name} are {_type(name, structs, False).alignment} bytes apart, not {value}")
        members.append(((_type(name, structs, False), _type(name, structs, True)), offset))
    std430, std140 = ([(layouts[wide], offset) for layouts, offset in members] for wide in (False, True))
    plain = elements.struct(std430, stride, False)
    explicit = stride is not None or any(offset is not None for _, offset in members)
    return plain, plain if explicit else elements.struct(std140, None, True)


def parse_buffer(r: Reader, script: Script, name: str, structs: Structs) -> Buffer:
    if r.choice(["DATA_TYPE", "FORMAT"]) == "FORMAT":
        buffer = Buffer(name, elements.texel(parse_format(r.word("a format"))))
        while r.next:
            option = r.choice(["MIP_LEVELS", "SAMPLES", "FILE"])
            if option == "MIP_LEVELS":
                buffer.levels = r.integer("a number of mip levels", 1, _MAX_LEVELS)
            elif option == "SAMPLES":
                buffer.samples = _samples(r)
            else:
                _load(r, script, buffer)
        return buffer

    type_name = r.word("a type")
    std140 = not r.accept("STD430") and r.accept("STD140")
    buffer = Buffer(name, _type(type_name, structs, std140))
    count = None
    if r.next == "WIDTH":
        buffer.extent = (r.keyed("WIDTH", lowest=1), r.keyed("HEIGHT", lowest=1), 1)
        count = math.prod(buffer.extent)
    elif r.next != "DATA":
        r.choice(["SIZE"], "DATA, SIZE or WIDTH")
        count = r.integer("a number of elements")
    _initialize(r, script, buffer, count)
    return buffer


def parse_image(r: Reader, script: Script, name: str, structs: Structs) -> Buffer:
    element, axes, levels, samples = None, 1, 1, 1
    sides: dict[str, int] = {}
    while r.next and r.next not in _INITIALIZERS:
        option = r.choice(_IMAGE_OPTIONS, "an IMAGE option or initializer")
        if option == "FORMAT":
            element = elements.texel(parse_format(r.word("a format")))
        elif option == "DATA_TYPE":
            element = elements.texel(Buffer(name, _type(r.word("a type"), structs, False)).format)
        elif option == "MIP_LEVELS":
            levels = r.integer("a number of mip levels", 1, _MAX_LEVELS)
        elif option == "SAMPLES":
            samples = _samples(r)
        elif option in _SIDES:
            axes = _SIDES[option]
        else:
            sides[option] = r.integer(f"the {option}", 1)
    if element is None:
        r.fail("the IMAGE needs a FORMAT or a DATA_TYPE")
    for side in ("WIDTH", "HEIGHT", "DEPTH")[:axes]:
        if side not in sides:
            r.fail(f"the IMAGE needs a {side}")
    buffer = Buffer(name, element, levels=levels)
    buffer.extent = extent = (sides["WIDTH"], sides.get("HEIGHT", 1), sides.get("DEPTH", 1))
    _initialize(r, script, buffer, math.prod(extent))
    if samples > 1:
        script.reserve(buffer.data.size * (samples - 1))
        buffer.data = buffer.data.reshape(-1, element.size).repeat(samples, axis=0).reshape(-1)
        buffer.samples = samples
    script.shape(buffer, *extent)
    return buffer


def _initialize(r: Reader, script: Script, buffer: Buffer, count: int | None) -> None:
    element = buffer.element
    initializer = r.choice(_INITIALIZERS) if r.next else None
    if initializer == "DATA":
        _set_values(script, buffer, [r.number("a number or END") for _ in r.block("DATA")])
        if count not in (None, buffer.count):
            r.fail(f"the DATA makes {buffer.count} elements, expected {count}")
    elif initializer == "FILE":
        _load(r, script, buffer)
    else:
        script.grow(buffer, (count or 0) * element.size)
    if initializer == "FILL":
        value = r.number("the value to fill with")
        for column in element.columns(buffer.data):
            column[:] = to_scalars([value], column.dtype)
    elif initializer == "SERIES_FROM":
        if len(element.scalars) > 1:
            r.fail("SERIES_FROM needs a scalar type")
        start = r.number("the first value")
        r.expect("INC_BY")
        step = r.number("the increment")
        for column in element.columns(buffer.data):
            _fill_series(column, start, step)


def _fill_series(column: Array, start: Number, step: Number) -> None:
    if column.dtype.kind != "f":
        column[:], column[0] = to_scalars([step, start], column.dtype)
        np.cumsum(column, dtype=column.dtype, out=column)
        return
    for begin in range(0, len(column), 1 << 20):  # In pieces, since the sums are doubles.
        piece = column[begin : begin + (1 << 20)]
        with np.errstate(all="ignore"):
            sums = np.cumsum(np.append(float(start), np.full(len(piece), float(step))))
        piece[:], start = to_scalars(sums[:-1], column.dtype), sums[-1]


def _set_values(script: Script, buffer: Buffer, values: list[Number]) -> None:
    script.reserve(len(values) // len(buffer.element.scalars) * buffer.element.size)
    buffer.data = buffer.element.pack(values)


def _load(r: Reader, script: Script, buffer: Buffer) -> None:
    kind = r.choice(["TEXT", "BINARY", "PNG"]) if r.next in ("TEXT", "BINARY", "PNG") else "PNG"
    path, data = r.file()
    if kind == "TEXT":
        text, values = Reader(path, decode(path, data)), []
        while text.statement():
            values += text.numbers()
        _set_values(script, buffer, values)
    elif kind == "BINARY":
        if len(data) % buffer.element.size:
            r.fail(f"{path} has {len(data)} bytes, which are not whole elements of {buffer.element.size}")
        script.reserve(len(data))
        buffer.data = np.frombuffer(data, np.uint8).copy()
    else:
        pixels = decode_png(data, path)
        if [channel.bits for channel in buffer.format.channels] != [8] * 4:
            r.fail(f"a PNG fills four 8-bit channels, not {buffer.format.name}")
        script.shape(buffer, pixels.shape[1], pixels.shape[0])
        buffer.data[: pixels.size] = pixels.reshape(-1)


def parse_sampler(r: Reader) -> Sampler:
    members: dict[str, Any] = {"max_lod": 1.0}
    while r.next:
        option = r.choice(_SAMPLER_OPTIONS, "a SAMPLER option").lower()
        if option.endswith("filter"):
            members[option] = r.choice(get_args(Filter))
        elif option.startswith("address"):
            mode = r.choice([*get_args(AddressMode), "mirrored_clamp_to_edge"])
            members[option] = mode.replace("mirrored_clamp", "mirror_clamp")
        elif option == "border_color":
            members[option] = r.choice(_BORDERS).partition("_")[2]
        elif option.endswith("lod"):
            members[option] = r.real()
        elif option == "compare_op":
            members[option] = r.choice(get_args(CompareOp))
        elif option == "compare":
            switch(r)  # The instruction decides whether there is a comparison.
        else:
            members["unnormalized_coordinates"] = option == "unnormalized_coords"
    if members.get("unnormalized_coordinates"):
        members.update(min_lod=0.0, max_lod=0.0)
    if not members.get("min_lod", 0.0) <= members["max_lod"]:
        r.fail("MAX_LOD must be at least MIN_LOD")
    return Sampler(**members)
