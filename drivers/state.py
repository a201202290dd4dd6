"""The fixed-function settings of a draw. Words are those of Vulkan's enumerants, in lower case."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from drivers.errors import UsageError
from drivers.formats import Array, Format
from drivers.resources import CompareOp, check_choices

MAX_PATCH_SIZE = 32
MAX_VIEWS = 32

Scissor = tuple[int, int, int, int]  # x, y, width and height

Topology = Literal[
    "point_list",
    "line_list",
    "line_strip",
    "triangle_list",
    "triangle_strip",
    "triangle_fan",
    "line_list_with_adjacency",
    "line_strip_with_adjacency",
    "triangle_list_with_adjacency",
    "triangle_strip_with_adjacency",
    "patch_list",
]
StencilOp = Literal[
    "keep",
    "zero",
    "replace",
    "increment_and_clamp",
    "decrement_and_clamp",
    "invert",
    "increment_and_wrap",
    "decrement_and_wrap",
]
BlendFactor = Literal[
    "zero",
    "one",
    "src_color",
    "one_minus_src_color",
    "dst_color",
    "one_minus_dst_color",
    "src_alpha",
    "one_minus_src_alpha",
    "dst_alpha",
    "one_minus_dst_alpha",
    "constant_color",
    "one_minus_constant_color",
    "constant_alpha",
    "one_minus_constant_alpha",
    "src_alpha_saturate",
    "src1_color",
    "one_minus_src1_color",
    "src1_alpha",
    "one_minus_src1_alpha",
]
BlendOp = Literal["add", "subtract", "reverse_subtract", "min", "max"]
# In the order of VkLogicOp, where each one's number is its truth table.
LogicOp = Literal[
    "clear",
    "and",
    "and_reverse",
    "copy",
    "and_inverted",
    "no_op",
    "xor",
    "or",
    "nor",
    "equivalent",
    "invert",
    "or_reverse",
    "copy_inverted",
    "or_inverted",
    "nand",
    "set",
]


class Viewport(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    min_depth: float = 0.0
    max_depth: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Stencil:
    """VkStencilOpState: the stencil test of one face."""

    compare_op: CompareOp = "always"
    fail_op: StencilOp = "keep"
    pass_op: StencilOp = "keep"
    depth_fail_op: StencilOp = "keep"
    compare_mask: int = 0xFF
    write_mask: int = 0xFF
    reference: int = 0

    def __post_init__(self) -> None:
        check_choices(self)


@dataclass(frozen=True, kw_only=True)
class Blend:
    """VkPipelineColorBlendAttachmentState: how one colour target is written."""

    blend: bool = False
    src_color_blend_factor: BlendFactor = "one"
    dst_color_blend_factor: BlendFactor = "zero"
    color_blend_op: BlendOp = "add"
    src_alpha_blend_factor: BlendFactor = "one"
    dst_alpha_blend_factor: BlendFactor = "zero"
    alpha_blend_op: BlendOp = "add"
    color_write_mask: str = "rgba"

    def __post_init__(self) -> None:
        check_choices(self)
        if not set(self.color_write_mask) <= set("rgba"):
            raise UsageError(f"color_write_mask is {self.color_write_mask!r}, expected letters of 'rgba'")


@dataclass(frozen=True, kw_only=True)
class State(Blend):
    """Everything but shaders and resources. Its members of `Blend` are for each target that `blends` leaves out."""

    topology: Topology = "triangle_list"
    primitive_restart: bool = False
    patch_control_points: int = 3

    viewport: Viewport | None = None  # the whole target
    scissor: Scissor | None = None
    viewports: Sequence[Viewport] = ()  # instead of `viewport`, by ViewportIndex
    scissors: Sequence[Scissor] = ()  # instead of `scissor`, one for each viewport
    view_mask: int | None = None  # a bit for each layer that is a view; None: all, if a shader reads ViewIndex
    rasterizer_discard: bool = False
    polygon_mode: Literal["fill", "line", "point"] = "fill"
    cull_mode: Literal["none", "front", "back", "front_and_back"] = "none"
    front_face: Literal["counter_clockwise", "clockwise"] = "counter_clockwise"
    line_width: float = 1.0

    depth_test: bool = False
    depth_write: bool = False
    depth_compare_op: CompareOp = "less"
    depth_clamp: bool = False
    depth_range_unrestricted: bool = False
    depth_bias: bool = False
    depth_bias_constant_factor: float = 0.0
    depth_bias_clamp: float = 0.0
    depth_bias_slope_factor: float = 0.0
    depth_bounds_test: bool = False
    min_depth_bounds: float = 0.0
    max_depth_bounds: float = 1.0
    stencil_test: bool = False
    front: Stencil = Stencil()
    back: Stencil = Stencil()

    blends: Mapping[int, Blend] = field(default_factory=dict)  # by location, for the targets that differ
    blend_constants: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
    logic: bool = False
    logic_op: LogicOp = "copy"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.patch_control_points <= MAX_PATCH_SIZE:
            raise UsageError(f"a patch has 1 to {MAX_PATCH_SIZE} control points, not {self.patch_control_points}")
        if not 0 < self.line_width < math.inf:
            raise UsageError(f"line_width is {self.line_width}, expected a positive number")
        if (self.viewport and self.viewports) or (self.scissor and self.scissors):
            raise UsageError("give viewport or viewports, and scissor or scissors, but not both")
        if self.scissors and len(self.scissors) != max(len(self.viewports), 1):
            raise UsageError(f"there are {len(self.scissors)} scissors, expected one for each viewport")
        for viewport in filter(None, [self.viewport, *self.viewports]):
            if not 4 <= len(viewport) <= 6 or not all(abs(n) < (1 << 16) for n in viewport):
                raise UsageError(f"the viewport is {tuple(viewport)}, expected 4 to 6 numbers within 65,536 of zero")
        if self.view_mask is not None and not 0 <= self.view_mask < (1 << MAX_VIEWS):
            raise UsageError(f"view_mask is {self.view_mask}, expected an unsigned integer of {MAX_VIEWS} bits")
        if not isinstance(self.blends, Mapping) or not all(isinstance(own, Blend) for own in self.blends.values()):
            raise UsageError("blends is a dict with a Blend for each location")

    def blend_of(self, location: int) -> Blend:
        return self.blends.get(location, self)


@dataclass(frozen=True)
class Attribute:
    """A vertex input: `format` is read from `data` at `offset`, and every `stride` bytes (default: its own size)."""

    data: Array
    format: str | Format
    offset: int = 0
    stride: int | None = None
    per_instance: bool = False
