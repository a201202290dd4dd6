// target: opengl
// bind: r = zeros(2, float32)
// bind: sampled = Image("R32_SFLOAT", 4, 3, data=arange(12, dtype=float32)), Sampler()
// bind: stored = sampled[0]
// expect: r == 6, 9
layout(binding = 0) buffer B0 { float r[]; };
layout(binding = 1) uniform sampler2DRect sampled;
layout(binding = 2, r32f) uniform image2DRect stored;
void main() {
    r[0] = textureGather(sampled, vec2(3, 1)).x;
    r[1] = imageLoad(stored, ivec2(1, 2)).x;
}
