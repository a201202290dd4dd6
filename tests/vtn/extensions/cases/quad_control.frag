// bind: r = zeros((4, 4), uint32)
// expect: r == kron([[1, 3], [0, 0]], ones((2, 2)))
// check: quad_derivatives: true
#extension GL_EXT_shader_quad_control : require
#extension GL_KHR_shader_subgroup_vote : require
layout(quad_derivatives) in;
layout(full_quads) in;
layout(binding = 0) buffer B0 { uint r[4][4]; };
void main() {
    ivec2 at = ivec2(gl_FragCoord);
    r[at.y][at.x] = uint(subgroupQuadAny(at.y == 1)) + 2 * uint(subgroupQuadAll(at.x > 0 && at.y < 2));
}
