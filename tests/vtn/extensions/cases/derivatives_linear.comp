// bind: r = zeros((8, 2), float32)
// expect: r == [3, 6]
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 8, derivative_group_linearNV) in;
layout(binding = 0) buffer B0 { vec2 r[]; };
void main() {
    float x = 3 * gl_LocalInvocationIndex;
    r[gl_LocalInvocationIndex] = vec2(dFdx(x), dFdy(x));
}
