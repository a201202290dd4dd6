// needs: shader_clock_device
#version 460
#extension GL_EXT_shader_realtime_clock : require
layout(location = 0) out uvec2 o;
void main() { o = clockRealtime2x32EXT(); }
