from functools import cache

import pytest

from vtn.glslang import compile_source


@pytest.fixture(scope="session")
def glsl(tool):
    """`glsl(source, stage)` is SPIR-V, in which the source starts at line 2 of test.glsl."""
    tool("glslang")
    header = '#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : require\n#line 2 "test.glsl"\n'
    return cache(lambda source, stage="compute": compile_source(header + source, stage, target="spv1.5", lines=True))
