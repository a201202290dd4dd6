#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D maps[8];
layout(binding = 1) buffer B { vec4 tint; } tints[8];
layout(binding = 2, rgba8) uniform readonly image2D images[8];
layout(push_constant) uniform P { int first; };

void main() {
    colour = texture(maps[first], uv);
    if (material > 2 || gl_FrontFacing) colour += texture(maps[0], uv);
    if (uv.x > 0.5) {
        colour += textureLod(maps[0], uv, 0);
        colour += texture(maps[1], uv); // warns: derivative
        colour.x += dFdx(uv.y); // warns: derivative
    }
    colour += texture(maps[nonuniformEXT(material)], uv) * tints[nonuniformEXT(material)].tint;
    colour += texture(maps[material + 1], uv); // warns: descriptor
    colour *= tints[material + 1].tint; // warns: descriptor
    colour += imageLoad(images[material], ivec2(0)); // warns: descriptor
    if (colour.a < 0.5) demote;
    colour += texture(maps[2], uv);
    if (colour.a < 0.25) discard;
    colour += texture(maps[3], uv); // warns: derivative
}
