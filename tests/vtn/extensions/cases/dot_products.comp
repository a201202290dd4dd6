// bind: a = noise(int8, 2, 4)
// bind: r = zeros(5, int32)
// let: x, y = a.astype(int64)
// expect: r == x @ y, (x & 255) @ (y & 255), x @ (y & 255), x[:3] @ y[:3] * 100, 2**31 - 1
#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B0 { i8vec4 x, y; };
layout(binding = 1) buffer B1 { int r[]; };
void main() {
    r[0] = dotEXT(x, y);
    r[1] = int(dotPacked4x8EXT(pack32(u8vec4(x)), pack32(u8vec4(y))));
    r[2] = dotEXT(x, u8vec4(y));
    r[3] = dotEXT(ivec3(x.xyz) * 100, ivec3(y.xyz));
    r[4] = dotAccSatEXT(x, x, 0x7FFFFFFE);
}
