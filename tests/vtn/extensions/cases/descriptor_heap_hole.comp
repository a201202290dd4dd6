// let: named = {"resource_heap": [uint32([1])]}
// fault: byte 64 of resource_heap is used, where there is no descriptor
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(descriptor_heap) buffer B { uint x; } buffers[];
void main() { buffers[buffers[0].x].x = 2; }
