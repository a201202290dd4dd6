// declare: InputAttachmentArrayDynamicIndexing
// check: @image_deref_load {{.*}}image_dim=Subpass{{.*}}non-uniform
// let: a = noise(float32, 2, 4, 4)
// bind: inputs = [Image.of(a[0]), Image.of(a[1])]
// bind: r = zeros((4, 4), float32)
// expect: r == where(arange(4) % 2, a[1], a[0])
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0, input_attachment_index = 1) uniform subpassInput inputs[];
layout(binding = 1) buffer B1 { float r[4][4]; };
void main() {
    ivec2 at = ivec2(gl_FragCoord);
    r[at.y][at.x] = subpassLoad(inputs[nonuniformEXT(at.x % 2)]).x;
}
