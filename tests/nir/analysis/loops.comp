#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint n; uint words[]; };

void main() {
    uint lane = gl_LocalInvocationID.x, total = 0, trips = 0;
    for (uint i = 0; i < n; i++) {
        for (trips = 0; trips < lane; trips++)
            total += words[trips];
        if (words[i] == 7)
            break;
        words[i] = trips + subgroupAdd(total);
    }
    uint steps = 0;
    for (uint i = 0; i < n; i++) {
        if (words[lane + i] == 0)
            continue;
        steps += gl_WorkGroupID.x;
    }
    uint chosen = n > 3 ? words[1] : words[2];
    while (true) {
        if (subgroupBroadcastFirst(steps) == steps)
            break;
        chosen++;
    }
    words[lane] = chosen * total + steps;
}
