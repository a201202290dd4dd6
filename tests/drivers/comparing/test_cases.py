"""Each file of cases/ holds two shaders, as «A|B» where they differ, and opens with what comparing them finds.

That is "none", "rounding", the kind of B's fault, or a part of the name of the result that differs.
"""

import re
from pathlib import Path

import pytest

import drivers
import vtn
from drivers.amber import Options, run_script
from drivers.errors import KINDS
from vtn.glslang import compile_source

CASES = Path(__file__).parent / "cases"
SCRIPTED = "magic-number.comp small-constant.comp image.comp discard.frag texture.frag derivative.frag flat.frag"
SCRIPTED += " transposed.vert index.vert"


def modules(name, folder):
    for side in (1, 2):
        path = folder / f"{side}-{name}"
        path.write_text(re.sub(r"«(.*?)\|(.*?)»", rf"\{side}", (CASES / name).read_text("utf-8")), "utf-8")
        yield vtn.read_module(path)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir()))
def test_case(name, tmp_path, tool):
    tool("glslang")
    expected = (CASES / name).read_text("utf-8").split("\n")[0].removeprefix("// finds: ")
    a, b = modules(name, tmp_path)
    result = drivers.compare(a, b)
    if expected in ("none", "rounding"):
        assert (result.status, bool(result.within_rounding)) == (0, expected == "rounding"), str(result)
    elif expected in (*KINDS, "step-limit"):
        assert result.difference.fault.kind == expected
    else:
        assert result.differs and expected in result.difference.name, str(result)
    optimised = drivers.compare(a, optimize=True, count=10)
    assert optimised.status == 0, str(optimised)


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRIPTED.split())
def test_the_script_shows_the_difference_on_a_device(name, tmp_path, tool, vulkan):
    tool("glslang")
    script = drivers.compare(*modules(name, tmp_path)).difference.script()
    result = run_script("difference.amber", Options(device="llvmpipe"), script.encode())
    last_line = len(script.splitlines())
    assert result.status == "FAIL" and len(result.reasons) == 1 and str(last_line) in result.reasons[0], result.reasons


OVERLAP = b"""#version 460
layout(binding = 0) restrict buffer A { uint a[2]; };
layout(binding = 0) restrict buffer B { uint b[2]; };
void main() { a[0] = 1; b[0] = 2; b[1] = a[0]; }
"""


def test_a_difference_that_restrict_allows_is_not_reported(tool):
    tool("glslang")
    forwarded = OVERLAP.replace(b"b[1] = a[0]", b"b[1] = 1")
    result = drivers.compare(*(vtn.read_module(each, stage="compute") for each in (OVERLAP, forwarded)))
    assert not result.differs and result.status != 0 and "must not overlap" in str(result), str(result)


ALSO_READ_ONLY = """#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform %s;
layout(binding = 0%s;
void main() { %s; }
"""


@pytest.mark.parametrize(
    "parts",
    [
        (
            "texture2D t",
            ", r32f) uniform image2D i",
            "vec4 x = texelFetch(t, ivec2(0), 0); imageStore(i, ivec2(1), x + 1.0)",
        ),
        ("U { float u; }", ") buffer B { float b[2]; }", "b[1] = u + 1.0"),
    ],
)
def test_a_binding_is_an_output_if_any_of_its_variables_is(parts, tool):
    tool("glslang")
    source = ALSO_READ_ONLY % parts
    a, b = (compile_source(text, "compute") for text in (source, source.replace("1.0", "9.0")))
    same = drivers.compare(a, a, count=5)
    assert (same.status, same.within_rounding) == (0, 0)
    assert drivers.compare(a, b, count=5).status != 0
