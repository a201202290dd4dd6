// bind: a = noise(int32, 8) >> 8
// bind: r = zeros(7, float64)
// let: u = a.view(uint32)
// expect: r == (a >> 8).sum(), a.min(), a.max(), u.min(), u.max(), a.min(), a.max()
#extension GL_AMD_shader_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B0 { int a[]; };
layout(binding = 1) buffer B1 { double r[]; };
void main() {
    int x = a[gl_LocalInvocationIndex];
    double found[] = {
        addInvocationsNonUniformAMD(float(x >> 8)), minInvocationsNonUniformAMD(x), maxInvocationsNonUniformAMD(x),
        minInvocationsNonUniformAMD(uint(x)), maxInvocationsNonUniformAMD(uint(x)),
        minInvocationsNonUniformAMD(float(x)), maxInvocationsNonUniformAMD(float(x))
    };
    if (gl_LocalInvocationIndex < 7) r[gl_LocalInvocationIndex] = found[gl_LocalInvocationIndex];
}
