// Scope 3 is the first of two subgroups, and scope 2 both.
// bind: a = uint32([7, 14, 6, 39, 70, 6, 15, 22, 2, 2, 2, 128])
// bind: r = zeros(7, uint32)
// expect: r == a[:8].prod() // 8, bitwise_and.reduce(a[:8]), bitwise_or.reduce(a), bitwise_xor.reduce(a), 0, 1, 1
#extension GL_EXT_spirv_intrinsics : require
#define GROUP(opcode, type, name) \
    spirv_instruction(extensions = ["SPV_KHR_uniform_group_instructions"], capabilities = [18, 63, 6400], id = opcode) \
    type name(uint scope, spirv_literal uint operation, type x);
GROUP(6402, double, product) GROUP(6403, uint, bit_and) GROUP(6404, uint, bit_or) GROUP(6405, uint, bit_xor)
GROUP(6406, bool, every) GROUP(6407, bool, some) GROUP(6408, bool, parity)
layout(local_size_x = 12) in;
layout(binding = 0) buffer B0 { uint a[]; };
layout(binding = 1) buffer B1 { uint r[]; };
void main() {
    uint x = a[gl_LocalInvocationIndex];
    bool odd = x % 2 == 1;
    uint found[] = {
        uint(product(3u, 0u, double(x)) / 8), bit_and(3u, 0u, x), bit_or(2u, 0u, x), bit_xor(2u, 0u, x),
        uint(every(2u, 0u, odd)), uint(some(3u, 0u, odd)), uint(parity(2u, 0u, odd))
    };
    if (gl_LocalInvocationIndex < 7) r[gl_LocalInvocationIndex] = found[gl_LocalInvocationIndex];
}
