// Each of five triangles appends its number as a digit.
// let: instances = 5
// bind: r = zeros((4, 4), uint32)
// expect: r == 12345
// check: pixel_interlock_ordered: true
// check: @begin_invocation_interlock
// check: @store_deref
// check: @end_invocation_interlock
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(location = 0) flat in uint digit;
layout(binding = 0) buffer B0 { coherent uint r[4][4]; };
void main() {
    ivec2 at = ivec2(gl_FragCoord);
    beginInvocationInterlockARB();
    r[at.y][at.x] = 10 * r[at.y][at.x] + digit;
    endInvocationInterlockARB();
}
//--- vert
layout(location = 0) out uint digit;
void main() {
    gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 4 * (gl_VertexIndex >> 1) - 1, 0, 1);
    digit = gl_InstanceIndex + 1;
}
