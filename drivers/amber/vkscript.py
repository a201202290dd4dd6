"""VkScript: sections in brackets, and one pipeline whose state the test section changes as it goes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any, get_args

import numpy as np

from drivers.amber import elements, model
from drivers.amber.elements import Element
from drivers.amber.model import Attached, Binding, Buffer, Grid, Pipeline, Script, Shader, VertexData
from drivers.amber.pipeline_syntax import STAGES, blend_op
from drivers.amber.reader import Number, Reader, Tolerance
from drivers.formats import Format, parse_format
from drivers.state import State, Stencil

SECTION = re.compile(r"\s*\[([a-zA-Z][a-zA-Z ]*)\]\s*(?:#.*)?")

_SHADER = re.compile(r"(.+) shader(| spirv| spirv hex| passthrough)")
_LANGUAGES = {"": "GLSL", " spirv": "SPIRV-ASM", " spirv hex": "SPIRV-HEX", " passthrough": "SPIRV-ASM"}
_GL_TOPOLOGIES = {"points": "point_list", "lines": "line_list", "triangles": "triangle_list", "patches": "patch_list"}
_GL_TYPES = {"byte": "i1", "ubyte": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_GL_TYPES |= {"half": "f2", "float": "f4", "double": "f8"}
_ENUM_PREFIX = re.compile(r"^vk_(\w+?_op|blend_factor|primitive_topology|polygon_mode|front_face)_|_ext$")
_BYTES = elements.matrix(np.dtype("i1"))


def _camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


# Each pipeline setting under its name in Vulkan's structs: the face that it belongs to, and our field.
_SETTINGS = {
    _camel_case(member.name) + "Enable" * (member.type is bool): ("", member)
    for member in fields(State)
    if member.type in (bool, float) or isinstance(member.default, str)
}
_SETTINGS["logicOpEnable"] = _SETTINGS.pop("logicEnable")
_SETTINGS |= {
    f"{face}.{_camel_case(member.name)}": (face, member) for face in ("front", "back") for member in fields(Stencil)
}


def parse_vkscript(r: Reader) -> Script:
    return _Parser(r).parse()


class _Parser:
    def __init__(self, r: Reader) -> None:
        self.r = r
        self.script = Script(r.path)
        self.pipeline = Pipeline("test")
        self.framebuffer = self.script.default_target("framebuffer", parse_format("B8G8R8A8_UNORM"))
        self.pipeline.colors[0] = Binding("color", self.framebuffer)
        self.tolerances: list[Tolerance] = []
        self.counts: dict[Buffer, int] = {}  # from `ssbo N SIZE`, in elements of a type that comes later
        self.sizes: dict[Buffer, int] = {}  # the bytes that commands write

    def parse(self) -> Script:
        r, lines = self.r, self.r.lines
        starts = [index for index, line in enumerate(lines) if SECTION.fullmatch(line)]
        sections = [
            (" ".join(SECTION.sub(r"\1", lines[start], 1).lower().split()), start + 1, end)
            for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
        ]
        # The test comes last, since it uses the others. The reader sees one section at a time.
        for name, start, end in sorted([("", 0, starts[0]), *sections], key=lambda section: section[0] == "test"):
            r.line, r.end = start, end
            self.section(name)
            r.finish()
        for buffer in self.script.buffers.values():
            self.script.grow(buffer, max(self.counts.get(buffer, 0) * buffer.element.size, self.sizes.get(buffer, 0)))
        for target in filter(None, [self.framebuffer, self.pipeline.depth_stencil]):
            self.script.shape(target, *self.pipeline.size)
        return self.script

    def section(self, name: str) -> None:
        r = self.r
        shader = _SHADER.fullmatch(name)
        if shader and (stage := STAGES.get(shader[1].replace(" ", "_"))):
            source = model.PASSTHROUGH if shader[2] == " passthrough" else "\n".join(r.lines[r.line : r.end])
            if stage in self.pipeline.shaders or (shader[2] == " passthrough" and stage != "vertex"):
                r.fail(f"[{name}] is a second {shader[1]} shader, or passes through a stage other than vertex")
            self.script.shaders[stage] = Shader(shader[1], stage, _LANGUAGES[shader[2]], source, r.path, r.line)
            self.pipeline.shaders[stage] = Attached(self.script.shaders[stage])
        elif name == "require":
            for _ in self.statements():
                self.requirement()
        elif name == "vertex data":
            self.vertex_data()
        elif name == "indices":
            values = [value for _ in self.statements() for value in r.numbers()]
            self.pipeline.indices = self.new_buffer("indices", elements.glsl_type("uint"), values)
        elif name == "test":
            self.test()
        elif name == "" and r.statement():
            r.fail(f"expected a section such as [test], or #!amber on the first line; found {r.found}")
        elif name not in ("", "comment"):
            r.fail(f"unknown section [{name}]")

    def statements(self) -> Iterator[bool]:
        return iter(self.r.statement, False)

    def new_buffer(self, name: str, element: Element, values: list[Number]) -> Buffer:
        self.script.buffers[name] = Buffer(name, element, element.pack(values))
        return self.script.buffers[name]

    def requirement(self) -> None:
        r = self.r
        word = r.word("a requirement")
        if word == "framebuffer":
            self.framebuffer.element = elements.texel(parse_format(r.word("a format")))
        elif word == "depthstencil":
            self.pipeline.depth_stencil = self.script.default_target("depth_buffer", parse_format(r.word("a format")))
        elif word == "fbsize":
            width, height = (r.integer(side, 1, model.MAX_FRAMEBUFFER_SIDE) for side in ("a width", "a height"))
            self.pipeline.size = (width, height)
        elif word == "fence_timeout":
            r.integer("milliseconds")
        elif word != "VK_KHR_get_physical_device_properties2":  # the one instance extension that Amber lists here
            self.script.requirements.append(word)

    def vertex_data(self) -> None:
        r = self.r
        columns = [self.attribute(word) for word in r.rest()] if r.statement() else []
        parts = [elements.texel(format) for _, format in columns]
        if not parts:
            return
        row = elements.struct([(part, None) for part in parts], None, False)
        values = []
        for _ in self.statements():
            numbers = r.numbers()
            if len(numbers) != len(row.scalars):
                r.fail(f"the row has {len(numbers)} values, and the header asks for {len(row.scalars)}")
            values += numbers
        buffer, first = self.new_buffer("vertex data", row, values), 0
        for (location, format), part in zip(columns, parts, strict=True):
            self.pipeline.vertex_data[location] = VertexData(buffer, format, row.scalars[first].offset, row.size)
            first += len(part.scalars)

    def attribute(self, header: str) -> tuple[int, Format]:
        match = re.fullmatch(rf"([0-9]{{1,9}})/(?:({'|'.join(_GL_TYPES)})/)?(\w+)", header)
        if not match:
            self.r.fail(f"expected a header such as 0/R32G32_SFLOAT or 0/float/vec2, found {header!r}")
        if not match[2]:
            return int(match[1]), parse_format(match[3])
        seen = elements.glsl_type(match[3]).scalars
        name = Buffer(header, elements.matrix(np.dtype(_GL_TYPES[match[2]]), len(seen[:4]))).format.name
        return int(match[1]), parse_format(name.replace("INT", "NORM") if seen[0].dtype.kind == "f" else name)

    def test(self) -> None:
        r = self.r
        commands: dict[str, Callable[[], model.Command | None]] = {
            "clear": self.clear,
            "compute": self.compute,
            "draw": self.draw,
            "patch": self.patch,
            "probe": lambda: self.probe(relative=False),
            "relative": self.relative,
            "ssbo": self.ssbo,
            "tolerance": self.tolerance,
            "uniform": self.uniform,
        }
        keywords = {*commands, *_SETTINGS, "vertex", "fragment", "geometry", "tessellation"}
        for _ in self.statements():
            keyword = r.choice(keywords, "a test command")
            if keyword in _SETTINGS:
                self.setting(keyword)
            elif keyword not in commands or r.next == "entrypoint":
                self.entry_point(keyword)
            elif command := commands[keyword]():
                self.script.commands.append(command)

    def entry_point(self, stage: str) -> None:
        r, shaders = self.r, self.pipeline.shaders
        if stage == "tessellation":
            stage += "_" + r.choice(["control", "evaluation"])
        r.expect("entrypoint")
        attached = self.attached(STAGES.get(stage, stage))
        shaders[attached.shader.stage] = attached._replace(entry_point=r.word("the entry point's name"))

    def attached(self, stage: str) -> Attached:
        return self.pipeline.shaders.get(stage) or self.r.fail(f"the script has no {stage} shader")

    def setting(self, keyword: str) -> None:
        r, state = self.r, self.pipeline.state
        face, member = _SETTINGS[keyword]
        value: Any
        if member.type is bool:
            value = r.choice(["true", "false", "TRUE", "FALSE", "True", "False"], "true or false").lower() == "true"
        elif member.type in (int, float):
            value = r.integer("a value") if member.type is int else r.real()
        elif member.name == "color_write_mask":
            value = "".join(flag[0] for flag in self.flags("VK_COLOR_COMPONENT_", ["r_bit", "g_bit", "b_bit", "a_bit"]))
        elif member.name == "cull_mode":
            named = "".join(self.flags("VK_CULL_MODE_", ["none", "front_bit", "back_bit", "front_and_back"]))
            value = "_and_".join(side for side in ("front", "back") if side in named) or "none"
        else:
            value = _ENUM_PREFIX.sub("", r.word(f"one of {', '.join(get_args(member.type))}").lower())
            value = blend_op(value) if member.name.endswith("blend_op") else value
        change = {member.name: value}
        self.pipeline.state = replace(state, **{face: replace(getattr(state, face), **change)} if face else change)

    def flags(self, prefix: str, names: list[str]) -> list[str]:
        words = " ".join(self.r.rest()).replace("|", " ").split()
        flags = [word.removeprefix(prefix).lower() for word in words if word != "0"]
        if not words or not set(flags) <= set(names):
            self.r.fail(f"expected {' | '.join(prefix + name.upper() for name in names)}")
        return flags

    def patch(self) -> None:
        self.r.expect("parameter")
        self.pipeline.state = replace(self.pipeline.state, patch_control_points=self.r.keyed("vertices"))

    def tolerance(self) -> None:
        self.tolerances = self.r.tolerances()

    def clear(self) -> model.Command:
        r = self.r
        if not r.next:
            return model.Clear(r.line, self.pipeline)
        aspect = r.choice(["color", "depth", "stencil"])
        if aspect == "color":
            return model.SetClear(r.line, self.pipeline, aspect, [r.real() for _ in range(4)])
        return model.SetClear(r.line, self.pipeline, aspect, r.real() if aspect == "depth" else r.integer("a value"))

    def compute(self) -> model.Command:
        groups = [self.r.integer("a number of workgroups") for _ in range(3)]
        return model.Dispatch(self.r.line, self.pipeline, self.attached("compute"), groups)

    def draw(self) -> model.Command:
        r = self.r
        self.attached("vertex")
        shaders = {stage: attached for stage, attached in self.pipeline.shaders.items() if stage != "compute"}
        draw = model.Draw(r.line, self.pipeline, shaders, self.pipeline.state)
        rectangle = r.choice(["rect", "arrays"]) == "rect"
        modifiers = set()
        while r.next in (("ortho", "patch") if rectangle else ("indexed", "instanced")):
            modifiers.add(r.word("a modifier"))
        if rectangle:
            draw.grid = Grid([r.real() for _ in range(4)], in_pixels="ortho" in modifiers)
            topology: Any = "patch_list" if "patch" in modifiers else "triangle_strip"
            draw.state = replace(draw.state, topology=topology, patch_control_points=4)
            return draw
        name, adjacency, _ = (
            r.word("a topology").lower().removeprefix("gl_").replace("_with", "").partition("_adjacency")
        )
        topology = _GL_TOPOLOGIES.get(name, name) + "_with_adjacency" * bool(adjacency)
        draw.state = replace(draw.state, topology=topology)
        draw.first, draw.count = r.integer("the first vertex"), r.integer("a number of vertices")
        draw.instances = r.integer("a number of instances") if r.next else 1
        draw.indexed = "indexed" in modifiers
        return draw

    def bound(self, kind: str) -> Buffer:
        """The buffer at the binding that the next word names, made on first use."""
        word = self.r.word("a binding")
        match = re.fullmatch(r"(?:([0-9]{1,9}):)?([0-9]{1,9})", word)
        if not match:
            self.r.fail(f"expected a binding such as 2 or 0:2, found {word!r}")
        place = int(match[1] or 0), int(match[2])
        name = f"{place[0]}:{place[1]}"
        if name not in self.script.buffers:
            self.pipeline.bindings[place] = [Binding(kind, self.new_buffer(name, _BYTES, []))]
        return self.script.buffers[name]

    def type_for(self, buffer: Buffer, element: Element) -> Element:
        if buffer.element is _BYTES:
            buffer.element = element
        return element

    def write(self, buffer: Buffer, std140: bool = False) -> model.Command:
        r = self.r
        element = self.type_for(buffer, elements.glsl_type(r.word("a type"), std140))
        offset, values = r.integer("a byte offset"), r.numbers()
        data = element.pack(values)
        self.sizes[buffer] = max(self.sizes.get(buffer, 0), offset + data.size)
        return model.Write(r.line, buffer, offset, data[: element.extent(len(values))])

    def ssbo(self) -> model.Command | None:
        buffer = self.bound("storage")
        if self.r.accept("subdata"):
            return self.write(buffer)
        self.counts[buffer] = self.r.integer("subdata, or a size")
        return None

    def uniform(self) -> model.Command:
        if self.r.accept("ubo"):
            return self.write(self.bound("uniform"), std140=True)
        self.pipeline.push_constants = self.pipeline.push_constants or self.new_buffer("push constants", _BYTES, [])
        return self.write(self.pipeline.push_constants)

    def relative(self) -> model.Command:
        self.r.expect("probe")
        return self.probe(relative=True)

    def probe(self, relative: bool) -> model.Command:
        r = self.r
        if not relative and r.accept("ssbo"):
            element = elements.glsl_type(r.word("a type"))
            buffer, offset = self.bound("storage"), r.integer("a byte offset")
            comparison = r.choice(["==", "!=", "<", "<=", ">", ">=", "~="])
            tolerances = self.tolerances if comparison == "~=" else []
            self.type_for(buffer, element)
            return model.ExpectValues(
                r.line, buffer, element, offset, comparison.replace("~", "="), r.numbers(), tolerances
            )
        whole = r.accept("all")
        numbers = 0 if whole else 4 if r.accept("rect") else 2
        components = len(r.choice(["rgb", "rgba"]))
        rectangle = [r.real("a coordinate") for _ in range(numbers)] or [0.0, 0.0, 1.0, 1.0]
        color = [r.real("a colour component") for _ in range(components)]
        return model.ExpectPixels(r.line, self.framebuffer, rectangle, relative or whole, color, self.tolerances)
