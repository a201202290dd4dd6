// bind: a = noise(float32, 20)
// bind: r = zeros(24, float32)
// expect: r[4:] == maximum(a * a, a + 1) * 3
#extension GL_NV_cooperative_vector : require
layout(binding = 0) buffer B0 { float a[]; };
layout(binding = 1) buffer B1 { float r[]; };
void main() {
    coopvecNV<float, 20> x;
    coopVecLoadNV(x, a, 0);
    coopVecStoreNV(max(x * x, x + coopvecNV<float, 20>(1)) * 3, r, 16);
}
