"""The compute interface on lavapipe."""

import numpy as np
import pytest

import drivers
from vtn.glslang import compile_source


@pytest.fixture
def compile(vulkan, tool):
    tool("glslang")

    def build(source, **options):
        return vulkan.compile(compile_source("#version 460\n" + source, "compute", target="spv1.3"), **options)

    return build


def test_buffers_push_constants_and_specialisation(compile):
    kernel = compile(
        """layout(local_size_x = 4) in;
        layout(constant_id = 3) const float scale = 1;
        layout(constant_id = 4) const int shift = 0;
        layout(push_constant) uniform P { float bias; };
        layout(set = 2, binding = 1) uniform U { float extra; };
        layout(binding = 7) buffer Unused { float unused; };
        layout(binding = 0) buffer B { float v[]; };
        void main() { uint i = gl_GlobalInvocationID.x; v[i] = v[i] * scale + bias + extra + shift; }""",
        spec_constants={3: 2.0, 4: -5},
    )
    data = np.arange(8, dtype=np.float32)
    kernel.dispatch(2, {0: data, (2, 1): np.float32([100])}, push_constants=np.float32(0.5))
    assert data.tolist() == [2 * n + 95.5 for n in range(8)]


def test_overlapping_buffers_alias(compile):
    kernel = compile(
        """layout(binding = 0) coherent buffer B { uint v[]; } b[2];
        void main() { b[0].v[16] = 7; memoryBarrierBuffer(); b[1].v[1] = b[1].v[0] + b[1].v.length(); }"""
    )
    data = np.zeros(32, np.uint32)
    kernel.dispatch(1, {0: [data, data[16:]]})
    assert data[16:18].tolist() == [7, 23]


def test_images_samplers_and_texel_buffers(compile):
    kernel = compile(
        """layout(binding = 0) uniform sampler2D source;
        layout(binding = 1, r32f) uniform image2D target;
        layout(binding = 2, r32ui) uniform uimageBuffer counts;
        void main() {
            imageStore(target, ivec2(1, 0), textureLod(source, vec2(0.5), 0));
            imageStore(counts, 2, imageLoad(counts, 1) * 3);
        }"""
    )
    source, target, counts = np.float32([[1, 2], [3, 6]]), np.zeros((1, 2), np.float32), np.uint32([0, 5, 0])
    linear = drivers.Sampler(mag_filter="linear", min_filter="linear")
    image = drivers.Image.of
    kernel.dispatch(1, {0: (image(source), linear), 1: image(target), 2: drivers.TexelBuffer(counts)})
    assert (target.tolist(), counts.tolist()) == ([[0, 3]], [0, 5, 15])


def test_device_addresses(compile, vulkan):
    kernel = compile(
        """#extension GL_EXT_buffer_reference : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Cell { int value; };
        layout(push_constant) uniform P { Cell cell; };
        void main() { cell.value *= 2; }"""
    )
    data = np.int32([1, 21])
    kernel.dispatch(1, push_constants=np.uint64(vulkan.address_of(data) + 4))
    assert data.tolist() == [1, 42]


def test_wrong_bindings_are_named(compile):
    kernel = compile("layout(binding = 3) buffer B { int v; }; void main() { v = 1; }")
    with pytest.raises(drivers.UsageError, match="nothing is bound to the storage buffer B"):
        kernel.dispatch()
    with pytest.raises(drivers.UsageError, match="set 0, binding 3 holds a Sampler"):
        kernel.dispatch(1, {3: drivers.Sampler()})


def test_features_are_reported(vulkan):
    assert all(map(vulkan.has_vulkan, ["shaderInt64", "shaderFloatControls2", "VK_KHR_shader_clock"]))
    assert not vulkan.has_vulkan("noSuchFeature")


def test_an_unknown_device_lists_the_installed_ones(vulkan):
    with pytest.raises(drivers.DeviceError, match="installed: llvmpipe"):
        drivers.Vulkan("no such device")
