"""The text that Mesa prints. Real dumps come from lavapipe's library, and must run as our own translation does."""

import random
import re
import subprocess
from pathlib import Path

import mesa as mesa_library
import numpy as np
import pytest

import drivers
import nir
import vtn
from drivers.resources import Bindings
from drivers.sim.raster.stage import Inputs
from nir.enums import Stage
from vtn.cli.translate import main as spirv2nir

SOURCES = Path(__file__).parent / "text"
HEADER = "shader: MESA_SHADER_COMPUTE\nsource_blake3: {0x1}\nname: \nworkgroup_size: 1, 1, 1\nnum_ssbos: 1\n"


@pytest.fixture(scope="module")
def dumps(toolchain, tool):
    """By a source's name and whether it is stripped of names: its module, and Mesa's text before and after to_ssa."""
    tool("glslang")
    mesa, made = mesa_library.Mesa(), {}
    for name, stage in ("mesa.comp", Stage.compute), ("mesa.frag", Stage.fragment):
        module = vtn.read_module(SOURCES / name, lines=False)
        strip = [tool("spirv-opt"), "--strip-debug", "-", "-o", "-"]
        for stripped, words in (False, module), (True, subprocess.check_output(strip, input=module)):
            shader = mesa.translate(words, "main", stage)
            texts = [mesa.text(shader)]
            mesa.to_ssa(shader)
            made[name, stripped] = words, [*texts, mesa.text(shader)]
            mesa.free(shader)
    return made


def run_compute(shader):
    table, out = np.random.default_rng(0).random(64, np.float32), np.zeros(48, np.float32)
    drivers.Simulator().load(shader).dispatch(1, {(1, 0): table, (2, 0): out}, push_constants=np.uint32([0, 3]))
    return out


def run_fragment(shader):
    rng, bindings = np.random.default_rng(0), Bindings()
    for number in (1, 2):
        image = drivers.Image("R32G32B32A32_SFLOAT", 2, 2, layers=4)
        image.write(rng.random((4, 2, 2, 4), np.float32).reshape(image.read().shape))
        bindings.descriptors[number, 0] = [drivers.SampledImage(image, drivers.Sampler())]
    values = {(0, 0): rng.random(4, np.float32), (0, 1): rng.random(4, np.float32), (1, 0): np.int32([0, 1, 2, 3])}
    outputs = drivers.Simulator().load_stage(shader).run(Inputs(4, values), bindings).values
    return np.array([outputs[slot, component] for slot in (0, "Index1") for component in range(4)])


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize(("name", "run"), [("mesa.comp", run_compute), ("mesa.frag", run_fragment)])
def test_a_dump_runs_as_our_translation_does(dumps, name, run, stripped):
    words, texts = dumps[name, stripped]
    ours = vtn.spirv_to_nir(words)
    expected = run(ours)
    assert np.count_nonzero(expected) >= 20
    for text in texts:
        theirs = nir.parse(text, like=ours)
        np.testing.assert_allclose(run(theirs), expected, rtol=1e-5)
        assert [each[1:4] for each in theirs.interface.descriptors] == [
            each[1:4] for each in ours.interface.descriptors
        ]


def test_what_mesa_prints_stands(dumps):
    words, (_, text) = dumps["mesa.comp", False]
    ours = vtn.spirv_to_nir(words)
    assert not np.allclose(run_compute(nir.parse(text.replace("fadd", "fsub"), like=ours)), run_compute(ours))


def test_what_is_missing_is_named(dumps):
    (compute, (text, _)), (fragment, (fragment_text, _)) = dumps["mesa.comp", False], dumps["mesa.frag", False]
    with pytest.raises(nir.ParseError, match=r"does not print the layout of Table; give like=") as caught:
        nir.parse(text)
    assert "deref_cast (Table" in text.split("\n")[caught.value.line - 1]
    with pytest.raises(nir.ParseError, match=r"does not print the (descriptor set|layout) of"):
        nir.parse(fragment_text)
    with pytest.raises(nir.ParseError, match="of another stage"):
        nir.parse(text, like=vtn.spirv_to_nir(fragment))
    with pytest.raises(nir.ParseError, match="like= does not settle it"):
        nir.parse(text.replace("->turn", "->twist"), like=vtn.spirv_to_nir(compute))


def test_the_command(dumps, tmp_path, capsys):
    (tmp_path / "dump").write_text("nir_opt_dce\n" + dumps["mesa.comp", False][1][1])
    assert spirv2nir([str(tmp_path / "dump")]) == 1
    assert "give --like" in capsys.readouterr().err
    assert spirv2nir([str(tmp_path / "dump"), "--like", str(SOURCES / "mesa.comp")]) == 0
    assert "(offset=32)" in capsys.readouterr().out


def body(*lines):
    lines = ["decl_function main () (entrypoint)", "impl main {", "32 %0 = @load_subgroup_invocation", *lines]
    return "\n    ".join(lines) + "\n}\n"


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("div 32 %1 = iadd.nsw %0, %0", "%1 = iadd %0, %0"),
        ("con 32x2 %k = load_const (0x1, 0x7fc00000) = (0.000000, nan)\n32 %s = iadd %0, %k (0.0, nan).y", None),
        (
            "32 %1 = @load_ubo (%0, %0) (access=reorderable|readonly, align_mul=16, range_base=0, range=-1)",
            "32 %1 = @load_ubo (%0, %0) (access=readonly, align_mul=16, range=0xffffffff)",
        ),
        (
            "32 %1 = @load_shared (%0) (base=12, access=none, align_mul=4, align_offset=0, offset_shift=2)",
            "%a = load_const (2)\n%b = ishl %0, %a\n%c = load_const (12)\n%d = iadd %b, %c\n"
            "32 %1 = @load_shared (%d) (align_mul=4)",
        ),
        (
            "@store_output (%0, %0) (base=7, range=1, wrmask=x, component=2, src_type=float32,"
            " io location=VARYING_SLOT_VAR3 slots=2 mediump, xfb())",
            "@store_output (%0, %0) (slot=VARYING_SLOT_VAR, location=3, component=2, range=2, src_type=float32)",
        ),
        (
            "@store_output (%0, %0) (wrmask=x, src_type=float32, io location=VARYING_SLOT_PATCH7 slots=1)",
            "@store_output (%0, %0) (slot=VARYING_SLOT_VAR, location=39, range=1, src_type=float32)",
        ),
        (
            "@barrier (execution_scope=NONE, memory_scope=DEVICE, mem_semantics=NONE|VISIBLE, mem_modes=0)",
            "@barrier (memory_scope=DEVICE, mem_semantics=VISIBLE)",
        ),
        ("32 %1 = @ddx (%0) (exact, preserve:sz,inf)", "%1 = @ddx (%0) // exact, preserve:sz,inf"),
    ],
)
def test_spellings(theirs, ours):
    ours = ours or "%k = load_const (1, 0x7fc00000)\n%s = iadd %0, %k.y"
    assert str(nir.parse(HEADER + body(theirs))) == str(nir.parse(body(ours)))


def test_a_copy_with_wildcards_copies_each_element():
    theirs = body(
        "decl_var  INTERP_MODE_NONE none uint[2][3] a",
        "decl_var  INTERP_MODE_NONE none uint[2] b",
        "32 %1 = deref_var &a (function_temp uint[2][3])",
        "32 %2 = deref_array &(*%1)[*] (function_temp uint[3])  // &a[*]",
        "32 %3 = deref_array &(*%2)[%0] (function_temp uint)  // &a[*][%0]",
        "32 %4 = deref_var &b (function_temp uint[2])",
        "32 %5 = deref_array &(*%4)[*] (function_temp uint)  // &b[*]",
        "@copy_deref (%5, %3) (dst_access=none, src_access=none)",
    )
    shader = nir.parse(HEADER + theirs)
    copies = [[str(src).partition("// ")[2] for src in i.operands] for i in shader.instrs() if i.op == "copy_deref"]
    assert copies == [["&b[0]", "&a[0][%2]"], ["&b[1]", "&a[1][%2]"]]


def test_booleans_are_wide_where_no_value_has_one_bit():
    shaders = [nir.parse(HEADER + body(f"{bits} %1 = @elect")) for bits in (1, 32)]
    assert [shader.info["wide_booleans"] for shader in shaders] == [False, True]


def test_a_part_of_a_dump_needs_no_header():
    text = "shader: vertex\ndecl_var shader_out INTERP_MODE_NONE none float[1] c (VARYING_SLOT_CLIP_DIST0.x) compact\n"
    assert nir.parse(text + body()).variables[0].flags == {"compact"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (body("32 %1 = @printf (%0) (fmt_idx=1)"), "the format of a printf"),
        (body("32 %1 = @load_shared (%0) (stride=4)"), "no index stride"),
        (body("32 %1 = @load_ring_amd"), "no intrinsic '@load_ring_amd'"),
        (body("call (null) ") + "decl_function (null) ()\nimpl (null) {\n}\n" * 2, "which of 2 functions"),
        (
            body(
                "decl_var  INTERP_MODE_NONE none float f = { 0.100000 }", "32 %1 = deref_var &f (function_temp float)"
            ),
            "0.1",
        ),
    ],
)
def test_nothing_is_guessed(text, message):
    with pytest.raises(nir.ParseError, match=message):
        nir.parse(HEADER + text)


def mutate(rng, text):
    lines = text.split("\n")
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(lines)), rng.choice(lines)
        parts = re.findall(r"\w+|\W", lines[at]) or [""]
        parts[rng.randrange(len(parts))] = rng.choice(["", "9" * 5000, "\udc80", *re.findall(r"\w+|\W", other)])
        lines[at] = rng.choice(["".join(parts)] * 4 + ["", other])
    return "\n".join(lines)


def test_mutants_parse_or_are_refused(dumps):
    rng, refused = random.Random(0), 0
    for words, texts in dumps.values():
        ours = vtn.spirv_to_nir(words)
        for _ in range(25):
            try:
                nir.validate(nir.parse(mutate(rng, rng.choice(texts)), like=ours))
            except nir.ParseError:
                refused += 1
    assert 20 < refused < 100
