// needs: storage_buffer_storage_class cooperative_vector_nv cooperative_vector_training_nv cooperative_vector_accumulation_32 vk_memory_model float16 cooperative_vector_stages=[compute] cooperative_vectors=[f16_f16_e4m3_-_f32] max_cooperative_vector_components=24 max_workgroup_invocations=1 max_workgroup_size=[1,1,1]
#version 460
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B { float m[]; };
void main() {
    coopvecNV<float16_t, 24> v;
    coopvecNV<float, 8> r;
    coopVecMatMulNV(r, v, gl_ComponentTypeFloat16NV, m, 0, gl_ComponentTypeFloatE4M3NV, 8, 24,
                    gl_CooperativeVectorMatrixLayoutInferencingOptimalNV, false, 0);
    coopVecReduceSumAccumulateNV(r, m, 0);
}
