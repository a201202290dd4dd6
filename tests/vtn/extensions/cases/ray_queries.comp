// let: scene = TopLevel(Instance(Triangles([[0, 0, 2], [9, 0, 2], [0, 9, 2]]), [[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 1]]))
// bind: b = uint64([driver.address_of(scene), 0, 0, 0]).view(uint32)
// expect: b[4:7].view(float32) == [1, 9, 3]
// declare: RayQueryProvisionalKHR RayTracingProvisionalKHR
// unvalidated: the provisional capabilities are withdrawn
// check: ray_query
// check: @rq_initialize
// check: @rq_proceed
// check: ray_query_value=intersection_type, committed=false
// check: @rq_confirm_intersection
// check: @rq_generate_intersection
// check: ray_query_value=intersection_triangle_vertex_positions, committed=true, column=2
// check: ray_query_value=intersection_object_to_world, committed=true, column=3
// check: @rq_terminate
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_tracing_position_fetch : require
layout(binding = 0) buffer B0 { uvec2 address; vec3 r; };
void main() {
    rayQueryEXT query;
    vec3 corners[3];
    rayQueryInitializeEXT(query, accelerationStructureEXT(address), 0, 255, vec3(0), 0, vec3(1), 9);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == 0) rayQueryConfirmIntersectionEXT(query);
        else rayQueryGenerateIntersectionEXT(query, 2);
    }
    rayQueryGetIntersectionTriangleVertexPositionsEXT(query, true, corners);
    r = corners[2] + rayQueryGetIntersectionObjectToWorldEXT(query, true)[3];
    rayQueryTerminateEXT(query);
}
