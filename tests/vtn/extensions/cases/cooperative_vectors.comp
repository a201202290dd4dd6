// check: @cvec_muladd {{.*}}columns=8
// check: @cvec_mul {{.*}}columns=4
// check: @cvec_outer_product_accumulate
// check: @cvec_reduce_sum_accumulate
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B0 { float16_t w[]; };
void main() {
    const int half_ = gl_ComponentTypeFloat16NV, by_rows = gl_CooperativeVectorMatrixLayoutRowMajorNV;
    coopvecNV<float16_t, 8> x; coopvecNV<float16_t, 4> y;
    coopVecLoadNV(x, w, 0);
    coopVecMatMulAddNV(y, x, half_, w, 64, half_, w, 128, half_, 4, 8, by_rows, false, 16);
    coopVecMatMulNV(x, max(y, y * y), half_, w, 64, half_, 8, 4, by_rows, false, 16);
    coopVecOuterProductAccumulateNV(x, y, w, 256, 0, gl_CooperativeVectorMatrixLayoutTrainingOptimalNV, half_);
    coopVecReduceSumAccumulateNV(y, w, 512);
}
