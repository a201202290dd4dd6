// Packed bytes are taken as they are. Floats are rounded and saturated to the interpretation.
// bind: w = noise(int8, 4, 16)
// bind: x = noise(int8, 8)
// bind: f = float32([0.5, 1.5, -2.6, 300, -300, 7, 0, 1])
// bind: r = zeros((2, 4), int32)
// expect: r == [int32(w[:, :8]) @ x, int32(w[:, :8]) @ [0, 2, -3, 127, -128, 7, 0, 1]]
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer B0 { int8_t w[]; };
layout(binding = 1) buffer B1 { int8_t x[]; };
layout(binding = 2) buffer B2 { float f[]; };
layout(binding = 3) buffer B3 { int r[]; };
void main() {
    const int bytes = gl_ComponentTypeSignedInt8NV, by_rows = gl_CooperativeVectorMatrixLayoutRowMajorNV;
    coopvecNV<uint32_t, 2> words; coopvecNV<float, 8> numbers; coopvecNV<int32_t, 4> y;
    coopVecLoadNV(words, x, 0);
    coopVecMatMulNV(y, words, gl_ComponentTypeSignedInt8PackedNV, w, 0, bytes, 4, 8, by_rows, false, 16);
    coopVecStoreNV(y, r, 0);
    coopVecLoadNV(numbers, f, 0);
    coopVecMatMulNV(y, numbers, bytes, w, 0, bytes, 4, 8, by_rows, false, 16);
    coopVecStoreNV(y, r, 16);
}
