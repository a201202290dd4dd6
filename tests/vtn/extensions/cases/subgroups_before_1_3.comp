// target: spv1.0
// bind: r = zeros((4, 8), uint32)
// expect: r == [0b111] * 8, [15] * 8, [1] * 8, (1 << arange(8)) - 1
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { uint r[4][8]; };
void main() {
    uint i = gl_SubGroupInvocationARB;
    r[0][i] = uint(ballotARB(i < 3));
    r[1][i] = readInvocationARB(3 * i, 5);
    r[2][i] = uint(anyInvocationARB(i == 5)) + 2 * uint(allInvocationsEqualARB(i == 5));
    r[3][i] = uint(gl_SubGroupLtMaskARB);
}
