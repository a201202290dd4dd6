// bind: u = arange(16, dtype=uint8)
// bind: r = zeros(16, uint8)
// bind: wide = zeros(2, float64)
// let: push = uint8([200, 0, 1, 1])
// expect: r[:4] == 201, 0, 3, 4
// expect: wide == 2.0**40 + 200, 1 / 3
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) uniform U { uint8_t first, second; uint16_t pair; } u;
layout(push_constant) uniform P { uint8_t byte; uint16_t pair; } p;
layout(binding = 1) buffer B1 { uint8_t byte; uint16_t pair; };
layout(binding = 2) buffer B2 { double large, third; };
void main() {
    byte = p.byte + u.second;
    pair = p.pair + u.pair;
    large = double((1ul << 40) + p.byte);
    third = double(u.second) / 3.0lf;
}
