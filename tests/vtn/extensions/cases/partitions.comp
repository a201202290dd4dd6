// bind: keys = uint32([5, 7, 5, 5, 9, 7, 1, 5])
// bind: r = zeros((5, 8), uint32)
// let: same, i = keys[:, None] == keys, arange(8)
// expect: r[:2] == same @ (1 << i)
// expect: r[2:] == same @ i, tril(same) @ i, tril(same, -1) @ i
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { uint keys[]; };
layout(binding = 1) buffer B1 { uint r[5][8]; };
void main() {
    uint i = gl_LocalInvocationIndex;
    uvec4 part = subgroupPartitionNV(keys[i]);
    r[0][i] = part.x;
    r[1][i] = subgroupPartitionNV(vec2(keys[i], i < 4 ? 0.0 : -0.0)).x;
    r[2][i] = subgroupPartitionedAddNV(i, part);
    r[3][i] = subgroupPartitionedInclusiveAddNV(i, part);
    r[4][i] = subgroupPartitionedExclusiveAddNV(i, part);
}
