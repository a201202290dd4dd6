// needs: image_gather_extended max_texel_gather_offset=6 max_texel_offset=3 min_texel_gather_offset=-5 min_texel_offset=-7
#version 460
layout(binding = 0) uniform sampler2D s;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(location = 0) out vec4 o;
void main() {
    o = textureGradOffset(s, vec2(0), vec2(0), vec2(0), ivec2(-7, 1)) + textureLodOffset(shadow, vec3(0), 0, ivec2(3));
    o += textureGatherOffsets(s, vec2(0), ivec2[](ivec2(0), ivec2(1, -5), ivec2(2), ivec2(0, 6)));
}
