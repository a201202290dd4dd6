// finds: the discarding
#version 460
layout(location = 0) in float alpha;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(1); if (alpha < «0.5|0.25») discard; }
