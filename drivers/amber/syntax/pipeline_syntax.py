"""The statements between PIPELINE and END."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args

from caps.stages import CORE_STAGES, STAGE_BITS
from drivers.amber.elements import SCALARS, texel, to_scalars
from drivers.amber.model import MAX_FRAMEBUFFER_SIDE, Attached, Binding, Buffer, Pipeline, Script, VertexData
from drivers.amber.reader import Reader
from drivers.amber.syntax.buffer_syntax import switch
from drivers.errors import Unsupported
from drivers.formats import parse_format
from drivers.resources import CompareOp, Sampler
from drivers.state import BlendFactor, StencilOp, Viewport

T = TypeVar("T")

STAGES = {name.lower(): stage for name, stage in STAGE_BITS.items() if stage in CORE_STAGES}  # by keyword
_ATTACHMENTS = ["color", "depth_stencil", "resolve", "push_constant"]
_BUFFERS = ["uniform", "storage", "uniform_dynamic", "storage_dynamic"]
_TEXELS = ["storage_image", "sampled_image", "combined_image_sampler", "uniform_texel_buffer", "storage_texel_buffer"]
_STENCIL_NUMBERS = ["COMPARE_MASK", "WRITE_MASK", "REFERENCE"]
_BLEND_SETTINGS = [
    "SRC_COLOR_FACTOR",
    "DST_COLOR_FACTOR",
    "SRC_ALPHA_FACTOR",
    "DST_ALPHA_FACTOR",
    "COLOR_OP",
    "ALPHA_OP",
]
_ADVANCED_BLEND_OPS = """
    zero src dst src_over dst_over src_in dst_in src_out dst_out src_atop dst_atop xor multiply screen overlay darken
    lighten color_dodge color_burn hard_light soft_light difference exclusion invert invert_rgb linear_dodge linear_burn
    vivid_light linear_light pin_light hard_mix hsl_hue hsl_saturation hsl_color hsl_luminosity plus plus_clamped
    plus_clamped_alpha plus_darker minus minus_clamped contrast invert_org invert_ovg red green blue
"""


def named(r: Reader, things: Mapping[str, T], kind: str) -> T:
    return things[r.choice(things, f"the name of a {kind} that is declared above")]


def blend_op(word: str) -> str:
    """Amber's manual spells "subtract" with a second s."""
    if word.replace("_", "") in _ADVANCED_BLEND_OPS.replace("_", "").split():
        raise Unsupported(f"the advanced blend operation {word} is not simulated")
    return word.replace("substract", "subtract")


class PipelineSyntax:
    def __init__(self, r: Reader, script: Script, samplers: dict[str, Sampler], pipeline: Pipeline) -> None:
        self.r = r
        self.script = script
        self.samplers = samplers
        self.pipeline = pipeline

    def parse(self) -> None:
        r, pipeline = self.r, self.pipeline
        statements: dict[str, Callable[[], None]] = {
            "ATTACH": self.attach,
            "BIND": self.bind,
            "BLEND": self.blend,
            "COMPILE_OPTIONS": self.tool_options,
            "DEPTH": self.depth,
            "FRAMEBUFFER_SIZE": self.framebuffer_size,
            "INDEX_DATA": self.index_data,
            "PATCH_CONTROL_POINTS": lambda: self.set(patch_control_points=r.integer("a number of points")),
            "POLYGON_MODE": lambda: self.set(polygon_mode=r.choice(["fill", "line", "point"])),
            "SHADER_OPTIMIZATION": self.tool_options,
            "STENCIL": self.stencil,
            "SUBGROUP": self.subgroup,
            "VERTEX_DATA": self.vertex_data,
            "VIEWPORT": self.viewport,
        }
        self.parse_statements(statements)
        needed = "compute" if pipeline.kind == "compute" else "vertex"
        if needed not in pipeline.shaders:
            r.fail(f"pipeline {pipeline.name} has no {needed} shader")
        self.size_targets()

    def parse_statements(self, statements: Mapping[str, Callable[[], object]]) -> None:
        for _ in self.r.block(f"PIPELINE {self.pipeline.name}"):
            statements[self.r.choice(statements, "a pipeline statement or END")]()
            self.r.finish()

    def size_targets(self) -> None:
        script, pipeline = self.script, self.pipeline
        width, height = pipeline.size
        if not pipeline.colors and pipeline.kind == "graphics":
            pipeline.colors[0] = Binding("color", script.default_target("framebuffer", parse_format("B8G8R8A8_UNORM")))
        if pipeline.depth_stencil is None and (pipeline.state.depth_test or pipeline.state.stencil_test):
            pipeline.depth_stencil = script.default_target("depth_buffer", parse_format("D32_SFLOAT_S8_UINT"))
        others = [Binding("", buffer) for buffer in (pipeline.depth_stencil, *pipeline.resolves)]
        for target in [*pipeline.colors.values(), *others]:
            if target.buffer:
                script.shape(target.buffer, width << target.level, height << target.level)

    def set(self, **members: Any) -> None:
        self.pipeline.state = replace(self.pipeline.state, **members)

    def buffer(self) -> Buffer:
        return named(self.r, self.script.buffers, "buffer")

    def attach(self) -> None:
        r = self.r
        shader = named(r, self.script.shaders, "shader")
        stage = STAGES[r.choice(STAGES)] if r.accept("TYPE") else shader.stage
        if stage == "multi":
            r.fail(f"shader {shader.name} is a multi shader, so ATTACH needs a TYPE")
        if stage not in STAGES.values() or (stage == "compute") != (self.pipeline.kind == "compute"):
            r.fail(f"pipeline {self.pipeline.name} cannot take a {stage} shader")
        entry_point = r.word("the entry point's name") if r.accept("ENTRY_POINT") else "main"
        constants = []
        while r.accept("SPECIALIZE"):
            spec_id = r.integer("a SpecId")
            r.expect("AS")
            dtype = SCALARS[r.choice(SCALARS, "a scalar type")]
            constants.append((spec_id, to_scalars([r.number()], dtype)[0]))
        self.pipeline.shaders[stage] = Attached(shader, entry_point, tuple(constants))

    def tool_options(self) -> None:
        """Options for spirv-opt and clspv. All but one leave a shader's meaning alone, and are passed over."""
        named(self.r, self.script.shaders, "shader")
        for _ in self.r.block("the list of options"):
            if self.r.word("an option") == "--graphics-robust-access":
                raise Unsupported("spirv-opt's --graphics-robust-access, which clamps indices, is not simulated")

    def subgroup(self) -> None:
        r, shaders = self.r, self.pipeline.shaders
        stage = named(r, {attached.shader.name: stage for stage, attached in shaders.items()}, "attached shader")
        for _ in r.block("SUBGROUP"):
            option = r.choice(["FULLY_POPULATED", "VARYING_SIZE", "REQUIRED_SIZE"])
            if option == "REQUIRED_SIZE":
                size = r.choice(["MIN", "MAX", *(str(1 << shift) for shift in range(8))], "MIN, MAX or a power of two")
                shaders[stage] = shaders[stage]._replace(subgroup_size=int(size) if size.isdigit() else size)
            elif switch(r) and option == "FULLY_POPULATED":
                shaders[stage] = shaders[stage]._replace(full_subgroups=True)

    def framebuffer_size(self) -> None:
        width, height = (self.r.integer(side, 1, MAX_FRAMEBUFFER_SIDE) for side in ("a width", "a height"))
        self.pipeline.size = (width, height)

    def viewport(self) -> None:
        r = self.r
        x, y = r.real(), r.real()
        r.expect("SIZE")
        width, height, depths = r.real(), r.real(), {}
        while r.next:
            option = r.choice(["MIN_DEPTH", "MAX_DEPTH"])
            depths[option.lower()] = r.real()
        self.set(viewport=Viewport(x, y, width, height, **depths))

    def bind(self) -> None:
        r = self.r
        form = r.choice(["BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY", "ACCELERATION_STRUCTURE"])
        if form == "ACCELERATION_STRUCTURE":
            top_level = named(r, self.script.top_levels, "top level")
            self.pipeline.bindings[self.place()] = [Binding("top_level", top_level=top_level)]
            return
        if form.startswith("SAMPLER"):
            samplers = self.several(form, "DESCRIPTOR_SET", lambda: named(r, self.samplers, "sampler"))
            self.pipeline.bindings[self.place()] = [Binding("sampler", sampler=sampler) for sampler in samplers]
            return
        buffers = self.several(form, "AS", self.buffer)
        r.expect("AS")
        kind = r.choice(_BUFFERS + _TEXELS + _ATTACHMENTS * (form == "BUFFER"), "a buffer type such as storage")
        if kind == "color":
            location = r.keyed("LOCATION")
            self.pipeline.colors[location] = Binding(kind, buffers[0], level=self.base_level(buffers))
        elif kind == "depth_stencil":
            self.pipeline.depth_stencil = buffers[0]
        elif kind == "resolve":
            self.pipeline.resolves.append(buffers[0])
        elif kind == "push_constant":
            self.pipeline.push_constants = buffers[0]
        else:
            self.descriptors(kind, buffers)

    def several(self, form: str, until: str, one: Callable[[], T]) -> list[T]:
        found = [one()]
        while form.endswith("ARRAY") and self.r.next != until:
            found.append(one())
        return found

    def place(self) -> tuple[int, int]:
        return self.r.keyed("DESCRIPTOR_SET"), self.r.keyed("BINDING")

    def base_level(self, buffers: list[Buffer]) -> int:
        levels = min(buffer.levels for buffer in buffers)
        return self.r.integer("a mip level", 0, levels - 1) if self.r.accept("BASE_MIP_LEVEL") else 0

    def descriptors(self, kind: str, buffers: list[Buffer]) -> None:
        r, sampler = self.r, None
        if kind == "combined_image_sampler":
            r.expect("SAMPLER")
            sampler = named(r, self.samplers, "sampler")
        place, level = self.place(), self.base_level(buffers)
        offsets, sizes = [0] * len(buffers), [-1] * len(buffers)
        while r.next and kind in _BUFFERS:
            if r.choice(["OFFSET", "DESCRIPTOR_OFFSET", "DESCRIPTOR_RANGE"]) == "DESCRIPTOR_RANGE":
                sizes = [r.integer("a range for each buffer", -1) for _ in buffers]
            else:
                offsets = [offset + r.integer("an offset for each buffer") for offset in offsets]
        self.pipeline.bindings[place] = [
            Binding(kind, buffer, sampler, level, offset, None if size < 0 else size)
            for buffer, offset, size in zip(buffers, offsets, sizes, strict=True)
        ]

    def vertex_data(self) -> None:
        r, buffer = self.r, self.buffer()
        location, format, offset, stride, per_instance = r.keyed("LOCATION"), None, 0, None, False
        while r.next:
            option = r.choice(["RATE", "FORMAT", "OFFSET", "STRIDE"])
            if option == "RATE":
                per_instance = r.choice(["vertex", "instance"]) == "instance"
            elif option == "FORMAT":
                format = parse_format(r.word("a format"))
            elif option == "OFFSET":
                offset = r.integer("an offset")
            else:
                stride = r.integer("a stride", 1)
        stride = stride or (texel(format, padded=True) if format else buffer.element).size
        self.pipeline.vertex_data[location] = VertexData(buffer, format or buffer.format, offset, stride, per_instance)

    def index_data(self) -> None:
        self.pipeline.indices = self.buffer()

    def depth(self) -> None:
        r = self.r
        for _ in r.block("DEPTH"):
            option = r.choice(["TEST", "WRITE", "CLAMP", "COMPARE_OP", "BOUNDS", "BIAS"])
            if option == "COMPARE_OP":
                self.set(depth_compare_op=r.choice(get_args(CompareOp)))
            elif option == "BOUNDS":  # As in Amber, this does not turn the bounds test on.
                self.set(min_depth_bounds=self.labelled("min"), max_depth_bounds=self.labelled("max"))
            elif option == "BIAS":
                self.set(
                    depth_bias=True,
                    depth_bias_constant_factor=self.labelled("constant"),
                    depth_bias_clamp=self.labelled("clamp"),
                    depth_bias_slope_factor=self.labelled("slope"),
                )
            else:
                self.set(**{f"depth_{option.lower()}": switch(r)})

    def labelled(self, label: str) -> float:
        self.r.expect(label)
        return self.r.real()

    def stencil(self) -> None:
        r = self.r
        faces = r.choice(["front", "back", "front_and_back"]).split("_and_")
        members: dict[str, Any] = {}
        for _ in r.block("STENCIL"):
            option = r.choice(["TEST", "FAIL_OP", "PASS_OP", "DEPTH_FAIL_OP", "COMPARE_OP", *_STENCIL_NUMBERS])
            if option == "TEST":
                self.set(stencil_test=switch(r))
            elif option in _STENCIL_NUMBERS:
                members[option.lower()] = r.integer(f"the {option}")
            else:
                members[option.lower()] = r.choice(get_args(CompareOp if option == "COMPARE_OP" else StencilOp))
        self.set(**{face: replace(getattr(self.pipeline.state, face), **members) for face in faces})

    def blend(self) -> None:
        r = self.r
        self.set(blend=True)
        for _ in r.block("BLEND"):
            subject, _, kind = r.choice(_BLEND_SETTINGS).lower().rpartition("_")
            value = blend_op(r.word("a blend operation")) if kind == "op" else r.choice(get_args(BlendFactor))
            self.set(**{f"{subject}_blend_{kind}": value})
