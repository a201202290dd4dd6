# Generated from VP_KHR_roadmap_2024 of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: roadmap-2024
description: Khronos Vulkan Roadmap 2024 profile
extends: roadmap-2022
features:
  draw_parameters: true
  expect_assume: true
  float16: true
  float_controls2: true
  image_gather_extended: true
  input_attachment_without_index: true
  int16: true
  int8: true
  maximal_reconvergence: true
  quad_control: true
  rounding_mode_rte_16: true
  rounding_mode_rte_32: true
  storage_buffer_16bit: true
  storage_buffer_8bit: true
  subgroup_rotate: true
  subgroup_uniform_control_flow: true
limits:
  max_descriptor_sets: 7
