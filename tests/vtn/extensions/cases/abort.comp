// bind: x = uint32([4])
// fault: the shader is aborted
#extension GL_EXT_abort : require
layout(binding = 0) buffer B0 { uint x; };
void main() { if (x > 3) abortEXT("x is %u", x); }
