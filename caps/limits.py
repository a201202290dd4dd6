"""The table of limits. Each is one row of `Limits`, which gives its Vulkan member and says what it counts."""

from functools import cached_property
from typing import Any

from caps.record import Record
from caps.stages import STAGES

SUBGROUP_SIZES = (4, 8, 16, 32, 64, 128)  # those that GPUs have; a file of requirements may also say 1, for "any"
SUBGROUP_LIMITS = ("subgroup_size", "min_subgroup_size", "max_subgroup_size")


class Limit:
    """One row. A limit with no `what` refuses nothing by itself: other rules, or the simulator, read it.

    `what` says what a shader does, with {} for the amount. `form` is the kind of value, as the YAML reader names it.
    A limit that `falls` allows more as it gets lower. `cap` is a second Vulkan member that must allow the amount too.
    """

    def __init__(self, vulkan: str, what: str, form: str, default: Any, falls: bool, cap: str) -> None:
        self.vulkan = vulkan
        self.what = what
        self.form = form
        self.default = default
        self.falls = falls
        self.cap = cap

    def __set_name__(self, owner: type, name: str) -> None:
        LIMITS[name] = self
        setattr(owner, name, self.default)


LIMITS: dict[str, Limit] = {}


def _row(
    vulkan: str, what: str = "", form: str = "count", *, default: Any = None, falls: bool = False, cap: str = ""
) -> Any:
    return Limit(vulkan, what, form, default, falls, cap)


def _stages(vulkan: str, what: str) -> Any:
    return _row(vulkan, what + " in the {} stage", "stages", default=frozenset(STAGES))


def _descriptors(kind: str, what: str) -> Any:
    return _row(f"maxPerStageDescriptor{kind}", "{} " + what + " in one stage", cap=f"maxDescriptorSet{kind}")


def _after_bind(kind: str) -> Any:
    return _row(f"maxPerStageDescriptorUpdateAfterBind{kind}", default=0, cap=f"maxDescriptorSetUpdateAfterBind{kind}")


def _components(interface: str, what: str) -> Any:
    return _row(f"max{interface}Components", "{} components of " + what)


def _size(vulkan: str, stage: str) -> Any:
    return _row(vulkan, stage + " workgroup of {}", "3 sizes")


def _invocations(vulkan: str, stage: str) -> Any:
    return _row(vulkan, stage + " workgroup of {} invocations")


Sizes = tuple[int, ...] | None
_NV = "MeshShaderPropertiesNV."  # for the members that have the same names as those of the EXT struct


class Limits(Record):
    """The sizes of a device. None is no limit."""

    # Subgroups. A pipeline can ask for any size from the least to the greatest.
    subgroup_size: int = _row("subgroupSize", form="subgroup size", default=32)
    min_subgroup_size: int | None = _row("minSubgroupSize", form="subgroup size", falls=True)
    max_subgroup_size: int | None = _row("maxSubgroupSize", form="subgroup size")
    subgroup_stages: frozenset[str] = _stages("subgroupSupportedStages", "subgroup operations")

    # Blocks and descriptors
    max_push_constant_bytes: int | None = _row("maxPushConstantsSize", "{} bytes of push constants")
    max_uniform_buffer_bytes: int | None = _row("maxUniformBufferRange", "a uniform block of {} bytes")
    max_storage_buffer_bytes: int | None = _row("maxStorageBufferRange", "a storage block of {} bytes")
    max_descriptor_sets: int | None = _row("maxBoundDescriptorSets", "{} descriptor sets, counted from set 0")
    max_samplers: int | None = _descriptors("Samplers", "samplers")
    max_sampled_images: int | None = _descriptors("SampledImages", "sampled images")
    max_storage_images: int | None = _descriptors("StorageImages", "storage images")
    max_uniform_buffers: int | None = _descriptors("UniformBuffers", "uniform buffers")
    max_storage_buffers: int | None = _descriptors("StorageBuffers", "storage buffers")
    max_input_attachments: int | None = _descriptors("InputAttachments", "input attachments")
    max_acceleration_structures: int | None = _descriptors("AccelerationStructures", "acceleration structures")
    max_resources: int | None = _row("maxPerStageResources", "{} buffers, images and attachments in one stage")
    # A pipeline layout that is made for update-after-bind is held to these instead.
    max_samplers_after_bind: int | None = _after_bind("Samplers")
    max_sampled_images_after_bind: int | None = _after_bind("SampledImages")
    max_storage_images_after_bind: int | None = _after_bind("StorageImages")
    max_uniform_buffers_after_bind: int | None = _after_bind("UniformBuffers")
    max_storage_buffers_after_bind: int | None = _after_bind("StorageBuffers")
    max_input_attachments_after_bind: int | None = _after_bind("InputAttachments")
    max_acceleration_structures_after_bind: int | None = _after_bind("AccelerationStructures")
    max_resources_after_bind: int | None = _row("maxPerStageUpdateAfterBindResources", default=0)
    # The bytes that a descriptor takes in a heap, which OpConstantSizeOfEXT gives.
    buffer_descriptor_size: int | None = _row("")
    image_descriptor_size: int | None = _row("")
    sampler_descriptor_size: int | None = _row("")

    # Inputs and outputs
    max_vertex_inputs: int | None = _row("maxVertexInputAttributes", "{} locations of vertex input")
    max_vertex_output_components: int | None = _components("VertexOutput", "vertex output")
    max_tess_ctrl_input_components: int | None = _components("TessellationControlPerVertexInput", "tess_ctrl input")
    max_tess_ctrl_output_components: int | None = _components("TessellationControlPerVertexOutput", "tess_ctrl output")
    max_tess_ctrl_patch_components: int | None = _components("TessellationControlPerPatchOutput", "per-patch output")
    max_tess_ctrl_total_components: int | None = _components("TessellationControlTotalOutput", "output in a patch")
    max_tess_eval_input_components: int | None = _components("TessellationEvaluationInput", "tess_eval input")
    max_tess_eval_output_components: int | None = _components("TessellationEvaluationOutput", "tess_eval output")
    max_geometry_input_components: int | None = _components("GeometryInput", "geometry input")
    max_geometry_output_components: int | None = _components("GeometryOutput", "geometry output")
    max_geometry_total_components: int | None = _components("GeometryTotalOutput", "output over all emitted vertices")
    max_mesh_output_components: int | None = _components("MeshOutput", "mesh output")
    max_fragment_input_components: int | None = _components("FragmentInput", "fragment input")
    max_fragment_outputs: int | None = _row("maxFragmentOutputAttachments", "{} locations of colour output")
    max_dual_source_outputs: int | None = _row(
        "maxFragmentDualSrcAttachments", "dual-source blending (dualSrcBlend) of {} colour output"
    )
    max_fragment_combined_outputs: int | None = _row(
        "maxFragmentCombinedOutputResources", "{} colour outputs, written storage buffers and written storage images"
    )
    max_sample_mask_words: int | None = _row("maxSampleMaskWords", "a sample mask of length {}")
    max_clip_distances: int | None = _row("maxClipDistances", "{} clip distances")
    max_cull_distances: int | None = _row("maxCullDistances", "{} cull distances")
    max_clip_and_cull_distances: int | None = _row("maxCombinedClipAndCullDistances", "{} clip and cull distances")
    max_tessellation_patch_size: int | None = _row("maxTessellationPatchSize", "a patch of {} vertices")
    max_geometry_output_vertices: int | None = _row("maxGeometryOutputVertices", "{} vertices of geometry output")
    max_geometry_invocations: int | None = _row("maxGeometryShaderInvocations", "{} geometry invocations")

    # Transform feedback
    max_xfb_streams: int | None = _row("maxTransformFeedbackStreams", "{} vertex streams, counted from stream 0")
    max_xfb_buffers: int | None = _row("maxTransformFeedbackBuffers", "{} feedback buffers, counted from buffer 0")
    max_xfb_buffer_bytes: int | None = _row("maxTransformFeedbackBufferDataSize", "{} bytes a vertex in one buffer")
    max_xfb_stream_bytes: int | None = _row("maxTransformFeedbackStreamDataSize", "{} bytes a vertex in one stream")
    max_xfb_stride: int | None = _row("maxTransformFeedbackBufferDataStride", "an XfbStride of {}")

    # Constant offsets and sizes
    min_texel_offset: int | None = _row("minTexelOffset", "a texel offset of {}", "negative", falls=True)
    max_texel_offset: int | None = _row("maxTexelOffset", "a texel offset of {}")
    min_texel_gather_offset: int | None = _row("minTexelGatherOffset", "a gather offset of {}", "negative", falls=True)
    max_texel_gather_offset: int | None = _row("maxTexelGatherOffset", "a gather offset of {}")
    min_interpolation_offset: float | None = _row("minInterpolationOffset", "interpolation at {}", "real", falls=True)
    max_interpolation_offset: float | None = _row("maxInterpolationOffset", "interpolation at {}", "real")
    max_block_match_size: Sizes = _row("maxBlockMatchRegion", "a block match of {}", "2 sizes")
    max_box_filter_size: Sizes = _row("maxBoxFilterBlockSize", "a box filter of {}", "2 sizes")
    max_tile_shading_rate: Sizes = _row("maxTileShadingRate", "a tile shading rate of {}", "2 sizes")
    max_vector_components: int | None = _row("maxVectorComponents", "a vector of {} components")

    # Compute
    max_workgroup_size: Sizes = _size("maxComputeWorkGroupSize", "a compute")
    max_workgroup_invocations: int | None = _invocations("maxComputeWorkGroupInvocations", "a compute")
    max_workgroup_count: Sizes = _row("maxComputeWorkGroupCount", form="3 sizes")
    max_shared_bytes: int | None = _row("maxComputeSharedMemorySize", "{} bytes of shared memory")
    # The driver takes these from the shared memory of a shader that uses the feature.
    split_barrier_reserved_bytes: int | None = _row("splitBarrierReservedSharedMemory", default=0, falls=True)
    workgroup_matrix_reserved_bytes: int | None = _row(
        "cooperativeMatrixWorkgroupScopeReservedSharedMemory", default=0, falls=True
    )

    # Task and mesh
    max_task_workgroup_size: Sizes = _size("maxTaskWorkGroupSize", "a task")
    max_task_workgroup_invocations: int | None = _invocations("maxTaskWorkGroupInvocations", "a task")
    max_task_shared_bytes: int | None = _row("maxTaskSharedMemorySize", "{} bytes of shared memory in a task")
    max_task_payload_bytes: int | None = _row("maxTaskPayloadSize", "a task payload of {} bytes")
    max_task_payload_and_shared_bytes: int | None = _row(
        "maxTaskPayloadAndSharedMemorySize", "{} bytes of payload and shared memory in the task stage"
    )
    max_mesh_workgroup_size: Sizes = _size("maxMeshWorkGroupSize", "a mesh")
    max_mesh_workgroup_invocations: int | None = _invocations("maxMeshWorkGroupInvocations", "a mesh")
    max_mesh_workgroup_count: Sizes = _row("maxMeshWorkGroupCount", "a launch of {} mesh workgroups", "3 sizes")
    max_mesh_workgroup_total: int | None = _row("maxMeshWorkGroupTotalCount", "a launch of {} mesh workgroups in all")
    max_mesh_shared_bytes: int | None = _row("maxMeshSharedMemorySize", "{} bytes of shared memory in a mesh")
    max_mesh_payload_and_shared_bytes: int | None = _row(
        "maxMeshPayloadAndSharedMemorySize", "{} bytes of payload and shared memory in the mesh stage"
    )
    max_mesh_output_vertices: int | None = _row("maxMeshOutputVertices", "a mesh of {} vertices")
    max_mesh_output_primitives: int | None = _row("maxMeshOutputPrimitives", "a mesh of {} primitives")
    max_mesh_output_bytes: int | None = _row("maxMeshOutputMemorySize", "{} bytes of mesh output")
    max_mesh_payload_and_output_bytes: int | None = _row(
        "maxMeshPayloadAndOutputMemorySize", "{} bytes of payload and mesh output"
    )
    # Output memory is allocated for a multiple of this many vertices or primitives.
    mesh_vertex_granularity: int | None = _row("meshOutputPerVertexGranularity", default=1, falls=True)
    mesh_primitive_granularity: int | None = _row("meshOutputPerPrimitiveGranularity", default=1, falls=True)
    max_task_nv_workgroup_size: Sizes = _size(_NV + "maxTaskWorkGroupSize", "a TaskNV")
    max_task_nv_workgroup_invocations: int | None = _invocations(_NV + "maxTaskWorkGroupInvocations", "a TaskNV")
    max_task_nv_bytes: int | None = _row("maxTaskTotalMemorySize", "{} bytes of TaskNV output and shared memory")
    max_task_nv_count: int | None = _row("maxTaskOutputCount", "a TaskCountNV of {}")
    max_mesh_nv_workgroup_size: Sizes = _size(_NV + "maxMeshWorkGroupSize", "a MeshNV")
    max_mesh_nv_workgroup_invocations: int | None = _invocations(_NV + "maxMeshWorkGroupInvocations", "a MeshNV")
    max_mesh_nv_bytes: int | None = _row("maxMeshTotalMemorySize", "{} bytes of MeshNV output and shared memory")
    max_mesh_nv_output_vertices: int | None = _row(_NV + "maxMeshOutputVertices", "a MeshNV of {} vertices")
    max_mesh_nv_output_primitives: int | None = _row(_NV + "maxMeshOutputPrimitives", "a MeshNV of {} primitives")

    # Rays and work graphs
    max_hit_attribute_bytes: int | None = _row("maxRayHitAttributeSize", "hit attributes of {} bytes")
    max_ray_recursion_depth: int | None = _row("maxRayRecursionDepth")
    max_hit_record_index: int | None = _row("maxShaderBindingTableRecordIndex", "a binding table index of {}")
    max_node_payload_bytes: int | None = _row("maxExecutionGraphShaderPayloadSize", "a node payload of {} bytes")

    # Cooperative matrices and vectors
    cooperative_matrix_stages: frozenset[str] = _stages("cooperativeMatrixSupportedStages", "cooperative matrices")
    cooperative_matrices: frozenset[str] | None = _row(
        "VkCooperativeMatrixPropertiesKHR", "the cooperative matrix shape {}", "matrices"
    )
    max_cooperative_matrix_dimension: int | None = _row(
        "cooperativeMatrixFlexibleDimensionsMaxDimension", "a cooperative matrix with {} rows or columns"
    )
    max_workgroup_matrix_invocations: int | None = _row(
        "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", "a cooperative matrix that {} invocations share"
    )
    cooperative_vector_stages: frozenset[str] = _stages("cooperativeVectorSupportedStages", "cooperative vectors")
    cooperative_vectors: frozenset[str] | None = _row(
        "VkCooperativeVectorPropertiesNV", "the cooperative vector product {}", "texts"
    )
    max_cooperative_vector_components: int | None = _row(
        "maxCooperativeVectorComponents", "a cooperative vector of {} components"
    )

    @cached_property
    def counts(self) -> dict[str, int]:
        """The limits that are set to a whole number."""
        return {name: value for name, value in self.as_dict().items() if isinstance(value, int)}

    @property
    def usual_subgroup_size(self) -> int:
        """The size that a shader runs with when its pipeline asks for none."""
        return max(self.subgroup_size, SUBGROUP_SIZES[0])

    @property
    def subgroup_size_range(self) -> tuple[int, int]:
        """The least and the greatest size that a pipeline can ask for."""
        usual = self.usual_subgroup_size
        return max(self.min_subgroup_size or usual, SUBGROUP_SIZES[0]), max(self.max_subgroup_size or usual, usual)


CHECKED = tuple(name for name, row in LIMITS.items() if row.what)
