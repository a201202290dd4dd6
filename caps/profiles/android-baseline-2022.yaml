# Generated from VP_ANDROID_vulkan_profile_2022 of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: android-baseline-2022
description: Android Vulkan Baseline 2022 profile (Previously Android Baseline Profile 2022)
extends: vulkan-1.1
features:
  draw_parameters: true
  fragment_stores_and_atomics: true
  image_cube_array: true
  int16: true
  interpolation_function: true
  sample_rate_shading: true
  sampled_image_array_dynamic_indexing: true
  storage_buffer_array_dynamic_indexing: true
  storage_image_array_dynamic_indexing: true
  uniform_buffer_array_dynamic_indexing: true
  variable_pointers: true
  variable_pointers_storage_buffer: true
limits:
  max_resources: 44
  max_fragment_combined_outputs: 8
options:
  mediump_16bit_alu: true
