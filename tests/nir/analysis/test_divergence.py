"""Divergence, on text whose values say what they are: just those whose names start with `d` are divergent."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import nir

HEAD = """decl_var shader_temp uint[4] same
decl_var shader_temp uint[4] apart
impl main {
    block start:
    %d = @load_subgroup_invocation
    %u = @load_subgroup_size
    %one = load_const (1)
    %dc = ult %d, %u
    %uc = ult %one, %u
"""
COUNTER = """loop {{
        %{0}i = phi start: %one, back: %{0}next
        %{0}next = iadd %{0}i, %one
        %fixed = ineg %u
"""
CASES = {
    "subgroup operations": """%first = @read_first_invocation (%d)
        %sum = @reduce (%d) (reduction_op=iadd)
        %dcluster = @reduce (%d) (reduction_op=iadd, cluster_size=4)
        %dscan = @inclusive_scan (%u) (reduction_op=iadd)
        %most = @inclusive_scan (%u) (reduction_op=umax)
        %picked = @shuffle (%d, %u)
        %dpicked = @shuffle (%d, %d)
        32 %loaded = @load_shared (%u)
        %dticket = @shared_atomic (%u, %one)""",
    "ifs": """if %dc {
            block a:
        } else {
            block b:
        }
        %dphi = phi a: %one, b: %u
        %alike = phi a: %u, b: %u
        if %uc {
            block c:
        } else {
            block e:
        }
        %phi = phi c: %one, e: %u""",
    "a divergent break": COUNTER.format("")
    + """%ddone = ult %d, %i
        if %ddone {
            block out:
            break
        }
        block back:
    }
    %dlast = phi out: %i
    %dused = ineg %next
    %invariant = ineg %fixed""",
    "a uniform break after a divergent continue": COUNTER.format("").replace("back:", "skip: %next, back:")
    + """if %dc {
            block skip:
            continue
        }
        if %uc {
            break
        }
        block back:
    }
    %dused = ineg %i""",
    "a divergent continue with a value of its own": COUNTER.format("d").replace("back:", "skip: %u, back:")
    + """if %dc {
            block skip:
            continue
        }
        block back:
    }""",
    "variables": """%s = deref_var &same
        %s1 = deref_array &(*%s)[%u]
        %a = deref_var &apart
        %a1 = deref_array &(*%a)[%u]
        @store_deref (%s1, %u)
        if %dc {
            @store_deref (%a1, %u)
        }
        %held = @load_deref (%s1)
        %dheld = @load_deref (%a1)""",
}


@pytest.mark.parametrize("case", CASES)
def test_divergence(case):
    text = HEAD + CASES[case] + "\n}"
    shader, names = nir.parse(text), re.findall(r"%(\w+) = ", text)
    values, divergence = [instr for instr in shader.instrs() if instr.bit_size], nir.divergence_analysis(shader)
    found = [name for name, value in zip(names, values, strict=True) if divergence.is_divergent(value)]
    assert found == [name for name in names if name.startswith("d")]


def test_the_causes_lead_back_to_the_origin():
    shader = nir.parse(HEAD + CASES["a divergent break"] + "\n}")
    used = list(shader.instrs())[-2]
    chain = [getattr(cause, "op", type(cause).__name__) for cause in nir.divergence_analysis(shader).causes(used)]
    assert chain == ["ineg", "Loop", "break", "If", "ult", "load_subgroup_invocation"]


def test_a_wider_scope_finds_more():
    shader = nir.parse(HEAD + "32x4 %b = @ballot (%uc)\n}")
    ballot = list(shader.instrs())[-1]
    assert [nir.divergence_analysis(shader, scope)[ballot] for scope in ("subgroup", "workgroup")] == [False, True]


@pytest.mark.slow
def test_mesa_agrees(tool, toolchain, tmp_path):
    source = Path(__file__).with_name("loops.comp")
    subprocess.run([tool("glslang"), "-V", "--target-env", "vulkan1.1", source, "-o", tmp_path / "a.spv"], check=True)
    script = Path(__file__).parents[3] / "benchmarks/divergence.py"
    report = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True, check=True).stdout
    counts = {what: int(count) for count, what in re.findall(r"(\d+)  (.*)", report)}
    assert counts["values that agree"] == counts["values"] > 50, report


def test_a_value_of_another_shader_is_not_taken_for_uniform():
    shader = nir.parse("impl main { %lane = @load_subgroup_invocation }")
    with pytest.raises(nir.StaleError, match="another shader"):
        nir.divergence_analysis(shader).is_divergent(next(shader.clone().instrs()))
