// needs: input_attachment_array_dynamic_indexing sampled_image_array_dynamic_indexing storage_buffer_array_dynamic_indexing storage_image_array_dynamic_indexing uniform_buffer_array_dynamic_indexing uniform_texel_buffer_array_dynamic_indexing storage_texel_buffer_array_dynamic_indexing max_input_attachments=2 max_push_constant_bytes=4
#version 460
layout(push_constant) uniform P { int i; };
layout(binding = 0) uniform sampler2D a[2];
layout(binding = 1) readonly buffer B { vec4 v; } b[2];
layout(binding = 2, rgba8) uniform readonly image2D c[2];
layout(binding = 3) uniform D { vec4 v; } d[2][2];
layout(binding = 4) uniform samplerBuffer e[2];
layout(binding = 5, rgba8) uniform readonly imageBuffer f[2];
layout(binding = 6, input_attachment_index = 0) uniform subpassInput g[2];
layout(location = 0) out vec4 o;
void main() {
    o = texture(a[i], vec2(0)) + b[i].v + imageLoad(c[i], ivec2(0)) + d[1][i].v;
    o += texelFetch(e[i], 0) + imageLoad(f[i], 0) + subpassLoad(g[i]);
}
