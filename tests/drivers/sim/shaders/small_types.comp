// 8-, 16- and 64-bit values in buffers, shared memory and locals.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer A { uint8_t bytes[64]; i16vec3 shorts[16]; uint64_t longs[16]; } a;
layout(binding = 1) buffer B { u8vec3 bytes[16]; f16vec2 halves[16]; i64vec2 longs[16]; double doubles[16]; } b;
layout(local_size_x = 16) in;
struct Mixed { uint8_t low; int64_t wide; int16_t mid[3]; };
shared Mixed mixed[16];
void main() {
    uint i = gl_LocalInvocationIndex;
    mixed[i] = Mixed(a.bytes[3 * i + 1], int64_t(a.longs[i]), int16_t[](a.shorts[i].x, a.shorts[i].y, a.shorts[i].z));
    barrier();
    Mixed other = mixed[15 - i];
    other.mid[i % 3] += int16_t(other.low);
    b.bytes[i] = u8vec3(other.low, other.mid[0], other.mid[2] >> 3);
    b.halves[i] = f16vec2(other.low, other.mid[1] >> 8);
    b.longs[i] = i64vec2(other.wide * other.mid[1], other.wide >> i);
    b.doubles[i] = double(other.wide >> 20) * 0.25;
}
