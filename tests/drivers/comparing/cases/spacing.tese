// finds: the execution mode spacing
#version 460
layout(triangles, «equal_spacing|fractional_odd_spacing») in;
void main() { gl_Position = gl_TessCoord.xyzz; }
