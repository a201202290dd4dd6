// finds: shade
#version 460
layout(location = 0) «|flat» in float given;
layout(location = 0) out float shade;
void main() { shade = given; }
