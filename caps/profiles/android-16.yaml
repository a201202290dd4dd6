# Generated from VP_ANDROID_16_requirements of KhronosGroup/Vulkan-Profiles
# by tools/import_profiles.py.
name: android-16
description: Vulkan Minimum Requirements for Android 16
extends: android-15
features:
  expect_assume: true
  float_controls2: true
  maximal_reconvergence: true
  signed_zero_inf_nan_preserve_16: true
  signed_zero_inf_nan_preserve_32: true
  subgroup_rotate: true
  subgroup_uniform_control_flow: true
  transform_feedback: true
limits:
  max_uniform_buffer_bytes: 65536
  max_uniform_buffers: 15
  max_resources: 200
  max_vertex_output_components: 72
  max_fragment_combined_outputs: 16
  max_workgroup_size: [256, 256, 64]
  max_workgroup_invocations: 256
