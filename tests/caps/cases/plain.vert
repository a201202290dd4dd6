// needs: 
#version 460
layout(binding = 0) readonly buffer B { vec4 p[]; };
void main() { gl_Position = p[gl_VertexIndex]; }
