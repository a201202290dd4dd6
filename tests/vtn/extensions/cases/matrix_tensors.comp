// An 8 x 8 window that hangs over the edges of a 5 x 6 tensor.
// bind: a = noise(float32, 5, 6)
// bind: r = zeros((6, 8, 8), float32)
// bind: stored = zeros((5, 6), float32)
// let: edges = (2, 1), (1, 1)
// expect: r[0] == pad(a, edges, constant_values=9)
// expect: r[1] == pad(a, edges, "edge")
// expect: r[2] == pad(a, edges, "wrap")
// expect: r[3] == pad(a, edges, "reflect")
// expect: r[4] == pad(a, edges, "edge").T
// expect: r[5] == pad(a[1:3, 2:5], ((1, 5), (4, 1)), constant_values=-1)
// expect: stored == a
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer B0 { float a[]; };
layout(binding = 1) buffer B1 { float r[]; };
layout(binding = 2) buffer B2 { float stored[]; };
#define M coopmat<float, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseAccumulator>
#define LAYOUT(name, mode) \
    tensorLayoutNV<2, gl_CooperativeMatrixClampMode##mode> name = \
        createTensorLayoutNV(2, gl_CooperativeMatrixClampMode##mode); \
    name = setTensorLayoutClampValueNV(setTensorLayoutDimensionNV(name, 5, 6), floatBitsToUint(9))
#define WINDOW(name) sliceTensorLayoutNV(name, -2, 8, -1, 8)
void main() {
    LAYOUT(fixed_value, ConstantNV); LAYOUT(edge, ClampToEdgeNV); LAYOUT(wrap, RepeatNV); LAYOUT(mirror, MirrorRepeatNV);
    M m = M(0);
    coopMatLoadTensorNV(m, a, 0, WINDOW(fixed_value)); coopMatStore(m, r, 0, 8, 0);
    coopMatStoreTensorNV(m, stored, 0, WINDOW(fixed_value));
    coopMatLoadTensorNV(m, a, 0, WINDOW(edge)); coopMatStore(m, r, 64, 8, 0);
    coopMatLoadTensorNV(m, a, 0, WINDOW(wrap)); coopMatStore(m, r, 128, 8, 0);
    coopMatLoadTensorNV(m, a, 0, WINDOW(mirror)); coopMatStore(m, r, 192, 8, 0);
    coopMatLoadTensorNV(m, a, 0, WINDOW(edge), createTensorViewNV(2, false, 1, 0)); coopMatStore(m, r, 256, 8, 0);
    m = M(-1);
    tensorViewNV<2> clipped = setTensorViewClipNV(createTensorViewNV(2), 1, 2, 4, 3);
    coopMatLoadTensorNV(m, a, 0, sliceTensorLayoutNV(edge, 1, 2, 2, 3), clipped); coopMatStore(m, r, 320, 8, 0);
}
