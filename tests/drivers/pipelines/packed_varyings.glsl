// Components, blocks, matrices, arrays indexed at run time, integers and doubles across the interface.
// vertex
layout(location = 0, component = 2) out vec2 high;
layout(location = 0) out float low;
layout(location = 1) out Block { noperspective vec2 linear; flat ivec2 numbers; mat2 matrix; float row[3]; } block;
layout(location = 8) flat out dvec3 wide;
void main() {
    gl_Position = position;
    high = color.xy; low = color.z; wide = dvec3(color.wzy) / 3;
    block.linear = color.zw; block.numbers = ivec2(gl_VertexIndex, -7); block.matrix = mat2(color);
    for (int i = 0; i < 3; i++) block.row[i] = color[i] * i;
}
// fragment
layout(location = 0, component = 2) in vec2 high;
layout(location = 0) in float low;
layout(location = 1) in Block { noperspective vec2 linear; flat ivec2 numbers; mat2 matrix; float row[3]; } block;
layout(location = 8) flat in dvec3 wide;
void main() {
    result = vec4(block.matrix * high + block.linear, low + block.row[block.numbers.x % 3], wide.z + wide.x + block.numbers.y);
}
