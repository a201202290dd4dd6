#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "rays.glsl"
layout(location = 0) rayPayloadInEXT Hit hit;
layout(shaderRecordEXT) buffer Record { uint number; };
void main() {
    hit.record = number;
    hit.t = gl_RayTmaxEXT + gl_RayTminEXT;
    hit.origin = gl_WorldRayOriginEXT;
    hit.direction = gl_WorldRayDirectionEXT;
    hit.kind = gl_IncomingRayFlagsEXT;
}
