// With early tests, a discarded fragment still writes its depth, and a hidden one does not run.
// vertex
void main() { gl_Position = position; }
// fragment
layout(early_fragment_tests) in;
layout(binding = 0) buffer Counts { uint runs[]; };
void main() {
    atomicAdd(runs[int(gl_FragCoord.y)], 1);
    if (int(gl_FragCoord.x) % 3 == 0) discard;
    result = vec4(gl_FragCoord.z);
}
