#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint n; uint words[]; };
shared uint total;
void wait() {
    barrier(); // warns: barrier
}

void main() {
    uvec2 place = uvec2(gl_LocalInvocationID.x, gl_WorkGroupID.x);
    if (place.x < 8) wait();
    if (place.y < 8 && gl_GlobalInvocationID.y < n) barrier();
    for (uint i = place.x; i < n; i += 64) words[i] = 0;
    barrier();
    for (uint i = 0; i < total; i++) barrier();
    for (uint i = 0; i < n; i++) {
        barrier(); // warns: barrier
        if (words[place.x] == i) break;
    }
    switch (n) {
    default:
        barrier();
        if (place.x == 3) break;
        barrier(); // warns: barrier
    }
    if (gl_SubgroupID == 0) {
        subgroupBarrier();
        barrier(); // warns: barrier
    }
    if (place.x >= n) return;
    barrier(); // warns: barrier
}
