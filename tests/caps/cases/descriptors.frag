// needs: max_descriptor_sets=6 max_samplers=5 max_sampled_images=8 max_storage_images=2 max_uniform_buffers=6 max_storage_buffers=3 max_input_attachments=4 max_resources=23 max_fragment_outputs=4 max_fragment_combined_outputs=5 max_uniform_buffer_bytes=148 max_storage_buffer_bytes=40 fragment_stores_and_atomics
#version 460
layout(set = 5, binding = 0) uniform sampler2D both[3];
layout(set = 5, binding = 0) uniform usampler2D aliased[2];  // the same descriptors
layout(binding = 1) uniform sampler samplers[2];
layout(binding = 2) uniform texture2D textures[4];
layout(binding = 3) uniform samplerBuffer texels;  // it has no sampler
layout(binding = 4, r32f) uniform writeonly image2D written[2];
layout(binding = 5) uniform U { mat4 m[2]; layout(offset = 144) float f; } u[2][3];
layout(binding = 6) readonly buffer R { vec4 v; layout(offset = 40) float rest[]; } r[2];
layout(binding = 7) buffer W { float w; };
layout(binding = 8, input_attachment_index = 2) uniform subpassInput inputs[2];
layout(set = 9, binding = 9) uniform sampler2D unused[100];
layout(location = 0) out vec4 a;
layout(location = 3) out vec4 b;
void main() {
    a = texture(both[2], vec2(0)) + texture(aliased[1], vec2(0)) + texture(sampler2D(textures[3], samplers[1]), vec2(0));
    b = texelFetch(texels, 0) + u[1][2].f + r[1].v + subpassLoad(inputs[1]);
    imageStore(written[1], ivec2(0), vec4(0));
    w = 1;
}
