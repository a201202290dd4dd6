// let: target = zeros(9, uint32)
// bind: address = uint64([driver.address_of(target)])
// expect: target == [28, *range(7, -1, -1)]
// check: @barrier {{.*}}memory_scope=DEVICE, mem_semantics=REL|AVAILABLE
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Target { uint total, items[]; };
layout(binding = 0) buffer B0 { Target target; };
shared Bytes { uint8_t bytes[16]; };
shared Pairs { uint16_t pairs[8]; };
void main() {
    uint i = gl_LocalInvocationIndex;
    pairs[i] = uint16_t(i << 8);
    barrier();
    target.items[i] = bytes[15 - 2 * i];
    atomicAdd(target.total, i, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
}
