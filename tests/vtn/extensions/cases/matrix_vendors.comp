// declare: CooperativeMatrixLayoutsARM
// unvalidated: the ARM extension is not declared
// check: @cmat_from_array_qcom
// check: @cmat_store {{.*}}matrix_layout=row_blocked_interleaved
// check: @cmat_to_array_qcom
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_QCOM_cooperative_matrix_conversion : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B0 { float a[8]; float r[]; };
void main() {
    coopmat<float, gl_ScopeSubgroup, 64, 8, gl_MatrixUseA> m;
    float row[8] = a, part[2];
    vectorToCoopmatQCOM(row, m);
    coopMatStore(m, r, 0, 8, 4202);
    coopmatToVectorQCOM(m, row);
    extractSubArrayQCOM(row, 3, part);
    r[0] = part[1];
}
