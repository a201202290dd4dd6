// Arrays of constants that can be shared, beside some that only look so.
layout(binding = 0) buffer A { uint v[]; } a;
layout(binding = 1) buffer B { uint v[]; } b;
layout(local_size_x = 16) in;
#define SQUARES uvec4[](uvec4(0, 1, 4, 9), uvec4(16, 25, 36, 49), uvec4(64, 81, 100, 121), uvec4(144, 169, 196, 225))
const uvec4 squares[4] = SQUARES;
uvec4 changed_in_a_call[4] = SQUARES;
void change(inout uvec4 table[4], uint i) { table[i & 3].y = i; }
void main() {
    uint i = gl_GlobalInvocationID.x + 48 * gl_WorkGroupID.y, x = a.v[i];
    uvec4 overwritten[4] = SQUARES, varying_[4] = SQUARES;
    if ((x & 16) != 0) overwritten[1].z = 7;
    varying_[2].x = i;
    change(changed_in_a_call, x);
    uvec4 sum = squares[x & 3] + overwritten[x >> 8 & 1] + varying_[x >> 2 & 3] + changed_in_a_call[x >> 4 & 3];
    b.v[i] = sum.x + 3 * sum.y + 5 * sum.z + 7 * sum.w;
}
