# Generated from VP_ANDROID_15_requirements of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: android-15
description: Vulkan Minimum Requirements for Android 15
extends: vulkan-1.3
features:
  draw_parameters: true
  float16: true
  fragment_stores_and_atomics: true
  image_cube_array: true
  image_gather_extended: true
  int16: true
  int8: true
  interpolation_function: true
  sample_rate_shading: true
  sampled_image_array_dynamic_indexing: true
  scalar_block_layout: true
  storage_buffer_16bit: true
  storage_buffer_8bit: true
  storage_buffer_array_dynamic_indexing: true
  storage_image_array_dynamic_indexing: true
  subgroup_arithmetic: true
  subgroup_ballot: true
  subgroup_shuffle: true
  subgroup_shuffle_relative: true
  subgroup_vote: true
  uniform_buffer_array_dynamic_indexing: true
  variable_pointers: true
  variable_pointers_storage_buffer: true
limits:
  max_samplers: 128
  max_sampled_images: 128
  max_uniform_buffers: 13
  max_storage_buffers: 12
  max_fragment_combined_outputs: 8
options:
  mediump_16bit_alu: true
