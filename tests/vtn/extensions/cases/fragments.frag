// Column 0 is demoted, and still takes part in derivatives. Row 3 ends.
// bind: r = zeros((4, 4, 4), float32)
// bind: levels = Image("R32_SFLOAT", 2, 2, levels=2, data=arange(5, dtype=float32)), Sampler()
// expect: r[:3, 1:] == [1, 0.25, 4, 4]
// expect: (r[:, 0], r[3]) == 0
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_AMD_texture_gather_bias_lod : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in float column;
layout(location = 1) flat in float16_t one;
layout(binding = 0) buffer B0 { vec4 r[4][4]; };
layout(binding = 1) uniform sampler2D levels;
void main() {
    ivec2 at = ivec2(gl_FragCoord);
    if (at.x == 0) demote;
    vec4 found = vec4(dFdxFine(column) * one, interpolateAtOffset(column, vec2(0.25, 0)) - column, 0, 0);
    found.z = textureClampARB(levels, vec2(0), 1).x + gl_SampleID;
    found.w = textureGatherLodAMD(levels, vec2(0), 1).x;
    if (at.y == 3) terminateInvocation;
    r[at.y][at.x] = found;
}
//--- vert
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) out float column;
layout(location = 1) out float16_t one;
void main() {
    gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 4 * (gl_VertexIndex >> 1) - 1, 0, 1);
    column = 8 * (gl_VertexIndex & 1), one = 1.0hf;
}
