// bind: r = zeros(64, float32)
// fault: a matrix reaches outside a tensor whose clamp mode is Undefined
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { float r[]; };
void main() {
    tensorLayoutNV<2> small = sliceTensorLayoutNV(setTensorLayoutDimensionNV(createTensorLayoutNV(2), 7, 8), 0, 8, 0, 8);
    coopMatStoreTensorNV(coopmat<float, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseA>(1), r, 0, small);
}
