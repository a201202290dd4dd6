// bind: a = noise(float16, 16, 8)
// bind: b = noise(float16, 8, 8)
// bind: c = zeros((16, 8), float32)
// expect: c == a.astype(float32) @ b.T + 5
#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { float16_t a[]; };
layout(binding = 1) buffer B1 { float16_t b[]; };
layout(binding = 2) buffer B2 { float c[]; };
void main() {
    fcoopmatNV<16, gl_ScopeSubgroup, 16, 8> left;
    fcoopmatNV<16, gl_ScopeSubgroup, 8, 8> right;
    coopMatLoadNV(left, a, 0, 8, false);
    coopMatLoadNV(right, b, 0, 8, true);
    coopMatStoreNV(coopMatMulAddNV(left, right, fcoopmatNV<32, gl_ScopeSubgroup, 16, 8>(5)), c, 0, 8, false);
}
