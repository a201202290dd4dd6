// needs: tessellation max_tessellation_patch_size=5
#version 460
layout(vertices = 5) out;
void main() {}
