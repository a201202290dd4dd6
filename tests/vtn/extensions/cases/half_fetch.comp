// bind: r = zeros(4, float32)
// bind: image = Image("R32_SFLOAT", 2, data=float32([1, 1 / 3])), Sampler()
// expect: r == float16(1 / 3), 0, 0, 1
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
layout(binding = 0) buffer B0 { vec4 r; };
layout(binding = 1) uniform f16sampler2D image;
void main() { r = vec4(textureLod(image, vec2(0.75, 0), 0.0)); }
