// target: spv1.3
// let: target = Image("R32_SFLOAT", 4, 4, layers=2); options = {"colors": target}
// expect: target.read()[:, 0, 0, 0] == [0, 1]
#extension GL_ARB_shader_viewport_layer_array : require
void main() { gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 4 * (gl_VertexIndex >> 1) - 1, 0, 1), gl_Layer = 1; }
//--- frag
layout(location = 0) out float color;
void main() { color = 1; }
