// finds: gl_TessLevelOuter[1]
#version 460
layout(vertices = 3) out;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    if (gl_InvocationID == 0) gl_TessLevelOuter[1] = gl_in[«1|2»].gl_Position.x;
}
