// finds: number
#version 460
layout(location = 1) out ivec2 number;
void main() { number = ivec2(0, «gl_VertexIndex|gl_InstanceIndex»); }
