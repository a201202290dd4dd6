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
  max_uniform_buffer_bytes: 65536
  max_samplers: 32
  max_sampled_images: 48
  max_storage_images: 8
  max_uniform_buffers: 36
  max_storage_buffers: 35
  max_input_attachments: 8
  max_resources: 224
  max_vertex_output_components: 128
  max_fragment_input_components: 112
  max_fragment_outputs: 8
  max_fragment_combined_outputs: 8
  max_workgroup_size: [256, 256, 64]
  max_workgroup_invocations: 256
options:
  mediump_16bit_alu: true
