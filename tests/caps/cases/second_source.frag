// needs: interpolation_function max_dual_source_outputs=1 max_fragment_input_components=8 max_sample_mask_words=1 min_interpolation_offset=-0.75 max_interpolation_offset=0.5
#version 460
layout(location = 1) in vec4 i;
layout(location = 0, index = 0) out vec4 a;
layout(location = 0, index = 1) out vec4 b;
void main() { a = interpolateAtOffset(i, vec2(-0.75, 0.5)); b = gl_FragCoord; gl_SampleMask[0] = 1; }
