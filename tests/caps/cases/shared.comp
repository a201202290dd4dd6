// needs: max_shared_bytes=340 max_workgroup_invocations=48 max_workgroup_size=[8,3,2]
#version 460
layout(local_size_x = 8, local_size_y = 3, local_size_z = 2) in;
struct S { vec3 v; float f; };
shared bool flag;  // 4 bytes, and 12 of padding
shared S items[20];
shared float last;
void main() { flag = true; items[0].f = 1; last = 2; }
