"""The table of built-in variables."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from nir.enums import Access, Info, Interp, Mode, Stage, VarField, VarFlag
from nir.tables.slots import Slot
from vtn.core import producers
from vtn.core.translator import Translator
from vtn.core.vectors import indexed, look_up
from vtn.spirv.generated.enums import BuiltIn

# The slot of each as an input and as an output; NONE where it cannot be one.
SLOTS: Final = {
    **{
        built_in: (slot, slot)
        for built_in, slot in {
            BuiltIn.Position: Slot.VARYING_SLOT_POS,
            BuiltIn.PositionPerViewNV: Slot.VARYING_SLOT_POS,
            BuiltIn.PointSize: Slot.VARYING_SLOT_PSIZ,
            BuiltIn.ClipDistance: Slot.VARYING_SLOT_CLIP_DIST0,
            BuiltIn.ClipDistancePerViewNV: Slot.VARYING_SLOT_CLIP_DIST0,
            BuiltIn.CullDistance: Slot.VARYING_SLOT_CULL_DIST0,
            BuiltIn.CullDistancePerViewNV: Slot.VARYING_SLOT_CULL_DIST0,
            BuiltIn.ViewportIndex: Slot.VARYING_SLOT_VIEWPORT,
            BuiltIn.ViewportMaskNV: Slot.VARYING_SLOT_VIEWPORT_MASK,
            BuiltIn.ViewportMaskPerViewNV: Slot.VARYING_SLOT_VIEWPORT_MASK,
            BuiltIn.SecondaryPositionNV: Slot.VARYING_SLOT_SECONDARY_POS_NV,
            BuiltIn.SecondaryViewportMaskNV: Slot.VARYING_SLOT_SECONDARY_VIEWPORT_MASK_NV,
            BuiltIn.TessLevelOuter: Slot.VARYING_SLOT_TESS_LEVEL_OUTER,
            BuiltIn.TessLevelInner: Slot.VARYING_SLOT_TESS_LEVEL_INNER,
        }.items()
    },
    BuiltIn.PrimitiveId: (Slot.SYSTEM_VALUE_PRIMITIVE_ID, Slot.VARYING_SLOT_PRIMITIVE_ID),
    BuiltIn.Layer: (Slot.SYSTEM_VALUE_LAYER_ID, Slot.VARYING_SLOT_LAYER),
    BuiltIn.SampleMask: (Slot.SYSTEM_VALUE_SAMPLE_MASK_IN, Slot.FRAG_RESULT_SAMPLE_MASK),
    **{
        built_in: (Slot.NONE, slot)
        for built_in, slot in {
            BuiltIn.FragDepth: Slot.FRAG_RESULT_DEPTH,
            BuiltIn.FragStencilRefEXT: Slot.FRAG_RESULT_STENCIL,
            BuiltIn.LayerPerViewNV: Slot.VARYING_SLOT_LAYER,
            BuiltIn.PrimitiveShadingRateKHR: Slot.VARYING_SLOT_PRIMITIVE_SHADING_RATE,
            BuiltIn.PrimitiveCountNV: Slot.VARYING_SLOT_PRIMITIVE_COUNT,
            BuiltIn.PrimitiveIndicesNV: Slot.VARYING_SLOT_PRIMITIVE_INDICES,
            BuiltIn.PrimitivePointIndicesEXT: Slot.VARYING_SLOT_PRIMITIVE_INDICES,
            BuiltIn.PrimitiveLineIndicesEXT: Slot.VARYING_SLOT_PRIMITIVE_INDICES,
            BuiltIn.PrimitiveTriangleIndicesEXT: Slot.VARYING_SLOT_PRIMITIVE_INDICES,
            BuiltIn.CullPrimitiveEXT: Slot.VARYING_SLOT_CULL_PRIMITIVE,
            BuiltIn.TaskCountNV: Slot.VARYING_SLOT_TASK_COUNT,
        }.items()
    },
    **{
        built_in: (slot, Slot.NONE)
        for built_in, slot in {
            BuiltIn.VertexId: Slot.SYSTEM_VALUE_VERTEX_ID,
            BuiltIn.VertexIndex: Slot.SYSTEM_VALUE_VERTEX_ID,
            BuiltIn.InstanceId: Slot.SYSTEM_VALUE_INSTANCE_ID,
            BuiltIn.InstanceIndex: Slot.SYSTEM_VALUE_INSTANCE_INDEX,
            BuiltIn.BaseVertex: Slot.SYSTEM_VALUE_FIRST_VERTEX,
            BuiltIn.BaseInstance: Slot.SYSTEM_VALUE_BASE_INSTANCE,
            BuiltIn.DrawIndex: Slot.SYSTEM_VALUE_DRAW_ID,
            BuiltIn.InvocationId: Slot.SYSTEM_VALUE_INVOCATION_ID,
            BuiltIn.TessCoord: Slot.SYSTEM_VALUE_TESS_COORD,
            BuiltIn.PatchVertices: Slot.SYSTEM_VALUE_VERTICES_IN,
            BuiltIn.DeviceIndex: Slot.SYSTEM_VALUE_DEVICE_INDEX,
            BuiltIn.ViewIndex: Slot.SYSTEM_VALUE_VIEW_INDEX,
            # Fragments
            BuiltIn.FragCoord: Slot.SYSTEM_VALUE_FRAG_COORD,
            BuiltIn.PointCoord: Slot.SYSTEM_VALUE_POINT_COORD,
            BuiltIn.FrontFacing: Slot.SYSTEM_VALUE_FRONT_FACE,
            BuiltIn.SampleId: Slot.SYSTEM_VALUE_SAMPLE_ID,
            BuiltIn.SamplePosition: Slot.SYSTEM_VALUE_SAMPLE_POS,
            BuiltIn.HelperInvocation: Slot.SYSTEM_VALUE_HELPER_INVOCATION,
            BuiltIn.ShadingRateKHR: Slot.SYSTEM_VALUE_FRAG_SHADING_RATE,
            BuiltIn.FullyCoveredEXT: Slot.SYSTEM_VALUE_FULLY_COVERED,
            BuiltIn.FragSizeEXT: Slot.SYSTEM_VALUE_FRAG_SIZE,
            BuiltIn.FragInvocationCountEXT: Slot.SYSTEM_VALUE_FRAG_INVOCATION_COUNT,
            BuiltIn.BaryCoordKHR: Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_COORD,
            BuiltIn.BaryCoordNoPerspKHR: Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_COORD,
            BuiltIn.BaryCoordSmoothAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_PIXEL,
            BuiltIn.BaryCoordSmoothCentroidAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_CENTROID,
            BuiltIn.BaryCoordSmoothSampleAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_PERSP_SAMPLE,
            BuiltIn.BaryCoordNoPerspAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_PIXEL,
            BuiltIn.BaryCoordNoPerspCentroidAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_CENTROID,
            BuiltIn.BaryCoordNoPerspSampleAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_LINEAR_SAMPLE,
            BuiltIn.BaryCoordPullModelAMD: Slot.SYSTEM_VALUE_BARYCENTRIC_PULL_MODEL,
            # Workgroups
            BuiltIn.NumWorkgroups: Slot.SYSTEM_VALUE_NUM_WORKGROUPS,
            BuiltIn.WorkgroupSize: Slot.SYSTEM_VALUE_WORKGROUP_SIZE,
            BuiltIn.EnqueuedWorkgroupSize: Slot.SYSTEM_VALUE_WORKGROUP_SIZE,
            BuiltIn.WorkgroupId: Slot.SYSTEM_VALUE_WORKGROUP_ID,
            BuiltIn.LocalInvocationId: Slot.SYSTEM_VALUE_LOCAL_INVOCATION_ID,
            BuiltIn.LocalInvocationIndex: Slot.SYSTEM_VALUE_LOCAL_INVOCATION_INDEX,
            BuiltIn.GlobalInvocationId: Slot.SYSTEM_VALUE_GLOBAL_INVOCATION_ID,
            BuiltIn.GlobalLinearId: Slot.SYSTEM_VALUE_GLOBAL_INVOCATION_INDEX,
            BuiltIn.GlobalOffset: Slot.SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID,
            BuiltIn.GlobalSize: Slot.SYSTEM_VALUE_GLOBAL_GROUP_SIZE,
            BuiltIn.WorkDim: Slot.SYSTEM_VALUE_WORK_DIM,
            BuiltIn.MeshViewCountNV: Slot.SYSTEM_VALUE_MESH_VIEW_COUNT,
            BuiltIn.MeshViewIndicesNV: Slot.SYSTEM_VALUE_MESH_VIEW_INDICES,
            # Subgroups
            BuiltIn.SubgroupSize: Slot.SYSTEM_VALUE_SUBGROUP_SIZE,
            BuiltIn.SubgroupMaxSize: Slot.SYSTEM_VALUE_SUBGROUP_SIZE,
            BuiltIn.NumSubgroups: Slot.SYSTEM_VALUE_NUM_SUBGROUPS,
            BuiltIn.NumEnqueuedSubgroups: Slot.SYSTEM_VALUE_NUM_SUBGROUPS,
            BuiltIn.SubgroupId: Slot.SYSTEM_VALUE_SUBGROUP_ID,
            BuiltIn.SubgroupLocalInvocationId: Slot.SYSTEM_VALUE_SUBGROUP_INVOCATION,
            BuiltIn.SubgroupEqMask: Slot.SYSTEM_VALUE_SUBGROUP_EQ_MASK,
            BuiltIn.SubgroupGeMask: Slot.SYSTEM_VALUE_SUBGROUP_GE_MASK,
            BuiltIn.SubgroupGtMask: Slot.SYSTEM_VALUE_SUBGROUP_GT_MASK,
            BuiltIn.SubgroupLeMask: Slot.SYSTEM_VALUE_SUBGROUP_LE_MASK,
            BuiltIn.SubgroupLtMask: Slot.SYSTEM_VALUE_SUBGROUP_LT_MASK,
            # Rays
            BuiltIn.LaunchIdKHR: Slot.SYSTEM_VALUE_RAY_LAUNCH_ID,
            BuiltIn.LaunchSizeKHR: Slot.SYSTEM_VALUE_RAY_LAUNCH_SIZE,
            BuiltIn.WorldRayOriginKHR: Slot.SYSTEM_VALUE_RAY_WORLD_ORIGIN,
            BuiltIn.WorldRayDirectionKHR: Slot.SYSTEM_VALUE_RAY_WORLD_DIRECTION,
            BuiltIn.ObjectRayOriginKHR: Slot.SYSTEM_VALUE_RAY_OBJECT_ORIGIN,
            BuiltIn.ObjectRayDirectionKHR: Slot.SYSTEM_VALUE_RAY_OBJECT_DIRECTION,
            BuiltIn.RayTminKHR: Slot.SYSTEM_VALUE_RAY_T_MIN,
            BuiltIn.RayTmaxKHR: Slot.SYSTEM_VALUE_RAY_T_MAX,
            BuiltIn.HitTNV: Slot.SYSTEM_VALUE_RAY_T_MAX,
            BuiltIn.ObjectToWorldKHR: Slot.SYSTEM_VALUE_RAY_OBJECT_TO_WORLD,
            BuiltIn.WorldToObjectKHR: Slot.SYSTEM_VALUE_RAY_WORLD_TO_OBJECT,
            BuiltIn.HitKindKHR: Slot.SYSTEM_VALUE_RAY_HIT_KIND,
            BuiltIn.IncomingRayFlagsKHR: Slot.SYSTEM_VALUE_RAY_FLAGS,
            BuiltIn.RayGeometryIndexKHR: Slot.SYSTEM_VALUE_RAY_GEOMETRY_INDEX,
            BuiltIn.InstanceCustomIndexKHR: Slot.SYSTEM_VALUE_RAY_INSTANCE_CUSTOM_INDEX,
            BuiltIn.CullMaskKHR: Slot.SYSTEM_VALUE_CULL_MASK,
            BuiltIn.HitTriangleVertexPositionsKHR: Slot.SYSTEM_VALUE_RAY_TRIANGLE_VERTEX_POSITIONS,
            BuiltIn.CurrentRayTimeNV: Slot.SYSTEM_VALUE_RAY_TIME_NV,
            BuiltIn.ClusterIDNV: Slot.SYSTEM_VALUE_RAY_CLUSTER_ID_NV,
            BuiltIn.HitIsSphereNV: Slot.SYSTEM_VALUE_RAY_IS_SPHERE_NV,
            BuiltIn.HitSpherePositionNV: Slot.SYSTEM_VALUE_RAY_SPHERE_POSITION_NV,
            BuiltIn.HitSphereRadiusNV: Slot.SYSTEM_VALUE_RAY_SPHERE_RADIUS_NV,
            BuiltIn.HitIsLSSNV: Slot.SYSTEM_VALUE_RAY_IS_LSS_NV,
            BuiltIn.HitLSSPositionsNV: Slot.SYSTEM_VALUE_RAY_LSS_POSITIONS_NV,
            BuiltIn.HitLSSRadiiNV: Slot.SYSTEM_VALUE_RAY_LSS_RADII_NV,
            BuiltIn.HitMicroTriangleVertexPositionsNV: Slot.SYSTEM_VALUE_RAY_MICRO_TRIANGLE_POSITIONS_NV,
            BuiltIn.HitMicroTriangleVertexBarycentricsNV: Slot.SYSTEM_VALUE_RAY_MICRO_TRIANGLE_BARYCENTRICS_NV,
            BuiltIn.HitKindFrontFacingMicroTriangleNV: Slot.SYSTEM_VALUE_HIT_KIND_FRONT_MICRO_TRIANGLE_NV,
            BuiltIn.HitKindBackFacingMicroTriangleNV: Slot.SYSTEM_VALUE_HIT_KIND_BACK_MICRO_TRIANGLE_NV,
            # Work graphs and tiles
            BuiltIn.ShaderIndexAMDX: Slot.SYSTEM_VALUE_SHADER_INDEX,
            BuiltIn.RemainingRecursionLevelsAMDX: Slot.SYSTEM_VALUE_REMAINING_RECURSION_LEVELS,
            BuiltIn.TileOffsetQCOM: Slot.SYSTEM_VALUE_TILE_OFFSET_QCOM,
            BuiltIn.TileDimensionQCOM: Slot.SYSTEM_VALUE_TILE_DIMENSION_QCOM,
            BuiltIn.TileApronSizeQCOM: Slot.SYSTEM_VALUE_TILE_APRON_SIZE_QCOM,
            # Hardware
            BuiltIn.WarpsPerSMNV: Slot.SYSTEM_VALUE_WARPS_PER_SM_NV,
            BuiltIn.SMCountNV: Slot.SYSTEM_VALUE_SM_COUNT_NV,
            BuiltIn.WarpIDNV: Slot.SYSTEM_VALUE_WARP_ID_NV,
            BuiltIn.SMIDNV: Slot.SYSTEM_VALUE_SM_ID_NV,
            BuiltIn.CoreIDARM: Slot.SYSTEM_VALUE_CORE_ID,
            BuiltIn.CoreCountARM: Slot.SYSTEM_VALUE_CORE_COUNT_ARM,
            BuiltIn.CoreMaxIDARM: Slot.SYSTEM_VALUE_CORE_MAX_ID_ARM,
            BuiltIn.WarpIDARM: Slot.SYSTEM_VALUE_WARP_ID_ARM,
            BuiltIn.WarpMaxIDARM: Slot.SYSTEM_VALUE_WARP_MAX_ID_ARM,
        }.items()
    },
}

HEAPS: Final = {BuiltIn.ResourceHeapEXT: Mode.resource_heap, BuiltIn.SamplerHeapEXT: Mode.sampler_heap}
_SLOTS: Final = indexed({built_in: slots[0] | slots[1] << 16 for built_in, slots in SLOTS.items()})


def connect(t: Translator, row: i64, built_in: i64) -> None:
    """Fill in the slot, mode and flags of the variable whose fields start at `row`."""
    slots = look_up(_SLOTS, built_in)
    if slots < 0:
        if built_in in HEAPS:  # whose indices need not be uniform
            t.fields[row + VarField.mode] = HEAPS[built_in]
            t.fields[row + VarField.access] |= Access.non_uniform
            return
        from vtn.tables.declined import why_no_rule

        raise why_no_rule(t, "BuiltIn", built_in)
    is_output = t.fields[row + VarField.mode] == Mode.shader_out
    slot = slots >> 16 if is_output else slots & 0xFFFF
    flags: i64 = 0
    if slot == Slot.NONE:
        from vtn.spirv.grammar import name_of

        raise t.invalid(f"the built-in {name_of('BuiltIn', built_in)} cannot be an {'out' if is_output else 'in'}put")
    if slot == Slot.VARYING_SLOT_VIEWPORT and t.stage == Stage.fragment:
        t.fields[row + VarField.interpolation] = Interp.flat
    elif slot == Slot.SYSTEM_VALUE_FIRST_VERTEX and not t.vulkan:
        slot = Slot.SYSTEM_VALUE_BASE_VERTEX  # OpenGL's is 0 in a draw without indices
    elif slot == Slot.VARYING_SLOT_CLIP_DIST0 or slot == Slot.VARYING_SLOT_CULL_DIST0:
        flags = VarFlag.compact
    elif slot == Slot.VARYING_SLOT_TESS_LEVEL_OUTER or slot == Slot.VARYING_SLOT_TESS_LEVEL_INNER:
        flags = VarFlag.compact | VarFlag.patch
    elif slot == Slot.VARYING_SLOT_PRIMITIVE_INDICES and built_in != BuiltIn.PrimitiveIndicesNV:
        flags = VarFlag.per_primitive
    elif slot == Slot.SYSTEM_VALUE_SAMPLE_ID or slot == Slot.SYSTEM_VALUE_SAMPLE_POS:
        t.b.set_info(Info.uses_sample_shading, 1)
    elif slot == Slot.SYSTEM_VALUE_HELPER_INVOCATION and (t.has_demote or producers.kill_demotes(t)):
        t.fields[row + VarField.access] |= Access.volatile
    t.fields[row + VarField.slot] = slot
    t.fields[row + VarField.flags] |= flags
    if slot >= Slot.SYSTEM_VALUE_SUBGROUP_SIZE:
        t.fields[row + VarField.mode] = Mode.system
