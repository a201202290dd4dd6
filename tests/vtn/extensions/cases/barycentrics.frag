// check: per_vertex {{.*}}corners
// check: SYSTEM_VALUE_BARYCENTRIC_PERSP_COORD
// check: SYSTEM_VALUE_BARYCENTRIC_LINEAR_PIXEL
// check: @interp_deref_at_vertex
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
layout(location = 0) pervertexEXT in float corners[3];
layout(location = 1) __explicitInterpAMD in float raw;
layout(location = 0) out vec2 color;
void main() { color = vec2(corners[1] * gl_BaryCoordEXT.y, gl_BaryCoordNoPerspAMD.x * interpolateAtVertexAMD(raw, 2)); }
