# Generated from a report on vulkan.gpuinfo.org (Sascha Willems, CC-BY-4.0), whose export omits the newest extensions,
# by tools/import_profiles.py.
name: anv
description: Intel(R) Arc(tm) A770 Graphics (DG2) driver 26.1.2 on Arch unknown
extends: vulkan-1.4
features:
  clip_distance: true
  cooperative_matrix: true
  cull_distance: true
  denorm_flush_to_zero_32: true
  denorm_flush_to_zero_64: true
  denorm_independence_32: true
  denorm_independence_all: true
  denorm_preserve: true
  derivative_group: true
  draw_parameters: true
  float16: true
  float16_atomic_min_max: true
  float16_atomics: true
  float32_atomic_add_buffer: true
  float32_atomic_min_max_buffer: true
  float32_atomic_min_max_shared: true
  float32_atomics: true
  fragment_fully_covered: true
  fragment_shader_pixel_interlock: true
  fragment_shader_sample_interlock: true
  fragment_shading_rate: true
  geometry: true
  geometry_streams: true
  google_decorate_string: true
  google_hlsl_functionality1: true
  google_user_type: true
  image_atomic_int64: true
  int64: true
  int64_atomics_buffer: true
  int64_atomics_image: true
  integer_functions2: true
  mesh_shading: true
  min_lod: true
  multi_viewport: true
  nv_compute_shader_derivatives: true
  physical_storage_buffer: true
  post_depth_coverage: true
  ray_cull_mask: true
  ray_query: true
  ray_tracing: true
  ray_tracing_position_fetch: true
  ray_traversal_primitive_culling: true
  rounding_mode_rte: true
  rounding_mode_rtz: true
  runtime_descriptor_array: true
  sampled_image_array_non_uniform_indexing: true
  shader_clock_subgroup: true
  shader_layer: true
  shader_viewport_index: true
  shader_viewport_index_layer: true
  signed_zero_inf_nan_preserve_64: true
  sparse_residency: true
  stencil_export: true
  storage_16bit: true
  storage_8bit: true
  storage_buffer_array_non_uniform_indexing: true
  storage_image_array_non_uniform_indexing: true
  storage_texel_buffer_array_non_uniform_indexing: true
  subgroup_arithmetic: true
  subgroup_ballot: true
  subgroup_ballot_khr: true
  subgroup_clustered: true
  subgroup_quad: true
  subgroup_quad_all_stages: true
  subgroup_shuffle: true
  subgroup_shuffle_relative: true
  subgroup_uniform_control_flow: true
  subgroup_vote: true
  subgroup_vote_khr: true
  task_shading: true
  tessellation: true
  tessellation_geometry_point_size: true
  tessellation_isolines: true
  tessellation_point_mode: true
  transform_feedback: true
  uniform_buffer_array_non_uniform_indexing: true
  uniform_texel_buffer_array_non_uniform_indexing: true
  vertex_stores_and_atomics: true
  workgroup_memory_explicit_layout: true
  workgroup_memory_explicit_layout_16bit: true
  workgroup_memory_explicit_layout_8bit: true
  workgroup_scalar_block_layout: true
extensions:
  SPV_EXT_shader_atomic_float16_add: true
  SPV_KHR_compute_shader_derivatives: false
limits:
  subgroup_size: 32
  min_subgroup_size: 8
  max_subgroup_size: 32
  subgroup_stages: [vertex, tess_ctrl, tess_eval, geometry, fragment, compute, task, mesh, raygen, intersection, any_hit, closest_hit, miss, callable]
  max_workgroup_size: [1024, 1024, 1024]
  max_workgroup_invocations: 1024
  max_shared_bytes: 49152
  max_task_workgroup_size: [1024, 1024, 1024]
  max_task_workgroup_invocations: 1024
  max_task_shared_bytes: 65536
  max_task_payload_bytes: 65504
  max_mesh_workgroup_size: [1024, 1024, 1024]
  max_mesh_workgroup_invocations: 1024
  max_mesh_shared_bytes: 65536
  min_texel_gather_offset: -32
  max_texel_gather_offset: 31
