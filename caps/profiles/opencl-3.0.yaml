# From the OpenCL SPIR-V environment specification. OpenCL 3.0 makes the rest optional: extend this profile with
# float64, float16, kernel_image, generic_pointers, groups or a newer spirv_version as the device reports them.
name: opencl-3.0
description: What every full-profile OpenCL 3.0 device that takes SPIR-V has
environment: opencl
spirv_version: 1.0
features:
  int8: true
  int16: true
  int64: true
  linkage: true
limits:
  max_shared_bytes: 32768
