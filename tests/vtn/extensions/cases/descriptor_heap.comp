// let: a, b, out = zeros((1, 1), uint32), uint32([[5]]), uint32([4, 0])
// let: wall = TopLevel(Triangles([[-1, -1, 3], [1, -1, 3], [0, 1, 3]], opaque=True))
// let: heap = [wall, Image.of(b), None, out, Image.of(a), Image.of(float32([[7, 8]]))]
// let: named = {"resource_heap": heap, "sampler_heap": {64: Sampler()}}
// expect: [a.item(), b.item(), out[1]] == [8, 18, 3]
// check: @load_buffer_ptr_deref {{.*}}desc_type=SSBO
// check: @image_heap_store
// check: @image_heap_atomic
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
layout(descriptor_heap) buffer B { uint x, t; } buffers[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap, r32ui) uniform uimage2D images[];
layout(descriptor_heap) uniform accelerationStructureEXT scenes[];
void main() {
    uint n = buffers[3].x;
    imageStore(images[n], ivec2(0), uvec4(textureLod(sampler2D(textures[n + 1], samplers[2]), vec2(-0.25), 0)));
    imageAtomicAdd(images[1], ivec2(0), n);
    imageAtomicCompSwap(images[1], ivec2(0), 9, imageLoad(images[n], ivec2(0)).x + 10 * imageSize(images[n]).x);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scenes[0], 0, 255, vec3(0), 0, vec3(0, 0, 1), 9);
    rayQueryProceedEXT(query);
    buffers[3].t = uint(rayQueryGetIntersectionTEXT(query, true));
}
