// let: a = arange(12, dtype=float32)
// bind: r = zeros(9, float32)
// bind: line = Image("R32_SFLOAT", 12, data=a), Sampler()
// bind: stored_line = Image("R32G32_SFLOAT", 6, data=a)
// bind: cubes = Image("R32_SFLOAT", 1, layers=12, data=a), Sampler()
// bind: stored_cubes = Image("R32_SFLOAT", 1, layers=12, data=a)
// bind: samples = Image("R32_SFLOAT", 1, layers=3, samples=4, data=a)
// bind: plane = Image("R32_SFLOAT", 4, 3, data=a), Sampler()
// bind: levels = Image("R32_SFLOAT", 2, 2, levels=2, data=a[:5].copy())
// expect: r == 6, 7, 8, 9, 6, 12, 5, 11, 1
// expect: levels.data.view(float32) == 0, 1, 2, 3, 8
#extension GL_EXT_shader_image_load_formatted : require
#extension GL_AMD_shader_image_load_store_lod : require
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) buffer B0 { float r[]; };
layout(binding = 1) uniform sampler1D line;
layout(binding = 2, rg32f) uniform image1D stored_line;
layout(binding = 3) uniform samplerCubeArray cubes;
layout(binding = 4, r32f) uniform imageCubeArray stored_cubes;
layout(binding = 5, r32f) uniform image2DMSArray samples;
layout(binding = 6) uniform sampler2D plane;
layout(binding = 7) uniform image2D levels;
void main() {
    r[0] = textureLod(line, 6.5 / 12, 0).x;
    r[1] = imageLoad(stored_line, 3).y;
    r[2] = textureLod(cubes, vec4(0, 1, 0, 1), 0).x;
    r[3] = imageLoad(stored_cubes, ivec3(0, 0, 9)).x;
    r[4] = imageLoad(samples, ivec3(0, 0, 1), 2).x;
    r[5] = textureSize(line, 0);
    r[6] = textureGatherOffset(plane, vec2(0.25, 1.0 / 3), ivec2(gl_NumWorkGroups.x, 0)).x;
    vec4 texel;
    r[8] = float(sparseTexelsResidentARB(sparseTexelFetchARB(plane, ivec2(3, 2), 0, texel)));
    r[7] = texel.x;
    imageStoreLodAMD(levels, ivec2(0), 1, 2 * imageLoadLodAMD(levels, ivec2(0), 1));
}
