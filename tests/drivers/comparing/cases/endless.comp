// finds: step-limit
#version 460
layout(binding = 0) buffer Data { uint count; uint sum; };
void main() { for (uint i = 0u; i < count; «i++|») sum += 1u; }
