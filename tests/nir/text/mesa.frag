#version 450
layout(location = 0) in Varyings { vec2 uv; flat int layer; } v;
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;
layout(set = 1, binding = 0) uniform sampler2DArray layers;
layout(set = 2, binding = 0) uniform sampler2DArray others;
vec4 tint = vec4(0.12345678, 1e-9, 3, 4);

vec4 pick(float a) { return textureLod(layers, vec3(v.uv, v.layer), a); }
vec4 pick(int a) { return textureLod(others, vec3(v.uv, a), 0); }

void main() {
    const float weights[3] = float[](0.33333334, 1e-8, 7.0);
    first = pick(0.0) * tint * weights[v.layer % 3];
    second = pick(1);
}
