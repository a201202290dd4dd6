"""Ray pipelines and queries with answers that are worked out by hand. Lavapipe vouches for those that `driver` runs."""

import re

import numpy as np
import pytest

import drivers
import vtn
from drivers import Boxes, HitGroup, Instance, TopLevel, Triangles

pytestmark = pytest.mark.slow

BOX = TopLevel(Boxes([-1, -1, 1, 1, 1, 9]))
OUT, IN = "layout(location = 0) rayPayloadEXT float p;", "layout(location = 0) rayPayloadInEXT float p;"
RAY = "vec3(0), 0, vec3(0, 0, 1), 100"
RAYGEN = (
    OUT + f"void main() {{ p = 0; traceRayEXT(scene, FLAGS, 255, 0, 0, 0, {RAY}, 0); results[gl_LaunchIDEXT.x] = p; }}"
)
QUERY = f"rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, {RAY});"


def wall(z, **options):
    return Triangles([[-9, -9, z], [9, -9, z], [0, 9, z]], **options)


def traced(driver, raygen, scene, count=1, flags=0, **tables):
    results = np.zeros(count + 1, np.float32)
    driver.compile_rays(raygen, defines={"FLAGS": flags}, **tables).trace(count, {"scene": scene, "R": results})
    return results.tolist()


@pytest.fixture
def simulator():
    return drivers.Simulator(check=True)


def test_a_ray_bounces_between_mirrors(driver, source):
    mirror = source(IN + """void main() {
        p += gl_HitTEXT;
        if (p < 3 * gl_LaunchIDEXT.x)
            traceRayEXT(scene, 0, 255, 0, 0, 0, gl_WorldRayDirectionEXT, 0.5, -gl_WorldRayDirectionEXT, 9, 0);
    }""")  # fmt: skip
    scene = TopLevel([wall(1), wall(-1)])
    assert traced(driver, source(RAYGEN), scene, 4, hit=[mirror], max_recursion=5)[:4] == [1, 3, 7, 9]
    if isinstance(driver, drivers.Simulator):
        with pytest.raises(
            drivers.ExecutionError, match=r"depth 5.*max_recursion is 4.*closest_hit.*launch \(3, 0, 0\)"
        ):
            traced(driver, source(RAYGEN), scene, 4, hit=[mirror], max_recursion=4)


def test_the_profile_limits_recursion(source):
    profile = vtn.load_caps({"extends": "radv", "limits": {"max_ray_recursion_depth": 1}})
    miss = [source(IN + "void main() { p = 7; }")]
    simulator, scene = drivers.Simulator(profile), TopLevel(wall(-1))
    assert traced(simulator, source(RAYGEN), scene, miss=miss) == [7, 0]
    with pytest.raises(drivers.ExecutionError, match=r"max_recursion is 2, and the maxRayRecursionDepth .* is 1"):
        traced(simulator, source(RAYGEN), scene, miss=miss, max_recursion=2)
    no_rays = vtn.load_caps({"extends": "radv", "limits": {"max_ray_recursion_depth": 0}})
    with pytest.raises(drivers.ExecutionError, match=r"max_recursion is 1, and the maxRayRecursionDepth .* is 0"):
        traced(drivers.Simulator(no_rays), source(RAYGEN), scene, miss=miss)


def test_callables_call_each_other(driver, source):
    raygen = """layout(location = 0) callableDataEXT uint n;
        void main() { n = gl_LaunchIDEXT.x; executeCallableEXT(0, 0); results[gl_LaunchIDEXT.x] = n; }"""
    factorial = """layout(location = 0) callableDataInEXT uint n; layout(location = 1) callableDataEXT uint less;
        void main() { less = 1; if (n > 1) { less = n - 1; executeCallableEXT(0, 1); } n *= less; }"""
    assert traced(driver, source(raygen), BOX, 3, callable=[source(factorial)])[:3] == [0, 1, 2]


@pytest.mark.parametrize(
    ("flags", "any_hit", "expected"), [(0, "", [3, 3]), (4, "", [5, 0]), (0, "terminateRayEXT;", [5, 0])]
)
def test_a_report_moves_tmax_or_ends_the_shader(driver, source, flags, any_hit, expected):
    intersection = """void main() {
        bool a = reportIntersectionEXT(5, 0), b = reportIntersectionEXT(7, 0), c = reportIntersectionEXT(3, 0);
        results[1] = a && !b && c ? gl_RayTmaxEXT : -1;
    }"""
    group = HitGroup(
        *map(source, [IN + "void main() { p = gl_HitTEXT; }", f"void main() {{ {any_hit} }}", intersection])
    )
    hit, after_reports = traced(driver, source(RAYGEN), BOX, flags=flags, hit=[group])
    assert hit == expected[0]
    if isinstance(driver, drivers.Simulator):  # Lavapipe keeps the first tmax, and runs on after the flag ends a ray.
        assert after_reports == expected[1]


def test_the_attributes_are_those_of_the_hit_that_counts(simulator, source):
    declare = "hitAttributeEXT float a;"
    group = HitGroup(
        source(IN + declare + "void main() { p = a; }"),
        source(declare + "void main() { if (a == 20) ignoreIntersectionEXT; }"),
        source(
            declare
            + "void main() { a = 10; reportIntersectionEXT(5, 0); a = 20; reportIntersectionEXT(3, 0); a = 30; }"
        ),
    )
    assert traced(simulator, source(RAYGEN), BOX, hit=[group])[0] == 10


def test_arrays_of_queries_and_of_scenes_and_addresses(driver, source):
    kernel = driver.compile(source(f"""
        layout(local_size_x = 4) in; layout(binding = 2) uniform accelerationStructureEXT more[2];
        layout(push_constant) uniform P {{ uvec2 address; }};
        void main() {{
            uint n = gl_LocalInvocationIndex;
            rayQueryEXT q[2];
            rayQueryInitializeEXT(q[n & 1], more[nonuniformEXT(n >> 1)], 0, 255, {RAY});
            rayQueryInitializeEXT(q[~n & 1], accelerationStructureEXT(address), 0, 255, {RAY});
            for (int i = 0; i < 2; i++) while (rayQueryProceedEXT(q[i])) rayQueryConfirmIntersectionEXT(q[i]);
            results[n] = 10 * rayQueryGetIntersectionTEXT(q[0], true) + rayQueryGetIntersectionTEXT(q[1], true);
        }}"""))  # fmt: skip
    first, second, third = (
        TopLevel([wall(8), Instance(wall(0), np.eye(4) + z * np.outer([0, 0, 1, 0], [0, 0, 0, 1]))]) for z in (1, 2, 3)
    )
    results = np.zeros(4, np.float32)
    kernel.dispatch(
        1, {"more": [first, second], "R": results}, push_constants=np.uint64([driver.address_of(third)]).view(np.uint32)
    )
    assert results.tolist() == [13, 31, 23, 32]


def test_queries_run_in_vertex_and_fragment_shaders(driver, source):
    distance = """float distance_from(vec2 at) {
        rayQueryEXT q;
        rayQueryInitializeEXT(q, scene, 1, 255, vec3(at, 0), 0, vec3(0, 0, 1), 99);
        rayQueryProceedEXT(q);
        return rayQueryGetIntersectionTEXT(q, true);
    }"""
    vertex = """void main() {
        gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * distance_from(vec2(4, 0)) - 1, 0, 1);
    }"""
    fragment = "layout(location = 0) out float c; void main() { c = distance_from(gl_FragCoord.xy); }"
    target, slope = np.zeros((3, 3), np.float32), Triangles([[-16, -16, -16], [16, -16, 16], [0, 16, 0]])
    pipeline = driver.compile_graphics(source(distance + vertex), source(distance + fragment))
    pipeline.draw(drivers.Image.of(target), resources={"scene": TopLevel(slope)}, count=3)
    np.testing.assert_allclose(target, [[0.5, 1.5, 2.5]] * 3, rtol=1e-5)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("rayQueryEXT q; rayQueryProceedEXT(q);", "used before it is initialised"),
        (QUERY + "rayQueryProceedEXT(q); rayQueryConfirmIntersectionEXT(q);", "its candidate is no triangle"),
        (QUERY + "rayQueryGenerateIntersectionEXT(q, 2);", "its candidate is no box"),
        (QUERY + "rayQueryProceedEXT(q); rayQueryGenerateIntersectionEXT(q, 101);", "past the committed hit"),
        (QUERY.replace("100", "-1"), "not 0 <= tmin <= tmax"),
        (QUERY.replace("vec3(0),", "vec3(results[0] / 0),"), "a ray has a NaN"),
        (QUERY.replace("0, 255", "3 + uint(results[0]), 255"), "flags that exclude each other"),
        (QUERY.replace("scene", "accelerationStructureEXT(uvec2(0, 7))"), "address of no acceleration structure"),
    ],
)
def test_faults_of_queries(simulator, source, body, message):
    with pytest.raises(drivers.ExecutionError, match=re.escape(message) + ".*invocation \\(0, 0, 0\\).*line 1"):
        simulator.compile(source(f"void main() {{ {body} }}")).dispatch(1, {0: BOX, 1: np.zeros(1, np.float32)})


def test_faults_of_pipelines(simulator, source):
    empty, raygen = source("void main() {}"), source(RAYGEN)
    endless = source("layout(location = 0) callableDataEXT uint n; void main() { executeCallableEXT(0, 0); }")
    larger = source("layout(location = 0) rayPayloadInEXT vec2 p; void main() { p.y = 1; }")
    for message, first, scene, tables in [
        ("entry 0 of the miss table is used, which has 0", raygen, TopLevel([]), {}),
        (
            "entry 3 of the hit table is used, which has 1",
            raygen,
            TopLevel(Instance(wall(1), sbt_offset=3)),
            {"hit": [empty]},
        ),
        ("a box leads to a hit group without an intersection", raygen, BOX, {"hit": [empty]}),
        ("a triangle leads to a hit group with", raygen, TopLevel(wall(1)), {"hit": [HitGroup(intersection=empty)]}),
        ("out-of-bounds write of p.*which has 4, by the miss shader", raygen, TopLevel([]), {"miss": [larger]}),
        ("more than 64 deep", endless, BOX, {"callable": [endless]}),
    ]:
        with pytest.raises(drivers.ExecutionError, match=message):
            traced(simulator, first, scene, **tables)
    reporter = source("void main() { reportIntersectionEXT(2, 200); }")
    with pytest.warns(drivers.ShaderWarning, match="a kind above 127, by the intersection shader"):
        traced(simulator, raygen, BOX, hit=[HitGroup(intersection=reporter)])


def test_wrong_calls(driver, source):
    raygen = source(
        "layout(shaderRecordEXT) buffer D { float x, y; }; void main() { results[0] = y; "
        + QUERY
        + "results[1] = float(rayQueryProceedEXT(q)); }"
    )
    pipeline, results = driver.compile_rays(raygen, miss=[None]), np.zeros(2, np.float32)
    pipeline.trace(1, {0: BOX, 1: results}, records={"raygen": {"x": 1, "y": 2}})
    assert results.tolist() == [2, 1]
    for message, scene, records in [
        ("record 0 of the raygen table has 0 bytes, and its shader reads a block of 8", BOX, {}),
        ("has the wrong type", BOX, {"raygen": np.zeros(2)}),
        ("the miss table has 1 entries", BOX, {"raygen": bytes(8), "miss": []}),
        ("records has the key 'hits'", BOX, {"raygen": bytes(8), "hits": []}),
        ("(needs|expects) a TopLevel", results, {"raygen": bytes(8)}),
        ("holds a Boxes, expected .* TopLevel", Boxes(np.zeros(6)), {"raygen": bytes(8)}),
    ]:
        with pytest.raises(drivers.UsageError, match=message):
            pipeline.trace(1, {0: scene, 1: results}, records=records)
    with pytest.raises(drivers.UsageError, match="miss is a bytes, expected a list"):
        driver.compile_rays(raygen, miss=raygen)


HIT = IN + "hitAttributeEXT vec3 a; layout(binding = 2) buffer S { float slots[]; } all_[2];"


@pytest.mark.parametrize(
    ("kind", "stage", "wrong", "right"),
    [
        ("uninitialised", "raygen", "float x; p = x;", "p = 1;"),
        ("uninitialised", "raygen", "vec3 b = a; p = b.z;", "vec3 b = a; p = b.y;"),
        ("race", "closest_hit", "results[2] = gl_LaunchIDEXT.x;", "results[gl_LaunchIDEXT.x] = 5;"),
        ("out-of-bounds", "closest_hit", "results[gl_PrimitiveID + 3] = 1;", ""),
        ("non-uniform", "closest_hit", "p = all_[gl_LaunchIDEXT.x].slots[0];", "p = all_[gl_InstanceID].slots[0];"),
    ],
)
def test_the_checks_follow_a_ray_from_shader_to_shader(source, kind, stage, wrong, right):
    def trace(body):
        simulator = drivers.Simulator(optimize=True)
        pipeline = simulator.compile_rays(
            source(RAYGEN), hit=[source(f"{HIT} void main() {{ {body} }}")], defines={"FLAGS": 0}
        )
        pipeline.trace(2, {0: TopLevel(wall(1)), 1: np.zeros(3, np.float32), 2: list(np.zeros((2, 1), np.float32))})

    trace(right)
    with pytest.raises(drivers.ExecutionError) as raised:
        trace(wrong)
    assert (raised.value.kind, raised.value.stage, raised.value.line) == (kind, stage, 1)


def test_what_a_query_has_not_hit_is_undefined(simulator, source):
    ask = QUERY + "float x = rayQueryGetIntersectionBarycentricsEXT(q, true).x;"
    resources = {0: BOX, 1: np.zeros(1, np.float32)}
    simulator.compile(source(f"void main() {{ {ask} results[0] = results[0] > 0 ? x : 1; }}")).dispatch(1, resources)
    with pytest.raises(drivers.ExecutionError, match="without a committed hit that has barycentrics"):
        simulator.compile(source(f"void main() {{ {ask} results[0] = x; }}")).dispatch(1, resources)


def test_a_seed_varies_the_order_of_candidates_and_not_the_closest_hit(source):
    group = HitGroup(
        source(IN + "void main() { p = gl_HitTEXT; }"),
        source("void main() { if (results[1] == 0) results[1] = gl_HitTEXT; }"),
    )
    scene = TopLevel([wall(4), wall(3, opaque=True), wall(2), wall(1)])
    assert traced(drivers.Simulator(), source(RAYGEN), scene, hit=[group]) == [1, 1]
    found = {tuple(traced(drivers.Simulator(seed=seed), source(RAYGEN), scene, hit=[group])) for seed in range(3)}
    assert found == {(1, 1), (1, 2)}


def test_an_endless_loop_of_rays_reaches_the_step_limit(source):
    raygen = source(OUT + f"void main() {{ while (results[0] == 0) traceRayEXT(scene, 0, 255, 0, 0, 0, {RAY}, 0); }}")
    with pytest.raises(drivers.ExecutionError, match="limit of 20,000 steps"):
        traced(drivers.Simulator(step_limit=20_000), raygen, TopLevel([]), 1 << 16, miss=[None])


def test_a_query_goes_on_while_other_lanes_start_anew(driver, source):
    kernel = driver.compile(source(f"""
        layout(local_size_x = 4) in;
        void main() {{
            {QUERY}
            uint n = gl_LocalInvocationIndex, seen = uint(rayQueryProceedEXT(q));
            if (n > 1) rayQueryInitializeEXT(q, scene, 0, 255, vec3(0, 0, n - 0.5), 0, vec3(0, 0, 1), 100);
            while (rayQueryProceedEXT(q)) seen++;
            results[n] = seen;
        }}"""))  # fmt: skip
    results = np.zeros(4, np.float32)
    kernel.dispatch(1, {0: TopLevel([wall(z) for z in range(1, 6)]), 1: results})
    assert results.tolist() == [5, 5, 5, 4]
