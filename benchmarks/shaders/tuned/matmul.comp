// The product of a 1024 x 32 and a 32 x 1024 matrix, through shared tiles.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer Result { float result[]; };
layout(binding = 1) readonly buffer Given { float given[]; };
shared float left[16][16], right[16][16];
void main() {
    uvec2 at = gl_GlobalInvocationID.xy, own = gl_LocalInvocationID.xy;
    float sum = 0;
    for (uint tile = 0; tile < 32; tile += 16) {
        left[own.y][own.x] = given[at.y * 32 + tile + own.x];
        right[own.y][own.x] = given[32768 + (tile + own.y) * 1024 + at.x];
        barrier();
        for (uint k = 0; k < 16; k++) sum += left[own.y][k] * right[k][own.x];
        barrier();
    }
    result[at.y * 1024 + at.x] = sum;
}
