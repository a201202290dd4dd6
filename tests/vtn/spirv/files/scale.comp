#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float values[]; };

void main() {
    values[gl_GlobalInvocationID.x] *= 2.5;
}
