// bind: a = noise(int32, 3, 8)
// bind: r = zeros((8, 8), int32)
// bind: cube = float32([1, -4, 2, 0])
// let: i = arange(8)
// expect: r[:3] == sort(a, 0)
// expect: r[3:5] == a[0][i & 4 | array([2, 2, 0, 1])[i & 3]], a[0][(i & 6 | 4) ^ 1]
// expect: r[5:] == where(i == 6, 99, i), (i + 1) // 2, cumsum(i)
// expect: cube[:3] == 0.625, 0.25, 3
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gcn_shader : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_int16 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { int x[8], y[8], z[8]; };
layout(binding = 1) buffer B1 { int r[8][8]; };
layout(binding = 2) buffer B2 { vec3 cube; };
void main() {
    int i = int(gl_LocalInvocationIndex);
    r[0][i] = min3(x[i], y[i], z[i]), r[1][i] = mid3(x[i], y[i], z[i]), r[2][i] = max3(x[i], y[i], z[i]);
    r[3][i] = swizzleInvocationsAMD(x[i], uvec4(2, 2, 0, 1));
    r[4][i] = swizzleInvocationsMaskedAMD(x[i], uvec3(6, 4, 1));
    r[5][i] = writeInvocationAMD(i, 99, 6);
    r[6][i] = int(mbcntAMD(0x55ul));
    r[7][i] = addInvocationsInclusiveScanNonUniformAMD(i);
    if (i == 0) cube = vec3(cubeFaceCoordAMD(cube), cubeFaceIndexAMD(cube));
}
