// bind: a = noise(int8, 8, 8)
// bind: b = noise(uint8, 8, 8)
// bind: c = zeros((3, 8, 8), int32)
// let: product = a.astype(int64) @ b
// expect: c[0] == (product + 2147483000).astype(int32)
// expect: c[1] == minimum(product + 2147483000, 2**31 - 1)
// expect: c[2] == trunc(a / 3)
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { int8_t a[]; };
layout(binding = 1) buffer B1 { uint8_t b[]; };
layout(binding = 2) buffer B2 { int c[]; };
#define M(type, use) coopmat<type, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
void main() {
    M(int8_t, A) left; M(uint8_t, B) right; M(int, Accumulator) large = M(int, Accumulator)(2147483000);
    coopMatLoad(left, a, 0, 8, 0);
    coopMatLoad(right, b, 0, 8, 0);
    coopMatStore(coopMatMulAdd(left, right, large), c, 0, 8, 0);
    coopMatStore(coopMatMulAdd(left, right, large, gl_MatrixOperandsSaturatingAccumulation), c, 64, 8, 0);
    coopMatStore(M(int, A)(left) / M(int, A)(3), c, 128, 8, 0);
}
