"""What only OpenCL kernels use."""
