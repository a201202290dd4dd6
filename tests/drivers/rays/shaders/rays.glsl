// What the shaders of the random scenes share. Nothing that they record depends on the order of candidates.
struct Ray { vec3 origin; float tmin; vec3 direction; float tmax; uint flags, mask, offset, stride; };
struct Hit {
    uint type, instance, custom, geometry, primitive, kind, shader, record, seen;
    float t;
    vec2 attributes;
    vec3 origin, direction, moved, back, corner;
};
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) readonly buffer Rays { Ray rays[]; };
layout(binding = 2) buffer Hits { Hit hits[]; };
layout(push_constant) uniform Options { bool refuse_all; };

bool is_refused(uint instance, uint primitive) { return refuse_all || (instance + primitive) % 3 == 0; }
uint mark_of(uint instance, uint geometry, uint primitive) { return refuse_all ? 1 + instance + 7 * geometry + 31 * primitive : 0; }
Hit no_hit() { return Hit(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, vec2(0), vec3(0), vec3(0), vec3(0), vec3(0), vec3(0)); }

// Box `n` of a geometry holds a ball, whose centre the test knows as well. Gives both values of t, or -1.
vec2 meet_ball(uint geometry, uint n, vec3 origin, vec3 direction) {
    vec3 from = origin - (vec3(n % 3, n / 3 % 3, n / 9 + geometry) - 1) * 0.7;
    float a = dot(direction, direction), b = dot(from, direction), d = b * b - a * (dot(from, from) - 0.09);
    return d < 0 ? vec2(-1) : (vec2(-1, 1) * sqrt(d) - b) / a;
}
