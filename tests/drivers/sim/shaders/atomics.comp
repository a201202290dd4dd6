// Atomics that many lanes aim at few places. Each total is the same in any order.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer A { uint v[]; } a;
layout(binding = 1) buffer B { uint sums[8], bits[3], tickets[4], taken[1024], most, swapped; int least; float real; uint64_t wide; } b;
layout(local_size_x = 64) in;
shared uint local_sum;
void main() {
    uint i = gl_GlobalInvocationID.x + 64 * gl_NumWorkGroups.x * gl_WorkGroupID.y, x = a.v[i];
    if (gl_LocalInvocationIndex == 0) local_sum = 0;
    barrier();
    atomicAdd(local_sum, x);
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicAdd(b.sums[7], local_sum);
    atomicAdd(b.sums[x % 7], x);
    atomicAnd(b.bits[0], x | 0xfff0ffff);
    atomicOr(b.bits[1], x & 0x10100);
    atomicXor(b.bits[2], x);
    atomicMax(b.most, x);
    atomicMin(b.least, int(x));
    atomicAdd(b.real, float(x & 7));
    atomicAdd(b.wide, uint64_t(x) << 20);
    if ((x & 4) != 0) atomicAdd(b.taken[(i & 3) * 256 + atomicAdd(b.tickets[i & 3], 1)], 1);
    uint seen = atomicOr(b.swapped, 0), expected;
    do {
        expected = seen;
        seen = atomicCompSwap(b.swapped, expected, expected + (x >> 8));
    } while (seen != expected);
}
