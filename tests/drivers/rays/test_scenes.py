"""Seeded random scenes give the same hits on the simulator as on lavapipe, in ray pipelines and in ray queries."""

from pathlib import Path

import numpy as np
import pytest

import drivers
from drivers import BottomLevel, Boxes, Instance, TopLevel, Triangles
from vtn.spirv.generated.enums import RayFlags as Flag

pytestmark = pytest.mark.slow

SHADERS = Path(__file__).parent / "shaders"
RAYS = 16 * 8 * 16
BOX_GROUPS = 8  # The hit table has so many entries for triangles, and then as many for boxes.


def random_scene(rng, may_be_opaque):
    def opaque():
        return may_be_opaque and bool(rng.integers(2))

    def triangles(count):
        return Triangles(rng.uniform(-1, 1, (count, 1, 3)) + rng.uniform(-0.5, 0.5, (count, 3, 3)), opaque=opaque())

    def balls(geometry, count):
        n = np.arange(count)
        centres = (np.column_stack([n % 3, n // 3 % 3, n // 9 + geometry]) - 1) * 0.7
        return Boxes(np.hstack([centres - 0.31, centres + 0.31]), opaque=opaque())

    bottoms = [BottomLevel([triangles(count) for count in rng.integers(1, 40, size)]) for size in (1, 3)]
    bottoms.append(BottomLevel([balls(0, 7), balls(1, 14)]))
    return TopLevel(
        Instance(
            bottom,
            np.hstack([np.linalg.qr(rng.normal(size=(3, 3)))[0] * rng.uniform(0.5, 2, 3), rng.uniform(-2, 2, (3, 1))]),
            custom_index=rng.integers(1 << 24),
            mask=rng.integers(1, 256),
            sbt_offset=rng.integers(3) + BOX_GROUPS * bottom.has_boxes,
            opaque=rng.choice([None, None, False, may_be_opaque]),
            flip_facing=rng.random() < 0.3,
            cull_disable=rng.random() < 0.3,
        )
        for bottom in bottoms * 3
    )


def random_rays(rng, dtype, may_be_opaque):
    rays = np.zeros(RAYS, dtype)
    rays["origin"] = rng.uniform(-3, 3, (RAYS, 3))
    rays["direction"] = (rng.uniform(-2, 2, (RAYS, 3)) - rays["origin"]) * rng.uniform(0.2, 2, (RAYS, 1))
    rays["direction"] *= rng.random((RAYS, 3)) > 0.1  # Some run along a plane or an axis.
    rays["direction"][~rays["direction"].any(axis=1)] = 1
    rays["tmin"], rays["tmax"] = rng.choice([0, 0.2], RAYS), rng.choice([0.8, 100, np.inf], RAYS)
    opacity = [Flag.NoOpaqueKHR, Flag.CullOpaqueKHR, Flag.CullNoOpaqueKHR, Flag.OpaqueKHR * may_be_opaque]
    culling = [Flag.CullBackFacingTrianglesKHR, Flag.CullFrontFacingTrianglesKHR, Flag.SkipTrianglesKHR]
    culling += [Flag.SkipAABBsKHR, Flag.SkipClosestHitShaderKHR]
    rays["flags"] = rng.choice([0] * 6 + opacity, RAYS) | rng.choice([0] * 6 + culling, RAYS)
    rays["mask"] = rng.integers(1 << 10, size=RAYS)
    rays["offset"], rays["stride"] = rng.integers(2, size=RAYS) + 16, rng.integers(3, size=RAYS) + 32  # 4 bits count.
    return rays


def compile_pipeline(driver):
    closest, any_hit, call = (SHADERS / f"scene.{suffix}" for suffix in ("rchit", "rahit", "rcall"))
    groups = [drivers.HitGroup(closest, any_hit)] * 5 + [closest, None, drivers.HitGroup(any_hit=any_hit)]
    groups += [drivers.HitGroup(closest, own, SHADERS / "scene.rint") for own in [any_hit] * 7 + [None]]
    miss = [SHADERS / "scene.rmiss", None, SHADERS / "scene.rmiss"]
    callables = [call, drivers.Code(call, spec_constants={"FACTOR": 1000})]
    pipeline = driver.compile_rays(SHADERS / "scene.rgen", miss=miss, hit=groups, callable=callables)
    records = {
        "miss": [np.uint32(100), None, np.uint32(102)],
        "hit": [{"number": number} for number in range(2 * BOX_GROUPS)],
        "callable": np.uint32([7, 9]),
    }
    return pipeline, lambda *given, **options: pipeline.trace((16, 8, 16), *given, **options, records=records)


def compile_query(driver):
    kernel = driver.compile(SHADERS / "query.comp")
    return kernel, lambda *given, **options: kernel.dispatch(RAYS // 64, *given, **options)


@pytest.fixture(scope="module", params=[compile_pipeline, compile_query], ids=["pipeline", "query"])
def compiled(request, vulkan, tool):
    tool("glslang")
    return [
        request.param(driver)
        for driver in (vulkan, drivers.Simulator(check=True), drivers.Simulator(optimize=True, check=False))
    ]


@pytest.mark.parametrize("seed", range(6))
def test_hits_match_lavapipe(compiled, seed):
    """In a third of the scenes the shaders refuse every candidate, and sum up those that they see."""
    rng, refuse_all, shader = np.random.default_rng(seed), seed % 3 == 2, compiled[0][0]
    scene, rays = random_scene(rng, not refuse_all), random_rays(rng, shader.dtype("Ray"), not refuse_all)
    if refuse_all:  # Every entry then has an any-hit shader.
        rays["offset"] = rays["stride"] = 0
    expected, *results = found = np.zeros((len(compiled), RAYS), shader.dtype("Hit"))
    for (_, run), hits in zip(compiled, found, strict=True):
        run({"scene": scene, "Rays": rays, "Hits": hits}, push_constants={"refuse_all": refuse_all})
    assert (np.count_nonzero(expected["seen"]) if refuse_all else np.bincount(expected["type"]).min()) > 50
    for hits in results:
        for name in hits.dtype.names:
            tolerance = 1e-3 * (hits[name].dtype.kind == "f")
            np.testing.assert_allclose(hits[name], expected[name], rtol=tolerance, atol=tolerance, err_msg=name)
