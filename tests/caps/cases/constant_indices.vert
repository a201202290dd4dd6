// needs:
#version 460
layout(constant_id = 0) const int which = 1;
layout(binding = 0) uniform sampler2D a[4];
layout(binding = 1) uniform B { vec4 v[4]; } b[2];
void main() { gl_Position = textureLod(a[which + 1], vec2(0), 0) + b[1].v[gl_VertexIndex]; }
