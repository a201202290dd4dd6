# Generated from the Vulkan registry and the specification's required limits
# by tools/import_profiles.py.
name: vulkan-1.3
description: What every Vulkan 1.3 device has
extends: vulkan-1.2
spirv_version: 1.6
features:
  demote_to_helper_invocation: true
  image_read_without_format: true
  image_write_without_format: true
  integer_dot_product: true
  local_size_id: true
  physical_storage_buffer_address: true
  vk_memory_model: true
  vk_memory_model_device_scope: true
  zero_initialize_workgroup_memory: true
