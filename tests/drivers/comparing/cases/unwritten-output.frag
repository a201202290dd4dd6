// finds: none
#version 460
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;
void main() { «|colour = vec4(0);» if (given.x > 0.0) colour = given; }
