"""Where a draw's primitives come from: vertices, tessellation and geometry shaders, or mesh shaders."""
