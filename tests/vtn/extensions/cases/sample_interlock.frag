// Five triangles lie on each other.
// let: instances = 5
// bind: counts = zeros((4, 4), uint32)
// expect: counts == 5
// check: sample_interlock_unordered: true
#extension GL_ARB_fragment_shader_interlock : require
layout(sample_interlock_unordered) in;
layout(binding = 0) buffer B0 { coherent uint counts[4][4]; };
void main() {
    beginInvocationInterlockARB();
    counts[int(gl_FragCoord.y)][int(gl_FragCoord.x)] += 1;
    endInvocationInterlockARB();
}
