// target: opengl
// check: atomic_uint counter (descriptor_set=0, binding=0, offset=4)
// check: @atomic_counter_inc_deref
// check: @atomic_counter_max_deref
layout(binding = 0, offset = 4) uniform atomic_uint counter;
void main() { atomicCounterMax(counter, atomicCounterIncrement(counter)); }
