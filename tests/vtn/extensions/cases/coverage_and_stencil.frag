// check: post_depth_coverage: true
// check: FRAG_RESULT_STENCIL
// check: override_coverage {{.*}}FRAG_RESULT_SAMPLE_MASK
#extension GL_ARB_post_depth_coverage : require
#extension GL_ARB_shader_stencil_export : require
#extension GL_NV_sample_mask_override_coverage : require
layout(post_depth_coverage) in;
layout(override_coverage) out int gl_SampleMask[];
void main() { gl_FragStencilRefARB = 3; gl_SampleMask[0] = gl_SampleMaskIn[0]; }
