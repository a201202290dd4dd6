// bind: a = noise(float32, 8, 8) // 1
// bind: c = zeros((2, 8, 8), float32)
// expect: c == a @ a
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { float a[]; };
layout(binding = 1) buffer B1 { float c[]; };
#define M(type, use) coopmat<type, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
void main() {
    M(float, A) left; M(float, B) right; M(float, Accumulator) zero = M(float, Accumulator)(0);
    coopMatLoad(left, a, 0, 8, 0);
    coopMatLoad(right, a, 0, 8, 0);
    coopMatStore(coopMatMulAdd(M(bfloat16_t, A)(left), M(bfloat16_t, B)(right), zero), c, 0, 8, 0);
    coopMatStore(coopMatMulAdd(M(floate4m3_t, A)(left), M(floate5m2_t, B)(right), zero), c, 64, 8, 0);
}
