// needs: subgroup_basic subgroup_quad subgroup_quad_all_stages subgroup_stages=[vertex]
#version 460
#extension GL_KHR_shader_subgroup_quad : require
void main() { gl_Position = vec4(subgroupQuadBroadcast(gl_VertexIndex, 1)); }
