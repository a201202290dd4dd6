// needs: subgroup_arithmetic subgroup_basic subgroup_stages=[fragment]
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) out float o;
void main() { o = subgroupAdd(gl_FragCoord.x); }
