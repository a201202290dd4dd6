// needs: scalar_block_layout
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) uniform U { vec3 a; vec3 b; };
void main() { gl_Position = vec4(a + b, 1); }
