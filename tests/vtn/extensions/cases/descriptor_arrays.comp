// declare: UniformBufferArrayDynamicIndexing SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing
// declare: StorageImageArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
// let: a = noise(float32, 6, 2, 4)
// bind: r = zeros((6, 2), float32)
// bind: blocks = list(a[0])
// bind: buffers = list(a[1])
// bind: textures = [(Image.of(texel.reshape(1, 1, 4)), Sampler()) for texel in a[2]]
// bind: images = [Image.of(texel.reshape(1, 1, 4)) for texel in a[3]]
// bind: texels = [TexelBuffer(texel[None]) for texel in a[4]]
// bind: stored = [TexelBuffer(texel[None]) for texel in a[5]]
// expect: r == a[..., 0]
// check: texture non-uniform
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer B0 { float r[6][2]; };
layout(binding = 1) uniform U { float x; } blocks[];
layout(binding = 2) buffer S { float x; } buffers[];
layout(binding = 3) uniform sampler2D textures[];
layout(binding = 4, rgba32f) uniform image2D images[];
layout(binding = 5) uniform samplerBuffer texels[];
layout(binding = 6, rgba32f) uniform imageBuffer stored[];
void main() {
    uint i = gl_LocalInvocationIndex;
    r[0][i] = blocks[nonuniformEXT(i)].x;
    r[1][i] = buffers[nonuniformEXT(i)].x;
    r[2][i] = textureLod(textures[nonuniformEXT(i)], vec2(0), 0).x;
    r[3][i] = imageLoad(images[nonuniformEXT(i)], ivec2(0)).x;
    r[4][i] = texelFetch(texels[nonuniformEXT(i)], 0).x;
    r[5][i] = imageLoad(stored[nonuniformEXT(i)], 0).x;
}
