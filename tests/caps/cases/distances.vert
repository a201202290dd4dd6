// needs: clip_distance cull_distance max_clip_and_cull_distances=7 max_clip_distances=5 max_cull_distances=2
#version 460
void main() { gl_ClipDistance[4] = 1; gl_CullDistance[1] = 1; }
