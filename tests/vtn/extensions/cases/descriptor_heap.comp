// check: @load_buffer_ptr_deref {{.*}}desc_type=SSBO
// check: @image_heap_store
// check: @image_heap_atomic
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(descriptor_heap) buffer B { uint x; } buffers[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap, r32ui) uniform uimage2D images[];
void main() {
    uint n = buffers[3].x;
    imageStore(images[n], ivec2(0), uvec4(textureLod(sampler2D(textures[n + 1], samplers[2]), vec2(0), 0)));
    imageAtomicAdd(images[1], ivec2(0), n);
}
