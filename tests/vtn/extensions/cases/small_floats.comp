// bind: a = float32([1.00390625, 1.01171875, 1000, 0.3])
// bind: r = zeros((4, 4), float32)
// expect: r[0] == 1, 1.015625, 1000, 0.30078125
// expect: r[1] == 1, 1, 448, 0.3125
// expect: r[2] == 1, 1, 1024, 0.3125
// expect: r[3, 0] == 2.015625
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
layout(binding = 0) buffer B0 { vec4 a; };
layout(binding = 1) buffer B1 { vec4 brain, e4m3, e5m2; float product; };
void main() {
    fe4m3vec4 saturated;
    saturatedConvertEXT(saturated, a);
    brain = vec4(bf16vec4(a)), e4m3 = vec4(saturated), e5m2 = vec4(fe5m2vec4(a));
    product = float(dot(bf16vec2(a.xy), bf16vec2(a.xx)));
}
