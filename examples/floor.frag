#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tiles;

void main() {
    float fog = 1 - exp(-0.08 * uv.y);
    color = mix(texture(tiles, uv), vec4(0.6, 0.75, 0.9, 1), fog);
}
