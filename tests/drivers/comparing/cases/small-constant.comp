// finds: Data.y
#version 460
layout(binding = 0) buffer Data { float x; float y; };
void main() { y = x * «3.1416|3.1415»; }
