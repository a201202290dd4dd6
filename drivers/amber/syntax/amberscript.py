"""AmberScript's top level and its commands."""

import posixpath
import re
from collections.abc import Callable, Container
from dataclasses import replace
from typing import Any, get_args

from drivers.amber import model
from drivers.amber.model import Buffer, Command, Grid, Pipeline, Script, Shader
from drivers.amber.reader import MAX_FILE_BYTES, Reader, decode
from drivers.amber.requirements import checked_name
from drivers.amber.shaders import spirv_version
from drivers.amber.syntax import buffer_syntax
from drivers.amber.syntax.pipeline_syntax import STAGES, PipelineSyntax, named
from drivers.amber.syntax.ray_syntax import RAY_KEYWORDS, RayPipelineSyntax, parse_structure, parse_trace
from drivers.errors import Unsupported
from drivers.resources import Sampler
from drivers.state import Topology

MAX_REPEAT = 100_000

_LANGUAGES = ["GLSL", "HLSL", "SPIRV-ASM", "SPIRV-HEX", "SPIRV-BIN", "OPENCL-C"]
_COMPARISONS = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
_DRAW_OPTIONS = {
    "START_IDX": "first",
    "COUNT": "count",
    "START_INSTANCE": "first_instance",
    "INSTANCE_COUNT": "instances",
}
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)
_MAX_INCLUDE_DEPTH = 16
_INCLUDE_COST = 1024  # so that many small includes reach the limit on size too


def parse_amberscript(r: Reader) -> Script:
    return _Parser(r).parse()


class _Parser:
    def __init__(self, r: Reader) -> None:
        self.r = r
        self.script = Script(r.path)
        self.pipelines: dict[str, Pipeline] = {}
        self.samplers: dict[str, Sampler] = {}
        self.structs: buffer_syntax.Structs = {}
        self.virtual_files: dict[str, tuple[str, int]] = {}
        self.pasted = 0
        self.commands: dict[str, Callable[[int], Command]] = {
            "CLEAR": lambda line: model.Clear(line, self.graphics_pipeline()),
            "CLEAR_COLOR": lambda line: model.SetClear(line, self.graphics_pipeline(), "color", self.color(4)),
            "CLEAR_DEPTH": lambda line: model.SetClear(line, self.graphics_pipeline(), "depth", r.real()),
            "CLEAR_STENCIL": lambda line: model.SetClear(line, self.graphics_pipeline(), "stencil", self.byte()),
            "COPY": self.copy,
            "EXPECT": self.expect,
            "RUN": self.run,
        }

    def parse(self) -> Script:
        r, script = self.r, self.script
        declarations: dict[str, Callable[[], None]] = {
            "ACCELERATION_STRUCTURE": lambda: parse_structure(r, script),
            "BUFFER": lambda: self.buffer_declaration(buffer_syntax.parse_buffer),
            "DERIVE_PIPELINE": self.derived_pipeline,
            "DEVICE_EXTENSION": self.requirement,
            "DEVICE_FEATURE": self.requirement,
            "DEVICE_PROPERTY": self.requirement,
            "IMAGE": lambda: self.buffer_declaration(buffer_syntax.parse_image),
            "INSTANCE_EXTENSION": self.instance_extension,
            "PIPELINE": self.pipeline,
            "REPEAT": self.repeat,
            "SAMPLER": self.sampler,
            "SET": self.engine_data,
            "SHADER": self.shader,
            "STRUCT": self.struct,
            "VIRTUAL_FILE": self.virtual_file,
        }
        keywords = {*declarations, *self.commands}
        while r.statement():
            keyword = r.choice(keywords, "a declaration or command")
            if keyword in declarations:
                declarations[keyword]()
            else:
                script.commands.append(self.commands[keyword](r.line))
        return script

    def new_name(self, taken: Container[str], kind: str) -> str:
        name = self.r.word(f"the name of the {kind}")
        if name in taken:
            self.r.fail(f"there is already a {kind} named {name}")
        return name

    def requirement(self) -> None:
        self.script.requirements.append(checked_name(self.r.word("the name of a feature or extension")))

    def instance_extension(self) -> None:
        checked_name(self.r.word("the name of an extension"))  # No shader can see one.

    def engine_data(self) -> None:
        self.r.expect("ENGINE_DATA")
        self.r.keyed("fence_timeout_ms")  # The simulator's step limit does this job.

    def buffer_declaration(self, parse: Callable[[Reader, Script, str, buffer_syntax.Structs], Buffer]) -> None:
        name = self.new_name(self.script.buffers, "buffer")
        self.script.buffers[name] = parse(self.r, self.script, name, self.structs)

    def struct(self) -> None:
        name = self.new_name(self.structs, "struct")
        self.structs[name] = buffer_syntax.parse_struct(self.r, self.structs)

    def sampler(self) -> None:
        name = self.new_name(self.samplers, "sampler")
        self.samplers[name] = buffer_syntax.parse_sampler(self.r)

    def virtual_file(self) -> None:
        name, line = posixpath.normpath(self.new_name(self.virtual_files, "virtual file")), self.r.line
        self.virtual_files[name] = self.r.text_block("VIRTUAL_FILE"), line

    def shader(self) -> None:
        r = self.r
        stages = STAGES | RAY_KEYWORDS | {"multi": "multi"}
        stage = stages[r.choice(stages, "a shader type such as compute")]
        name = self.new_name(self.script.shaders, "shader")
        language = r.choice(_LANGUAGES + ["PASSTHROUGH"] * (stage == "vertex"))
        shader = self.script.shaders[name] = Shader(name, stage, language, "", r.path, r.line)
        if language == "OPENCL-C":
            raise Unsupported("OPENCL-C shaders need clspv, which is not run")
        if stage == "multi" and not language.startswith("SPIRV"):
            r.fail(f"a multi shader is SPIR-V, not {language}")
        if r.accept("TARGET_ENV"):
            shader.target = r.word("a target such as spv1.3")
            spirv_version(shader.target)
        path = ""
        if language == "PASSTHROUGH":
            shader.language, shader.source = "SPIRV-ASM", model.PASSTHROUGH
        elif language == "SPIRV-BIN" or r.next == "FILE":
            r.expect("FILE")
            (shader.path, data), shader.line = r.file(), 0
            shader.source = data if language == "SPIRV-BIN" else decode(shader.path, data)
        elif r.accept("VIRTUAL_FILE"):
            path = posixpath.normpath(r.word("the path of a virtual file"))
            shader.source, shader.line = self.virtual_files.get(path) or r.fail(f"there is no VIRTUAL_FILE {path}")
        else:
            shader.source = r.text_block(f"SHADER {name}")
        if language == "HLSL":
            shader.source = self.with_includes(str(shader.source), path)

    def with_includes(self, source: str, path: str, depth: int = 0) -> str:
        """glslang knows only real files, so virtual ones are pasted in. One beside the includer comes first."""

        def paste(match: re.Match[str]) -> str:
            names = [posixpath.normpath(posixpath.join(folder, match[1])) for folder in (posixpath.dirname(path), "")]
            name = next((name for name in names if name in self.virtual_files), None)
            if name is None:
                return match[0]
            self.pasted += len(self.virtual_files[name][0]) + _INCLUDE_COST
            if depth == _MAX_INCLUDE_DEPTH or self.pasted > MAX_FILE_BYTES:
                self.r.fail(f"the includes nest more than {_MAX_INCLUDE_DEPTH} deep, or are too large")
            return self.with_includes(self.virtual_files[name][0], name, depth + 1)

        return _INCLUDE.sub(paste, source)

    def pipeline(self) -> None:
        kind = self.r.choice(["compute", "graphics", "raytracing", "ray_tracing"])
        self.pipeline_body(Pipeline(self.new_name(self.pipelines, "pipeline"), kind=kind.replace("_", "")))

    def derived_pipeline(self) -> None:
        name = self.new_name(self.pipelines, "pipeline")
        self.r.expect("FROM")
        parent = named(self.r, self.pipelines, "pipeline")
        tables: dict[str, Any] = {key: own.copy() for key, own in vars(parent).items() if isinstance(own, dict | list)}
        self.pipeline_body(replace(parent, name=name, **tables))

    def pipeline_body(self, pipeline: Pipeline) -> None:
        self.r.finish()
        if pipeline.kind == "raytracing":
            RayPipelineSyntax(self.r, self.script, self.samplers, pipeline).parse_rays(self.pipelines)
        else:
            PipelineSyntax(self.r, self.script, self.samplers, pipeline).parse()
        self.pipelines[pipeline.name] = pipeline

    def repeat(self) -> None:
        r = self.r
        repeat = model.Repeat(r.line, r.integer("a count", 1, MAX_REPEAT), [])
        for _ in r.block("REPEAT"):
            repeat.commands.append(self.commands[r.choice(self.commands, "a command or END")](r.line))
        self.script.commands.append(repeat)

    def graphics_pipeline(self) -> Pipeline:
        pipeline = named(self.r, self.pipelines, "pipeline")
        if pipeline.kind != "graphics":
            self.r.fail(f"{pipeline.name} is a {pipeline.kind} pipeline, and this needs a graphics one")
        return pipeline

    def buffer(self) -> Buffer:
        return named(self.r, self.script.buffers, "buffer")

    def byte(self) -> int:
        return self.r.integer("a value", 0, 255)

    def color(self, components: int) -> list[float]:
        return [self.byte() / 255 for _ in range(components)]

    def copy(self, line: int) -> Command:
        source = self.buffer()
        self.r.expect("TO")
        target = self.buffer()
        if not target.data.size:
            target.extent = source.extent if target.element.size == source.element.size else None
            self.script.grow(target, source.contents.size * target.samples)
        return model.Copy(line, source, target)

    def run(self, line: int) -> Command:
        r = self.r
        r.accept("TIMED_EXECUTION")
        pipeline = named(r, self.pipelines, "pipeline")
        if pipeline.kind == "raytracing":
            return parse_trace(r, line, pipeline)
        if pipeline.kind == "compute":
            groups = [r.integer("a number of workgroups") for _ in range(3)]
            return model.Dispatch(line, pipeline, pipeline.shaders["compute"], groups)
        form = r.choice(["DRAW_RECT", "DRAW_GRID", "DRAW_ARRAY"])
        options: dict[str, Any] = {}
        topology: Any
        if form == "DRAW_ARRAY":
            r.expect("AS")
            topology = r.choice([*map(str.upper, get_args(Topology)), "TRIANGLE_fan"], "a topology").lower()
            options["indexed"] = r.accept("INDEXED")
            while r.next:
                option = r.choice(_DRAW_OPTIONS)
                options[_DRAW_OPTIONS[option]] = r.integer(f"the {option}")
        else:
            r.expect("POS")
            position = [r.real(), r.real()]
            r.expect("SIZE")
            rectangle = [*position, r.real(), r.real()]
            cells = (r.keyed("CELLS", lowest=1), r.integer("a number of rows", 1)) if form == "DRAW_GRID" else None
            options["grid"] = Grid(rectangle, cells=cells)
            topology = "triangle_list" if cells else "triangle_strip"
        return model.Draw(line, pipeline, pipeline.shaders, replace(pipeline.state, topology=topology), **options)

    def expect(self, line: int) -> Command:
        r, buffer = self.r, self.buffer()
        form = r.choice(["IDX", "EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER"])
        if form != "IDX":
            expected, tolerance = self.buffer(), 0.0
            if form != "EQ_BUFFER":
                r.expect("TOLERANCE")
                tolerance = r.real("a tolerance")
            return model.ExpectBuffers(line, buffer, expected, form, tolerance)
        x = r.integer("a byte offset or an x")
        if r.at_number:
            rectangle: list[float] = [x, r.integer("a y"), r.keyed("SIZE", lowest=1), r.integer("a height", 1)]
            color = self.color(len(r.choice(["EQ_RGB", "EQ_RGBA"]).removeprefix("EQ_")))
            tolerances = r.tolerances() if r.accept("TOLERANCE") else []
            return model.ExpectPixels(line, buffer, rectangle, False, color, tolerances)
        tolerances = r.tolerances() if r.accept("TOLERANCE") else []
        comparison = _COMPARISONS[r.choice(["EQ"] if tolerances else _COMPARISONS)]
        return model.ExpectValues(line, buffer, buffer.element, x, comparison, r.numbers(), tolerances)
