// Reductions, per-element operations and changes of use, over a whole workgroup.
// bind: a = noise(float32, 8, 16)
// bind: r = zeros((5, 8, 16), float32)
// bind: pooled = zeros((4, 8), float32)
// expect: r[0] == a.sum(1, keepdims=True) + 0 * a
// expect: r[1] == a.max(0) + 0 * a
// expect: r[2] == a.sum()
// expect: r[3] == a * arange(8)[:, None] + arange(16) + 7
// expect: r[4] == a.T
// expect: pooled == a.reshape(4, 2, 8, 2).max((1, 3))
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 24) in;
layout(binding = 0) buffer B0 { float a[]; };
layout(binding = 1) buffer B1 { float r[]; };
layout(binding = 2) buffer B2 { float pooled[]; };
#define M(rows, columns, use) coopmat<float, gl_ScopeWorkgroup, rows, columns, gl_MatrixUse##use>
float add(const in float x, const in float y) { return x + y; }
float most(const in float x, const in float y) { return x > y ? x : y; }
float place(const in uint row, const in uint column, const in float x, const in float y) { return x * row + column + y; }
void main() {
    M(8, 16, Accumulator) m, result; M(4, 8, Accumulator) small; M(16, 8, B) turned;
    coopMatLoad(m, a, 0, 16, 0);
    coopMatReduceNV(result, m, gl_CooperativeMatrixReduceRowNV, add);
    coopMatStore(result, r, 0, 16, 0);
    coopMatReduceNV(result, m, gl_CooperativeMatrixReduceColumnNV, most);
    coopMatStore(result, r, 128, 16, 0);
    coopMatReduceNV(result, m, gl_CooperativeMatrixReduceRowAndColumnNV, add);
    coopMatStore(M(8, 16, A)(result), r, 256, 16, 0);
    coopMatPerElementNV(result, m, place, 7.0);
    coopMatStore(result, r, 384, 16, 0);
    coopMatTransposeNV(turned, m);
    coopMatStore(turned, r, 512, 8, 0);
    coopMatReduceNV(small, m, gl_CooperativeMatrixReduce2x2NV, most);
    coopMatStore(small, pooled, 0, 8, 0);
}
