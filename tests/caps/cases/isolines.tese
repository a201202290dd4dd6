// needs: tessellation tessellation_isolines tessellation_point_mode
#version 460
layout(isolines, point_mode) in;
void main() {}
