// needs: ray_tracing shader_invocation_reorder max_acceleration_structures=3 max_hit_attribute_bytes=28 max_hit_record_index=77
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_shader_invocation_reorder : require
layout(binding = 0) uniform accelerationStructureEXT scenes[3];
layout(location = 0) rayPayloadEXT float payload;
struct Hit { vec3 a; vec4 b; };
hitAttributeEXT Hit hit;
void main() {
    traceRayEXT(scenes[1], 0, 255, 0, 0, 0, hit.a, 0, vec3(1), 1, 0);
    hitObjectEXT object;
    hitObjectSetShaderBindingTableRecordIndexEXT(object, 77);
}
