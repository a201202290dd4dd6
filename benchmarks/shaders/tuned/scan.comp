// A prefix sum within each workgroup, by subgroups.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Result { float result[]; };
layout(binding = 1) readonly buffer Given { float given[]; };
shared float totals[16];
void main() {
    float sum = subgroupInclusiveAdd(given[gl_GlobalInvocationID.x]);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) totals[gl_SubgroupID] = sum;
    barrier();
    for (uint before = 0; before < gl_SubgroupID; before++) sum += totals[before];
    result[gl_GlobalInvocationID.x] = sum;
}
