// finds: the start of a strip
#version 460
layout(triangles) in;
layout(line_strip, max_vertices = 6) out;
void main() { for (int i = 0; i < 6; i++) { gl_Position = gl_in[i / 2].gl_Position; EmitVertex(); if (i == «1|3») EndPrimitive(); } }
