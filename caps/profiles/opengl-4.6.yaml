# The capabilities of ARB_gl_spirv, the SPIR-V extensions of what OpenGL 4.6 took in with it, and its least limits.
name: opengl-4.6
description: What every OpenGL 4.6 driver takes through glShaderBinary
environment: opengl
spirv_version: 1.0
features:
  atomic_storage: true
  atomic_storage_ops: true
  clip_distance: true
  cull_distance: true
  draw_parameters: true
  float64: true
  fragment_stores_and_atomics: true
  geometry: true
  geometry_streams: true
  image_cube_array: true
  image_gather_extended: true
  image_ms_array: true
  image_rect: true
  image_write_without_format: true
  multi_viewport: true
  sample_rate_shading: true
  sampled_image_array_dynamic_indexing: true
  storage_buffer_array_dynamic_indexing: true
  storage_image_array_dynamic_indexing: true
  storage_image_ms: true
  subgroup_vote_khr: true
  tessellation: true
  tessellation_geometry_point_size: true
  transform_feedback: true
  uniform_buffer_array_dynamic_indexing: true
limits:
  max_push_constant_bytes: 0
  max_workgroup_size: [1024, 1024, 64]
  max_workgroup_invocations: 1024
  max_shared_bytes: 32768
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
