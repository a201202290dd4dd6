// finds: Data.y
#version 460
layout(binding = 0) buffer Data { float x; float y; };
void main() { y = «x * x|pow(x, 2.0)»; }
