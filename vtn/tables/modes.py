"""The table of execution modes. vtn.handlers.module.modes does what its rows say."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from nir.enums import DerivativeGroup, Info, Layout, Primitive, Spacing
from vtn.spirv.generated.enums import ExecutionMode as M
from vtn.tables.stages import ALL_STAGES, COMPUTE, FRAGMENT, GEOMETRY, KERNEL, MESH, TASK, TESSELLATION, WORKGROUPS


class Effect:
    """What a mode does that is more than setting fields of the shader's `Info`."""

    none: Final = 0
    local_size: Final = 1  # It gives the workgroup's size, unless a constant that is decorated WorkgroupSize does.
    floats: Final = 2  # It is one of the float controls; see vtn.core.float_controls.
    api_entry: Final = 3  # It says whether the API may launch this node of a work graph.
    shares_input: Final = 4  # It names the node whose input this one shares.
    vendor: Final = 5  # A user has added it, and it goes to `Info.vendor_modes` with its operands.


@final
class ModeRow:
    """What a mode means in some stages. A mode that means different things in different stages has several rows."""

    def __init__(
        self,
        mode: i64,
        stages: i64,
        sets: dict[int, int] | None = None,
        reads: list[int] | None = None,
        effect: i64 = Effect.none,
        feature: str = "",
        limit: str = "",
    ) -> None:
        self.mode: Final = mode
        self.stages: Final = stages
        self.sets: Final = sets or {}  # The mode gives these fields of `Info` these values.
        self.reads: Final = reads or []  # Its operands go to these fields, in order.
        self.fields: Final = [*self.sets, *self.reads]
        self.effect: Final = effect
        self.feature: Final = feature  # A profile must have this. A mode's width of float replaces "{bits}".
        self.limit: Final = limit  # The profile's limit of this name bounds the operand.


def _xyz(field: int) -> list[int]:
    return [field, field + 1, field + 2]


def _geometry_input(primitive: int, vertices: int) -> dict[int, int]:
    return {Info.input_primitive: primitive, Info.vertices_in: vertices}


_LATE_TESTS: Final = "early_and_late_fragment_tests"

# fmt: off
# ruff: noqa: E501
MODES: Final = [
    # Every stage
    ModeRow(M.SubgroupUniformControlFlowKHR, ALL_STAGES, {Info.subgroup_uniform_control_flow: 1}, feature="subgroup_uniform_control_flow"),
    ModeRow(M.MaximallyReconvergesKHR, ALL_STAGES, {Info.maximally_reconverges: 1}, feature="maximal_reconvergence"),
    ModeRow(M.Xfb, ALL_STAGES, {Info.has_transform_feedback_varyings: 1}),
    ModeRow(M.ArithmeticPoisonKHR, ALL_STAGES),  # It allows what NIR has no way to use.
    # Float controls
    ModeRow(M.DenormPreserve, ALL_STAGES, effect=Effect.floats, feature="denorm_preserve_{bits}"),
    ModeRow(M.DenormFlushToZero, ALL_STAGES, effect=Effect.floats, feature="denorm_flush_to_zero_{bits}"),
    ModeRow(M.SignedZeroInfNanPreserve, ALL_STAGES, effect=Effect.floats, feature="signed_zero_inf_nan_preserve_{bits}"),
    ModeRow(M.RoundingModeRTE, ALL_STAGES, effect=Effect.floats, feature="rounding_mode_rte_{bits}"),
    ModeRow(M.RoundingModeRTZ, ALL_STAGES, effect=Effect.floats, feature="rounding_mode_rtz_{bits}"),
    ModeRow(M.ContractionOff, ALL_STAGES, effect=Effect.floats),
    ModeRow(M.FPFastMathDefault, ALL_STAGES, effect=Effect.floats),
    # Tessellation
    ModeRow(M.Triangles, TESSELLATION, {Info.primitive_mode: Primitive.triangles}),
    ModeRow(M.Quads, TESSELLATION, {Info.primitive_mode: Primitive.quads}),
    ModeRow(M.Isolines, TESSELLATION, {Info.primitive_mode: Primitive.isolines}, feature="tessellation_isolines"),
    ModeRow(M.PointMode, TESSELLATION, {Info.point_mode: 1}, feature="tessellation_point_mode"),
    ModeRow(M.SpacingEqual, TESSELLATION, {Info.spacing: Spacing.equal}),
    ModeRow(M.SpacingFractionalEven, TESSELLATION, {Info.spacing: Spacing.fractional_even}),
    ModeRow(M.SpacingFractionalOdd, TESSELLATION, {Info.spacing: Spacing.fractional_odd}),
    ModeRow(M.VertexOrderCw, TESSELLATION, {Info.cw: 1}),
    ModeRow(M.VertexOrderCcw, TESSELLATION, {Info.ccw: 1}),
    ModeRow(M.OutputVertices, TESSELLATION, reads=[Info.tcs_vertices_out], limit="max_tessellation_patch_size"),
    # Geometry
    ModeRow(M.InputPoints, GEOMETRY, _geometry_input(Primitive.points, 1)),
    ModeRow(M.InputLines, GEOMETRY, _geometry_input(Primitive.lines, 2)),
    ModeRow(M.InputLinesAdjacency, GEOMETRY, _geometry_input(Primitive.lines_adjacency, 4)),
    ModeRow(M.Triangles, GEOMETRY, _geometry_input(Primitive.triangles, 3)),
    ModeRow(M.InputTrianglesAdjacency, GEOMETRY, _geometry_input(Primitive.triangles_adjacency, 6)),
    ModeRow(M.OutputPoints, GEOMETRY, {Info.output_primitive: Primitive.points}),
    ModeRow(M.OutputLineStrip, GEOMETRY, {Info.output_primitive: Primitive.line_strip}),
    ModeRow(M.OutputTriangleStrip, GEOMETRY, {Info.output_primitive: Primitive.triangle_strip}),
    ModeRow(M.OutputVertices, GEOMETRY, reads=[Info.vertices_out], limit="max_geometry_output_vertices"),
    ModeRow(M.Invocations, GEOMETRY, reads=[Info.invocations], limit="max_geometry_invocations"),
    # Meshes
    ModeRow(M.OutputPoints, MESH, {Info.primitive_type: Primitive.points}),
    ModeRow(M.OutputLinesEXT, MESH, {Info.primitive_type: Primitive.lines}),
    ModeRow(M.OutputTrianglesEXT, MESH, {Info.primitive_type: Primitive.triangles}),
    ModeRow(M.OutputVertices, MESH, reads=[Info.max_vertices_out]),  # The survey knows whether the NV or the EXT limit applies.
    ModeRow(M.OutputPrimitivesEXT, MESH, reads=[Info.max_primitives_out]),
    # Fragments
    ModeRow(M.OriginUpperLeft, FRAGMENT, {Info.origin_upper_left: 1}),
    ModeRow(M.OriginLowerLeft, FRAGMENT, {Info.origin_lower_left: 1}),
    ModeRow(M.PixelCenterInteger, FRAGMENT, {Info.pixel_center_integer: 1}),
    ModeRow(M.EarlyFragmentTests, FRAGMENT, {Info.early_fragment_tests: 1}),
    ModeRow(M.EarlyAndLateFragmentTestsAMD, FRAGMENT, {Info.early_and_late_fragment_tests: 1}, feature=_LATE_TESTS),
    ModeRow(M.PostDepthCoverage, FRAGMENT, {Info.post_depth_coverage: 1}),
    ModeRow(M.DepthReplacing, FRAGMENT, {Info.depth_replacing: 1}),
    ModeRow(M.DepthGreater, FRAGMENT, {Info.depth_layout: Layout.greater}),
    ModeRow(M.DepthLess, FRAGMENT, {Info.depth_layout: Layout.less}),
    ModeRow(M.DepthUnchanged, FRAGMENT, {Info.depth_layout: Layout.unchanged}),
    ModeRow(M.StencilRefReplacingEXT, FRAGMENT, {Info.stencil_replacing: 1}),
    ModeRow(M.StencilRefGreaterFrontAMD, FRAGMENT, {Info.stencil_front_layout: Layout.greater}, feature=_LATE_TESTS),
    ModeRow(M.StencilRefLessFrontAMD, FRAGMENT, {Info.stencil_front_layout: Layout.less}, feature=_LATE_TESTS),
    ModeRow(M.StencilRefUnchangedFrontAMD, FRAGMENT, {Info.stencil_front_layout: Layout.unchanged}, feature=_LATE_TESTS),
    ModeRow(M.StencilRefGreaterBackAMD, FRAGMENT, {Info.stencil_back_layout: Layout.greater}, feature=_LATE_TESTS),
    ModeRow(M.StencilRefLessBackAMD, FRAGMENT, {Info.stencil_back_layout: Layout.less}, feature=_LATE_TESTS),
    ModeRow(M.StencilRefUnchangedBackAMD, FRAGMENT, {Info.stencil_back_layout: Layout.unchanged}, feature=_LATE_TESTS),
    ModeRow(M.PixelInterlockOrderedEXT, FRAGMENT, {Info.pixel_interlock_ordered: 1}),
    ModeRow(M.PixelInterlockUnorderedEXT, FRAGMENT, {Info.pixel_interlock_unordered: 1}),
    ModeRow(M.SampleInterlockOrderedEXT, FRAGMENT, {Info.sample_interlock_ordered: 1}),
    ModeRow(M.SampleInterlockUnorderedEXT, FRAGMENT, {Info.sample_interlock_unordered: 1}),
    ModeRow(M.ShadingRateInterlockOrderedEXT, FRAGMENT, {Info.shading_rate_interlock_ordered: 1}),
    ModeRow(M.ShadingRateInterlockUnorderedEXT, FRAGMENT, {Info.shading_rate_interlock_unordered: 1}),
    ModeRow(M.NonCoherentColorAttachmentReadEXT, FRAGMENT, {Info.non_coherent_color_read: 1}),
    ModeRow(M.NonCoherentDepthAttachmentReadEXT, FRAGMENT, {Info.non_coherent_depth_read: 1}),
    ModeRow(M.NonCoherentStencilAttachmentReadEXT, FRAGMENT, {Info.non_coherent_stencil_read: 1}),
    ModeRow(M.NonCoherentTileAttachmentReadQCOM, FRAGMENT, {Info.non_coherent_tile_read: 1}),
    ModeRow(M.RequireFullQuadsKHR, FRAGMENT, {Info.require_full_quads: 1}),
    ModeRow(M.QuadDerivativesKHR, FRAGMENT | WORKGROUPS, {Info.quad_derivatives: 1}),
    # Workgroups
    ModeRow(M.LocalSize, WORKGROUPS, effect=Effect.local_size),
    ModeRow(M.LocalSizeId, WORKGROUPS, effect=Effect.local_size, feature="local_size_id"),
    ModeRow(M.SubgroupSize, WORKGROUPS, reads=[Info.subgroup_size]),
    ModeRow(M.DerivativeGroupQuadsKHR, COMPUTE | KERNEL, {Info.derivative_group: DerivativeGroup.quads}),
    ModeRow(M.DerivativeGroupQuadsKHR, TASK | MESH, {Info.derivative_group: DerivativeGroup.quads}, feature="mesh_task_derivatives"),
    ModeRow(M.DerivativeGroupLinearKHR, COMPUTE | KERNEL, {Info.derivative_group: DerivativeGroup.linear}),
    ModeRow(M.DerivativeGroupLinearKHR, TASK | MESH, {Info.derivative_group: DerivativeGroup.linear}, feature="mesh_task_derivatives"),
    ModeRow(M.TileShadingRateQCOM, WORKGROUPS, reads=_xyz(Info.tile_shading_rate_x)),
    # Kernels
    ModeRow(M.LocalSizeHint, KERNEL, reads=_xyz(Info.workgroup_size_hint_x)),
    ModeRow(M.LocalSizeHintId, KERNEL, reads=_xyz(Info.workgroup_size_hint_x)),
    ModeRow(M.SubgroupsPerWorkgroup, KERNEL, reads=[Info.num_subgroups]),
    ModeRow(M.SubgroupsPerWorkgroupId, KERNEL, reads=[Info.num_subgroups]),
    ModeRow(M.VecTypeHint, KERNEL),  # It is a hint that NIR has no place for.
    # Work graphs
    ModeRow(M.CoalescingAMDX, WORKGROUPS, {Info.coalescing: 1}),
    ModeRow(M.ShaderIndexAMDX, WORKGROUPS, reads=[Info.shader_index]),
    ModeRow(M.MaxNodeRecursionAMDX, WORKGROUPS, reads=[Info.max_node_recursion]),
    ModeRow(M.StaticNumWorkgroupsAMDX, WORKGROUPS, reads=_xyz(Info.workgroup_count_x)),
    ModeRow(M.MaxNumWorkgroupsAMDX, WORKGROUPS, reads=_xyz(Info.max_workgroup_count_x)),
    ModeRow(M.IsApiEntryAMDX, COMPUTE | MESH, effect=Effect.api_entry),
    ModeRow(M.SharesInputWithAMDX, COMPUTE | MESH, effect=Effect.shares_input),
]
# fmt: on

ROWS_OF_MODE: Final[dict[int, list[ModeRow]]] = {}
for _row in MODES:
    ROWS_OF_MODE.setdefault(_row.mode, []).append(_row)
