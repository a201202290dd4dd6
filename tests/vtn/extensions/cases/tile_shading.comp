// check: tile_shading_rate
// check: tile_attachment
// check: SYSTEM_VALUE_TILE_OFFSET_QCOM
#extension GL_QCOM_tile_shading : require
layout(shading_rate_xQCOM = 2, shading_rate_yQCOM = 4, shading_rate_zQCOM = 1) in;
layout(binding = 0, tile_attachmentQCOM, rgba8) uniform image2D tile;
void main() { imageStore(tile, ivec2(gl_TileOffsetQCOM), vec4(1)); }
