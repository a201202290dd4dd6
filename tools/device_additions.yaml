# What the files that tools/import_profiles.py reads leave out, from a second source for the same device.
# Only extensions that bear on shaders are listed, and only members that the extension does not guarantee.
radv:
  source: the newer extensions of report 38575 there, of the same card under Mesa 25.0.3
  extensions:
    - VK_EXT_shader_replicated_composites
    - VK_KHR_compute_shader_derivatives
    - VK_KHR_maintenance8
    - VK_KHR_shader_maximal_reconvergence
    - VK_KHR_shader_quad_control
    - VK_KHR_shader_relaxed_extended_instruction
  structs:
    ComputeShaderDerivativesPropertiesKHR: {meshAndTaskShaderDerivatives: true}
anv:
  source: the newer extensions of report 38679 there, of the same card under Mesa 25.0.4
  extensions:
    - VK_EXT_shader_replicated_composites
    - VK_KHR_compute_shader_derivatives
    - VK_KHR_shader_maximal_reconvergence
    - VK_KHR_shader_quad_control
    - VK_KHR_shader_relaxed_extended_instruction
  structs:
    ComputeShaderDerivativesPropertiesKHR: {meshAndTaskShaderDerivatives: true}
nvidia:
  source: the newer extensions of report 38704 there, of the same card under driver 576.26
  extensions:
    - VK_EXT_shader_replicated_composites
    - VK_KHR_compute_shader_derivatives
    - VK_KHR_shader_maximal_reconvergence
    - VK_KHR_shader_quad_control
    - VK_KHR_shader_relaxed_extended_instruction
    - VK_NV_cluster_acceleration_structure
    - VK_NV_cooperative_matrix2
    - VK_NV_cooperative_vector
    - VK_NV_raw_access_chains
    - VK_NV_ray_tracing_linear_swept_spheres
    - VK_NV_shader_atomic_float16_vector
  structs:
    ComputeShaderDerivativesPropertiesKHR: {meshAndTaskShaderDerivatives: true}
    CooperativeMatrix2FeaturesNV:
      cooperativeMatrixWorkgroupScope: true
      cooperativeMatrixReductions: true
      cooperativeMatrixConversions: true
      cooperativeMatrixPerElementOperations: true
      cooperativeMatrixTensorAddressing: true
      cooperativeMatrixBlockLoads: true
    CooperativeMatrix2PropertiesNV:
      cooperativeMatrixWorkgroupScopeMaxWorkgroupSize: 256
      cooperativeMatrixFlexibleDimensionsMaxDimension: 1024
      cooperativeMatrixWorkgroupScopeReservedSharedMemory: 8192
lavapipe:
  source: the same driver's answers to the queries of VK_KHR_cooperative_matrix and VK_NV_cooperative_matrix2
  structs:
    CooperativeMatrix2FeaturesNV:
      cooperativeMatrixWorkgroupScope: false
      cooperativeMatrixReductions: true
      cooperativeMatrixConversions: true
      cooperativeMatrixPerElementOperations: true
      cooperativeMatrixTensorAddressing: false
      cooperativeMatrixBlockLoads: false
    CooperativeMatrix2PropertiesNV:
      cooperativeMatrixWorkgroupScopeMaxWorkgroupSize: 0
      cooperativeMatrixFlexibleDimensionsMaxDimension: 1024
      cooperativeMatrixWorkgroupScopeReservedSharedMemory: 0
  cooperative_matrices:
    - 8x8x8 f16 f16 f16 f16 multiples
    - 8x8x8 f16 f16 f32 f32 multiples
    - 8x8x8 u8 u8 u32 u32 multiples
    - 8x8x8 i8 i8 i32 i32 multiples
