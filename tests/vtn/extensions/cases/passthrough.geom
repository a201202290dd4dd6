// check: passthrough {{.*}}color
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(location = 0, passthrough) in vec4 color[];
void main() { gl_Layer = int(color[0].x); }
