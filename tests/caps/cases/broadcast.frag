// needs: subgroup_ballot subgroup_basic subgroup_broadcast_dynamic_id subgroup_stages=[fragment]
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) uniform U { uint lane; };
layout(location = 0) out float o;
void main() { o = subgroupBroadcast(gl_FragCoord.x, lane); }
