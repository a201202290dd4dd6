// Waves of sines, written to an image.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2, rgba8) uniform writeonly image2D picture;
void main() {
    vec2 p = vec2(gl_GlobalInvocationID.xy) / 128;
    float wave = sin(p.x) + cos(p.y) + sin(length(p));
    vec3 color = 0.5 + 0.45 * cos(wave + vec3(0, 2, 4));
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(pow(color, vec3(1 / 2.2)), exp(-p.x)));
}
