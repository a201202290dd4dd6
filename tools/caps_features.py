"""The names of the profile features, and the ties to Vulkan that the registry leaves out.

`generate_caps.py` completes these rows from the SPIR-V grammar and the Vulkan registry, and gives a feature named
after itself to every other capability and extension that Vulkan accepts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One feature. Each text is a list of names with spaces between; None takes the grammar's or registry's answer."""

    name: str
    capabilities: str = ""
    extensions: str | None = None
    vulkan: str | None = None
    implies: str = ""
    gates: str = ""  # what it allows that no capability or extension stands for


WIDTHS = (16, 32, 64)
FLOAT_MODES = {
    "denorm_preserve": "DenormPreserve",
    "denorm_flush_to_zero": "DenormFlushToZero",
    "signed_zero_inf_nan_preserve": "SignedZeroInfNanPreserve",
    "rounding_mode_rte": "RoundingModeRTE",
    "rounding_mode_rtz": "RoundingModeRTZ",
}


def float_rows() -> Iterator[Row]:
    for name, mode in FLOAT_MODES.items():
        for bits in WIDTHS:
            yield Row(f"{name}_{bits}", mode, vulkan=f"shader{mode}Float{bits}", gates=f"{mode} for {bits}-bit floats")
    for kind, member in (("denorm", "denormBehaviorIndependence"), ("rounding", "roundingModeIndependence")):
        yield Row(
            f"{kind}_independence_32",
            vulkan=f"{member}=32_BIT_ONLY {member}=ALL",
            gates=f"a {kind} mode for 32-bit floats that differs from another width's",
        )
        yield Row(
            f"{kind}_independence_all",
            vulkan=f"{member}=ALL",
            implies=f"{kind}_independence_32",
            gates=f"different {kind} modes for 16-bit and 64-bit floats",
        )
    for bits in WIDTHS:
        yield Row(f"fma_{bits}", "FMAKHR", vulkan=f"shaderFmaFloat{bits}", gates=f"OpFmaKHR on {bits}-bit floats")


def indexing_rows() -> Iterator[Row]:
    """Compilers often leave these capabilities undeclared, so the translator finds their uses itself."""
    kinds = ("UniformBuffer", "SampledImage", "StorageBuffer", "StorageImage")
    for kind in (*kinds, "InputAttachment", "UniformTexelBuffer", "StorageTexelBuffer"):
        words = re.sub("(?<=[a-z])(?=[A-Z])", " ", kind).lower()
        for how, name in ("Dynamic", "dynamic"), ("NonUniform", "non_uniform"):
            gates = f"a {name.replace('_', '-')} index into an array of {words}s"
            yield Row(f"{words.replace(' ', '_')}_array_{name}_indexing", f"{kind}Array{how}Indexing", gates=gates)


def atomic_rows() -> Iterator[Row]:
    for memory in ("buffer", "shared", "image"):
        prefix = f"shader{memory.title()}"
        gates = f"64-bit integer atomics on {memory} memory"
        yield Row(f"int64_atomics_{memory}", "Int64Atomics", vulkan=f"{prefix}Int64Atomics", gates=gates)
        for bits in (32,) if memory == "image" else WIDTHS:
            for name, capability, suffix, operation in (
                ("atomics", "", "Atomics", "load, store and exchange"),
                ("atomic_add", f"AtomicFloat{bits}AddEXT", "AtomicAdd", "add"),
                ("atomic_min_max", f"AtomicFloat{bits}MinMaxEXT", "AtomicMinMax", "min and max"),
            ):
                gates = f"atomic {operation} of {bits}-bit floats on {memory} memory"
                yield Row(
                    f"float{bits}_{name}_{memory}", capability, vulkan=f"{prefix}Float{bits}{suffix}", gates=gates
                )


ROWS = (
    # Stages
    Row("shader", "Shader Matrix ImageQuery DerivativeControl StorageImageExtendedFormats"),
    Row("geometry", "Geometry", gates="the geometry stage"),
    Row(
        "tessellation",
        "Tessellation",
        implies="tessellation_isolines tessellation_point_mode",  # only the portability subset goes without
        gates="the tessellation stages",
    ),
    Row("tessellation_isolines", vulkan="tessellationIsolines", gates="execution mode Isolines"),
    Row("tessellation_point_mode", vulkan="tessellationPointMode", gates="execution mode PointMode"),
    Row("tessellation_geometry_point_size", "TessellationPointSize GeometryPointSize"),
    Row("mesh_shading", "MeshShadingEXT", vulkan="meshShader", implies="task_shading"),
    Row("task_shading", vulkan="taskShader", gates="the task stage of SPV_EXT_mesh_shader"),
    Row("mesh_shading_nv", "MeshShadingNV"),
    Row("shader_enqueue", "ShaderEnqueueAMDX"),
    # Types and arithmetic
    Row("float16", "Float16"),
    Row("float64", "Float64"),
    Row("int8", "Int8"),
    Row("int16", "Int16"),
    Row("int64", "Int64"),
    Row("bfloat16", "BFloat16TypeKHR"),
    Row("bfloat16_dot_product", "BFloat16DotProductKHR"),
    Row("float8", "Float8EXT"),
    Row("integer_dot_product", "DotProduct DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked"),
    Row("dot_product_bfloat16_acc_valve", "DotProductBFloat16AccVALVE"),
    Row("integer_functions2", "IntegerFunctions2INTEL"),
    Row("bit_ops_any_width", vulkan="maintenance9", gates="bit-field, bit-count and bit-reverse on other than 32 bits"),
    # Every Vulkan version and roadmap that asks for it asks for these too, and a strict mask needs them.
    Row("float_controls2", "FloatControls2", implies="signed_zero_inf_nan_preserve_16 signed_zero_inf_nan_preserve_32"),
    *float_rows(),
    # Memory
    Row("storage_buffer_16bit", "StorageBuffer16BitAccess", gates="16-bit values in a storage buffer"),
    Row("uniform_buffer_16bit", "UniformAndStorageBuffer16BitAccess", gates="16-bit values in a uniform buffer"),
    Row("push_constant_16bit", "StoragePushConstant16", gates="16-bit push constants"),
    Row("input_output_16bit", "StorageInputOutput16", gates="16-bit inputs or outputs"),
    Row("storage_buffer_8bit", "StorageBuffer8BitAccess", gates="8-bit values in a storage buffer"),
    Row("uniform_buffer_8bit", "UniformAndStorageBuffer8BitAccess", gates="8-bit values in a uniform buffer"),
    Row("push_constant_8bit", "StoragePushConstant8", gates="8-bit push constants"),
    Row(
        "workgroup_memory_explicit_layout_8bit",
        "WorkgroupMemoryExplicitLayout8BitAccessKHR",
        gates="8-bit values in a Workgroup block",
    ),
    Row(
        "workgroup_memory_explicit_layout_16bit",
        "WorkgroupMemoryExplicitLayout16BitAccessKHR",
        gates="16-bit values in a Workgroup block",
    ),
    Row("physical_storage_buffer_address", "PhysicalStorageBufferAddresses"),
    Row("vk_memory_model", "VulkanMemoryModel"),
    Row("vk_memory_model_device_scope", "VulkanMemoryModelDeviceScope", gates="Device scope in the Vulkan model"),
    Row("indexing_64bit", "Shader64BitIndexingEXT"),
    Row(
        "relaxed_block_layout",
        vulkan="VK_VERSION_1_1 VK_KHR_relaxed_block_layout",
        gates="a vector in a block that is aligned only to its components",
    ),
    Row(
        "scalar_block_layout",
        vulkan="scalarBlockLayout",
        implies="relaxed_block_layout uniform_buffer_standard_layout",
        gates="a block that is aligned only to its scalars",
    ),
    Row(
        "workgroup_scalar_block_layout",
        vulkan="workgroupMemoryExplicitLayoutScalarBlockLayout",
        gates="a Workgroup block that is aligned only to its scalars",
    ),
    Row("uniform_buffer_standard_layout", vulkan="uniformBufferStandardLayout", gates="a std430 uniform block"),
    Row(
        "uniform_buffer_unsized_array",
        vulkan="shaderUniformBufferUnsizedArray",
        gates="a runtime array at the end of a uniform block",
    ),
    Row(
        "zero_initialize_workgroup_memory",
        vulkan="shaderZeroInitializeWorkgroupMemory",
        gates="an initializer on a Workgroup variable",
    ),
    Row(
        "fragment_stores_and_atomics",
        vulkan="fragmentStoresAndAtomics",
        gates="writable buffers and images in the fragment stage",
    ),
    Row(
        "vertex_stores_and_atomics",
        vulkan="vertexPipelineStoresAndAtomics",
        gates="writable buffers and images in the vertex, tessellation and geometry stages",
    ),
    *atomic_rows(),
    # Images and descriptors
    Row("image_1d", "Sampled1D Image1D"),
    Row("image_buffer", "SampledBuffer ImageBuffer"),
    Row("image_cube_array", "SampledCubeArray ImageCubeArray"),
    Row("image_rect", "SampledRect ImageRect"),
    Row("image_ms_array", "ImageMSArray"),
    Row("storage_image_ms", "StorageImageMultisample"),
    Row("image_read_without_format", "StorageImageReadWithoutFormat", gates="a readable image with no format"),
    Row("image_write_without_format", "StorageImageWriteWithoutFormat", gates="a writable image with no format"),
    Row("image_atomic_int64", "Int64ImageEXT"),
    Row("dynamic_texture_offset", vulkan="maintenance8", gates="the Offset image operand outside a gather"),
    Row("descriptor_indexing", "ShaderNonUniform"),
    *indexing_rows(),
    Row(
        "input_attachment_without_index",
        vulkan="dynamicRenderingLocalRead",
        gates="an input attachment with no InputAttachmentIndex",
    ),
    # Graphics
    Row("sample_rate_shading", "SampleRateShading", implies="interpolation_function"),
    Row("multiview", "MultiView"),
    Row("geometry_streams", "GeometryStreams", implies="streams_of_lines_and_triangles"),
    Row(
        "streams_of_lines_and_triangles",
        vulkan="transformFeedbackStreamsLinesTriangles",
        gates="lines or triangles from a geometry shader that emits to several streams",
    ),
    Row("fragment_shading_rate", "FragmentShadingRateKHR", implies="mesh_shading_rate"),
    Row("mesh_shading_rate", vulkan="primitiveFragmentShadingRateMeshShader", gates="a shading rate from a mesh"),
    Row("tile_shading_qcom", "TileShadingQCOM", implies="tile_shading_fragment tile_shading_atomics"),
    Row("tile_shading_fragment", vulkan="tileShadingFragmentStage", gates="tile shading in the fragment stage"),
    Row("tile_shading_atomics", vulkan="tileShadingAtomicOps", gates="atomics on a tile attachment"),
    Row("shader_viewport_index_layer", "ShaderViewportIndexLayerEXT"),
    Row("post_depth_coverage", "SampleMaskPostDepthCoverage"),
    Row("derivative_group_quads", "ComputeDerivativeGroupQuadsKHR"),
    Row("derivative_group_linear", "ComputeDerivativeGroupLinearKHR"),
    Row(
        "mesh_task_derivatives",
        vulkan="meshAndTaskShaderDerivatives",
        gates="derivative groups in the task and mesh stages",
    ),
    # Subgroups
    Row("subgroup_basic", "GroupNonUniform"),
    Row("subgroup_vote", "GroupNonUniformVote"),
    Row("subgroup_arithmetic", "GroupNonUniformArithmetic"),
    Row("subgroup_ballot", "GroupNonUniformBallot"),
    Row("subgroup_shuffle", "GroupNonUniformShuffle"),
    Row("subgroup_shuffle_relative", "GroupNonUniformShuffleRelative"),
    Row("subgroup_clustered", "GroupNonUniformClustered"),
    Row("subgroup_quad", "GroupNonUniformQuad"),
    Row("subgroup_rotate", "GroupNonUniformRotateKHR"),
    Row("subgroup_partitioned", "GroupNonUniformPartitionedEXT"),
    Row("subgroup_vote_khr", "SubgroupVoteKHR"),
    Row("subgroup_ballot_khr", "SubgroupBallotKHR"),
    Row(
        "subgroup_rotate_clustered",
        vulkan="shaderSubgroupRotateClustered",
        gates="a ClusterSize on OpGroupNonUniformRotateKHR",
    ),
    Row(
        "subgroup_quad_all_stages",
        vulkan="subgroupQuadOperationsInAllStages",
        gates="quad operations outside the fragment and compute stages",
    ),
    Row(
        "subgroup_extended_types",
        vulkan="shaderSubgroupExtendedTypes",
        gates="subgroup operations on 8-bit, 16-bit or 64-bit integers or 16-bit floats",
    ),
    Row(
        "subgroup_broadcast_dynamic_id",
        vulkan="subgroupBroadcastDynamicId",
        gates="a broadcast from a lane that is not a constant",
    ),
    # Execution modes that have no capability of their own
    Row(
        "subgroup_uniform_control_flow",
        extensions="SPV_KHR_subgroup_uniform_control_flow",
        vulkan="shaderSubgroupUniformControlFlow",
        gates="execution mode SubgroupUniformControlFlowKHR",
    ),
    Row(
        "maximal_reconvergence",
        extensions="SPV_KHR_maximal_reconvergence",
        vulkan="shaderMaximalReconvergence",
        gates="execution mode MaximallyReconvergesKHR",
    ),
    Row(
        "early_and_late_fragment_tests",
        extensions="SPV_AMD_shader_early_and_late_fragment_tests",
        vulkan="shaderEarlyAndLateFragmentTests",
        gates="execution mode EarlyAndLateFragmentTestsAMD and the StencilRef modes",
    ),
    Row("local_size_id", vulkan="maintenance4", gates="execution mode LocalSizeId"),
    # Ray tracing
    Row("ray_tracing_position_fetch", "RayTracingPositionFetchKHR RayQueryPositionFetchKHR"),
    Row("ray_traversal_primitive_culling", "RayTraversalPrimitiveCullingKHR", extensions=""),
    # Cooperative matrices
    Row("cooperative_matrix", "CooperativeMatrixKHR"),
    Row("cooperative_matrix_bfloat16", "BFloat16CooperativeMatrixKHR"),
    Row("cooperative_matrix_float8", "Float8CooperativeMatrixEXT"),
    Row("cooperative_matrix_reductions", "CooperativeMatrixReductionsNV"),
    Row("cooperative_matrix_per_element_operations", "CooperativeMatrixPerElementOperationsNV"),
    Row("cooperative_matrix_tensor_addressing_nv", "CooperativeMatrixTensorAddressingNV TensorAddressingNV"),
    Row(
        "cooperative_matrix_workgroup_scope",
        vulkan="cooperativeMatrixWorkgroupScope",
        gates="a cooperative matrix of Workgroup scope",
    ),
    Row(
        "cooperative_vector_training_nv",
        "CooperativeVectorTrainingNV",
        implies="cooperative_vector_accumulation_16 cooperative_vector_accumulation_32",
    ),
    *(
        Row(
            f"cooperative_vector_accumulation_{bits}",
            vulkan=f"cooperativeVectorTrainingFloat{bits}Accumulation",
            gates=f"cooperative vectors accumulated as {bits}-bit floats",
        )
        for bits in (16, 32)
    ),
    # The rest of Vulkan
    Row("shader_clock_subgroup", "ShaderClockKHR", vulkan="shaderSubgroupClock", gates="a clock of Subgroup scope"),
    Row("shader_clock_device", "ShaderClockKHR", vulkan="shaderDeviceClock", gates="a clock of Device scope"),
    Row("split_barrier", "SplitBarrierINTEL", extensions="SPV_EXT_split_barrier"),
    Row("terminate_invocation", extensions="SPV_KHR_terminate_invocation"),
    Row("non_semantic_info", extensions="SPV_KHR_non_semantic_info"),
    Row("storage_buffer_storage_class", extensions="SPV_KHR_storage_buffer_storage_class"),
    Row(
        "relaxed_extended_instruction",
        extensions="SPV_KHR_relaxed_extended_instruction",
        vulkan="shaderRelaxedExtendedInstruction",
    ),
    Row("amd_fragment_mask", "FragmentMaskAMD"),
    Row("amd_image_gather_bias_lod", "ImageGatherBiasLodAMD"),
    Row("amd_image_read_write_lod", "ImageReadWriteLodAMD"),
    Row("amd_trinary_minmax", extensions="SPV_AMD_shader_trinary_minmax"),
    # OpenGL and OpenCL
    Row("atomic_storage", "AtomicStorage"),
    Row("atomic_storage_ops", "AtomicStorageOps"),
    Row("kernel", "Kernel Vector16 Float16Buffer"),
    Row("address", "Addresses"),
    Row("linkage", "Linkage"),
    Row("generic_pointers", "GenericPointer"),
    Row("kernel_image", "ImageBasic", implies="image_1d image_buffer"),
    Row("kernel_image_read_write", "ImageReadWrite"),
    Row("kernel_image_mipmap", "ImageMipmap"),
    Row("literal_sampler", "LiteralSampler"),
    Row("groups", "Groups", extensions=""),
    Row("amd_shader_ballot", "Groups", vulkan="VK_AMD_shader_ballot"),
    Row("group_uniform_arithmetic", "GroupUniformArithmeticKHR"),
    Row("subgroup_dispatch", "SubgroupDispatch"),
    Row("uniform_decoration", "UniformDecoration"),
    Row("bit_instructions", "BitInstructions"),
    Row("opt_none", "OptNoneEXT", extensions="SPV_EXT_optnone SPV_INTEL_optnone"),
    Row("intel_subgroup_shuffle", "SubgroupShuffleINTEL"),
    Row("intel_subgroup_buffer_block_io", "SubgroupBufferBlockIOINTEL"),
    Row("intel_split_barrier", "SplitBarrierINTEL", vulkan=""),
    Row("linkonce_odr", extensions="SPV_KHR_linkonce_odr"),
    Row("no_integer_wrap_decoration", extensions="SPV_KHR_no_integer_wrap_decoration"),
)

# A group is a short way to name several features: every one whose name matches the pattern.
GROUPS = {
    "float_controls": r"(denorm|signed_zero|rounding)_.*",
    **{name: name + r"_\d+" for name in (*FLOAT_MODES, "fma")},
    **{
        name: name + "_(buffer|shared|image)"
        for name in (
            "int64_atomics",
            *(f"float{bits}_{kind}" for bits in WIDTHS for kind in ("atomics", "atomic_add", "atomic_min_max")),
        )
    },
    "storage_16bit": "(storage_buffer|uniform_buffer|push_constant|input_output)_16bit",
    "storage_8bit": "(storage_buffer|uniform_buffer|push_constant)_8bit",
    "descriptor_array_dynamic_indexing": "(input_attachment|.*_texel_buffer)_array_dynamic_indexing",
    "descriptor_array_non_uniform_indexing": ".*(buffer|image|attachment)_array_non_uniform_indexing",
    "derivative_group": "derivative_group_.*",
    "shader_clock": "shader_clock_.*",
    "cooperative_matrix2_nv": "cooperative_matrix_"
    "(reductions|per_element_operations|workgroup_scope|(conversions|tensor_addressing|block_loads)_nv)",
}

# Names that the Vulkan registry uses for capabilities that the released grammar has under an older name.
RENAMED = {
    "CooperativeMatrixReductionsEXT": "CooperativeMatrixReductionsNV",
    "CooperativeMatrixPerElementOperationsEXT": "CooperativeMatrixPerElementOperationsNV",
    "RayTracingOpacityMicromapKHR": "RayTracingOpacityMicromapEXT",
    "SplitBarrierEXT": "SplitBarrierINTEL",
}

# Declaring one of these implicitly declares another capability that a device with the first may still lack:
# MoltenVK has multiViewport and no geometry stage, and ray queries can cull primitives without ray pipelines.
IMPLIES_NOTHING = """
    MultiViewport GeometryPointSize TessellationPointSize GeometryStreams ShaderViewportIndexLayerEXT
    RayTraversalPrimitiveCullingKHR DotProductInput4x8Bit DescriptorHeapEXT SubgroupDispatch PerViewAttributesNV
    SampleMaskOverrideCoverageNV DotProductFloat16AccFloat32VALVE DotProductFloat16AccFloat16VALVE
    DotProductBFloat16AccVALVE DotProductFloat8AccFloat32VALVE
"""

# The profile export of vulkan.gpuinfo.org knows the extensions of Vulkan 1.3.273, and leaves out any that is newer.
# These are the ones that it knows and that bear on shaders, without their VK_.
IN_GPUINFO_EXPORT = """
    AMDX_shader_enqueue AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_int16 AMD_shader_ballot
    AMD_shader_early_and_late_fragment_tests AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask
    AMD_shader_image_load_store_lod AMD_shader_trinary_minmax AMD_texture_gather_bias_lod ARM_shader_core_builtins
    EXT_buffer_device_address EXT_conservative_rasterization EXT_descriptor_indexing EXT_fragment_density_map
    EXT_fragment_shader_interlock EXT_image_robustness EXT_mesh_shader EXT_opacity_micromap EXT_post_depth_coverage
    EXT_robustness2 EXT_scalar_block_layout EXT_shader_atomic_float EXT_shader_atomic_float2
    EXT_shader_demote_to_helper_invocation EXT_shader_image_atomic_int64 EXT_shader_stencil_export
    EXT_shader_subgroup_ballot EXT_shader_subgroup_vote EXT_shader_tile_image EXT_shader_viewport_index_layer
    EXT_subgroup_size_control EXT_transform_feedback GOOGLE_decorate_string GOOGLE_hlsl_functionality1 GOOGLE_user_type
    HUAWEI_cluster_culling_shader HUAWEI_subpass_shading INTEL_shader_integer_functions2 KHR_16bit_storage
    KHR_8bit_storage KHR_acceleration_structure KHR_buffer_device_address KHR_cooperative_matrix KHR_device_group
    KHR_format_feature_flags2 KHR_fragment_shader_barycentric KHR_fragment_shading_rate KHR_maintenance4 KHR_multiview
    KHR_portability_subset KHR_ray_query KHR_ray_tracing_maintenance1 KHR_ray_tracing_pipeline
    KHR_ray_tracing_position_fetch KHR_relaxed_block_layout KHR_shader_atomic_int64 KHR_shader_clock
    KHR_shader_draw_parameters KHR_shader_float16_int8 KHR_shader_float_controls KHR_shader_integer_dot_product
    KHR_shader_non_semantic_info KHR_shader_subgroup_extended_types KHR_shader_subgroup_uniform_control_flow
    KHR_shader_terminate_invocation KHR_storage_buffer_storage_class KHR_uniform_buffer_standard_layout
    KHR_variable_pointers KHR_vulkan_memory_model KHR_workgroup_memory_explicit_layout
    KHR_zero_initialize_workgroup_memory NVX_multiview_per_view_attributes NV_compute_shader_derivatives
    NV_cooperative_matrix NV_fragment_shader_barycentric NV_geometry_shader_passthrough NV_mesh_shader NV_ray_tracing
    NV_ray_tracing_invocation_reorder NV_ray_tracing_motion_blur NV_sample_mask_override_coverage
    NV_shader_image_footprint NV_shader_sm_builtins NV_shader_subgroup_partitioned NV_shading_rate_image
    NV_viewport_array2 QCOM_image_processing QCOM_image_processing2
"""
