"""Profiles as YAML and as Vulkan Profiles JSON."""
