// check: SYSTEM_VALUE_RAY_TIME_NV
// check: SYSTEM_VALUE_RAY_CLUSTER_ID_NV
// check: SYSTEM_VALUE_RAY_SPHERE_RADIUS_NV
// check: SYSTEM_VALUE_RAY_LSS_RADII_NV
// check: SYSTEM_VALUE_RAY_MICRO_TRIANGLE_POSITIONS_NV
// check: @trace_ray_motion
// check: @fetch_micro_triangle_position_nv
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_opacity_micromap : require
#extension GL_NV_ray_tracing_motion_blur : require
#extension GL_NV_cluster_acceleration_structure : require
#extension GL_NV_linear_swept_spheres : require
#extension GL_NV_displacement_micromap : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadEXT vec4 payload;
void main() {
    payload = vec4(gl_CurrentRayTimeNV, gl_ClusterIDNV, gl_HitSphereRadiusNV, gl_HitLSSRadiiNV[1]);
    traceRayMotionNV(scene, gl_RayFlagsForceOpacityMicromap2StateEXT, 7, 1, 2, 3, gl_HitMicroTriangleVertexPositionsNV[0], 0, vec3(1), 9, 0.5, 0);
}
//--- comp
#extension GL_EXT_ray_query : require
#extension GL_NV_displacement_micromap : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer B1 { vec3 r; };
void main() { r = fetchMicroTriangleVertexPositionNV(scene, 1, 2, 3, ivec2(0)); }
