// check: non_coherent_depth_read: true
// check: @load_tile_image {{.*}}FRAG_RESULT_DATA
// check: @load_tile_image {{.*}}FRAG_RESULT_DEPTH
// check: @load_tile_image {{.*}}FRAG_RESULT_STENCIL
#extension GL_EXT_shader_tile_image : require
layout(non_coherent_depth_attachment_readEXT) in;
layout(location = 1) tileImageEXT highp attachmentEXT previous;
layout(location = 0) out vec4 color;
void main() { color = colorAttachmentReadEXT(previous) * depthAttachmentReadEXT() + stencilAttachmentReadEXT(2); }
