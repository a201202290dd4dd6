"""Written by tools/generate_vulkan_names.py."""
