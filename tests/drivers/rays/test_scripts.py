"""Ray tracing in AmberScript."""

from pathlib import Path

import pytest

from drivers.amber import Options, run_script

pytestmark = pytest.mark.slow

SCRIPT = Path(__file__).with_name("tables.amber")


def test_the_script_passes_on_both_drivers(vulkan, tool):
    tool("glslang")
    for options in Options(), Options(optimize=True, target="spv1.3"), Options(device="llvmpipe"):
        result = run_script(str(SCRIPT), options)
        assert (result.status, result.reasons) == ("PASS", [])


def test_the_scripts_of_the_corpus_pass(shared, tool):
    tool("glslang")
    scripts = sorted((shared / "corpus/amber/ray_tracing").glob("*.amber"))
    assert [run_script(str(script), Options(target="spv1.3")).status for script in scripts] == ["PASS"] * 10


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("0 1 1\n", "0 1\n", "expected rows of x, y and z"),
        ("MASK 0xFE", "MASK 256", "mask is 256"),
        ("FLAGS 3", "FLAGS 12", "both FORCE_OPAQUE and FORCE_NO_OPAQUE"),
        ("0 0 2 0 END", "0 0 2 END", "12 numbers, not 11"),
        ("USE back_face", "USE scene", "the name of a bottom level"),
        ("g_boxes closest inside", "g_boxes closest sky", "sky cannot share a group with closest"),
        ("  FLAGS LIBRARY\n", "", "the name of a library"),
        ("MISS misses", "MISS hits", "the MISS table holds the any_hit shader any"),
        ("RAYGEN starts ", "", "RUN needs a RAYGEN table"),
        ("RUN rays", "CLEAR rays\nRUN rays", "rays is a raytracing pipeline"),
    ],
)
def test_mistakes_name_their_line(right, wrong, message):
    (reason,) = run_script("wrong.amber", data=SCRIPT.read_text().replace(right, wrong).encode()).reasons
    assert reason.startswith("line ") and message in reason
