# Generated from VP_ANDROID_17_requirements of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: android-17
description: Vulkan Minimum Requirements for Android 17
extends: vulkan-1.4
features:
  bit_ops_any_width: true
  draw_parameters: true
  dynamic_texture_offset: true
  float16: true
  input_output_16bit: true
  int64: true
  int64_atomics_buffer: true
  maximal_reconvergence: true
  quad_control: true
  runtime_descriptor_array: true
  sampled_image_array_non_uniform_indexing: true
  storage_buffer_array_non_uniform_indexing: true
  subgroup_uniform_control_flow: true
  transform_feedback: true
  uniform_buffer_16bit: true
  uniform_texel_buffer_array_non_uniform_indexing: true
  workgroup_memory_explicit_layout: true
limits:
  subgroup_stages: [fragment, compute]
  max_samplers: 32
  max_sampled_images: 48
  max_storage_images: 8
  max_uniform_buffers: 36
  max_storage_buffers: 35
  max_input_attachments: 8
  max_resources: 224
  max_samplers_after_bind: 500000
  max_sampled_images_after_bind: 500000
  max_storage_images_after_bind: 500000
  max_storage_buffers_after_bind: 500000
  max_resources_after_bind: 500000
  max_vertex_output_components: 128
  max_fragment_input_components: 112
  max_fragment_outputs: 8
  max_dual_source_outputs: 1
options:
  mediump_16bit_alu: true
