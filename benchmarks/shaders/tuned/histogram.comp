// Counts in shared memory, which each workgroup then adds to the total.
#version 450
layout(local_size_x = 256) in;
layout(binding = 0) buffer Result { uint counts[]; };
layout(binding = 1) readonly buffer Given { float given[]; };
shared uint bins[256];
void main() {
    bins[gl_LocalInvocationIndex] = 0;
    barrier();
    atomicAdd(bins[uint(given[gl_GlobalInvocationID.x] * 256)], 1);
    barrier();
    atomicAdd(counts[gl_LocalInvocationIndex], bins[gl_LocalInvocationIndex]);
}
