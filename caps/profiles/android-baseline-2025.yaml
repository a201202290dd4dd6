# Generated from VP_ANDROID_vulkan_profile_2025 of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: android-baseline-2025
description: Android Vulkan Profile 2025 (Previously Android Baseline Profile 2025)
extends: vulkan-1.1
features:
  draw_parameters: true
  fragment_stores_and_atomics: true
  image_cube_array: true
  image_read_without_format: true
  int16: true
  interpolation_function: true
  sample_rate_shading: true
  sampled_image_array_dynamic_indexing: true
  scalar_block_layout: true
  storage_buffer_array_dynamic_indexing: true
  storage_image_array_dynamic_indexing: true
  uniform_buffer_array_dynamic_indexing: true
  uniform_buffer_standard_layout: true
  variable_pointers: true
  variable_pointers_storage_buffer: true
  vk_memory_model: true
extensions:
  - SPV_KHR_float_controls
limits:
  max_workgroup_size: [256, 256, 64]
  max_workgroup_invocations: 256
