// needs: int64 int64_atomics_shared max_shared_bytes=8 max_workgroup_invocations=1 max_workgroup_size=[1,1,1]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
shared uint64_t n;
void main() { atomicAdd(n, 1ul); }
