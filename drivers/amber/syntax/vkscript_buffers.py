"""VkScript's commands that set and probe storage buffers, uniform buffers and push constants."""

import re
from typing import NamedTuple

import numpy as np

from drivers.amber import elements, model
from drivers.amber.elements import Element
from drivers.amber.model import Binding, Buffer, Pipeline, Script
from drivers.amber.reader import Number, Reader, Tolerance, to_number

_BYTES = elements.matrix(np.dtype("i1"))  # the element of a buffer that has been given no type yet
_KINDS = {"ssbo": "storage", "ubo": "uniform"}


class _Layout(NamedTuple):
    std140: bool
    row_major: bool = False


def read_values(r: Reader, element: Element) -> list[Number]:
    """The rest of the statement. A float that is written in hexadecimal is its bits."""
    words = r.rest()
    if not words:
        r.fail("expected a number, found the end of the line")
    values: list[Number] = []
    for index, word in enumerate(words):
        dtype, value = element.scalars[index % len(element.scalars)].dtype, to_number(word)
        if value is None:
            r.fail(f"expected a number, found {word[:60]!r}")
        if dtype.kind == "f" and word[:2] in ("0x", "0X"):
            if int(value) >> (8 * dtype.itemsize):
                r.fail(f"{word} has more bits than a {dtype}")
            value = float(np.array(value, f"u{dtype.itemsize}").view(dtype))
        elif dtype == np.float16:
            with np.errstate(over="ignore"):
                value = float(np.float16(value))  # To the nearest, where AmberScript rounds towards zero.
        values.append(value)
    return values


class BufferCommands:
    """`for_vkrunner` picks vkrunner's meaning where Amber's differs."""

    def __init__(self, r: Reader, script: Script, pipeline: Pipeline, for_vkrunner: bool) -> None:
        self.r = r
        self.script = script
        self.pipeline = pipeline
        self.for_vkrunner = for_vkrunner
        self.layouts = {"push": _Layout(False), "ssbo": _Layout(False), "ubo": _Layout(True)}
        self.counts: dict[Buffer, int] = {}  # from `ssbo N SIZE` for Amber, in elements of a type that comes later
        self.sizes: dict[Buffer, int] = {}  # in bytes

    def allocate(self) -> None:
        """Give each buffer its size, once all commands are known."""
        for buffer in self.script.buffers.values():
            self.script.grow(buffer, max(self.counts.get(buffer, 0) * buffer.element.size, self.sizes.get(buffer, 0)))

    def buffer_command(self, kind: str) -> model.Command | None:
        """What follows `ssbo` or `ubo`."""
        if self.accept_layout(kind):
            return None
        buffer = self.bound(kind)
        if self.r.accept("subdata"):
            return self.write(buffer, self.element(kind))
        size = self.r.integer("subdata, or a size")
        if self.for_vkrunner or kind == "ubo":
            self.reach(buffer, size)
        else:
            self.counts[buffer] = size
        return None

    def push(self) -> model.Command | None:
        if self.accept_layout("push"):
            return None
        self.pipeline.push_constants = self.pipeline.push_constants or self.new_buffer("push constants")
        return self.write(self.pipeline.push_constants, self.element("push"))

    def uniform(self) -> model.Command | None:
        """Piglit's spelling of `push` and `ubo`. Amber does not pad the elements of an array here."""
        if not self.r.accept("ubo"):
            return self.push()
        return self.write(self.bound("ubo"), self.element("ubo", pad_vectors=self.for_vkrunner))

    def probe(self, tolerances: list[Tolerance]) -> model.Command:
        r = self.r
        element = self.element("ssbo")
        buffer = self.bound("ssbo")
        offset = self.offset(buffer, element)
        comparison = r.choice(["==", "!=", "<", "<=", ">", ">=", "~="])
        is_float = element.scalars[0].dtype.kind == "f"
        if comparison != "~=" or (self.for_vkrunner and not is_float):
            tolerances = []
        values = read_values(r, element)
        return model.ExpectValues(r.line, buffer, element, offset, comparison.replace("~", "="), values, tolerances)

    def accept_layout(self, kind: str) -> bool:
        """What the command leaves unsaid goes back to its default."""
        if not self.r.accept("layout"):
            return False
        std140, row_major = kind == "ubo", False
        while self.r.next:
            word = self.r.choice(["std140", "std430", "row_major", "column_major"])
            if word.startswith("std"):
                std140 = word == "std140"
            else:
                row_major = word == "row_major"
        self.layouts[kind] = _Layout(std140, row_major)
        return True

    def element(self, kind: str, pad_vectors: bool = True) -> Element:
        name, layout = self.r.word("a type"), self.layouts[kind]
        return elements.glsl_type(name, layout.std140 and (pad_vectors or "mat" in name), layout.row_major)

    def new_buffer(self, name: str) -> Buffer:
        self.script.buffers[name] = Buffer(name, _BYTES)
        return self.script.buffers[name]

    def bound(self, kind: str) -> Buffer:
        """The buffer at the binding that the next word names, made on first use."""
        word = self.r.word("a binding")
        match = re.fullmatch(r"(?:([0-9]{1,9}):)?([0-9]{1,9})", word)
        if not match:
            self.r.fail(f"expected a binding such as 2 or 0:2, found {word!r}")
        place = int(match[1] or 0), int(match[2])
        name = f"{place[0]}:{place[1]}"
        if name not in self.script.buffers:
            self.pipeline.bindings[place] = [Binding(_KINDS[kind], self.new_buffer(name))]
        if self.pipeline.bindings[place][0].kind != _KINDS[kind]:
            self.r.fail(f"binding {name} is used both as a ubo and as an ssbo")
        return self.script.buffers[name]

    def offset(self, buffer: Buffer, element: Element) -> int:
        """Where a command's values start. The first command with a type gives the buffer that type."""
        if buffer.element is _BYTES:
            buffer.element = element
        offset, dtype = self.r.integer("a byte offset"), element.scalars[0].dtype
        if offset % dtype.itemsize:
            self.r.fail(f"the offset {offset} counts bytes, so for {dtype} it must be a multiple of {dtype.itemsize}")
        return offset

    def write(self, buffer: Buffer, element: Element) -> model.Command:
        offset = self.offset(buffer, element)
        values = read_values(self.r, element)
        data = element.pack(values)
        written = data[: element.extent(len(values))]
        self.reach(buffer, offset + (written if self.for_vkrunner else data).size)
        return model.Write(self.r.line, buffer, offset, written)

    def reach(self, buffer: Buffer, size: int) -> None:
        self.sizes[buffer] = max(self.sizes.get(buffer, 0), size)
