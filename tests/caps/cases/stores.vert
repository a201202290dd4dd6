// needs: vertex_stores_and_atomics
#version 460
layout(binding = 0) buffer B { uint n; };
void main() { n = 1; }
