// check: @texture_footprint_nv {{.*}}tex_op=txl, coarse=true
#extension GL_NV_shader_texture_footprint : require
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out uvec2 mask;
void main() {
    gl_TextureFootprint2DNV found;
    if (textureFootprintLodNV(image, vec2(0.5), 2, 3, true, found)) mask = found.mask;
}
