// needs: geometry max_geometry_invocations=3 max_geometry_output_vertices=9
#version 460
layout(points, invocations = 3) in;
layout(points, max_vertices = 9) out;
void main() { EmitVertex(); }
