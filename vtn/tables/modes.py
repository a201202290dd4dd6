"""The table of execution modes."""

from __future__ import annotations

from typing import Final

from librt.vecs import append
from mypy_extensions import i64

from nir.enums import DerivativeGroup, Info, Layout, Primitive, Spacing, Stage
from vtn.core import float_controls
from vtn.core.dispatch import find_handler
from vtn.core.translator import Translator
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import ExecutionMode
from vtn.tables.instructions import CORE, IN_MODULE, Table

MODES: Final = Table("ExecutionMode", 8192)

# A row's argument is the stages that may have the mode | an info field << 16 | a value << 24.
_FRAGMENT: Final = 1 << Stage.fragment
_TESSELLATION: Final = 1 << Stage.tess_ctrl | 1 << Stage.tess_eval
_GEOMETRY: Final = 1 << Stage.geometry
_MESH: Final = 1 << Stage.mesh
_KERNEL: Final = 1 << Stage.kernel
_WORKGROUPS: Final[i64] = 1 << Stage.compute | 1 << Stage.task | _MESH | _KERNEL
_ANY: Final = 0xFFFF


def _sets(stages: int, field: int = 0, value: int = 1) -> int:
    return stages | field << 16 | value << 24


def _field(t: Translator) -> i64:
    return t.argument >> 16 & 255


def execution_mode(t: Translator) -> None:
    if t.next_id() != t.entry or t.entry == 0:
        return
    if t.argument == op.ExecutionModeId or (t.more() and t.word_at(t.at) == ExecutionMode.FPFastMathDefault):
        t.late_modes = append(t.late_modes, t.start)
    else:
        _dispatch(t)


CORE.handles(op.ExecutionMode, op.ExecutionModeId, where=IN_MODULE)(execution_mode)


def finish_modes(t: Translator) -> None:
    """Run the modes that read constants, now that those exist."""
    for offset in t.late_modes:
        t.seek(offset)
        t.word()
        _dispatch(t)
    if 1 << t.stage & _WORKGROUPS == 0:
        return
    if t.workgroup_size[0] == 0:
        t.b.set_info(Info.workgroup_size_variable, 1)
    for axis in range(len(t.workgroup_size)):
        if t.workgroup_size[axis] != 0:
            t.b.set_info(Info.workgroup_size_x + axis, t.workgroup_size[axis])


def _dispatch(t: Translator) -> None:
    mode = t.word()
    handler = find_handler(MODES, mode)
    if handler is None:
        from vtn.tables.declined import why_no_rule

        raise why_no_rule(t, "ExecutionMode", mode)
    t.argument = MODES.argument(mode)
    if 1 << t.stage & t.argument != 0:
        handler(t)
    else:
        from vtn.spirv.grammar import name_of

        # One function may be the entry point of several stages, and has the modes of all.
        t.warn(f"the execution mode {name_of('ExecutionMode', mode)} does not belong in this stage, and is ignored")


@MODES.handles_each(
    {
        ExecutionMode.OriginLowerLeft: _FRAGMENT,
        ExecutionMode.DepthReplacing: _FRAGMENT,
        ExecutionMode.StencilRefReplacingEXT: _FRAGMENT,
        ExecutionMode.VecTypeHint: _KERNEL,
        ExecutionMode.ArithmeticPoisonKHR: _ANY,
    }
)
def default(t: Translator) -> None:
    """What NIR assumes anyway, or a hint that it has no place for."""


@MODES.handles_each(
    {
        ExecutionMode.Xfb: _sets(_ANY, Info.has_transform_feedback_varyings),
        ExecutionMode.OriginUpperLeft: _sets(_FRAGMENT, Info.origin_upper_left),
        ExecutionMode.PixelCenterInteger: _sets(_FRAGMENT, Info.pixel_center_integer),
        ExecutionMode.EarlyFragmentTests: _sets(_FRAGMENT, Info.early_fragment_tests),
        ExecutionMode.PostDepthCoverage: _sets(_FRAGMENT, Info.post_depth_coverage),
        ExecutionMode.DepthGreater: _sets(_FRAGMENT, Info.depth_layout, Layout.greater),
        ExecutionMode.DepthLess: _sets(_FRAGMENT, Info.depth_layout, Layout.less),
        ExecutionMode.DepthUnchanged: _sets(_FRAGMENT, Info.depth_layout, Layout.unchanged),
        ExecutionMode.StencilRefGreaterFrontAMD: _sets(_FRAGMENT, Info.stencil_front_layout, Layout.greater),
        ExecutionMode.StencilRefLessFrontAMD: _sets(_FRAGMENT, Info.stencil_front_layout, Layout.less),
        ExecutionMode.StencilRefUnchangedFrontAMD: _sets(_FRAGMENT, Info.stencil_front_layout, Layout.unchanged),
        ExecutionMode.StencilRefGreaterBackAMD: _sets(_FRAGMENT, Info.stencil_back_layout, Layout.greater),
        ExecutionMode.StencilRefLessBackAMD: _sets(_FRAGMENT, Info.stencil_back_layout, Layout.less),
        ExecutionMode.StencilRefUnchangedBackAMD: _sets(_FRAGMENT, Info.stencil_back_layout, Layout.unchanged),
        ExecutionMode.PixelInterlockOrderedEXT: _sets(_FRAGMENT, Info.pixel_interlock_ordered),
        ExecutionMode.PixelInterlockUnorderedEXT: _sets(_FRAGMENT, Info.pixel_interlock_unordered),
        ExecutionMode.SampleInterlockOrderedEXT: _sets(_FRAGMENT, Info.sample_interlock_ordered),
        ExecutionMode.SampleInterlockUnorderedEXT: _sets(_FRAGMENT, Info.sample_interlock_unordered),
        ExecutionMode.ShadingRateInterlockOrderedEXT: _sets(_FRAGMENT, Info.shading_rate_interlock_ordered),
        ExecutionMode.ShadingRateInterlockUnorderedEXT: _sets(_FRAGMENT, Info.shading_rate_interlock_unordered),
        ExecutionMode.NonCoherentColorAttachmentReadEXT: _sets(_FRAGMENT, Info.non_coherent_color_read),
        ExecutionMode.NonCoherentDepthAttachmentReadEXT: _sets(_FRAGMENT, Info.non_coherent_depth_read),
        ExecutionMode.NonCoherentStencilAttachmentReadEXT: _sets(_FRAGMENT, Info.non_coherent_stencil_read),
        ExecutionMode.NonCoherentTileAttachmentReadQCOM: _sets(_FRAGMENT, Info.non_coherent_tile_read),
        ExecutionMode.CoalescingAMDX: _sets(_WORKGROUPS, Info.coalescing),
        ExecutionMode.QuadDerivativesKHR: _sets(_FRAGMENT | _WORKGROUPS, Info.quad_derivatives),
        ExecutionMode.RequireFullQuadsKHR: _sets(_FRAGMENT, Info.require_full_quads),
        ExecutionMode.DerivativeGroupQuadsKHR: _sets(_WORKGROUPS, Info.derivative_group, DerivativeGroup.quads),
        ExecutionMode.DerivativeGroupLinearKHR: _sets(_WORKGROUPS, Info.derivative_group, DerivativeGroup.linear),
        ExecutionMode.SpacingEqual: _sets(_TESSELLATION, Info.spacing, Spacing.equal),
        ExecutionMode.SpacingFractionalEven: _sets(_TESSELLATION, Info.spacing, Spacing.fractional_even),
        ExecutionMode.SpacingFractionalOdd: _sets(_TESSELLATION, Info.spacing, Spacing.fractional_odd),
        ExecutionMode.VertexOrderCw: _sets(_TESSELLATION, Info.cw),
        ExecutionMode.VertexOrderCcw: _sets(_TESSELLATION, Info.ccw),
        ExecutionMode.PointMode: _sets(_TESSELLATION, Info.point_mode),
        ExecutionMode.Quads: _sets(_TESSELLATION, Info.primitive_mode, Primitive.quads),
        ExecutionMode.Isolines: _sets(_TESSELLATION, Info.primitive_mode, Primitive.isolines),
        ExecutionMode.OutputLineStrip: _sets(_GEOMETRY, Info.output_primitive, Primitive.line_strip),
        ExecutionMode.OutputTriangleStrip: _sets(_GEOMETRY, Info.output_primitive, Primitive.triangle_strip),
        ExecutionMode.OutputLinesEXT: _sets(_MESH, Info.primitive_type, Primitive.lines),
        ExecutionMode.OutputTrianglesEXT: _sets(_MESH, Info.primitive_type, Primitive.triangles),
    }
)
def set_info(t: Translator) -> None:
    t.b.set_info(_field(t), t.argument >> 24)


_FEATURES: Final = {
    Info.subgroup_uniform_control_flow: "subgroup_uniform_control_flow",
    Info.maximally_reconverges: "maximal_reconvergence",
    Info.early_and_late_fragment_tests: "early_and_late_fragment_tests",
}


@MODES.handles_each(
    {
        ExecutionMode.SubgroupUniformControlFlowKHR: _sets(_ANY, Info.subgroup_uniform_control_flow),
        ExecutionMode.MaximallyReconvergesKHR: _sets(_ANY, Info.maximally_reconverges),
        ExecutionMode.EarlyAndLateFragmentTestsAMD: _sets(_FRAGMENT, Info.early_and_late_fragment_tests),
    }
)
def feature(t: Translator) -> None:
    """A mode with no capability of its own, so the profile is asked here."""
    if t.gated:
        t.require(("feature", _FEATURES[_field(t)]))
    t.b.set_info(_field(t), 1)


@MODES.handles_each(
    {
        ExecutionMode.Invocations: _sets(_GEOMETRY, Info.invocations),
        ExecutionMode.OutputPrimitivesEXT: _sets(_MESH, Info.max_primitives_out),
        ExecutionMode.SubgroupSize: _sets(_WORKGROUPS, Info.subgroup_size),
        ExecutionMode.SubgroupsPerWorkgroup: _sets(_KERNEL, Info.num_subgroups),
        ExecutionMode.SubgroupsPerWorkgroupId: _sets(_KERNEL, Info.num_subgroups),
        ExecutionMode.TileShadingRateQCOM: _sets(_WORKGROUPS, Info.tile_shading_rate_x, 3),
        ExecutionMode.ShaderIndexAMDX: _sets(_WORKGROUPS, Info.shader_index),
        ExecutionMode.MaxNodeRecursionAMDX: _sets(_WORKGROUPS, Info.max_node_recursion),
        ExecutionMode.StaticNumWorkgroupsAMDX: _sets(_WORKGROUPS, Info.workgroup_count_x, 3),
        ExecutionMode.MaxNumWorkgroupsAMDX: _sets(_WORKGROUPS, Info.max_workgroup_count_x, 3),
        ExecutionMode.LocalSizeHint: _sets(_KERNEL, Info.workgroup_size_hint_x, 3),
        ExecutionMode.LocalSizeHintId: _sets(_KERNEL, Info.workgroup_size_hint_x, 3),
    }
)
def set_counts(t: Translator) -> None:
    for index in range(t.argument >> 24):
        t.b.set_info(_field(t) + index, _next_count(t))


def _next_count(t: Translator) -> i64:
    return t.literal() if t.word_at(t.start) & 0xFFFF == op.ExecutionModeId else t.word()


@MODES.handles_each({ExecutionMode.LocalSize: _WORKGROUPS, ExecutionMode.LocalSizeId: _WORKGROUPS})
def local_size(t: Translator) -> None:
    for axis in range(3):
        size = _next_count(t)
        if not t.has_workgroup_constant:
            t.workgroup_size[axis] = size


@MODES.handles_each({ExecutionMode.OutputVertices: _TESSELLATION | _GEOMETRY | _MESH})
def output_vertices(t: Translator) -> None:
    field = Info.max_vertices_out if t.stage == Stage.mesh else Info.tcs_vertices_out
    t.b.set_info(Info.vertices_out if t.stage == Stage.geometry else field, t.word())


@MODES.handles_each({ExecutionMode.OutputPoints: _GEOMETRY | _MESH})
def output_points(t: Translator) -> None:
    t.b.set_info(Info.primitive_type if t.stage == Stage.mesh else Info.output_primitive, Primitive.points)


@MODES.handles_each(
    {
        ExecutionMode.InputPoints: _sets(_GEOMETRY, Primitive.points, 1),
        ExecutionMode.InputLines: _sets(_GEOMETRY, Primitive.lines, 2),
        ExecutionMode.InputLinesAdjacency: _sets(_GEOMETRY, Primitive.lines_adjacency, 4),
        ExecutionMode.Triangles: _sets(_GEOMETRY | _TESSELLATION, Primitive.triangles, 3),
        ExecutionMode.InputTrianglesAdjacency: _sets(_GEOMETRY, Primitive.triangles_adjacency, 6),
    }
)
def input_primitive(t: Translator) -> None:
    """The row has the primitive, and its vertices."""
    t.b.set_info(Info.input_primitive if t.stage == Stage.geometry else Info.primitive_mode, _field(t))
    if t.stage == Stage.geometry:
        t.b.set_info(Info.vertices_in, t.argument >> 24)


@MODES.handles_each(
    {
        mode: _sets(_ANY, value=mode)
        for mode in (
            ExecutionMode.DenormPreserve,
            ExecutionMode.DenormFlushToZero,
            ExecutionMode.SignedZeroInfNanPreserve,
            ExecutionMode.RoundingModeRTE,
            ExecutionMode.RoundingModeRTZ,
            ExecutionMode.ContractionOff,
            ExecutionMode.FPFastMathDefault,
        )
    }
)
def float_mode(t: Translator) -> None:
    float_controls.gather(t, t.argument >> 24)
