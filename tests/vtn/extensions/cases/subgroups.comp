// bind: a = noise(uint32, 8) >> 8
// bind: r = zeros((10, 8), uint32)
// let: i = arange(8)
// expect: r[:4] == cumsum(a), a[i ^ 3], a[(i + 3) % 8], a[i & 4 | (i + 1) & 3]
// expect: r[4:7] == a.reshape(4, 2).sum(1).repeat(2), a[i ^ 2], a[maximum(i - 1, 0)]
// expect: r[7:] == [[0b10101010], [1], [a[0]]]
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_EXT_subgroup_uniform_control_flow : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { uint a[]; };
layout(binding = 1) buffer B1 { uint r[10][8]; };
void main() [[subgroup_uniform_control_flow, maximally_reconverges]] {
    uint i = gl_SubgroupInvocationID, x = a[i], previous = subgroupShuffleUp(x, 1);
    r[0][i] = subgroupInclusiveAdd(x);
    r[1][i] = subgroupShuffleXor(x, 3);
    r[2][i] = subgroupRotate(x, 3);
    r[3][i] = subgroupClusteredRotate(x, 1, 4);
    r[4][i] = subgroupClusteredAdd(x, 2);
    r[5][i] = subgroupQuadSwapVertical(x);
    r[6][i] = i == 0 ? x : previous;
    r[7][i] = subgroupBallot(i % 2 == 1).x;
    r[8][i] = uint(subgroupAny(i == 5)) + 2 * uint(subgroupAll(i == 5));
    r[9][i] = subgroupBroadcastFirst(x);
}
