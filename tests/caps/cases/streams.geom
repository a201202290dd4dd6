// needs: geometry geometry_streams streams_of_lines_and_triangles transform_feedback max_geometry_invocations=1 max_geometry_output_vertices=6 max_geometry_input_components=4 max_geometry_output_components=12 max_geometry_total_components=48 max_xfb_streams=3 max_xfb_buffers=4 max_xfb_buffer_bytes=32 max_xfb_stream_bytes=44 max_xfb_stride=64
#version 460
layout(points) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 0) in vec4 i[];
layout(location = 0, xfb_buffer = 0, xfb_offset = 16, xfb_stride = 64) out vec4 a;
layout(location = 1, xfb_buffer = 1, xfb_offset = 0) out Block { vec3 b; };
layout(location = 2, stream = 2, xfb_buffer = 3, xfb_offset = 0) out float c;
void main() { a = i[0]; b = i[0].xyz; EmitStreamVertex(0); c = 1; EmitStreamVertex(2); }
