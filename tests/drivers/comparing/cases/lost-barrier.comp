// finds: race
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint values[]; };
shared uint held[8];
void main() {
    held[gl_LocalInvocationIndex] = values[gl_GlobalInvocationID.x];
    «barrier();|»
    values[gl_GlobalInvocationID.x] = held[7u - gl_LocalInvocationIndex];
}
