#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
#include "rays.glsl"
layout(local_size_x = 64) in;
void main() {
    Ray ray = rays[gl_GlobalInvocationID.x];
    Hit hit = no_hit();
    rayQueryEXT q;
    rayQueryInitializeEXT(q, scene, ray.flags, ray.mask, ray.origin, ray.tmin, ray.direction, ray.tmax);
    while (rayQueryProceedEXT(q)) {
        uint instance = rayQueryGetIntersectionInstanceIdEXT(q, false), primitive = rayQueryGetIntersectionPrimitiveIndexEXT(q, false);
        uint geometry = rayQueryGetIntersectionGeometryIndexEXT(q, false);
        if (rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            hit.seen += mark_of(instance, geometry, primitive);
            if (!is_refused(instance, primitive)) rayQueryConfirmIntersectionEXT(q);
        } else if (rayQueryGetIntersectionCandidateAABBOpaqueEXT(q) || !is_refused(instance, primitive)) {
            float t = meet_ball(geometry, primitive, rayQueryGetIntersectionObjectRayOriginEXT(q, false),
                                rayQueryGetIntersectionObjectRayDirectionEXT(q, false)).x;
            float limit = rayQueryGetIntersectionTypeEXT(q, true) == 0 ? ray.tmax : rayQueryGetIntersectionTEXT(q, true);
            if (t >= rayQueryGetRayTMinEXT(q) && t <= limit) rayQueryGenerateIntersectionEXT(q, t);
        }
    }
    hit.type = rayQueryGetIntersectionTypeEXT(q, true);
    hit.origin = rayQueryGetWorldRayOriginEXT(q);
    hit.direction = rayQueryGetWorldRayDirectionEXT(q);
    hit.shader = rayQueryGetRayFlagsEXT(q);
    if (hit.type != 0) {
        hit.t = rayQueryGetIntersectionTEXT(q, true);
        hit.instance = rayQueryGetIntersectionInstanceIdEXT(q, true);
        hit.custom = rayQueryGetIntersectionInstanceCustomIndexEXT(q, true);
        hit.record = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(q, true);
        hit.geometry = rayQueryGetIntersectionGeometryIndexEXT(q, true);
        hit.primitive = rayQueryGetIntersectionPrimitiveIndexEXT(q, true);
        hit.moved = rayQueryGetIntersectionObjectToWorldEXT(q, true) * vec4(1, 2, 3, 1);
        hit.back = rayQueryGetIntersectionWorldToObjectEXT(q, true) * vec4(1, 2, 3, 1);
    }
    if (hit.type == 1) {
        vec3 corners[3];
        rayQueryGetIntersectionTriangleVertexPositionsEXT(q, true, corners);
        hit.corner = corners[hit.primitive % 3];
        hit.attributes = rayQueryGetIntersectionBarycentricsEXT(q, true);
        hit.kind = uint(rayQueryGetIntersectionFrontFaceEXT(q, true));
    }
    hits[gl_GlobalInvocationID.x] = hit;
}
