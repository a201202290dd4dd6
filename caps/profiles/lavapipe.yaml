# Generated from the output of `vulkaninfo --json`
# by tools/import_profiles.py.
name: lavapipe
description: "llvmpipe (LLVM 23.1.1, 256 bits) driver 26.2.3"
extends: vulkan-1.4
features:
  bit_ops_any_width: true
  clip_distance: true
  cooperative_matrix: true
  cull_distance: true
  denorm_independence_32: true
  denorm_independence_all: true
  derivative_group: true
  descriptor_array_non_uniform_indexing: true
  descriptor_heap: true
  draw_parameters: true
  dynamic_texture_offset: true
  float16: true
  float32_atomic_add: true
  float32_atomic_min_max: true
  float32_atomics: true
  float64: true
  fragment_shader_pixel_interlock: true
  fragment_shader_sample_interlock: true
  geometry: true
  geometry_streams: true
  google_decorate_string: true
  google_hlsl_functionality1: true
  google_user_type: true
  image_atomic_int64: true
  image_ms_array: true
  input_attachment_array_dynamic_indexing: true
  int64: true
  int64_atomics: true
  maximal_reconvergence: true
  mesh_shading: true
  mesh_task_derivatives: true
  min_lod: true
  multi_viewport: true
  post_depth_coverage: true
  push_constant_16bit: true
  quad_control: true
  ray_cull_mask: true
  ray_query: true
  ray_tracing: true
  ray_tracing_position_fetch: true
  ray_traversal_primitive_culling: true
  relaxed_extended_instruction: true
  replicated_composites: true
  rounding_independence_32: true
  rounding_independence_all: true
  rounding_mode_rte: true
  runtime_descriptor_array: true
  shader_clock: true
  shader_enqueue: true
  shader_layer: true
  shader_viewport_index: true
  shader_viewport_index_layer: true
  signed_zero_inf_nan_preserve_64: true
  sparse_residency: true
  stencil_export: true
  storage_8bit: true
  storage_image_ms: true
  subgroup_arithmetic: true
  subgroup_ballot: true
  subgroup_ballot_khr: true
  subgroup_clustered: true
  subgroup_quad: true
  subgroup_quad_all_stages: true
  subgroup_shuffle: true
  subgroup_shuffle_relative: true
  subgroup_vote: true
  subgroup_vote_khr: true
  task_shading: true
  tessellation: true
  tessellation_geometry_point_size: true
  tessellation_isolines: true
  tessellation_point_mode: true
  transform_feedback: true
  uniform_buffer_16bit: true
  untyped_pointers: true
  vertex_stores_and_atomics: true
  workgroup_memory_explicit_layout: true
  workgroup_memory_explicit_layout_16bit: true
  workgroup_memory_explicit_layout_8bit: true
  workgroup_scalar_block_layout: true
extensions:
  - SPV_EXT_shader_atomic_float16_add
  - SPV_NV_cooperative_matrix2
  - SPV_NV_tensor_addressing
limits:
  subgroup_size: 8
  min_subgroup_size: 8
  max_subgroup_size: 8
  subgroup_stages: [fragment, compute, task, mesh]
  max_workgroup_size: [1024, 1024, 1024]
  max_workgroup_invocations: 1024
  max_shared_bytes: 32768
  max_task_workgroup_size: [1024, 1024, 1024]
  max_task_workgroup_invocations: 1024
  max_mesh_workgroup_size: [1024, 1024, 1024]
  max_mesh_workgroup_invocations: 1024
  max_geometry_output_vertices: 1024
  min_texel_offset: -32
  max_texel_offset: 31
  min_texel_gather_offset: -32
  max_texel_gather_offset: 31
