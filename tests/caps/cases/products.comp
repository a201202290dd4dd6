// needs: cooperative_matrix cooperative_matrix_workgroup_scope vk_memory_model float16 int8 cooperative_matrix_stages=[compute] cooperative_matrices=[16x8x32_i8_u8_i32_i32_saturating,64x32x16_f16_f16_f32_f32_workgroup=128] max_cooperative_matrix_dimension=64 max_workgroup_matrix_invocations=128 max_shared_bytes=4 max_workgroup_invocations=128 max_workgroup_size=[128,1,1]
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 128) in;
shared float s;
void main() {
    coopmat<float16_t, gl_ScopeWorkgroup, 64, 16, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeWorkgroup, 16, 32, gl_MatrixUseB> b;
    coopmat<float, gl_ScopeWorkgroup, 64, 32, gl_MatrixUseAccumulator> c;
    c = coopMatMulAdd(a, b, c);
    coopmat<int8_t, gl_ScopeSubgroup, 16, 32, gl_MatrixUseA> d;
    coopmat<uint8_t, gl_ScopeSubgroup, 32, 8, gl_MatrixUseB> e;
    coopmat<int, gl_ScopeSubgroup, 16, 8, gl_MatrixUseAccumulator> f;
    f = coopMatMulAdd(d, e, f, gl_MatrixOperandsSaturatingAccumulation);
    s = 1;
}
