// finds: picture[1, 2].y
#version 460
layout(binding = 0, rgba8) uniform image2D picture;
void main() { imageStore(picture, ivec2(1, 2), imageLoad(picture, ivec2(0)).«xyzw|xzzw»); }
