// bind: r = zeros(16, uint32)
// expect: r == arange(16)[::-1]
// check: @barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=REL|ARRIVE, mem_modes=shared)
// check: @barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_semantics=ACQ|WAIT, mem_modes=shared)
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(extensions = ["SPV_INTEL_split_barrier"], capabilities = [6141], id = 6142) void arrive(uint, uint, uint);
spirv_instruction(id = 6143) void wait(uint, uint, uint);
layout(local_size_x = 16) in;
layout(binding = 0) buffer B0 { uint r[]; };
shared uint s[16];
void main() {
    uint i = gl_LocalInvocationIndex;
    s[i] = i;
    arrive(2u, 2u, 0x104u);
    wait(2u, 2u, 0x102u);
    r[i] = s[15 - i];
}
