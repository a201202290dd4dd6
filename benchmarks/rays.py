#!/usr/bin/env python3
"""Time 10,000 triangles at 256 by 256 rays, with the build and the checks. Each hit also traces a shadow ray."""

import argparse
import time

import numpy as np

import drivers

SIDE, TRIANGLES = 256, 10_000
HEADER = """#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scene;
"""
RAYGEN = """layout(binding = 1, r32f) uniform image2D picture; layout(location = 0) rayPayloadEXT float light;
void main() {
    vec2 at = (gl_LaunchIDEXT.xy + 0.5) / gl_LaunchSizeEXT.xy * 2 - 1;
    traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0, 0, -3), 0, vec3(at, 2.5), 100, 0);
    imageStore(picture, ivec2(gl_LaunchIDEXT), vec4(light));
}"""
MISS = "layout(location = 0) rayPayloadInEXT float light; void main() { light = 1; }"
CLOSEST_HIT = """layout(location = 0) rayPayloadInEXT float light; hitAttributeEXT vec2 place;
void main() {
    const uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    light = 0;
    vec3 at = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
    traceRayEXT(scene, flags, 255, 0, 0, 0, at, 0.001, vec3(1, -2, -1), 100, 0);
    light = 0.2 * place.x + 0.6 * light;
}"""
ANY_HIT = "hitAttributeEXT vec2 place; void main() { if (place.x > 0.5) ignoreIntersectionEXT; }"


def terrain() -> drivers.Triangles:
    x, y = np.mgrid[-1:1:101j, -1:1:51j].reshape(2, -1)
    cells = np.arange(101 * 51).reshape(101, 51)[:-1, :-1].reshape(-1, 1) + np.array([0, 1, 51, 51, 1, 52])
    return drivers.Triangles(np.column_stack([x, y, 0.2 * np.sin(9 * x) * np.cos(7 * y)]), cells, opaque=True)


def cloud(size: float, opaque: bool) -> drivers.Triangles:
    random = np.random.default_rng(0)
    corners = random.uniform(-1, 1, (TRIANGLES, 1, 3)) + random.uniform(-size, size, (TRIANGLES, 3, 3))
    return drivers.Triangles(corners, opaque=opaque)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="also compare each picture with this device's")
    device = parser.parse_args().device
    raygen, miss, *hit = ((HEADER + text).encode() for text in (RAYGEN, MISS, CLOSEST_HIT, ANY_HIT))
    pipelines = [
        driver.compile_rays(raygen, miss=[miss], hit=[drivers.HitGroup(*hit)], max_recursion=2)
        for driver in [drivers.Simulator(), *([drivers.Vulkan(device)] if device else [])]
    ]
    scenes = {
        "A terrain": terrain(),
        "A cloud of opaque triangles": cloud(0.15, opaque=True),
        "The same, cut out by an any-hit shader": cloud(0.15, opaque=False),
    }
    print("| Scene | CPU time |" + " Pixels that differ |" * bool(device))
    for name, triangles in scenes.items():
        pictures, times = np.zeros((len(pipelines), SIDE, SIDE), np.float32), []
        for pipeline, picture in zip(pipelines, pictures, strict=True):
            start = time.process_time()
            pipeline.trace((SIDE, SIDE), {"scene": drivers.TopLevel(triangles), "picture": drivers.Image.of(picture)})
            times.append(time.process_time() - start)
        differing = np.count_nonzero(np.abs(pictures[0] - pictures[-1]) > 1e-3)
        print(f"| {name} | {times[0]:.1f} s |" + f" {differing} |" * bool(device))


if __name__ == "__main__":
    main()
