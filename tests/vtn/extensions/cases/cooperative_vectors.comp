// check: @cvec_muladd {{.*}}columns=8
// check: @cvec_mul {{.*}}columns=4
// bind: w = noise(float16, 3, 8, 8)
// bind: x = noise(float16, 2, 8)
// bind: r = zeros((2, 8), float16)
// let: y = float16(einsum("nij,nj->ni", float64(w[:2, :4]), x) + w[2, 0, :4])
// expect: r == float16(maximum(y, 0) @ float64(w[2, 4:]))
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer B0 { float16_t w[]; };
layout(binding = 1) buffer B1 { float16_t given[]; };
layout(binding = 2) buffer B2 { float16_t r[]; };
void main() {
    const int half_ = gl_ComponentTypeFloat16NV;
    uint n = gl_LocalInvocationIndex;
    coopvecNV<float16_t, 8> x; coopvecNV<float16_t, 4> y;
    coopVecLoadNV(x, given, 16 * n);
    coopVecMatMulAddNV(y, x, half_, w, 128 * n, half_, w, 256, half_, 4, 8, gl_CooperativeVectorMatrixLayoutRowMajorNV, false, 16);
    y = max(y, coopvecNV<float16_t, 4>(0));
    coopVecMatMulNV(x, y, half_, w, 320, half_, 8, 4, gl_CooperativeVectorMatrixLayoutColumnMajorNV, false, 16);
    coopVecStoreNV(x, r, 16 * n);
}
