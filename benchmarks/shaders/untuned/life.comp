// A generation of Conway's game on a torus.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0) buffer Result { float result[]; };
layout(binding = 1) readonly buffer Given { float given[]; };
uint alive(uint x, uint y) { return given[y % 1024 * 1024 + x % 1024] > 0.6 ? 1 : 0; }
void main() {
    uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y;
    uint around = alive(x - 1, y - 1) + alive(x, y - 1) + alive(x + 1, y - 1) + alive(x - 1, y) + alive(x + 1, y)
                + alive(x - 1, y + 1) + alive(x, y + 1) + alive(x + 1, y + 1);
    result[y * 1024 + x] = around == 3 || (around == 2 && alive(x, y) == 1) ? 1 : 0;
}
