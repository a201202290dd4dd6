// One step of particles that fall and bounce.
#version 450
layout(local_size_x = 256) in;
struct Particle { vec3 position; float age; vec3 velocity; float mass; };
layout(binding = 0) buffer Result { Particle particles[]; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= particles.length()) return;
    Particle p = particles[i];
    p.velocity += vec3(0, -9.8, 0) * 0.0625 - p.velocity * length(p.velocity) * 0.01 / (p.mass + 1);
    if (p.position.y < 0.25) p.velocity.y = abs(p.velocity.y) * 0.8;
    p.position += p.velocity * 0.0625;
    p.age += 0.0625;
    particles[i] = p;
}
