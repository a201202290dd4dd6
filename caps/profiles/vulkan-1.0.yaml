# From the Vulkan specification: "Feature Requirements" and "Required Limits".
# A limit of an optional feature is the least that a device with the feature may have.
name: vulkan-1.0
description: What every Vulkan 1.0 device has
environment: vulkan
spirv_version: 1.0
limits:
  subgroup_stages: [compute]
  cooperative_matrix_stages: [compute]
  max_push_constant_bytes: 128
  max_workgroup_size: [128, 128, 64]
  max_workgroup_invocations: 128
  max_shared_bytes: 16384
  max_task_workgroup_size: [128, 128, 128]
  max_task_workgroup_invocations: 128
  max_task_shared_bytes: 32768
  max_task_payload_bytes: 16384
  max_mesh_workgroup_size: [128, 128, 128]
  max_mesh_workgroup_invocations: 128
  max_mesh_shared_bytes: 28672
  max_mesh_output_vertices: 256
  max_mesh_output_primitives: 256
  max_tessellation_patch_size: 32
  max_geometry_output_vertices: 256
  max_geometry_invocations: 32
  max_clip_distances: 8
  max_cull_distances: 8
  max_clip_and_cull_distances: 8
  min_texel_offset: -8
  max_texel_offset: 7
  min_texel_gather_offset: -8
  max_texel_gather_offset: 7
