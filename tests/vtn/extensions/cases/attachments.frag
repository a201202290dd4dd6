// declare: InputAttachmentArrayDynamicIndexing
// check: @image_deref_load {{.*}}image_dim=Subpass{{.*}}non-uniform
// check: fragment_mask_fetch_amd
// check: fragment_fetch_amd {{.*}}(ms_index)
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_AMD_shader_fragment_mask : require
layout(binding = 0, input_attachment_index = 1) uniform subpassInput inputs[];
layout(binding = 1) uniform sampler2DMS samples;
layout(location = 0) flat in int n;
layout(location = 0) out vec4 color;
void main() {
    color = subpassLoad(inputs[nonuniformEXT(n)]);
    color += fragmentFetchAMD(samples, ivec2(n), fragmentMaskFetchAMD(samples, ivec2(n)) & 15);
}
