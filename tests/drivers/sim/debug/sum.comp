#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float d[]; };
layout(push_constant) uniform Constants { float limit; };
float twice(float x, inout int calls) {
    calls++;
    if (x > limit)
        return x;
    return 2 * x;
}
void main() {
    uint i = gl_GlobalInvocationID.x;
    float sum = 0; int calls = 0;
    for (uint k = 0; k <= i; k++) {
        if (k == 1)
            continue;
        sum += twice(d[k],
                     calls) + 0.5;
    }
    for (int k = 0; k < 3; k++) calls += k;
    if (i > 100)
        sum = -1;
    d[i + 4] = sum;
}
