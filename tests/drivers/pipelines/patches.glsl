// Control invocations read each other's outputs, and patches carry values of their own.
// vertex
layout(location = 0) out vec4 vertex_color;
void main() { gl_Position = position / position.w; vertex_color = color; }
// tess_ctrl
layout(vertices = 4) out;
layout(location = 0) in vec4 vertex_color[]; layout(location = 0) out vec4 point_color[];
layout(location = 1) patch out float total;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID % gl_PatchVerticesIn].gl_Position;
    point_color[gl_InvocationID] = vertex_color[(gl_InvocationID + 1) % 3];
    gl_TessLevelOuter[gl_InvocationID] = gl_PrimitiveID == 2 ? 0 : 2;
    barrier();
    if (gl_InvocationID == 1) { total = point_color[0].r + point_color[3].g; gl_TessLevelInner = float[](1, 1); }
}
// tess_eval
layout(triangles, cw) in;
layout(location = 0) in vec4 point_color[]; layout(location = 1) patch in float total;
layout(location = 0) out vec3 values;
void main() {
    gl_Position = mat3x4(gl_in[3].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    gl_Position.z = 0.5 - gl_PrimitiveID / 64.0;
    values = vec3(total + gl_TessLevelOuter[1], point_color[2].b * gl_TessCoord.y, gl_PatchVerticesIn);
}
// fragment
layout(location = 0) in vec3 values;
void main() { result = vec4(values, gl_FrontFacing); }
