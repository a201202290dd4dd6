#version 450
layout(local_size_x = 4) in;
struct Body { vec3 place; float mass[2]; };
layout(set = 1, binding = 0, std140) uniform Table { layout(row_major) mat3 turn; Body bodies[4]; };
layout(set = 2, binding = 0, std430) buffer Out { layout(offset = 32) Body moved[]; };
layout(push_constant) uniform Push { layout(offset = 4) uint steps; };
shared float total[4];

void move(inout Body body, float by) { body.place = turn * body.place + by; }

void main() {
    uint i = gl_LocalInvocationIndex;
    Body body = bodies[i];
    total[i] = body.mass[1];
    barrier();
    for (uint n = 0; n < steps; n++) {
        if (n == i) continue;
        move(body, total[n % 4]);
    }
    moved[i] = body;
}
