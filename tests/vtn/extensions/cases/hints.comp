// bind: r = uint32([5, 9, 9, 0, 0, 0])
// expect: r == 5, 0, 1, 6, 6, 6
// check: memory_scope=SUBGROUP
// check: memory_scope=DEVICE
// check: @printf
#pragma use_replicated_composites
#extension GL_EXT_expect_assume : require
#extension GL_EXT_device_group : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_debug_printf : require
layout(binding = 0) buffer B0 { uint x, device, ordered; uint copies[3]; };
void main() {
    assumeEXT(x > 0);
    uvec3 three = uvec3(expectEXT(x, 4u) + 1);
    copies = uint[](three.z, three.z, three.z);
    device = gl_DeviceIndex;
    uint first = clock2x32ARB().x;
    ordered = uint(first <= clockRealtime2x32EXT().x);
    if (x == 0) debugPrintfEXT("%u", x);
}
