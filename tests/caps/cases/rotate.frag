// needs: subgroup_basic subgroup_rotate subgroup_rotate_clustered subgroup_stages=[fragment]
#version 460
#extension GL_KHR_shader_subgroup_rotate : require
layout(location = 0) out float o;
void main() { o = subgroupClusteredRotate(gl_FragCoord.x, 1, 4); }
