# From the Vulkan specification: "Feature Requirements" and "Required Limits".
# A limit of an optional feature is the least that a device with the feature may have.
name: vulkan-1.0
description: What every Vulkan 1.0 device has
environment: vulkan
spirv_version: 1.0
limits:
  subgroup_stages: [compute]
  max_push_constant_bytes: 128
  max_uniform_buffer_bytes: 16384
  max_storage_buffer_bytes: 134217728
  max_descriptor_sets: 4
  max_samplers: 16
  max_sampled_images: 16
  max_storage_images: 4
  max_uniform_buffers: 12
  max_storage_buffers: 4
  max_input_attachments: 4
  max_acceleration_structures: 16
  max_resources: 128
  max_vertex_inputs: 16
  max_vertex_output_components: 64
  max_tess_ctrl_input_components: 64
  max_tess_ctrl_output_components: 64
  max_tess_ctrl_patch_components: 120
  max_tess_ctrl_total_components: 2048
  max_tess_eval_input_components: 64
  max_tess_eval_output_components: 64
  max_geometry_input_components: 64
  max_geometry_output_components: 64
  max_geometry_total_components: 1024
  max_mesh_output_components: 128
  max_fragment_input_components: 64
  max_fragment_outputs: 4
  max_dual_source_outputs: 0  # dualSrcBlend is optional, and has no feature of its own in a profile
  max_fragment_combined_outputs: 4
  max_sample_mask_words: 1
  max_clip_distances: 8
  max_cull_distances: 8
  max_clip_and_cull_distances: 8
  max_tessellation_patch_size: 32
  max_geometry_output_vertices: 256
  max_geometry_invocations: 32
  max_xfb_streams: 1
  max_xfb_buffers: 1
  max_xfb_buffer_bytes: 512
  max_xfb_stream_bytes: 512
  max_xfb_stride: 512
  min_texel_offset: -8
  max_texel_offset: 7
  min_texel_gather_offset: -8
  max_texel_gather_offset: 7
  min_interpolation_offset: -0.5
  max_interpolation_offset: 0.4375
  max_block_match_size: [64, 64]
  max_box_filter_size: [64, 64]
  max_tile_shading_rate: [8, 8]
  max_vector_components: 1024
  max_workgroup_size: [128, 128, 64]
  max_workgroup_invocations: 128
  max_workgroup_count: [65535, 65535, 65535]
  max_shared_bytes: 16384
  split_barrier_reserved_bytes: 8
  workgroup_matrix_reserved_bytes: 8192
  max_task_workgroup_size: [128, 128, 128]
  max_task_workgroup_invocations: 128
  max_task_shared_bytes: 32768
  max_task_payload_bytes: 16384
  max_task_payload_and_shared_bytes: 32768
  max_mesh_workgroup_size: [128, 128, 128]
  max_mesh_workgroup_invocations: 128
  max_mesh_workgroup_count: [65535, 65535, 65535]
  max_mesh_workgroup_total: 4194304
  max_mesh_shared_bytes: 28672
  max_mesh_payload_and_shared_bytes: 28672
  max_mesh_output_vertices: 256
  max_mesh_output_primitives: 256
  max_mesh_output_bytes: 32768
  max_mesh_payload_and_output_bytes: 48128
  mesh_vertex_granularity: 32
  mesh_primitive_granularity: 32
  max_task_nv_workgroup_size: [32, 1, 1]
  max_task_nv_workgroup_invocations: 32
  max_task_nv_bytes: 16384
  max_task_nv_count: 65535
  max_mesh_nv_workgroup_size: [32, 1, 1]
  max_mesh_nv_workgroup_invocations: 32
  max_mesh_nv_bytes: 16384
  max_mesh_nv_output_vertices: 256
  max_mesh_nv_output_primitives: 256
  max_hit_attribute_bytes: 32
  max_hit_record_index: 268435455
  max_node_payload_bytes: 32768
  cooperative_matrix_stages: [compute]
  cooperative_matrices: []
  max_cooperative_matrix_dimension: 256
  max_workgroup_matrix_invocations: 8  # twice the least subgroup
  cooperative_vector_stages: [compute]
  cooperative_vectors: []
  max_cooperative_vector_components: 128
# Each device lists these through a call of its own, which no profile or report holds.
unreported: [cooperative_matrices, cooperative_vectors]
