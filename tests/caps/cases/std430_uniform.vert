// needs: uniform_buffer_standard_layout
#version 460
#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, std430) uniform U { float a[4]; };
void main() { gl_Position = vec4(a[1]); }
