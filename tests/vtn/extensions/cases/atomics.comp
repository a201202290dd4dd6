// bind: f = zeros(4, float32)
// let: d = zeros(3, float64)
// bind: wide = d.view(uint8)
// bind: h = zeros(8, float16)
// bind: image = Image("R64_UINT", 1)
// expect: f[:3] == 14, 3.5, -3.5
// expect: (d[:2], d[2:].view(uint64)[0] / 2**40 * ones(2)) == (14, 3.5), (28, 28)
// expect: h[:4] == 14, 3.5, 8, 28
// expect: image.data.view(uint64) == 7 << 40
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { float f[]; };
layout(binding = 1) buffer B1 { double d[2]; uint64_t wide; };
layout(binding = 2) buffer B2 { float16_t h[2]; f16vec2 pair; };
layout(binding = 3, r64ui) uniform u64image2D image;
void main() {
    uint i = gl_LocalInvocationIndex;
    float x = i / 2.0;
    atomicAdd(f[0], x), atomicMax(f[1], x), atomicMin(f[2], -x);
    atomicAdd(d[0], double(x)), atomicMax(d[1], double(x)), atomicAdd(wide, uint64_t(i) << 40);
    atomicAdd(h[0], float16_t(x)), atomicMax(h[1], float16_t(x)), atomicAdd(pair, f16vec2(1, i));
    imageAtomicMax(image, ivec2(0), uint64_t(i) << 40);
}
