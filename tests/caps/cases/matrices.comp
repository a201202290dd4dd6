// needs: cooperative_matrix float16 storage_buffer_16bit vk_memory_model cooperative_matrix_stages=[compute] max_workgroup_invocations=32 max_workgroup_size=[32,1,1] cooperative_matrices=[a_16x16_f16] max_cooperative_matrix_dimension=16
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#pragma use_vulkan_memory_model
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { float16_t data[]; };
void main() {
    coopMatStore(coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(1), data, 0, 16, 0);
}
