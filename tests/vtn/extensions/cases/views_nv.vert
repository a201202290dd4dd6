// target: spv1.0
// check: VARYING_SLOT_VIEWPORT_MASK
// check: VARYING_SLOT_SECONDARY_POS_NV
// check: gl_PositionPerViewNV
#extension GL_NV_viewport_array2 : require
#extension GL_NV_stereo_view_rendering : require
#extension GL_NVX_multiview_per_view_attributes : require
void main() { gl_ViewportMask[0] = 3; gl_SecondaryPositionNV = vec4(1); gl_PositionPerViewNV[1] = vec4(2); gl_Layer = 1; }
