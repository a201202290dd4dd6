"""Acceleration structures, and the statements and the command of a ray tracing pipeline."""

from collections.abc import Callable, Mapping
from typing import Any

from caps.stages import RAY_STAGES
from drivers.amber.model import Pipeline, Script, ShaderGroup, TraceRays
from drivers.amber.reader import Reader
from drivers.amber.syntax.pipeline_syntax import PipelineSyntax, named
from drivers.errors import Unsupported
from drivers.rays.pipeline import MAX_RECURSION, table_of
from drivers.rays.structures import BottomLevel, Boxes, Geometry, Instance, TopLevel, Triangles

RAY_KEYWORDS = {"ray_generation" if stage == "raygen" else stage: stage for stage in RAY_STAGES}
_TABLES = {"RAYGEN": "raygen", "MISS": "miss", "HIT": "hit", "CALL": "callable"}
# Each list is in the order of Vulkan's bits.
_GEOMETRY_FLAGS = ["OPAQUE", "NO_DUPLICATE_ANY_HIT"]
_INSTANCE_FLAGS = ["TRIANGLE_FACING_CULL_DISABLE", "TRIANGLE_FLIP_FACING", "FORCE_OPAQUE", "FORCE_NO_OPAQUE"]
_INSTANCE_FLAGS += ["FORCE_OPACITY_MICROMAP_2_STATE", "DISABLE_OPACITY_MICROMAPS"]  # No geometry here has a micromap.
_INSTANCE_NUMBERS = {"INDEX": "custom_index", "OFFSET": "sbt_offset", "MASK": "mask"}


def parse_structure(r: Reader, script: Script) -> None:
    is_top = r.choice(["BOTTOM_LEVEL", "TOP_LEVEL"]) == "TOP_LEVEL"
    name = r.word("the name of the acceleration structure")
    if name in (script.top_levels if is_top else script.bottom_levels):
        r.fail(f"there is already an acceleration structure named {name}")
    statements = r.block(f"ACCELERATION_STRUCTURE {name}")
    if is_top:
        script.top_levels[name] = TopLevel([_instance(r, script) for _ in statements])
    else:
        script.bottom_levels[name] = BottomLevel([_geometry(r) for _ in statements])


def _flags(r: Reader, names: list[str]) -> set[str]:
    """Names or numbers: on the rest of the line, or else on the lines up to END."""
    found = set()
    for _ in iter(lambda: r.next, "") if r.next else r.block("FLAGS"):
        if r.next == "END":
            break
        if r.at_number:
            bits = r.integer("flags", 0, (1 << len(names)) - 1)
            found |= {name for bit, name in enumerate(names) if (bits >> bit) & 1}
        else:
            found.add(r.choice(names))
    return found


def _geometry(r: Reader) -> Geometry:
    r.expect("GEOMETRY")
    kind, flags, numbers = r.choice(["TRIANGLES", "AABBS"]), set(), []
    for _ in r.block("GEOMETRY"):
        if r.accept("FLAGS"):
            flags |= _flags(r, _GEOMETRY_FLAGS)
        else:
            numbers.append(r.real("a coordinate or END"))
    return (Boxes if kind == "AABBS" else Triangles)(numbers, opaque="OPAQUE" in flags)


def _instance(r: Reader, script: Script) -> Instance:
    is_short = r.choice(["BOTTOM_LEVEL_INSTANCE", "BLAS_INSTANCE"]) == "BLAS_INSTANCE"
    if is_short:
        r.expect("USE")
    bottom, flags = named(r, script.bottom_levels, "bottom level"), set()
    options: dict[str, Any] = {}
    for _ in () if is_short else r.block("BOTTOM_LEVEL_INSTANCE"):
        option = r.choice([*_INSTANCE_NUMBERS, "FLAGS", "TRANSFORM"])
        if option == "FLAGS":
            flags |= _flags(r, _INSTANCE_FLAGS)
        elif option == "TRANSFORM":
            numbers = [r.real("a number or END") for _ in r.block("TRANSFORM")]
            if len(numbers) != 12:
                r.fail(f"a TRANSFORM has 12 numbers, not {len(numbers)}")
            options["transform"] = [numbers[:4], numbers[4:8], numbers[8:]]
        else:
            options[_INSTANCE_NUMBERS[option]] = r.integer(f"the {option}")
    cull_disable, flip_facing, opaque, not_opaque = (name in flags for name in _INSTANCE_FLAGS[:4])
    if opaque and not_opaque:
        r.fail("an instance cannot have both FORCE_OPAQUE and FORCE_NO_OPAQUE")
    forced = opaque if opaque or not_opaque else None
    return Instance(bottom, opaque=forced, flip_facing=flip_facing, cull_disable=cull_disable, **options)


class RayPipelineSyntax(PipelineSyntax):
    """A library only lends its groups, since the simulator and the device each link a pipeline whole."""

    def parse_rays(self, pipelines: Mapping[str, Pipeline]) -> None:
        r = self.r
        statements: dict[str, Callable[[], object]] = {
            "BIND": self.bind,
            "COMPILE_OPTIONS": self.tool_options,
            "FLAGS": self.flags,
            "MAX_RAY_HIT_ATTRIBUTE_SIZE": lambda: r.integer("a size"),
            "MAX_RAY_PAYLOAD_SIZE": lambda: r.integer("a size"),
            "MAX_RAY_RECURSION_DEPTH": self.recursion,
            "SHADER_BINDING_TABLE": self.table,
            "SHADER_GROUP": self.group,
            "SHADER_OPTIMIZATION": self.tool_options,
            "USE_LIBRARY": lambda: self.libraries(pipelines),
        }
        self.parse_statements(statements)

    def flags(self) -> None:
        self.pipeline.is_library |= "LIBRARY" in _flags(self.r, ["LIBRARY"])

    def recursion(self) -> None:
        self.pipeline.max_recursion = self.r.integer("a depth")
        if self.pipeline.max_recursion > MAX_RECURSION:
            raise Unsupported(f"rays are traced at most {MAX_RECURSION} deep")

    def libraries(self, pipelines: Mapping[str, Pipeline]) -> None:
        libraries = {name: pipeline for name, pipeline in pipelines.items() if pipeline.is_library}
        self.pipeline.groups |= named(self.r, libraries, "library").groups
        while self.r.next:
            self.pipeline.groups |= named(self.r, libraries, "library").groups

    def group(self) -> None:
        r, name = self.r, self.r.word("the name of the group")
        if name in self.pipeline.groups:
            r.fail(f"there is already a group named {name}")
        group = self.pipeline.groups[name] = {}
        while r.next:
            shader = named(r, self.script.shaders, "shader")
            if shader.stage not in RAY_STAGES:
                r.fail(f"shader {shader.name} is a {shader.stage} shader, and a group takes ray tracing ones")
            if shader.stage in group or any(table_of(stage) != table_of(shader.stage) for stage in group):
                r.fail(f"shader {shader.name} cannot share a group with {' and '.join(s.name for s in group.values())}")
            group[shader.stage] = shader

    def table(self) -> None:
        r, name = self.r, self.r.word("the name of the table")
        if name in self.pipeline.tables:
            r.fail(f"there is already a table named {name}")
        self.pipeline.tables[name] = [named(r, self.pipeline.groups, "group") for _ in r.block("SHADER_BINDING_TABLE")]


def parse_trace(r: Reader, line: int, pipeline: Pipeline) -> TraceRays:
    """The rest of a RUN."""
    if pipeline.is_library:
        r.fail(f"pipeline {pipeline.name} is a library, which cannot run")
    tables: dict[str, list[ShaderGroup]] = {}
    while not r.at_number:
        keyword = r.choice(_TABLES, "RAYGEN, MISS, HIT, CALL or a size")
        groups = tables[_TABLES[keyword]] = named(r, pipeline.tables, "table")
        for shader in (shader for group in groups for shader in group.values()):
            if table_of(shader.stage) != _TABLES[keyword]:
                r.fail(f"the {keyword} table holds the {shader.stage} shader {shader.name}")
    if not tables.get("raygen"):
        r.fail("RUN needs a RAYGEN table with a ray generation shader")
    return TraceRays(line, pipeline, tables | {"raygen": tables["raygen"][:1]}, [r.integer("a size") for _ in range(3)])
