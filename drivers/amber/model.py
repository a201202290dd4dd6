"""What both script formats parse to."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from drivers.amber.elements import Element, texel
from drivers.amber.reader import Number, Tolerance
from drivers.errors import UsageError
from drivers.formats import Array, Format
from drivers.rays.structures import BottomLevel, TopLevel
from drivers.resources import Image, Sampler
from drivers.state import State

MAX_SCRIPT_BYTES = 512 << 20  # all of its buffers together
MAX_FRAMEBUFFER_SIDE = 4096  # what every Vulkan device has
DEFAULT_SIDE = 250

PASSTHROUGH = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %position %gl_Position
OpDecorate %position Location 0
OpDecorate %gl_Position BuiltIn Position
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%input = OpTypePointer Input %vec4
%output = OpTypePointer Output %vec4
%position = OpVariable %input Input
%gl_Position = OpVariable %output Output
%main = OpFunction %void None %signature
%start = OpLabel
%value = OpLoad %vec4 %position
OpStore %gl_Position %value
OpReturn
OpFunctionEnd
"""


@dataclass(eq=False)
class Shader:
    """`source` starts on the line after `line` of `path`. The GLSL in `linked` is compiled with it."""

    name: str
    stage: str
    language: str  # GLSL, HLSL, SPIRV-ASM, SPIRV-HEX (bytes), SPIRV-WORDS or SPIRV-BIN
    source: str | bytes
    path: str
    line: int
    target: str | None = None
    linked: tuple[str, ...] = ()


ShaderGroup = dict[str, Shader]  # by stage


class Attached(NamedTuple):
    """A shader as one pipeline uses it."""

    shader: Shader
    entry_point: str = "main"
    spec_constants: tuple[tuple[int, Any], ...] = ()
    subgroup_size: int | str | None = None  # or MIN, MAX
    full_subgroups: bool = False


@dataclass(eq=False)
class Buffer:
    """Bytes with a type. An `extent` makes it an image, whose further mip levels follow the first."""

    name: str
    element: Element
    data: Array = field(default_factory=lambda: np.zeros(0, np.uint8))
    extent: tuple[int, int, int] | None = None
    levels: int = 1
    samples: int = 1

    @property
    def count(self) -> int:
        """Elements; of an image, those of its first level."""
        return math.prod(self.extent) * self.samples if self.extent else self.data.size // self.element.size

    @property
    def contents(self) -> Array:
        return self.data[: self.count * self.element.size]

    @property
    def format(self) -> Format:
        if self.element.format is None:
            raise UsageError(f"buffer {self.name} holds matrices or structs, which are not texels")
        return self.element.format

    @property
    def image_bytes(self) -> int:
        sides = self.extent or (self.count, 1, 1)
        texels = sum(math.prod(max(side >> level, 1) for side in sides) for level in range(self.levels))
        return texels * self.samples * self.format.size

    def image(self) -> Image:
        width, height, depth = self.extent or (self.count, 1, 1)
        data = self.data[: self.image_bytes]
        return Image(self.format, width, height, depth, levels=self.levels, samples=self.samples, data=data)


class Binding(NamedTuple):
    """One descriptor. `kind` is AmberScript's buffer type, "sampler" or "top_level"."""

    kind: str
    buffer: Buffer | None = None
    sampler: Sampler | None = None
    level: int = 0
    offset: int = 0
    size: int | None = None
    top_level: TopLevel | None = None


class VertexData(NamedTuple):
    buffer: Buffer
    format: Format
    offset: int
    stride: int
    per_instance: bool = False

    @property
    def length(self) -> int:
        return max((self.buffer.data.size - self.offset - self.format.size) // self.stride + 1, 0)


@dataclass(eq=False)
class Pipeline:
    name: str
    shaders: dict[str, Attached] = field(default_factory=dict)
    bindings: dict[tuple[int, int], list[Binding]] = field(default_factory=dict)
    push_constants: Buffer | None = None
    kind: str = "graphics"  # or compute, or raytracing
    size: tuple[int, int] = (DEFAULT_SIDE, DEFAULT_SIDE)
    colors: dict[int, Binding] = field(default_factory=dict)
    depth_stencil: Buffer | None = None
    resolves: list[Buffer] = field(default_factory=list)
    vertex_data: dict[int, VertexData] = field(default_factory=dict)
    indices: Buffer | None = None
    state: State = field(default_factory=lambda: State(depth_compare_op="always", max_depth_bounds=0, logic_op="clear"))
    groups: dict[str, ShaderGroup] = field(default_factory=dict)  # its own, and those of its libraries
    tables: dict[str, list[ShaderGroup]] = field(default_factory=dict)
    max_recursion: int = 1
    is_library: bool = False


@dataclass
class Command:
    line: int


@dataclass
class Dispatch(Command):
    pipeline: Pipeline
    shader: Attached
    groups: list[int]


@dataclass
class TraceRays(Command):
    pipeline: Pipeline
    tables: dict[str, list[ShaderGroup]]  # by the names in `drivers.rays.pipeline.TABLES`
    size: list[int]


@dataclass
class Draw(Command):
    """With a `grid`, the vertices are the corners of its cells and not the pipeline's."""

    pipeline: Pipeline
    shaders: dict[str, Attached]
    state: State
    count: int | None = None
    first: int = 0
    instances: int = 1
    first_instance: int = 0
    indexed: bool = False
    grid: "Grid | None" = None


class Grid(NamedTuple):
    """A rectangle in pixels, or in device coordinates. Without `cells` it is one strip of four vertices."""

    rectangle: list[float]
    in_pixels: bool = True
    cells: tuple[int, int] | None = None


@dataclass
class SetClear(Command):
    pipeline: Pipeline
    aspect: str  # color, depth or stencil
    value: Any


@dataclass
class Clear(Command):
    pipeline: Pipeline


@dataclass
class Copy(Command):
    source: Buffer
    target: Buffer


@dataclass
class Write(Command):
    buffer: Buffer
    offset: int
    data: Array


@dataclass
class ExpectValues(Command):
    buffer: Buffer
    element: Element
    offset: int
    comparison: str  # ==, !=, <, <=, > or >=
    values: list[Number]
    tolerances: list[Tolerance]


@dataclass
class ExpectPixels(Command):
    """`rectangle` is x, y and perhaps width and height: in pixels, or as fractions of the image if `relative`."""

    buffer: Buffer
    rectangle: list[float]
    relative: bool
    color: list[float]
    tolerances: list[Tolerance]


@dataclass
class ExpectBuffers(Command):
    actual: Buffer
    expected: Buffer
    measure: str  # EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER
    tolerance: float


@dataclass
class Repeat(Command):
    count: int
    commands: list[Command]


@dataclass
class Script:
    path: str
    requirements: list[str] = field(default_factory=list)  # features, properties and extensions
    vulkan_version: tuple[int, int] | None = None
    matrices: list[dict[str, int]] = field(default_factory=list)  # each has members of VkCooperativeMatrixPropertiesKHR
    shaders: dict[str, Shader] = field(default_factory=dict)
    buffers: dict[str, Buffer] = field(default_factory=dict)
    bottom_levels: dict[str, BottomLevel] = field(default_factory=dict)
    top_levels: dict[str, TopLevel] = field(default_factory=dict)
    commands: list[Command] = field(default_factory=list)
    _reserved: int = 0

    def reserve(self, size: int) -> None:
        """Count bytes against the script's limit, before they are allocated."""
        self._reserved += size
        if self._reserved > MAX_SCRIPT_BYTES:
            raise UsageError(f"the script's buffers pass the limit of {MAX_SCRIPT_BYTES >> 20} MiB")

    def grow(self, buffer: Buffer, size: int) -> None:
        if size > buffer.data.size:
            self.reserve(size - buffer.data.size)
            data = np.zeros(size, np.uint8)
            data[: buffer.data.size] = buffer.data
            buffer.data = data

    def shape(self, buffer: Buffer, width: int, height: int, depth: int = 1) -> None:
        """Make a buffer an image, keeping the bytes that it has."""
        buffer.extent = (width, height, depth)
        self.grow(buffer, max(buffer.image_bytes, width * height * depth * buffer.element.size))

    def default_target(self, name: str, format: Format) -> Buffer:
        if name not in self.buffers:
            self.buffers[name] = Buffer(name, texel(format))
        return self.buffers[name]
