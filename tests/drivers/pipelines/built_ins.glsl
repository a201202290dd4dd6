// What a fragment knows of its place and its primitive, with clip and cull distances.
// vertex
out float gl_ClipDistance[2]; out float gl_CullDistance[1];
void main() {
    gl_Position = position;
    gl_ClipDistance[0] = position.x + position.w * 0.51; gl_ClipDistance[1] = 1; gl_CullDistance[0] = color.r - 0.5;
}
// fragment
in float gl_ClipDistance[2];
void main() { result = vec4(gl_FragCoord.zw, gl_PrimitiveID + gl_FragCoord.x, gl_ClipDistance[0]); }
