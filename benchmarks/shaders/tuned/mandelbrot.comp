// Up to 64 iterations for each point.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Result { float result[]; };
void main() {
    vec2 c = vec2(gl_GlobalInvocationID.xy) / 1024 * 3 - vec2(2, 1.5), z = vec2(0);
    int count = 0;
    for (; count < 64 && dot(z, z) < 4; count++) z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    result[gl_GlobalInvocationID.y * 1024 + gl_GlobalInvocationID.x] = count;
}
