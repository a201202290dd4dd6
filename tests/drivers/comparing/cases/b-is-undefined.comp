// finds: division
#version 460
layout(binding = 0) buffer Data { uint a; uint b; uint q; };
void main() { «if (b != 0u) |»q = a / b; }
