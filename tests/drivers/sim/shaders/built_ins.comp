// Every id, in a grid whose sides all differ.
layout(binding = 1) buffer B { uint v[]; } b;
layout(local_size_x = 3, local_size_y = 2, local_size_z = 5) in;
uint pack(uvec3 id) { return id.x | id.y << 4 | id.z << 8; }
void main() {
    uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, id = gl_GlobalInvocationID;
    b.v[id.x + size.x * (id.y + size.y * id.z)] =
        pack(gl_LocalInvocationID) | pack(gl_WorkGroupID) << 12 | gl_LocalInvocationIndex << 24 ^ id[id.x % 3] << 29;
}
