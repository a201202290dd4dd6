// Exposure, a filmic curve and a vignette, on an image in place.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 2, rgba8) uniform image2D picture;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture)))) return;
    vec3 c = imageLoad(picture, at).rgb * 1.5;
    c = clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0, 1);
    c *= 1 - smoothstep(0.3, 0.8, distance(vec2(at) / 1024, vec2(0.5)));
    imageStore(picture, at, vec4(sqrt(c), 1));
}
