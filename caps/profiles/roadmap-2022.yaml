# Generated from VP_KHR_roadmap_2022 of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: roadmap-2022
description: Khronos Vulkan Roadmap 2022 profile
extends: vulkan-1.3
features:
  fragment_stores_and_atomics: true
  image_cube_array: true
  interpolation_function: true
  runtime_descriptor_array: true
  sample_rate_shading: true
  sampled_image_array_dynamic_indexing: true
  sampled_image_array_non_uniform_indexing: true
  scalar_block_layout: true
  signed_zero_inf_nan_preserve_16: true
  signed_zero_inf_nan_preserve_32: true
  storage_buffer_array_dynamic_indexing: true
  storage_buffer_array_non_uniform_indexing: true
  storage_image_array_dynamic_indexing: true
  storage_image_array_non_uniform_indexing: true
  storage_texel_buffer_array_dynamic_indexing: true
  storage_texel_buffer_array_non_uniform_indexing: true
  subgroup_arithmetic: true
  subgroup_ballot: true
  subgroup_quad: true
  subgroup_shuffle: true
  subgroup_shuffle_relative: true
  subgroup_vote: true
  uniform_buffer_array_dynamic_indexing: true
  uniform_buffer_array_non_uniform_indexing: true
  uniform_texel_buffer_array_dynamic_indexing: true
  uniform_texel_buffer_array_non_uniform_indexing: true
limits:
  subgroup_size: 4
  subgroup_stages: [fragment, compute]
  max_uniform_buffer_bytes: 65536
  max_samplers: 64
  max_sampled_images: 200
  max_storage_images: 16
  max_uniform_buffers: 15
  max_storage_buffers: 30
  max_resources: 200
  max_samplers_after_bind: 500000
  max_sampled_images_after_bind: 500000
  max_storage_images_after_bind: 500000
  max_uniform_buffers_after_bind: 12
  max_storage_buffers_after_bind: 500000
  max_input_attachments_after_bind: 7
  max_resources_after_bind: 500000
  max_fragment_combined_outputs: 16
  max_workgroup_size: [256, 256, 64]
  max_workgroup_invocations: 256
