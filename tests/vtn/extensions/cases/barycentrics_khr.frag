// bind: r = zeros((4, 4), float32)
// expect: r == (arange(4) + 0.5) / 8
#extension GL_EXT_fragment_shader_barycentric : require
layout(binding = 0) buffer B0 { float r[4][4]; };
void main() { r[int(gl_FragCoord.y)][int(gl_FragCoord.x)] = gl_BaryCoordEXT.y; }
