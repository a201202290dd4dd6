// bind: a = noise(float32, 2, 20)
// bind: r = zeros(22, float32)
// expect: r[:20] == where(a[0] < a[1], abs(a[0]), a[0] * a[1])
// expect: r[20:] == a[0] @ a[1], a[1, 17]
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer B0 { vector<float, 20> a, b; };
layout(binding = 1) buffer B1 { vector<float, 20> r; float product, chosen; };
void main() {
    r = mix(a * b, abs(a), lessThan(a, b));
    product = dot(a, b);
    chosen = (b + 0)[gl_NumWorkGroups.x + 16];
}
