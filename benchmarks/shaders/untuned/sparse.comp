// A sparse matrix times a vector. Rows have 1 to 8 entries, in scattered columns.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Result { float result[]; };
layout(binding = 1) readonly buffer Given { float given[]; };
void main() {
    uint row = gl_GlobalInvocationID.x, entries = 1 + uint(given[row] * 8);
    float sum = 0;
    for (uint k = 0; k < entries; k++) {
        float entry = given[row * 8 + k];
        sum += entry * given[(row + uint(entry * 4096)) & 0xFFFFF];
    }
    result[row] = sum;
}
