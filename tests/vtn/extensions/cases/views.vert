// check: VARYING_SLOT_LAYER
// check: SYSTEM_VALUE_VIEW_INDEX
// check: VARYING_SLOT_VIEWPORT.
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_multiview : require
void main() { gl_Layer = gl_ViewIndex; gl_ViewportIndex = 1; }
