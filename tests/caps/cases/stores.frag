// needs: fragment_stores_and_atomics
#version 460
layout(binding = 0, r32ui) uniform uimage2D image;
void main() { imageStore(image, ivec2(0), uvec4(1)); }
