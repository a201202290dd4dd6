# Generated from a report on vulkan.gpuinfo.org (Sascha Willems, CC-BY-4.0), whose export omits the newest extensions,
# by tools/import_profiles.py.
name: moltenvk
description: Apple M1 driver 0.2.2209 on Macos 26.5.1
extends: vulkan-1.4
features:
  amd_gpu_shader_half_float: true
  amd_image_read_write_lod: true
  amd_trinary_minmax: true
  clip_distance: true
  descriptor_array_non_uniform_indexing: true
  draw_parameters: true
  float16: true
  float32_atomic_add_buffer: true
  float32_atomic_add_shared: true
  float32_atomics_buffer: true
  float32_atomics_shared: true
  fragment_barycentric: true
  fragment_shader_pixel_interlock: true
  fragment_shader_sample_interlock: true
  input_attachment_array_dynamic_indexing: true
  int64: true
  integer_functions2: true
  min_lod: true
  multi_viewport: true
  nv_fragment_shader_barycentric: true
  physical_storage_buffer: true
  post_depth_coverage: true
  rounding_mode_rte: true
  runtime_descriptor_array: true
  shader_layer: true
  shader_viewport_index: true
  shader_viewport_index_layer: true
  signed_zero_inf_nan_preserve_64: true
  stencil_export: true
  storage_16bit: true
  storage_8bit: true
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
  tessellation: true
  tessellation_geometry_point_size: true
  tessellation_isolines: false
  tessellation_point_mode: false
  vertex_stores_and_atomics: true
limits:
  subgroup_size: 32
  min_subgroup_size: 4
  max_subgroup_size: 32
  subgroup_stages: [tess_ctrl, fragment, compute]
  max_push_constant_bytes: 4096
  max_workgroup_size: [1024, 1024, 1024]
  max_workgroup_invocations: 1024
  max_shared_bytes: 32768
