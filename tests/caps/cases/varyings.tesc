// needs: tessellation max_tessellation_patch_size=5 max_tess_ctrl_input_components=12 max_tess_ctrl_output_components=20 max_tess_ctrl_patch_components=6 max_tess_ctrl_total_components=41
#version 460
layout(vertices = 5) out;
layout(location = 2) in vec2 i[];
layout(location = 0) out vec3 o[];
layout(location = 3) patch out vec3 p[2];
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
    o[gl_InvocationID] = i[0].xxy;
    p[1] = vec3(gl_TessLevelOuter[0] = 1);
}
