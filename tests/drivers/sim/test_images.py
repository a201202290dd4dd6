"""Image and texture instructions, against lavapipe. tests/drivers/test_texture.py tests the filtering itself."""

import numpy as np
import pytest

import drivers
import vtn
from drivers import Image, Sampler

HEADER = """#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1) uniform sampler2D mipped;
layout(binding = 2) uniform texture2DArray layered[2];
layout(binding = 3) uniform sampler samplers[2];
layout(binding = 4) uniform sampler2DShadow shadow;
layout(binding = 5) uniform samplerCube cube;
layout(binding = 6, rgba8) uniform image3D volume;
layout(binding = 7, r32i) uniform iimage2DArray counts;
layout(binding = 8) uniform samplerBuffer row;
int i = int(gl_LocalInvocationIndex);
vec2 uv = vec2(i % 4, i / 4) * 0.27 + 0.04;
vec4 through(texture2DArray t, sampler s) { return textureLod(sampler2DArray(t, s), vec3(uv, i % 3), 0); }
"""
BODIES = {
    "lod": "return textureLod(mipped, uv, i / 8.0);",
    "gradients": "return textureGrad(mipped, uv, vec2(0.25, 0), vec2(0, 0.125));",
    "projected": "return textureProjLodOffset(mipped, vec3(uv, 2), 0, ivec2(1, -1));",
    "fetch": "return texelFetchOffset(mipped, ivec2(i & 1, 1), 1, ivec2(1, 0)) + texelFetch(row, i % 5);",
    "gather": "const ivec2 o[4] = {{0, 1}, {2, -1}, {1, 1}, {-2, 0}};"
    "return textureGather(mipped, uv, 2) + textureGatherOffsets(mipped, uv, o);",
    "compare": "return textureGather(shadow, uv, 0.5) + textureLod(shadow, vec3(uv, 0.4), 0);",
    "cube": "return textureLod(cube, vec3(uv - 0.5, 0.3 - i % 2 * 0.6), 0);",
    "queries": "return vec4(textureSize(mipped, i % 3).x, textureQueryLevels(mipped),"
    "imageSize(volume).z, imageSize(counts).z);",
    "each lane its own": "return textureLod(nonuniformEXT(sampler2DArray(layered[i & 1], samplers[i / 8])),"
    "vec3(uv, i % 3), 0);",
    "parameters": "return through(layered[1], samplers[0]) - through(layered[0], samplers[1]);",
    "storage": "ivec3 at = ivec3(i & 1, i >> 1 & 1, i >> 2);"
    "vec4 v = imageLoad(volume, at); imageStore(volume, at, v.wzyx); return v;",
    "a store outside does nothing": "imageStore(volume, ivec3(i, 0, 0), vec4(1)); return vec4(1);",
    "atomics": "imageAtomicAdd(counts, ivec3(i & 1, 0, i % 3), i); memoryBarrierImage(); barrier();"
    "return vec4(imageLoad(counts, ivec3(0, 0, i & 3)));",
}


def run(kernel):
    random = np.random.default_rng(3)

    def noise(image):
        for level in range(image.levels):
            image.write(random.random(image.read(level).shape), level)
        return image

    linear = Sampler(mag_filter="linear", min_filter="linear", mipmap_mode="linear")
    results, volume, rgba = (
        np.zeros((16, 4), np.float32),
        noise(Image("R8G8B8A8_UNORM", 2, 2, 4)),
        "R32G32B32A32_SFLOAT",
    )
    resources = {
        0: results,
        1: (noise(Image(rgba, 8, 8, levels=4)), linear),
        2: [noise(Image(rgba, 4, 4, layers=3)) for _ in range(2)],
        3: [Sampler(), linear],
        4: (noise(Image("D32_SFLOAT", 4, 4)), Sampler(compare_op="less")),
        5: (noise(Image(rgba, 4, 4, layers=6)), Sampler()),
        6: volume,
        7: Image("R32_SINT", 2, 2, layers=4),
        8: drivers.TexelBuffer(random.random((5, 2), np.float32)),
    }
    kernel.dispatch(1, resources)
    return results, volume.data.tolist()


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_as_on_lavapipe(body, glsl, vulkan):
    module = glsl(f"{HEADER}vec4 f() {{ {body} }}\nvoid main() {{ results[i] = f(); }}")
    expected, volume = run(vulkan.compile(module))
    simulator = drivers.Simulator()
    for kernel in simulator.compile(module), simulator.load(vtn.spirv_to_nir(module, "all")):
        results, written = run(kernel)
        assert expected.any() and written == volume
        np.testing.assert_allclose(results, expected, atol=0.01)
