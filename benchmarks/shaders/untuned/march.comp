// Rays march towards a sphere above a floor.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Result { float result[]; };
float distance_to(vec3 p) { return min(length(p - vec3(0, 0, 3)) - 1, p.y + 1); }
void main() {
    vec3 ray = normalize(vec3(vec2(gl_GlobalInvocationID.xy) / 512 - 1, 1));
    float depth = 0;
    for (int k = 0; k < 24; k++) {
        float gap = distance_to(ray * depth);
        if (gap < 0.01 || depth > 20) break;
        depth += gap;
    }
    result[gl_GlobalInvocationID.y * 1024 + gl_GlobalInvocationID.x] = depth;
}
