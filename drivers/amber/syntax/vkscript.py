"""VkScript: sections in brackets, and one pipeline whose state the test section changes as it goes.

It is vkrunner's format, of which Amber reads a part. Where the two differ, the file's suffix tells which is meant.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import Field, fields, replace
from typing import Any, get_args

import numpy as np

from drivers.amber import elements, model
from drivers.amber.elements import Element
from drivers.amber.model import Attached, Binding, Buffer, Grid, Pipeline, Script, Shader, VertexData
from drivers.amber.reader import Number, Reader, Tolerance, to_number
from drivers.amber.requirements import checked_name
from drivers.amber.syntax.pipeline_syntax import STAGES, blend_op
from drivers.amber.syntax.vkscript_buffers import BufferCommands, read_values
from drivers.formats import Format, parse_format
from drivers.state import State, Stencil

SECTION = re.compile(r"\s*\[([a-zA-Z][a-zA-Z ]*)\]\s*(?:#.*)?")

_SHADER = re.compile(r"(.+) shader(| spirv| spirv hex| binary| passthrough)")
_LANGUAGES = {"": "GLSL", " spirv": "SPIRV-ASM", " spirv hex": "SPIRV-HEX", " binary": "SPIRV-WORDS"}
_GL_TOPOLOGIES = {"points": "point_list", "lines": "line_list", "triangles": "triangle_list", "patches": "patch_list"}
_GL_TYPES = {"byte": "i1", "ubyte": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_GL_TYPES |= {"half": "f2", "float": "f4", "double": "f8"}
_ENUM_PREFIX = re.compile(r"^vk_(\w+?_op|blend_factor|primitive_topology|polygon_mode|front_face)_|_ext$")
_VKRUNNER_TOLERANCE = Tolerance(0.01, percent=False)
_SUBGROUP_SIZES = [str(1 << shift) for shift in range(8)]

# The items of a cooperative_matrix line: the member of VkCooperativeMatrixPropertiesKHR, and the value of each word.
_COMPONENT_TYPES = {"float16": 0, "float32": 1, "float64": 2, "bfloat16": 1000141000}
_COMPONENT_TYPES |= {f"sint{8 << n}": 3 + n for n in range(4)} | {f"uint{8 << n}": 7 + n for n in range(4)}
_COMPONENT_TYPES |= {f"{name.removeprefix('s')}_t": value for name, value in _COMPONENT_TYPES.items()}
_COMPONENT_TYPES |= {"float": 1, "double": 2, "int": 5, "uint": 9}
_MATRIX_ITEMS: dict[str, tuple[str, dict[str, int] | None]] = {
    **{name: (f"{name.upper()}Size", None) for name in "mnk"},
    **{name: (f"{name.title()}Type", _COMPONENT_TYPES) for name in ("a", "b", "c", "result")},
    "saturating_accumulation": ("saturatingAccumulation", {"false": 0, "true": 1}),
    "scope": ("scope", {"device": 1, "workgroup": 2, "subgroup": 3, "queue_family": 5}),
}


def _camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


# Each pipeline setting under its name in Vulkan's structs: the face that it belongs to, and our field.
_SETTINGS = {
    _camel_case(member.name) + "Enable" * (member.type is bool): ("", member)
    for member in fields(State)
    if member.type in (bool, int, float) or isinstance(member.default, str)
}
_SETTINGS["logicOpEnable"] = _SETTINGS.pop("logicEnable")
_SETTINGS |= {
    f"{face}.{_camel_case(member.name)}": (face, member) for face in ("front", "back") for member in fields(Stencil)
}


def parse_vkscript(r: Reader, replacements: Mapping[str, object]) -> Script:
    _join_long_lines(r.lines)
    return _Parser(r, replacements).parse()


def _join_long_lines(lines: list[str]) -> None:
    """A line that ends in a backslash takes the next. Blank lines fill in, so that the others keep their numbers."""
    parts: list[str] = []
    for index, line in enumerate(lines):
        if line.endswith("\\") and index + 1 < len(lines):
            parts.append(line[:-1])
        elif parts:
            lines[index - len(parts) : index + 1] = ["".join([*parts, line]), *[""] * len(parts)]
            parts = []


class _Parser:
    def __init__(self, r: Reader, replacements: Mapping[str, object]) -> None:
        self.r = r
        self.replacements = replacements
        self.script = Script(r.path)
        self.pipeline = Pipeline("test")
        self.framebuffer = self.script.default_target("framebuffer", parse_format("B8G8R8A8_UNORM"))
        self.pipeline.colors[0] = Binding("color", self.framebuffer)
        self.for_vkrunner = r.path.lower().endswith("shader_test")
        self.tolerances = [_VKRUNNER_TOLERANCE] if self.for_vkrunner else []
        self.buffers = BufferCommands(r, self.script, self.pipeline, self.for_vkrunner)
        self.subgroup_size: int | None = None
        self.unflushed: list[model.Command] = []  # vkrunner runs these only at the next probe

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
            if self.replacements and not name.endswith(" shader"):  # This is vkrunner's -D. In GLSL they are macros.
                lines[start:end] = [re.sub(r"\w+", self.replacement, line) for line in lines[start:end]]
            self.section(name)
            r.finish()
        self.buffers.allocate()
        if version := self.script.vulkan_version:
            for shader in self.script.shaders.values():
                shader.target = f"vulkan{version[0]}.{version[1]}" if version > (1, 0) else None
        for target in filter(None, [self.framebuffer, self.pipeline.depth_stencil]):
            self.script.shape(target, *self.pipeline.size)
        return self.script

    def replacement(self, word: re.Match[str]) -> str:
        return str(self.replacements.get(word[0], word[0]))

    def section(self, name: str) -> None:
        r = self.r
        shader = _SHADER.fullmatch(name)
        if shader and (stage := STAGES.get(shader[1].replace(" ", "_"))):
            self.shader(shader[1], stage, shader[2])
        elif name == "require":
            for _ in self.statements():
                self.requirement()
        elif name == "vertex data":
            self.vertex_data()
        elif name == "indices":
            values = [value for _ in self.statements() for value in r.numbers()]
            # vkrunner's have 16 bits, so there 65535 restarts a primitive.
            is_short = self.for_vkrunner and max(values, default=0) <= 0xFFFF
            element = elements.glsl_type("uint16_t" if is_short else "uint")
            self.pipeline.indices = self.new_buffer("indices", element, values)
        elif name == "test":
            self.test()
        elif name == "" and r.statement():
            r.fail(f"expected a section such as [test], or #!amber on the first line; found {r.found}")
        elif name not in ("", "comment"):
            r.fail(f"unknown section [{name}]")

    def shader(self, name: str, stage: str, form: str) -> None:
        r, earlier = self.r, self.script.shaders.get(stage)
        if form == " passthrough" and stage != "vertex":
            r.fail("only a vertex shader can be a passthrough")
        source = model.PASSTHROUGH if form == " passthrough" else "\n".join(r.lines[r.line : r.end])
        language = _LANGUAGES.get(form, "SPIRV-ASM")
        if earlier is None:
            self.script.shaders[stage] = Shader(name, stage, language, source, r.path, r.line)
            self.pipeline.shaders[stage] = Attached(self.script.shaders[stage])
        elif earlier.language == language == "GLSL":
            earlier.linked += ("\n" * (r.line - earlier.line) + source,)  # Its lines count from the first section's.
        else:
            r.fail(f"this is a second {name} shader, and only GLSL sections are linked")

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
        elif word == "vulkan":
            version = re.fullmatch(r"([0-9]{1,3})(?:\.([0-9]{1,3}))?(?:\.[0-9]+)?", r.word("a version"))
            if not version:
                r.fail("expected a version such as 1.2 or 1.3.250")
            self.script.vulkan_version = max((int(version[1]), int(version[2] or 0)), (1, 0))
        elif word == "subgroup_size":
            self.subgroup_size = int(r.choice(_SUBGROUP_SIZES, "a power of two up to 128"))
            self.script.requirements.append("subgroupSizeControl")
        elif word == "cooperative_matrix":
            self.script.matrices.append(dict(map(self.matrix_item, r.rest())))
            self.script.requirements += ["VK_KHR_cooperative_matrix", "cooperativeMatrix"]
        elif word != "VK_KHR_get_physical_device_properties2":  # the one instance extension that Amber lists here
            self.script.requirements.append(checked_name(word))

    def matrix_item(self, item: str) -> tuple[str, int]:
        name, _, word = item.partition("=")
        if name not in _MATRIX_ITEMS:
            self.r.fail(f"expected one of {'=, '.join(_MATRIX_ITEMS)}=, found {item!r}")
        member, words = _MATRIX_ITEMS[name]
        value = to_number(word) if words is None else words.get(word)
        if not isinstance(value, int):
            self.r.fail(f"expected {', '.join(words or ['a size'])} after {name}=, found {word!r}")
        return member, value

    def vertex_data(self) -> None:
        r = self.r
        columns = [self.attribute(word) for word in r.rest()] if r.statement() else []
        parts = [elements.texel(format) for _, format in columns]
        if not parts:
            return
        row = elements.struct([(part, None) for part in parts], None, False)
        values = []
        for _ in self.statements():
            numbers = read_values(r, row)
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
            "push": self.buffers.push,
            "ssbo": lambda: self.buffers.buffer_command("ssbo"),
            "tolerance": self.tolerance,
            "ubo": lambda: self.buffers.buffer_command("ubo"),
            "uniform": self.buffers.uniform,
        }
        keywords = {*commands, *_SETTINGS, "vertex", "fragment", "geometry", "tessellation"}
        for _ in self.statements():
            keyword = r.choice(keywords, "a test command")
            if keyword in _SETTINGS:
                self.setting(keyword)
            elif keyword not in commands or r.next == "entrypoint":
                self.entry_point(keyword)
            elif command := commands[keyword]():
                self.add(command)
        self.flush()

    def add(self, command: model.Command) -> None:
        """vkrunner writes a buffer at once, and runs the commands before that only when a probe needs their results."""
        if (
            self.for_vkrunner
            and isinstance(command, model.Write)
            and command.buffer is not self.pipeline.push_constants
        ):
            self.script.commands.append(command)
        else:
            self.unflushed.append(command)
        if isinstance(command, model.ExpectValues | model.ExpectPixels):
            self.flush()

    def flush(self) -> None:
        self.script.commands += self.unflushed
        self.unflushed = []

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
        if member.type in (int, float):
            value = r.integer("a value") if member.type is int else r.real()
        elif r.at_number:
            value = self.numbered(member)
        elif member.type is bool:
            value = r.choice(["true", "false", "TRUE", "FALSE", "True", "False"], "true or false").lower() == "true"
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

    def numbered(self, member: Field[Any]) -> object:
        """A setting that is given as Vulkan's number. The choices of `State` are in Vulkan's order."""
        if member.name == "color_write_mask":
            mask = self.r.integer("a mask", 0, 15)
            return "".join(letter for bit, letter in enumerate("rgba") if mask & (1 << bit))
        choices = (False, True) if member.type is bool else get_args(member.type)
        return choices[self.r.integer("a value", 0, len(choices) - 1)]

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
        shader = self.attached("compute")._replace(subgroup_size=self.subgroup_size)
        return model.Dispatch(self.r.line, self.pipeline, shader, groups)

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

    def relative(self) -> model.Command:
        self.r.expect("probe")
        return self.probe(relative=True)

    def probe(self, relative: bool) -> model.Command:
        r = self.r
        if not relative and r.accept("ssbo"):
            return self.buffers.probe(self.tolerances)
        whole = r.accept("all")
        numbers = 0 if whole else 4 if r.accept("rect") else 2
        components = len(r.choice(["rgb", "rgba"]))
        rectangle = [r.real("a coordinate") for _ in range(numbers)] or [0.0, 0.0, 1.0, 1.0]
        color = [r.real("a colour component") for _ in range(components)]
        return model.ExpectPixels(r.line, self.framebuffer, rectangle, relative or whole, color, self.tolerances)
