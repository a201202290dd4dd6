// check: shading_rate_interlock_ordered: true
// check: SYSTEM_VALUE_FRAG_SHADING_RATE
// check: SYSTEM_VALUE_FRAG_SIZE
// check: SYSTEM_VALUE_FRAG_INVOCATION_COUNT
// check: SYSTEM_VALUE_FULLY_COVERED
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_NV_shading_rate_image : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_EXT_fragment_invocation_density : require
#extension GL_NV_conservative_raster_underestimation : require
layout(shading_rate_interlock_ordered) in;
layout(location = 0) out ivec4 color;
void main() { color = ivec4(gl_ShadingRateEXT, gl_FragSizeEXT.x, gl_FragInvocationCountEXT, gl_FragFullyCoveredNV); }
