// finds: none
#version 460
layout(binding = 0) buffer Data { uint a; uint b; uint q; };
void main() { q = «a / b|b == 0u ? 7u : a / b»; }
