"""Vulkan's fixed functions around the simulator's shader stages, on NumPy arrays.

A draw flows through `vertices`, `tessellation`, `geometry`, `shapes`, `fragments` and `targets`, a batch at a time.
"""
