// let: counters = uint32([9, 0, 100, 0, 15, 0, 0, 0, 7, 0, 0]); named = {"atomic_counters": {1: counters}}
// bind: r = zeros((3, 4), uint32)
// expect: counters == [9, 4, 96, 3, 1, 15, 6, 6, 4, 3, 4]
// expect: r == [[0, 1, 2, 3], [99, 98, 97, 96], [4, 4, 4, 4]]
// target: opengl
// check: atomic_uint counter (descriptor_set=0, binding=1, offset=4)
// check: @atomic_counter_inc_deref
// check: @atomic_counter_max_deref
layout(local_size_x = 4) in;
layout(binding = 1, offset = 4) uniform atomic_uint counter;
layout(binding = 1, offset = 8) uniform atomic_uint more[9];
layout(binding = 0) buffer B0 { uint r[3][4]; };
void main() {
    uint n = gl_LocalInvocationIndex;
    r[0][n] = atomicCounterIncrement(counter);
    r[1][n] = atomicCounterDecrement(more[0]);
    barrier();
    r[2][n] = atomicCounter(counter);
    atomicCounterMax(more[1], n), atomicCounterAnd(more[2], ~(2u << n)), atomicCounterOr(more[3], 1u << n);
    atomicCounterXor(more[4], 2 * (n % 3) * uint(n < 3)), atomicCounterAdd(more[5], n), atomicCounterMin(more[6], n + 4);
    atomicCounterExchange(more[7], 3), atomicCounterCompSwap(more[8], n, n + 1);
}
