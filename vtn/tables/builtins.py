"""The table of built-in variables."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from nir.enums import Mode, VarFlag
from nir.tables.slots import Slot
from vtn.spirv.generated.enums import BuiltIn
from vtn.tables.lookup import by_number
from vtn.tables.rules import (
    ANY,
    ARRAY,
    BITS_32,
    BOOL_SCALAR,
    FLOAT,
    FLOAT32,
    FLOATS,
    INT32,
    INT_SCALAR,
    INTEGER,
    INTS,
    IVEC2,
    IVEC3,
    IVEC4,
    MATRIX,
    OF_1,
    OF_3,
    VEC2,
    VEC3,
    VEC4,
    Rule,
)
from vtn.tables.stages import (
    ALL_STAGES,
    ANY_HIT,
    CLOSEST_HIT,
    COMPUTE,
    FRAGMENT,
    GEOMETRY,
    HITS,
    KERNEL,
    MESH,
    MISS,
    NO_STAGES,
    RAYS,
    READS_VERTICES,
    TASK,
    TESS_CTRL,
    TESS_EVAL,
    TESSELLATION,
    VERTEX,
    WORKGROUPS,
    WRITES_VERTICES,
)


@final
class BuiltInRow:
    """As an input and as an output, a built-in has a slot and the stages that may use it so."""

    def __init__(
        self, type_: Rule, input_slot: i64, readers: i64, output_slot: i64, writers: i64, flags: i64 = 0
    ) -> None:
        self.type: Final = type_  # This is for one vertex or primitive. In a kernel, a size may have 64 bits.
        self.input_slot: Final = input_slot
        self.readers: Final = readers
        self.output_slot: Final = output_slot
        self.writers: Final = writers
        self.flags: Final = flags  # Its variable has these `VarFlag`s.


def _input(slot: i64, type_: Rule, stages: i64) -> BuiltInRow:
    return BuiltInRow(type_, slot, stages, Slot.NONE, NO_STAGES)


def _output(slot: i64, type_: Rule, stages: i64, flags: i64 = 0) -> BuiltInRow:
    return BuiltInRow(type_, Slot.NONE, NO_STAGES, slot, stages, flags)


def _varying(slot: i64, type_: Rule, readers: i64, writers: i64, flags: i64 = 0) -> BuiltInRow:
    return BuiltInRow(type_, slot, readers, slot, writers, flags)


_FLOAT_ARRAY: Final = ARRAY & FLOAT & BITS_32 & OF_1
_INT_ARRAY: Final = ARRAY & INTEGER & BITS_32 & OF_1
_READS_DISTANCES: Final[i64] = READS_VERTICES | FRAGMENT
_WRITES_LAYERS: Final[i64] = WRITES_VERTICES & ~TESS_CTRL

# fmt: off
# ruff: noqa: E501
BUILT_INS: Final = {
    # Vertices
    BuiltIn.Position: _varying(Slot.VARYING_SLOT_POS, VEC4, READS_VERTICES, WRITES_VERTICES),
    BuiltIn.PositionPerViewNV: _varying(Slot.VARYING_SLOT_POS, ANY, ALL_STAGES, ALL_STAGES, VarFlag.per_view),
    BuiltIn.PointSize: _varying(Slot.VARYING_SLOT_PSIZ, FLOAT32, READS_VERTICES, WRITES_VERTICES),
    BuiltIn.ClipDistance: _varying(Slot.VARYING_SLOT_CLIP_DIST0, _FLOAT_ARRAY, _READS_DISTANCES, WRITES_VERTICES, VarFlag.compact),
    BuiltIn.CullDistance: _varying(Slot.VARYING_SLOT_CULL_DIST0, _FLOAT_ARRAY, _READS_DISTANCES, WRITES_VERTICES, VarFlag.compact),
    BuiltIn.ClipDistancePerViewNV: _varying(Slot.VARYING_SLOT_CLIP_DIST0, ANY, ALL_STAGES, ALL_STAGES, VarFlag.compact | VarFlag.per_view),
    BuiltIn.CullDistancePerViewNV: _varying(Slot.VARYING_SLOT_CULL_DIST0, ANY, ALL_STAGES, ALL_STAGES, VarFlag.compact | VarFlag.per_view),
    BuiltIn.ViewportIndex: _varying(Slot.VARYING_SLOT_VIEWPORT, INT32, FRAGMENT, _WRITES_LAYERS),
    BuiltIn.ViewportMaskNV: _varying(Slot.VARYING_SLOT_VIEWPORT_MASK, _INT_ARRAY, ALL_STAGES, ALL_STAGES),
    BuiltIn.ViewportMaskPerViewNV: _varying(Slot.VARYING_SLOT_VIEWPORT_MASK, ANY, ALL_STAGES, ALL_STAGES, VarFlag.per_view),
    BuiltIn.SecondaryPositionNV: _varying(Slot.VARYING_SLOT_SECONDARY_POS_NV, ANY, ALL_STAGES, ALL_STAGES),
    BuiltIn.SecondaryViewportMaskNV: _varying(Slot.VARYING_SLOT_SECONDARY_VIEWPORT_MASK_NV, ANY, ALL_STAGES, ALL_STAGES),
    BuiltIn.TessLevelOuter: _varying(Slot.VARYING_SLOT_TESS_LEVEL_OUTER, _FLOAT_ARRAY, TESS_EVAL, TESS_CTRL, VarFlag.compact | VarFlag.patch),
    BuiltIn.TessLevelInner: _varying(Slot.VARYING_SLOT_TESS_LEVEL_INNER, _FLOAT_ARRAY, TESS_EVAL, TESS_CTRL, VarFlag.compact | VarFlag.patch),
    BuiltIn.PrimitiveId: BuiltInRow(INT32, Slot.SYSTEM_VALUE_PRIMITIVE_ID, READS_VERTICES | FRAGMENT | HITS, Slot.VARYING_SLOT_PRIMITIVE_ID, GEOMETRY | MESH),
    BuiltIn.Layer: BuiltInRow(INT32, Slot.SYSTEM_VALUE_LAYER_ID, FRAGMENT, Slot.VARYING_SLOT_LAYER, _WRITES_LAYERS),
    BuiltIn.PrimitiveShadingRateKHR: _output(Slot.VARYING_SLOT_PRIMITIVE_SHADING_RATE, INT32, VERTEX | GEOMETRY | MESH),
    BuiltIn.VertexId: _input(Slot.SYSTEM_VALUE_VERTEX_ID, INT32, VERTEX),
    BuiltIn.VertexIndex: _input(Slot.SYSTEM_VALUE_VERTEX_ID, INT32, VERTEX),
    BuiltIn.InstanceIndex: _input(Slot.SYSTEM_VALUE_INSTANCE_INDEX, INT32, VERTEX),
    BuiltIn.BaseVertex: _input(Slot.SYSTEM_VALUE_FIRST_VERTEX, INT32, VERTEX),
    BuiltIn.BaseInstance: _input(Slot.SYSTEM_VALUE_BASE_INSTANCE, INT32, VERTEX),
    BuiltIn.InstanceId: _input(Slot.SYSTEM_VALUE_INSTANCE_ID, INT32, VERTEX | HITS),
    BuiltIn.DrawIndex: _input(Slot.SYSTEM_VALUE_DRAW_ID, INT32, VERTEX | TASK | MESH),
    BuiltIn.InvocationId: _input(Slot.SYSTEM_VALUE_INVOCATION_ID, INT32, TESS_CTRL | GEOMETRY),
    BuiltIn.TessCoord: _input(Slot.SYSTEM_VALUE_TESS_COORD, VEC3, TESS_EVAL),
    BuiltIn.PatchVertices: _input(Slot.SYSTEM_VALUE_VERTICES_IN, INT32, TESSELLATION),
    BuiltIn.DeviceIndex: _input(Slot.SYSTEM_VALUE_DEVICE_INDEX, INT32, ALL_STAGES),
    BuiltIn.ViewIndex: _input(Slot.SYSTEM_VALUE_VIEW_INDEX, INT32, ALL_STAGES & ~COMPUTE),
    # Meshes
    BuiltIn.LayerPerViewNV: _output(Slot.VARYING_SLOT_LAYER, ANY, MESH, VarFlag.per_view),
    BuiltIn.PrimitiveCountNV: _output(Slot.VARYING_SLOT_PRIMITIVE_COUNT, INT32, MESH),
    BuiltIn.PrimitiveIndicesNV: _output(Slot.VARYING_SLOT_PRIMITIVE_INDICES, _INT_ARRAY, MESH),
    BuiltIn.PrimitivePointIndicesEXT: _output(Slot.VARYING_SLOT_PRIMITIVE_INDICES, INT32, MESH, VarFlag.per_primitive),
    BuiltIn.PrimitiveLineIndicesEXT: _output(Slot.VARYING_SLOT_PRIMITIVE_INDICES, IVEC2, MESH, VarFlag.per_primitive),
    BuiltIn.PrimitiveTriangleIndicesEXT: _output(Slot.VARYING_SLOT_PRIMITIVE_INDICES, IVEC3, MESH, VarFlag.per_primitive),
    BuiltIn.CullPrimitiveEXT: _output(Slot.VARYING_SLOT_CULL_PRIMITIVE, BOOL_SCALAR, MESH),
    BuiltIn.TaskCountNV: _output(Slot.VARYING_SLOT_TASK_COUNT, INT32, TASK),
    BuiltIn.MeshViewCountNV: _input(Slot.SYSTEM_VALUE_MESH_VIEW_COUNT, INT32, TASK | MESH),
    BuiltIn.MeshViewIndicesNV: _input(Slot.SYSTEM_VALUE_MESH_VIEW_INDICES, _INT_ARRAY, TASK | MESH),
    # Fragments
    BuiltIn.FragCoord: _input(Slot.SYSTEM_VALUE_FRAG_COORD, VEC4, FRAGMENT),
    BuiltIn.PointCoord: _input(Slot.SYSTEM_VALUE_POINT_COORD, VEC2, FRAGMENT),
    BuiltIn.SamplePosition: _input(Slot.SYSTEM_VALUE_SAMPLE_POS, VEC2, FRAGMENT),
    BuiltIn.FrontFacing: _input(Slot.SYSTEM_VALUE_FRONT_FACE, BOOL_SCALAR, FRAGMENT),
    BuiltIn.HelperInvocation: _input(Slot.SYSTEM_VALUE_HELPER_INVOCATION, BOOL_SCALAR, FRAGMENT),
    BuiltIn.FullyCoveredEXT: _input(Slot.SYSTEM_VALUE_FULLY_COVERED, BOOL_SCALAR, FRAGMENT),
    BuiltIn.SampleId: _input(Slot.SYSTEM_VALUE_SAMPLE_ID, INT32, FRAGMENT),
    BuiltIn.ShadingRateKHR: _input(Slot.SYSTEM_VALUE_FRAG_SHADING_RATE, INT32, FRAGMENT),
    BuiltIn.FragInvocationCountEXT: _input(Slot.SYSTEM_VALUE_FRAG_INVOCATION_COUNT, INT32, FRAGMENT),
    BuiltIn.FragSizeEXT: _input(Slot.SYSTEM_VALUE_FRAG_SIZE, IVEC2, FRAGMENT),
    BuiltIn.BaryCoordKHR: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_COORD, VEC3, FRAGMENT),
    BuiltIn.BaryCoordNoPerspKHR: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_COORD, VEC3, FRAGMENT),
    BuiltIn.BaryCoordPullModelAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_PULL_MODEL, VEC3, FRAGMENT),
    BuiltIn.BaryCoordSmoothAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_PIXEL, FLOATS, FRAGMENT),
    BuiltIn.BaryCoordSmoothCentroidAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_CENTROID, FLOATS, FRAGMENT),
    BuiltIn.BaryCoordSmoothSampleAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_SAMPLE, FLOATS, FRAGMENT),
    BuiltIn.BaryCoordNoPerspAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_PIXEL, FLOATS, FRAGMENT),
    BuiltIn.BaryCoordNoPerspCentroidAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_CENTROID, FLOATS, FRAGMENT),
    BuiltIn.BaryCoordNoPerspSampleAMD: _input(Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_SAMPLE, FLOATS, FRAGMENT),
    BuiltIn.SampleMask: BuiltInRow(_INT_ARRAY, Slot.SYSTEM_VALUE_SAMPLE_MASK_IN, FRAGMENT, Slot.FRAG_RESULT_SAMPLE_MASK, FRAGMENT),
    BuiltIn.FragDepth: _output(Slot.FRAG_RESULT_DEPTH, FLOAT32, FRAGMENT),
    BuiltIn.FragStencilRefEXT: _output(Slot.FRAG_RESULT_STENCIL, INT_SCALAR, FRAGMENT),
    # Workgroups
    BuiltIn.NumWorkgroups: _input(Slot.SYSTEM_VALUE_NUM_WORKGROUPS, IVEC3, WORKGROUPS),
    BuiltIn.WorkgroupSize: _input(Slot.SYSTEM_VALUE_WORKGROUP_SIZE, IVEC3, WORKGROUPS),
    BuiltIn.WorkgroupId: _input(Slot.SYSTEM_VALUE_WORKGROUP_ID, IVEC3, WORKGROUPS),
    BuiltIn.LocalInvocationId: _input(Slot.SYSTEM_VALUE_LOCAL_INVOCATION_ID, IVEC3, WORKGROUPS),
    BuiltIn.GlobalInvocationId: _input(Slot.SYSTEM_VALUE_GLOBAL_INVOCATION_ID, IVEC3, WORKGROUPS),
    BuiltIn.LocalInvocationIndex: _input(Slot.SYSTEM_VALUE_LOCAL_INVOCATION_INDEX, INT32, WORKGROUPS),
    BuiltIn.EnqueuedWorkgroupSize: _input(Slot.SYSTEM_VALUE_WORKGROUP_SIZE, IVEC3, KERNEL),
    BuiltIn.GlobalOffset: _input(Slot.SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID, IVEC3, KERNEL),
    BuiltIn.GlobalSize: _input(Slot.SYSTEM_VALUE_GLOBAL_GROUP_SIZE, IVEC3, KERNEL),
    BuiltIn.GlobalLinearId: _input(Slot.SYSTEM_VALUE_GLOBAL_INVOCATION_INDEX, INT32, KERNEL),
    BuiltIn.WorkDim: _input(Slot.SYSTEM_VALUE_WORK_DIM, INT32, KERNEL),
    # Subgroups
    BuiltIn.SubgroupSize: _input(Slot.SYSTEM_VALUE_SUBGROUP_SIZE, INT32, ALL_STAGES),
    BuiltIn.SubgroupLocalInvocationId: _input(Slot.SYSTEM_VALUE_SUBGROUP_INVOCATION, INT32, ALL_STAGES),
    BuiltIn.NumSubgroups: _input(Slot.SYSTEM_VALUE_NUM_SUBGROUPS, INT32, WORKGROUPS),
    BuiltIn.SubgroupId: _input(Slot.SYSTEM_VALUE_SUBGROUP_ID, INT32, WORKGROUPS),
    BuiltIn.SubgroupMaxSize: _input(Slot.SYSTEM_VALUE_SUBGROUP_SIZE, INT32, KERNEL),
    BuiltIn.NumEnqueuedSubgroups: _input(Slot.SYSTEM_VALUE_NUM_SUBGROUPS, INT32, KERNEL),
    BuiltIn.SubgroupEqMask: _input(Slot.SYSTEM_VALUE_SUBGROUP_EQ_MASK, IVEC4, ALL_STAGES),
    BuiltIn.SubgroupGeMask: _input(Slot.SYSTEM_VALUE_SUBGROUP_GE_MASK, IVEC4, ALL_STAGES),
    BuiltIn.SubgroupGtMask: _input(Slot.SYSTEM_VALUE_SUBGROUP_GT_MASK, IVEC4, ALL_STAGES),
    BuiltIn.SubgroupLeMask: _input(Slot.SYSTEM_VALUE_SUBGROUP_LE_MASK, IVEC4, ALL_STAGES),
    BuiltIn.SubgroupLtMask: _input(Slot.SYSTEM_VALUE_SUBGROUP_LT_MASK, IVEC4, ALL_STAGES),
    # Rays
    BuiltIn.LaunchIdKHR: _input(Slot.SYSTEM_VALUE_RAY_LAUNCH_ID, IVEC3, RAYS),
    BuiltIn.LaunchSizeKHR: _input(Slot.SYSTEM_VALUE_RAY_LAUNCH_SIZE, IVEC3, RAYS),
    BuiltIn.WorldRayOriginKHR: _input(Slot.SYSTEM_VALUE_RAY_WORLD_ORIGIN, VEC3, HITS | MISS),
    BuiltIn.WorldRayDirectionKHR: _input(Slot.SYSTEM_VALUE_RAY_WORLD_DIRECTION, VEC3, HITS | MISS),
    BuiltIn.ObjectRayOriginKHR: _input(Slot.SYSTEM_VALUE_RAY_OBJECT_ORIGIN, VEC3, HITS),
    BuiltIn.ObjectRayDirectionKHR: _input(Slot.SYSTEM_VALUE_RAY_OBJECT_DIRECTION, VEC3, HITS),
    BuiltIn.RayTminKHR: _input(Slot.SYSTEM_VALUE_RAY_T_MIN, FLOAT32, HITS | MISS),
    BuiltIn.RayTmaxKHR: _input(Slot.SYSTEM_VALUE_RAY_T_MAX, FLOAT32, HITS | MISS),
    BuiltIn.CurrentRayTimeNV: _input(Slot.SYSTEM_VALUE_RAY_TIME_NV, FLOAT32, HITS | MISS),
    BuiltIn.HitTNV: _input(Slot.SYSTEM_VALUE_RAY_T_MAX, FLOAT32, HITS),
    BuiltIn.ObjectToWorldKHR: _input(Slot.SYSTEM_VALUE_RAY_OBJECT_TO_WORLD, MATRIX & FLOAT & BITS_32 & OF_3, HITS),
    BuiltIn.WorldToObjectKHR: _input(Slot.SYSTEM_VALUE_RAY_WORLD_TO_OBJECT, MATRIX & FLOAT & BITS_32 & OF_3, HITS),
    BuiltIn.HitKindKHR: _input(Slot.SYSTEM_VALUE_RAY_HIT_KIND, INT32, ANY_HIT | CLOSEST_HIT),
    BuiltIn.IncomingRayFlagsKHR: _input(Slot.SYSTEM_VALUE_RAY_FLAGS, INT32, HITS | MISS),
    BuiltIn.CullMaskKHR: _input(Slot.SYSTEM_VALUE_CULL_MASK, INT32, HITS | MISS),
    BuiltIn.RayGeometryIndexKHR: _input(Slot.SYSTEM_VALUE_RAY_GEOMETRY_INDEX, INT32, HITS),
    BuiltIn.InstanceCustomIndexKHR: _input(Slot.SYSTEM_VALUE_RAY_INSTANCE_CUSTOM_INDEX, INT32, HITS),
    BuiltIn.HitTriangleVertexPositionsKHR: _input(Slot.SYSTEM_VALUE_RAY_TRIANGLE_VERTEX_POSITIONS, ARRAY & FLOAT & BITS_32 & OF_3, ANY_HIT | CLOSEST_HIT),
    BuiltIn.ClusterIDNV: _input(Slot.SYSTEM_VALUE_RAY_CLUSTER_ID_NV, INT32, RAYS),
    BuiltIn.HitKindFrontFacingMicroTriangleNV: _input(Slot.SYSTEM_VALUE_HIT_KIND_FRONT_MICRO_TRIANGLE_NV, INT32, RAYS),
    BuiltIn.HitKindBackFacingMicroTriangleNV: _input(Slot.SYSTEM_VALUE_HIT_KIND_BACK_MICRO_TRIANGLE_NV, INT32, RAYS),
    BuiltIn.HitIsSphereNV: _input(Slot.SYSTEM_VALUE_RAY_IS_SPHERE_NV, BOOL_SCALAR, RAYS),
    BuiltIn.HitIsLSSNV: _input(Slot.SYSTEM_VALUE_RAY_IS_LSS_NV, BOOL_SCALAR, RAYS),
    BuiltIn.HitSpherePositionNV: _input(Slot.SYSTEM_VALUE_RAY_SPHERE_POSITION_NV, VEC3, RAYS),
    BuiltIn.HitSphereRadiusNV: _input(Slot.SYSTEM_VALUE_RAY_SPHERE_RADIUS_NV, FLOAT32, RAYS),
    BuiltIn.HitLSSPositionsNV: _input(Slot.SYSTEM_VALUE_RAY_LSS_POSITIONS_NV, ARRAY & FLOAT, RAYS),
    BuiltIn.HitLSSRadiiNV: _input(Slot.SYSTEM_VALUE_RAY_LSS_RADII_NV, ARRAY & FLOAT, RAYS),
    BuiltIn.HitMicroTriangleVertexPositionsNV: _input(Slot.SYSTEM_VALUE_RAY_MICRO_TRIANGLE_POSITIONS_NV, ARRAY & FLOAT, RAYS),
    BuiltIn.HitMicroTriangleVertexBarycentricsNV: _input(Slot.SYSTEM_VALUE_RAY_MICRO_TRIANGLE_BARYCENTRICS_NV, ARRAY & FLOAT, RAYS),
    # Work graphs and tiles
    BuiltIn.ShaderIndexAMDX: _input(Slot.SYSTEM_VALUE_SHADER_INDEX, INT32, WORKGROUPS),
    BuiltIn.RemainingRecursionLevelsAMDX: _input(Slot.SYSTEM_VALUE_REMAINING_RECURSION_LEVELS, INT32, WORKGROUPS),
    BuiltIn.TileOffsetQCOM: _input(Slot.SYSTEM_VALUE_TILE_OFFSET_QCOM, INTS, FRAGMENT | COMPUTE),
    BuiltIn.TileDimensionQCOM: _input(Slot.SYSTEM_VALUE_TILE_DIMENSION_QCOM, INTS, FRAGMENT | COMPUTE),
    BuiltIn.TileApronSizeQCOM: _input(Slot.SYSTEM_VALUE_TILE_APRON_SIZE_QCOM, INTS, FRAGMENT | COMPUTE),
    # Hardware
    BuiltIn.WarpsPerSMNV: _input(Slot.SYSTEM_VALUE_WARPS_PER_SM_NV, INT32, ALL_STAGES),
    BuiltIn.SMCountNV: _input(Slot.SYSTEM_VALUE_SM_COUNT_NV, INT32, ALL_STAGES),
    BuiltIn.WarpIDNV: _input(Slot.SYSTEM_VALUE_WARP_ID_NV, INT32, ALL_STAGES),
    BuiltIn.SMIDNV: _input(Slot.SYSTEM_VALUE_SM_ID_NV, INT32, ALL_STAGES),
    BuiltIn.CoreIDARM: _input(Slot.SYSTEM_VALUE_CORE_ID, INT32, ALL_STAGES),
    BuiltIn.CoreCountARM: _input(Slot.SYSTEM_VALUE_CORE_COUNT_ARM, INT32, ALL_STAGES),
    BuiltIn.CoreMaxIDARM: _input(Slot.SYSTEM_VALUE_CORE_MAX_ID_ARM, INT32, ALL_STAGES),
    BuiltIn.WarpIDARM: _input(Slot.SYSTEM_VALUE_WARP_ID_ARM, INT32, ALL_STAGES),
    BuiltIn.WarpMaxIDARM: _input(Slot.SYSTEM_VALUE_WARP_MAX_ID_ARM, INT32, ALL_STAGES),
}
# fmt: on

HEAPS: Final = {BuiltIn.ResourceHeapEXT: Mode.resource_heap, BuiltIn.SamplerHeapEXT: Mode.sampler_heap}


_ROWS: Final = vec[BuiltInRow | None](by_number(BUILT_INS))


def built_in_row(built_in: i64) -> BuiltInRow | None:
    return _ROWS[built_in] if built_in < len(_ROWS) else None
