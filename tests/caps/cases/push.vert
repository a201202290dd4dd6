// needs: max_push_constant_bytes=140
#version 460
layout(push_constant) uniform P { layout(offset = 16) vec4 a[4]; layout(row_major) mat3x4 m; };
void main() { gl_Position = a[0] + m[0]; }
