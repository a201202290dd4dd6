// check: sample_weighted_qcom {{.*}}(texture_2_deref)
// check: box_filter_qcom {{.*}}(box_size)
// check: block_match_sad_qcom {{.*}}(ref_coord){{.*}}(block_size)
// check: block_match_window_ssd_qcom
// check: block_match_gather_sad_qcom
#extension GL_QCOM_image_processing : require
#extension GL_QCOM_image_processing2 : require
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DArray weights;
layout(binding = 2) uniform sampler2D target;
layout(binding = 3) uniform sampler2D reference;
layout(location = 0) out vec4 color;
void main() {
    color = textureWeightedQCOM(plain, vec2(0.5), weights);
    color += textureBoxFilterQCOM(plain, vec2(0.5), vec2(3));
    color += textureBlockMatchSADQCOM(target, uvec2(1), reference, uvec2(2), uvec2(4));
    color += textureBlockMatchWindowSSDQCOM(target, uvec2(1), reference, uvec2(2), uvec2(4));
    color += textureBlockMatchGatherSADQCOM(target, uvec2(1), reference, uvec2(2), uvec2(4));
}
