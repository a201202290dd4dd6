// Matrices in arrays, calls, loops and shared memory, and access to their elements.
// bind: a = noise(float32, 8, 8)
// bind: b = zeros((8, 8), int32)
// expect: b == trunc(3 * a * a + 1).T
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { float a[]; };
layout(binding = 1) buffer B1 { int b[]; };
#define M(type) coopmat<type, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
shared float tile[64];
M(float) squared(M(float) m) {
    for (int e = 0; e < m.length(); e++) m[e] *= m[e];
    return m;
}
void main() {
    M(float) pair[2];
    coopMatLoad(pair[0], a, 0, 8, 0);
    pair[1] = M(float)(1);
    for (int n = 0; n < 3; n++) pair[1] += squared(pair[0]);
    coopMatStore(pair[1], tile, 0, 8, 0);
    barrier();
    coopMatLoad(pair[0], tile, 0, 8, 1);
    coopMatStore(M(int)(pair[0]), b, 0, 8, 0);
}
