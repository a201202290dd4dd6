// finds: rounding
#version 460
layout(binding = 0) buffer Data { float x; float y; };
void main() { y = «pow(x, 2.0)|x * x»; }
