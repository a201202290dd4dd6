// finds: rounding
#version 460
layout(local_size_x = 8) in;
layout(binding = 0) buffer Counter { uint next; };
layout(binding = 1) buffer Tickets { uint tickets[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    «tickets[i] = atomicAdd(next, 1u);|if (i % 2u == 1u) tickets[i] = atomicAdd(next, 1u); else tickets[i] = atomicAdd(next, 1u);»
}
