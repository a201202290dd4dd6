#version 450
// Scales the positive numbers of a buffer.
layout(local_size_x = 64) in;
layout(constant_id = 0) const float factor = 2.0;
layout(binding = 0) buffer Data { float values[]; } data;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (data.values[i] > 0.0)
        data.values[i] *= factor;
}
