#version 450
// Tints a texture at half precision, which not every device has.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Push { vec4 tint; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    f16vec4 texel = f16vec4(texture(image, uv));
    if (texel.a < 0.5hf)
        discard;
    colour = vec4(texel * f16vec4(tint));
}
