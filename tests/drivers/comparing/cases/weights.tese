// finds: none
#version 460
layout(triangles) in;
void main() { gl_Position = vec4(«gl_TessCoord.z|1.0 - gl_TessCoord.x - gl_TessCoord.y»); }
