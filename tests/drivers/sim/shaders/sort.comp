// Local arrays, calls with out parameters, a switch that falls through, and loops of different lengths.
layout(binding = 0) buffer A { uint v[]; } a;
layout(binding = 1) buffer B { uint v[]; } b;
layout(local_size_x = 20) in;
const uint weights[4] = uint[](3, 5, 7, 11);
uint calls = 0;
bool order(inout uint x, inout uint y) {
    calls++;
    if (x <= y) return false;
    uint t = x; x = y; y = t;
    return true;
}
void main() {
    uint i = gl_GlobalInvocationID.x + 60 * gl_WorkGroupID.y, n = 2 + a.v[i] % 7, items[8], total = 0;
    for (uint k = 0; k < n; k++) items[k] = a.v[i + k] & 255;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint k = 1; k < n; k++) changed = order(items[k - 1], items[k]) || changed;
    }
    for (uint k = 0; k < n; k++) {
        switch (items[k] & 3) {
        case 0: continue;
        case 1: total += weights[k & 3];
        case 2: total *= 3; break;
        default: if (k > 4) { b.v[i] = ~total; return; }
        }
        total += items[k];
    }
    b.v[i] = total + (calls << 24);
}
