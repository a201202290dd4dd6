// needs: relaxed_block_layout
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) uniform U { float a; vec3 b; };
void main() { gl_Position = vec4(b, a); }
