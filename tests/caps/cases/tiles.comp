// needs: tile_shading_qcom tile_shading_atomics max_tile_shading_rate=[2,4]
#version 460
#extension GL_QCOM_tile_shading : require
layout(shading_rate_xQCOM = 2, shading_rate_yQCOM = 4, shading_rate_zQCOM = 1) in;
layout(binding = 0, tile_attachmentQCOM, r32i) uniform iimage2D tile;
void main() { imageAtomicAdd(tile, ivec2(0), 1); }
