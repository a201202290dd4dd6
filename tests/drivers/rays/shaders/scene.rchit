#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_tracing_position_fetch : require
#extension GL_EXT_ray_cull_mask : require
#include "rays.glsl"
layout(location = 0) rayPayloadInEXT Hit hit;
layout(location = 1) callableDataEXT uint called;
layout(shaderRecordEXT) buffer Record { uint number; };
hitAttributeEXT vec2 attributes;
void main() {
    called = gl_CullMaskEXT;
    executeCallableEXT(gl_PrimitiveID % 2, 1);
    bool is_triangle = gl_HitKindEXT >= 0xFE;
    hit = Hit(is_triangle ? 1 : 2, gl_InstanceID, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT, gl_PrimitiveID,
              gl_HitKindEXT, called, number, hit.seen, gl_HitTEXT, attributes, gl_ObjectRayOriginEXT, gl_ObjectRayDirectionEXT,
              gl_ObjectToWorldEXT * vec4(1, 2, 3, 1), gl_WorldToObjectEXT[gl_PrimitiveID % 4], vec3(0));
    if (is_triangle) hit.corner = gl_HitTriangleVertexPositionsEXT[gl_PrimitiveID % 3];
}
