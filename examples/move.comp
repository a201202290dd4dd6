#version 450
// Moves bodies under gravity, and lets them bounce on the floor.
layout(local_size_x = 64) in;
layout(constant_id = 0) const float GRAVITY = 9.81;
struct Body { vec3 position; float bounce; vec3 velocity; uint hits; };
layout(binding = 0) buffer Bodies { Body bodies[]; };
layout(binding = 1) uniform Clock { float step; } clock;
layout(push_constant) uniform Constants { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count)
        return;
    vec3 velocity = bodies[i].velocity - vec3(0, GRAVITY * clock.step, 0);
    vec3 position = bodies[i].position + velocity * clock.step;
    if (position.y < 0) {
        position.y = 0;
        velocity.y *= -bodies[i].bounce;
        bodies[i].hits++;
    }
    bodies[i].position = position;
    bodies[i].velocity = velocity;
}
