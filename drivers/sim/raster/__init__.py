"""Vulkan's fixed functions around the simulator's shader stages, on NumPy arrays.

Primitives come from `assembly`, a batch at a time. `feedback` records them, and `rasterizer` takes them through
`shapes`, `fragments` and `targets`.
"""
