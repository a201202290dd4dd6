// Explicit strides skip every second column, and a view with its own dimensions turns 2 x 2 blocks into rows.
// bind: a = noise(float32, 8, 8)
// bind: r = zeros((3, 16, 4), float32)
// expect: r[0] == tile(a[:, ::2], (2, 1))
// expect: r[1] == a.reshape(4, 2, 4, 2).transpose(0, 2, 1, 3)
// expect: r[2] == a.T
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer B0 { float a[]; };
layout(binding = 1) buffer B1 { float r[]; };
void main() {
    coopmat<float, gl_ScopeWorkgroup, 16, 4, gl_MatrixUseA> m;
    tensorLayoutNV<3> spread = setTensorLayoutDimensionNV(createTensorLayoutNV(3), 2, 8, 4);
    coopMatLoadTensorNV(m, a, 0, setTensorLayoutStrideNV(spread, 0, 8, 2));
    coopMatStore(m, r, 0, 4, 0);
    tensorLayoutNV<2> whole = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 8);
    coopMatLoadTensorNV(m, a, 0, whole, setTensorViewDimensionsNV(createTensorViewNV(4, true, 0, 2, 1, 3), 4, 2, 4, 2));
    coopMatStore(m, r, 64, 4, 0);
    tensorViewNV<2, true> square = setTensorViewDimensionsNV(createTensorViewNV(2, true), 8, 8);
    coopMatLoadTensorNV(m, a, 0, whole, setTensorViewStrideNV(square, 1, 8));
    coopMatStore(m, r, 128, 4, 0);
}
