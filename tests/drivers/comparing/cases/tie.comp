// finds: Data.below
#version 460
layout(binding = 0) buffer Data { float x; float y; uint below; };
void main() { below = uint(x + 1.0 «<|<=» y); }
