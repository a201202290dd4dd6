// bind: a = noise(uint32, 2, 8) >> arange(0, 32, 4, dtype=uint32)
// bind: r = zeros((16, 8), uint32)
// let: (x, y), (s, t) = a.astype(int64), a.view(int32).astype(int64)
// expect: r[0] == [32 - int(n).bit_length() for n in x]
// expect: r[1] == [int(n & -n).bit_length() - 1 for n in x | 1 << 20]
// expect: r[2:4] == abs(s - t), abs(x - y)
// expect: r[4:8] == array([clip(s + t, -2**31, 2**31 - 1), clip(x + y, 0, 2**32 - 1), (s + t) >> 1, (x + y) >> 1]) % 2**32
// expect: r[8:10] == array([(s + t + 1) >> 1, (x + y + 1) >> 1]) % 2**32
// expect: r[10:12] == array([clip(s - t, -2**31, 2**31 - 1), maximum(x - y, 0)]) % 2**32
// expect: r[12:14] == array([s * t.astype(int16), x * (y & 65535)]) % 2**32
// expect: r[14] == (x & 0xFFFF0000) | (y & 0xFFFF)
// expect: r[15] == float32(1.015625).view(uint32)
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#define INTEL(opcode) spirv_instruction(extensions = ["SPV_INTEL_shader_integer_functions2"], capabilities = [5584], id = opcode)
#define BINARY(opcode) INTEL(opcode) uint op##opcode(uint x, uint y);
INTEL(5585) uint leading(uint x);
INTEL(5586) uint trailing(uint x);
BINARY(5587) BINARY(5588) BINARY(5589) BINARY(5590) BINARY(5591) BINARY(5592)
BINARY(5593) BINARY(5594) BINARY(5595) BINARY(5596) BINARY(5597) BINARY(5598)
spirv_instruction(extensions = ["SPV_INTEL_ternary_bitwise_function"], capabilities = [6241], id = 6242)
uint bitwise(uint a, uint b, uint c, uint table);
spirv_instruction(extensions = ["SPV_INTEL_bfloat16_conversion"], capabilities = [6115], id = 6116) uint16_t narrow(float x);
spirv_instruction(id = 6117) float widen(uint16_t x);
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { uint xs[8], ys[8]; };
layout(binding = 1) buffer B1 { uint r[16][8]; };
#define RUN(opcode) r[opcode - 5585][i] = op##opcode(x, y);
void main() {
    uint i = gl_LocalInvocationIndex, x = xs[i], y = ys[i];
    r[0][i] = leading(x), r[1][i] = trailing(x | 1 << 20);
    RUN(5587) RUN(5588) RUN(5589) RUN(5590) RUN(5591) RUN(5592)
    RUN(5593) RUN(5594) RUN(5595) RUN(5596) RUN(5597) RUN(5598)
    r[14][i] = bitwise(x, y, 0xFFFFu, 0xCAu);
    r[15][i] = floatBitsToUint(widen(narrow(1.01171875)));
}
