# Generated from the Vulkan registry and the specification's required limits
# by tools/import_profiles.py.
name: vulkan-1.4
description: What every Vulkan 1.4 device has
extends: vulkan-1.3
features:
  expect_assume: true
  float_controls2: true
  fragment_stores_and_atomics: true
  image_cube_array: true
  image_gather_extended: true
  input_attachment_without_index: true
  int16: true
  int8: true
  interpolation_function: true
  sample_rate_shading: true
  sampled_image_array_dynamic_indexing: true
  scalar_block_layout: true
  signed_zero_inf_nan_preserve_16: true
  signed_zero_inf_nan_preserve_32: true
  storage_buffer_16bit: true
  storage_buffer_8bit: true
  storage_buffer_array_dynamic_indexing: true
  storage_image_array_dynamic_indexing: true
  storage_texel_buffer_array_dynamic_indexing: true
  subgroup_rotate: true
  subgroup_rotate_clustered: true
  uniform_buffer_array_dynamic_indexing: true
  uniform_texel_buffer_array_dynamic_indexing: true
  variable_pointers: true
  variable_pointers_storage_buffer: true
limits:
  max_push_constant_bytes: 256
  max_uniform_buffer_bytes: 65536
  max_descriptor_sets: 7
  max_uniform_buffers: 15
  max_resources: 200
  max_fragment_combined_outputs: 16
  max_workgroup_size: [256, 256, 64]
  max_workgroup_invocations: 256
