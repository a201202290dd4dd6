// check: override_coverage {{.*}}FRAG_RESULT_SAMPLE_MASK
#extension GL_NV_sample_mask_override_coverage : require
layout(override_coverage) out int gl_SampleMask[];
void main() { gl_SampleMask[0] = gl_SampleMaskIn[0]; }
