# Generated from the Vulkan registry and the specification's required limits
# by tools/import_profiles.py.
name: vulkan-1.2
description: What every Vulkan 1.2 device has
extends: vulkan-1.1
spirv_version: 1.5
features:
  descriptor_indexing: true
  subgroup_broadcast_dynamic_id: true
  subgroup_extended_types: true
  uniform_buffer_standard_layout: true
