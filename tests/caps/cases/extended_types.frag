// needs: int64 subgroup_basic subgroup_extended_types subgroup_vote subgroup_stages=[fragment]
#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
layout(location = 0) out float o;
void main() { o = float(subgroupAllEqual(int64_t(gl_FragCoord.x))); }
