"""Our NIR beside Mesa's, both in SSA form, for the shaders of other tests.

The two spell arithmetic and control flow differently. What a driver must find in both is compared: the stage, the
workgroup's size, the intrinsics, the texture instructions, the descriptors, and the slots of inputs and outputs.
"""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import pytest
from mesa import Mesa

import caps
import nir
import vtn
from vtn.glslang import compile_source

from ..vtn.semantics import runner

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("toolchain")]

TESTS = Path(__file__).parents[1]
LEFT_OUT = {
    "nv.mesh",  # Mesa 26.2.3 prints no declaration of its gl_Position.
    "products.comp",  # It makes no barrier for the store with MakePointerAvailable.
}
PLUMBING = {"@load_deref", "@store_deref", "@copy_deref", "@load_param"}

library = cache(Mesa)


def facts(text):
    found = set(re.findall(r"^(?:shader|workgroup_size): .*", text, re.M))
    found |= set(re.findall(r"(?:^ *|= )(@\w+)", text, re.M)) - PLUMBING
    found |= set(re.findall(r"desc_set=\d+, binding=\d+, desc_type=\w+|atomic_op=\w+|reduction_op=\w+", text))
    for op, sources in re.findall(r"= \((?:float|u?int|bool)\d+\)(\w+) (.*)", text):
        roles = set(re.findall(r"\(([a-z]\w*)\)", sources)) - {"true", "false", "inf", "nan"}
        found.add(" ".join([op, *sorted(roles)]))
    used = set(re.findall(r"deref_var &(\S+)", text))
    slots = re.findall(r"^decl_var .*?\b(shader_in|shader_out|system) .* (\S+) \(([A-Z]\w+)", text, re.M)
    return found | {f"{mode} {slot}" for mode, name, slot in slots if name in used}


def text_from_mesa(module, name, stage):
    shader = library().translate(module, name, caps.STAGES.index(stage))
    if not shader:
        return None
    library().to_ssa(shader)
    return library().text(shader)


def compare(module):
    name, stage = vtn.entry_points(module)[0]
    ours = vtn.spirv_to_nir(module, entry_point=name, stage=stage)
    nir.to_ssa(ours)
    library()  # A child does the work, since Mesa may crash. It inherits the library.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        theirs = child.submit(text_from_mesa, module, name, stage).result()
    if theirs is None:
        pytest.skip("Mesa refuses the module")
    assert facts(str(ours)) == facts(theirs)


def test_mesa_takes_the_example():
    """Were it to refuse everything, the other tests would only skip."""
    text = text_from_mesa(vtn.read_module(TESTS.parent / "examples/scale.spvasm"), "main", "compute")
    assert "desc_set=0, binding=0, desc_type=SSBO" in facts(text)


def each(pattern):
    paths = [path for path in sorted(TESTS.glob(pattern)) if path.name not in LEFT_OUT]
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@pytest.mark.filterwarnings("ignore::vtn.SpirvWarning")
@each("caps/cases/*")
def test_the_shaders_of_every_stage(path, tool):
    tool("glslang")
    compare(vtn.read_module(path, lines=False))


@each("drivers/sim/shaders/*.comp")
def test_the_whole_compute_shaders(path, tool):
    tool("glslang")
    compare(compile_source("#version 460\n" + path.read_text(), "compute", target="spv1.5"))


@each("vtn/semantics/cases/*/*")
def test_the_cases_that_lavapipe_runs(path):
    runs = [run for run in runner.runs_of(path) if run.outputs and run.is_portable() and not run.arguments]
    if not runs:
        pytest.skip("no run is for lavapipe")
    for run in runs:
        compare(run.module())
