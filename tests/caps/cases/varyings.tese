// needs: tessellation tessellation_geometry_point_size max_tess_eval_input_components=36 max_tess_eval_output_components=5
#version 460
layout(triangles) in;
layout(location = 1) in Block { vec4 a; layout(location = 6) vec4 b; mat2 follows; } v[];
void main() { gl_Position = v[0].a; gl_PointSize = 1; }
