// finds: slope
#version 460
layout(location = 0) in float height;
layout(location = 0) out float slope;
void main() { slope = «dFdx|dFdy»(height); }
