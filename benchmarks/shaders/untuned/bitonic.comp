// Each workgroup sorts its 32 numbers in shared memory.
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Result { float result[]; };
shared float keys[32];
void main() {
    uint own = gl_LocalInvocationIndex;
    keys[own] = result[gl_GlobalInvocationID.x];
    for (uint size = 2; size <= 32; size <<= 1)
        for (uint step = size >> 1; step > 0; step >>= 1) {
            barrier();
            uint other = own ^ step;
            if (other > own) {
                float a = keys[own], b = keys[other];
                if ((a > b) == ((own & size) == 0)) { keys[own] = b; keys[other] = a; }
            }
        }
    barrier();
    result[gl_GlobalInvocationID.x] = keys[own];
}
