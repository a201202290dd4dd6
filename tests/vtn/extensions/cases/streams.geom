// check: has_transform_feedback_varyings: true
// check: VARYING_SLOT_VIEWPORT
// check: @emit_vertex (stream_id=1)
// check: @end_primitive (stream_id=1)
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0, stream = 1, xfb_buffer = 2, xfb_offset = 4, xfb_stride = 16) out float captured;
void main() { captured = 1; gl_ViewportIndex = 1; EmitStreamVertex(1); EndStreamPrimitive(1); }
