// bind: r = zeros((4, 4, 2), float32)
// expect: r == [3, 5]
#extension GL_KHR_compute_shader_derivatives : require
layout(local_size_x = 4, local_size_y = 4, derivative_group_quadsKHR) in;
layout(binding = 0) buffer B0 { vec2 r[]; };
void main() {
    float x = 3 * gl_LocalInvocationID.x + 5 * gl_LocalInvocationID.y;
    r[gl_LocalInvocationIndex] = vec2(dFdxFine(x), dFdyCoarse(x));
}
