// needs: zero_initialize_workgroup_memory max_shared_bytes=4 max_workgroup_invocations=1 max_workgroup_size=[1,1,1]
#version 460
#extension GL_EXT_null_initializer : require
shared uint n = {};
void main() { n++; }
