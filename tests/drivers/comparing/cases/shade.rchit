// finds: colour.y
#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec3 colour;
layout(shaderRecordEXT) buffer Record { float gain; };
hitAttributeEXT vec2 weights;
void main() { colour.y += gain * gl_HitTEXT * weights.«x|y»; }
