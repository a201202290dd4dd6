// let: r = zeros((3, 4), float32)
// let: options = {"feedback": {2: r}, "state": State(topology="point_list", viewports=[Viewport(0, 0, 4, 4)] * 2)}
// expect: r == [0, 1, 0, 0]
// check: has_transform_feedback_varyings: true
// check: VARYING_SLOT_VIEWPORT
// check: @emit_vertex (stream_id=1)
// check: @end_primitive (stream_id=1)
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0, stream = 1, xfb_buffer = 2, xfb_offset = 4, xfb_stride = 16) out float captured;
void main() { captured = 1; gl_ViewportIndex = 1; EmitStreamVertex(1); EndStreamPrimitive(1); }
