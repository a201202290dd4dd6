# Generated from the Vulkan registry and the specification's required limits
# by tools/import_profiles.py.
name: vulkan-1.1
description: What every Vulkan 1.1 device has
extends: vulkan-1.0
spirv_version: 1.3
features:
  device_group: true
  multiview: true
  subgroup_basic: true
