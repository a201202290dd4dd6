// needs: max_vertex_inputs=9 max_vertex_output_components=13 float64
#version 460
layout(location = 3) in mat4 m;
layout(location = 7) in dvec3 d;  // two locations
layout(location = 0) out vec4 a;
layout(location = 1) out vec3 b;
layout(location = 1, component = 3) out float c;
void main() { gl_Position = m[0]; gl_PointSize = float(d.x); a = m[1]; b = m[2].xyz; c = 1; }
