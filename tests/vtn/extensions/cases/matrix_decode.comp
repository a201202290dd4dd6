// Each block is a scale and four bytes.
// let: blocks = zeros((8, 2), [("scale", float32), ("bytes", uint8, 4)])
// bind: words = blocks.view(uint32)
// let: blocks["scale"], blocks["bytes"] = noise(float32, 8, 2), noise(uint8, 8, 2, 4)
// bind: r = zeros((8, 8), float32)
// expect: r == blocks["scale"][..., None] * blocks["bytes"]
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer B0 { uvec2 blocks[]; };
layout(binding = 1) buffer B1 { float r[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Block { float scale; uint bytes; };
float decode(const in Block block, const in uint which[2], const in uint within[2]) {
    return block.scale * (block.bytes >> 8 * within[1] & 255);
}
void main() {
    coopmat<float, gl_ScopeWorkgroup, 8, 8, gl_MatrixUseA> m;
    tensorLayoutNV<2> whole = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 4), 8, 8);
    coopMatLoadTensorNV(m, blocks, 0, whole, decode);
    coopMatStore(m, r, 0, 8, 0);
}
