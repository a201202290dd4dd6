#version 450
// A floor that stretches into the distance.
layout(location = 0) in vec2 ground;
layout(location = 0) out vec2 uv;
layout(push_constant) uniform Camera { float height; };

void main() {
    uv = ground;
    gl_Position = vec4(ground.x, height - 0.9 * ground.y, 0, ground.y);
}
