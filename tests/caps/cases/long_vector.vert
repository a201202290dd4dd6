// needs: long_vector max_vector_components=19
#version 460
#extension GL_EXT_long_vector : require
void main() { vector<float, 19> v; gl_Position.x = v[18]; }
