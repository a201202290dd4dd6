// needs: float32_atomic_add_buffer float32_atomics_image max_workgroup_invocations=1 max_workgroup_size=[1,1,1]
#version 460
#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer B { float f; };
layout(binding = 1, r32f) uniform image2D image;
void main() { imageAtomicExchange(image, ivec2(0), atomicAdd(f, 1.0)); }
