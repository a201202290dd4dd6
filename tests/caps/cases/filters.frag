// needs: texture_box_filter_qcom texture_block_match_qcom max_box_filter_size=[3,5] max_block_match_size=[6,7]
#version 460
#extension GL_QCOM_image_processing : require
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(location = 0) out vec4 o;
void main() {
    o = textureBoxFilterQCOM(a, vec2(0), vec2(2.5, 5)) + textureBlockMatchSADQCOM(b, uvec2(0), b, uvec2(1), uvec2(6, 7));
}
