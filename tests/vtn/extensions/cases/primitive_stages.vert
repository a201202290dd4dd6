// The clip distance passes through each stage, and cuts off the two left columns.
// bind: r = zeros((4, 4), float32)
// expect: r == [0, 0, 0.25, 0.75]
out gl_PerVertex { vec4 gl_Position; float gl_PointSize, gl_ClipDistance[1], gl_CullDistance[1]; };
void main() {
    int n = gl_VertexIndex + gl_BaseVertex + gl_DrawID;
    gl_Position = vec4(4 * (n & 1) - 1, 4 * (n >> 1) - 1, 0, 1);
    gl_PointSize = gl_Position.x, gl_ClipDistance[0] = gl_CullDistance[0] = 1;
}
//--- tesc
layout(vertices = 3) out;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_PointSize = gl_in[gl_InvocationID].gl_PointSize;
    gl_TessLevelOuter = float[](1, 1, 1, 1), gl_TessLevelInner = float[](1, 1);
}
//--- tese
layout(triangles) in;
void main() {
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    gl_PointSize = dot(vec3(gl_in[0].gl_PointSize, gl_in[1].gl_PointSize, gl_in[2].gl_PointSize), gl_TessCoord);
}
//--- geom
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
void main() {
    for (int n = 0; n < 3; n++) {
        gl_Position = gl_in[n].gl_Position, gl_ClipDistance[0] = gl_PointSize = gl_in[n].gl_PointSize;
        EmitVertex();
    }
}
//--- frag
layout(binding = 0) buffer B0 { float r[4][4]; };
void main() { r[int(gl_FragCoord.y)][int(gl_FragCoord.x)] = gl_ClipDistance[0]; }
