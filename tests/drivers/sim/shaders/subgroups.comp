// Subgroup operations under divergence, in a workgroup whose last subgroup is not full.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_quad : require
layout(binding = 0) buffer A { uint v[]; } a;
layout(binding = 1) buffer B { uvec4 v[]; } b;
layout(local_size_x = 28) in;
void main() {
    uint i = gl_GlobalInvocationID.x + 84 * gl_WorkGroupID.y, x = a.v[i];
    uvec4 r = uvec4(gl_SubgroupID, gl_NumSubgroups, gl_SubgroupLtMask.x, subgroupQuadSwapDiagonal(x));
    if ((x & 3) != 0) {
        uvec4 ballot = subgroupBallot((x & 16) != 0);
        r.x += subgroupExclusiveAdd(x) + subgroupBallotInclusiveBitCount(ballot);
        r.y ^= subgroupBroadcastFirst(x) + uint(subgroupElect()) + 2 * uint(subgroupAny(x < 1u << 29));
        r.z += subgroupMin(ivec2(x, ~x)).y + ballot.x;
    }
    b.v[i] = r;
}
