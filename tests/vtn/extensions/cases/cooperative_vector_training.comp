// check: @cvec_outer_product_accumulate
// check: @cvec_reduce_sum_accumulate
// bind: x = noise(float16, 3, 16)
// bind: sums = ones((9, 4), float32)
// bind: w = noise(float16, 8, 4)
// bind: r = zeros((3, 8), float16)
// expect: sums[:8] == 1 + float32(x[:, :8]).T @ x[:, 8:12]
// expect: sums[8] == 1 + x[:, 8:12].sum(axis=0)
// expect: r[:, :4] == float16(float64(x[:, :8]) @ w)
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 3) in;
layout(binding = 0) buffer B0 { float16_t x[]; };
layout(binding = 1) buffer B1 { float sums[]; };
layout(binding = 2) buffer B2 { float16_t w[]; };
layout(binding = 3) buffer B3 { float16_t r[]; };
void main() {
    const int half_ = gl_ComponentTypeFloat16NV, optimal = gl_CooperativeVectorMatrixLayoutTrainingOptimalNV;
    uint n = gl_LocalInvocationIndex;
    coopvecNV<float16_t, 8> a; coopvecNV<float16_t, 4> b;
    coopVecLoadNV(a, x, 32 * n);
    coopVecLoadNV(b, x, 32 * n + 16);
    coopVecOuterProductAccumulateNV(a, b, sums, 0, 0, optimal, gl_ComponentTypeFloat32NV);
    coopVecReduceSumAccumulateNV(coopvecNV<float, 4>(b), sums, 128);
    coopVecMatMulNV(b, a, half_, w, 0, half_, 4, 8, optimal, true, 0);
    coopVecStoreNV(b, r, 16 * n);
}
