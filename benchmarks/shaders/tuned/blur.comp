// A 3x3 box filter over 1024 x 1024 floats.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer Result { float result[]; };
layout(binding = 1) readonly buffer Given { float given[]; };
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            ivec2 from = clamp(at + ivec2(x, y), 0, 1023);
            sum += given[from.y * 1024 + from.x];
        }
    result[at.y * 1024 + at.x] = sum / 9;
}
