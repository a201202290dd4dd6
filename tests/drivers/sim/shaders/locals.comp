// A local reached by turns at the same place in all lanes and at different ones, in pieces of two widths.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer A { uint v[]; } a;
layout(binding = 1) buffer B { uint v[]; } b;
layout(local_size_x = 64) in;
struct Item { uvec3 words; uint16_t low; };
void main() {
    uint i = gl_GlobalInvocationID.x + 64 * gl_NumWorkGroups.x * gl_WorkGroupID.y, x = a.v[i], sum = 0;
    Item items[6], saved[6];
    for (int k = 0; k < 6; k++) items[k] = Item(uvec3(k, 7, x + k), uint16_t(k));
    for (int k = 0; k < 6; k++) {
        if ((x >> k & 1) != 0) items[k].words.y = x;
        items[(x + k) % 6].words += items[k].words.zxy;
        if ((x >> k & 2) != 0) items[k].low += uint16_t(items[5 - k].words.x);
        if (k == 3) saved = items;
    }
    for (int k = 0; k < 6; k++) sum = sum * 31 + (items[k].words.x ^ saved[k].words.y) + items[k].words.z + items[k].low;
    b.v[i] = sum;
}
