// let: target = Image("R32_SFLOAT", 4, 4, layers=2)
// let: options = {"colors": target, "state": State(viewports=[Viewport(0, 0, 4, 4), Viewport(2, 0, 2, 4)], view_mask=0)}
// expect: target.read()[:, 0, :, 0] == [[0, 0, 0, 0], [0, 0, 1, 1]]
// check: VARYING_SLOT_LAYER
// check: SYSTEM_VALUE_VIEW_INDEX
// check: VARYING_SLOT_VIEWPORT.
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_multiview : require
void main() {
    gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 4 * (gl_VertexIndex >> 1) - 1, 0, 1);
    gl_Layer = gl_ViewIndex + 1, gl_ViewportIndex = 1;
}
//--- frag
layout(location = 0) out float color;
void main() { color = gl_Layer * gl_ViewportIndex; }
