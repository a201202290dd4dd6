import pytest

HEADER = """#version 460
#extension GL_EXT_ray_tracing : enable
#extension GL_EXT_ray_query : enable
#extension GL_EXT_nonuniform_qualifier : enable
#line 1
"""


@pytest.fixture(scope="session")
def source(tool):
    """`source(text)` is GLSL for any stage, with `scene` and `results` declared."""
    tool("glslang")
    declared = (
        "layout(binding = 0) uniform accelerationStructureEXT scene; layout(binding = 1) buffer R { float results[]; };"
    )
    return lambda text: f"{HEADER}{declared} {text}".encode()
