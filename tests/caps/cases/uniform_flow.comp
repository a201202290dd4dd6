// needs: subgroup_uniform_control_flow subgroup_stages=[compute] max_workgroup_invocations=1 max_workgroup_size=[1,1,1]
#version 460
#extension GL_EXT_subgroup_uniform_control_flow : require
void main() [[subgroup_uniform_control_flow]] {}
