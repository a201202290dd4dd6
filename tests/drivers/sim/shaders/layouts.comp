// Row- and column-major matrices, nested arrays, booleans and whole-struct copies, under std140, std430 and scalar rules.
#extension GL_EXT_scalar_block_layout : require
struct Item { vec3 a; float b[2]; mat2x3 m; bool on; };
layout(binding = 0, std140) buffer A { layout(row_major) mat3x2 rows[4]; Item items[3]; } a;
layout(binding = 1, scalar) buffer B { Item items[4]; layout(row_major) mat4 big; vec3 tail[]; } b;
layout(local_size_x = 4) in;
void main() {
    uint i = gl_LocalInvocationIndex;
    Item item = a.items[i % 3];
    item.m[i & 1][i % 3] = a.rows[i][i % 3][1];
    item.on = !item.on;
    b.items[i] = item;
    b.big[i] = vec4(a.rows[3 - i][2], item.b[i & 1], b.tail.length());
    b.tail[i].zx = transpose(a.rows[i])[1].xy;
}
