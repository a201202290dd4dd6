// The depth and the sample mask that a shader writes.
// vertex
void main() { gl_Position = position; }
// fragment
void main() {
    gl_FragDepth = 1 - gl_FragCoord.z;
    gl_SampleMask[0] = gl_SampleMaskIn[0] & int(gl_FragCoord.x + gl_FragCoord.y);
    result = vec4(gl_PrimitiveID);
}
