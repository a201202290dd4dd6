// check: fragment_mask_fetch_amd
// check: fragment_fetch_amd {{.*}}(ms_index)
#extension GL_AMD_shader_fragment_mask : require
layout(binding = 1) uniform sampler2DMS samples;
layout(location = 0) flat in int n;
layout(location = 0) out vec4 color;
void main() { color = fragmentFetchAMD(samples, ivec2(n), fragmentMaskFetchAMD(samples, ivec2(n)) & 15); }
