# Generated from VP_KHR_roadmap_2026 of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: roadmap-2026
description: Khronos Vulkan Roadmap 2026 profile
extends: vulkan-1.4
features:
  bit_ops_any_width: true
  cooperative_matrix: true
  derivative_group_linear: true
  draw_parameters: true
  dynamic_texture_offset: true
  float16: true
  fragment_shading_rate: true
  maximal_reconvergence: true
  mesh_shading_rate: false
  quad_control: true
  rounding_mode_rte_16: true
  rounding_mode_rte_32: true
  runtime_descriptor_array: true
  sampled_image_array_non_uniform_indexing: true
  shader_clock_subgroup: true
  storage_buffer_array_non_uniform_indexing: true
  storage_image_array_non_uniform_indexing: true
  storage_texel_buffer_array_non_uniform_indexing: true
  subgroup_arithmetic: true
  subgroup_ballot: true
  subgroup_quad: true
  subgroup_shuffle: true
  subgroup_shuffle_relative: true
  subgroup_uniform_control_flow: true
  subgroup_vote: true
  uniform_buffer_array_non_uniform_indexing: true
  uniform_texel_buffer_array_non_uniform_indexing: true
  untyped_pointers: true
  workgroup_memory_explicit_layout: true
limits:
  subgroup_size: 4
  subgroup_stages: [fragment, compute]
  max_samplers: 64
  max_sampled_images: 200
  max_storage_images: 16
  max_uniform_buffers: 200
  max_storage_buffers: 200
  max_input_attachments: 8
  max_samplers_after_bind: 500000
  max_sampled_images_after_bind: 500000
  max_storage_images_after_bind: 500000
  max_uniform_buffers_after_bind: 12
  max_storage_buffers_after_bind: 500000
  max_input_attachments_after_bind: 7
  max_resources_after_bind: 500000
  max_vertex_output_components: 124
  max_tess_ctrl_input_components: 128
  max_tess_ctrl_output_components: 128
  max_tess_ctrl_total_components: 4096
  max_tess_eval_input_components: 128
  max_tess_eval_output_components: 128
  max_geometry_output_components: 128
  max_fragment_input_components: 112
  max_fragment_outputs: 8
  max_shared_bytes: 32768
