// bind: a = noise(float16, 2, 8, 8)
// let: b = noise(float16, 8, 12)
// bind: words = b.view(uint32)
// bind: c = noise(float32, 2, 8, 8)
// let: before = c.copy()
// expect: c == a.astype(float32) @ b[:, 4:].T.astype(float32) * 2 - before
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer B0 { float16_t a[]; };
layout(binding = 1) buffer B1 { uvec2 b[]; };
layout(binding = 2) buffer B2 { float c[]; };
#define M(type, use) coopmat<type, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
void main() {
    M(float16_t, A) left; M(float16_t, B) right; M(float, Accumulator) sum;
    coopMatLoad(left, a, 64 * gl_SubgroupID, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(right, b, 1, 3, gl_CooperativeMatrixLayoutColumnMajor);  // the stride counts uvec2s
    coopMatLoad(sum, c, 64 * gl_SubgroupID, 8, gl_CooperativeMatrixLayoutRowMajor);
    sum = coopMatMulAdd(left * float16_t(2), right, -sum);
    coopMatStore(sum, c, 64 * gl_SubgroupID, 8, gl_CooperativeMatrixLayoutRowMajor);
}
