// Geometry invocations emit strips of varying length into layers.
// vertex
layout(location = 0) out vec4 vertex_color;
void main() { gl_Position = position; vertex_color = color; }
// geometry
layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 8) out;
layout(location = 0) in vec4 vertex_color[]; layout(location = 0) flat out vec4 flat_color;
void main() {
    for (int i = 0; i < 3 + gl_PrimitiveIDIn % 5; i++) {
        gl_Position = gl_in[i % 3].gl_Position * vec4(i < 3 ? 1 : -1, 1, 1 - i / 16.0, 1);
        flat_color = vertex_color[(i + gl_InvocationID) % 3];
        gl_Layer = gl_InvocationID; gl_PrimitiveID = gl_PrimitiveIDIn * 3;
        EmitVertex();
        if (i == 3) EndPrimitive();
    }
}
// fragment
layout(location = 0) flat in vec4 flat_color;
void main() { result = vec4(flat_color.rg, gl_Layer + 2 * float(gl_FrontFacing), gl_PrimitiveID); }
