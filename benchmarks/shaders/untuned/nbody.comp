// Each body is pulled by the 32 of its workgroup.
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Result { vec4 pulls[]; };
layout(binding = 1) readonly buffer Given { vec4 bodies[]; };
shared vec4 tile[32];
void main() {
    vec4 own = bodies[gl_GlobalInvocationID.x];
    tile[gl_LocalInvocationIndex] = own;
    barrier();
    vec3 pull = vec3(0);
    for (int k = 0; k < 32; k++) {
        vec3 to = tile[k].xyz - own.xyz;
        float inverse = inversesqrt(dot(to, to) + 0.1);
        pull += to * (tile[k].w * inverse * inverse * inverse);
    }
    pulls[gl_GlobalInvocationID.x] = vec4(pull, 0);
}
