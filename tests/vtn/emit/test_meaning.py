"""The translator's own cases, whose results are known, give the same after the way back to SPIR-V."""

from pathlib import Path

import pytest

import drivers
import nir
import vtn

from ..extensions.test_cases import CASES, Case
from ..semantics import runner

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

# These have no way back, and the error says so.
REFUSED = {
    "amd.comp": "cube_amd",
    "atomic_counters.comp": "@atomic_counter_",
    "constant_data.spvasm": "@freeze",
    "cooperative_vector_arithmetic.comp": "@load_deref",
    "cooperative_vector_integers.comp": "@cvec_mul",
    "cooperative_vector_training.comp": "@cvec_outer",
    "cooperative_vectors.comp": "@cvec_muladd",
    "extensions_without_capabilities.spvasm": "cube_amd",
    "footprint.frag": "@texture_footprint_nv",
    "matrix_vendors.comp": "@cmat_from_array_qcom",
    "mixed_dot_products.comp": "f16dot2_fadd",
    "work_graphs.spvasm": "work graph",
}


def written(shader):
    """As translated, and then optimised."""
    yield vtn.nir_to_spirv(shader, freeze_spec_constants=True)
    nir.to_ssa(shader)
    nir.optimize(shader)
    yield vtn.nir_to_spirv(shader, freeze_spec_constants=True)


@runner.each_case(Path(runner.__file__).with_name("cases"), holding="; output:")
def test_semantics(path, vulkan, complaint):
    simulator = drivers.Simulator()
    for run in runner.runs_of(path):
        if not run.outputs or run.passes or complaint(run.module()):
            continue
        shader = run.translate()
        for module in written(shader):
            assert not complaint(module), vtn.disassemble(module)
            again = runner.simulated(simulator, vtn.spirv_to_nir(module))
            runner.check_outputs(run, simulator, again, shader.stage, "translated again")
            if not run.all("no-device") and "caps" not in run.arguments:
                stages = {"vertex": runner.COVER, shader.stage: module}
                program = vulkan.compile(module) if shader.stage == "compute" else vulkan.compile_graphics(**stages)
                runner.check_outputs(run, vulkan, program, shader.stage, "on the device")


@pytest.mark.parametrize("path", [path for path in CASES if "kernel" not in path.name], ids=lambda path: path.name)
def test_extensions(path, tool, complaint):
    tool("glslang")
    case = Case(path)
    shaders = {stage: vtn.spirv_to_nir(module, case.profile) for stage, module in case.modules.items()}
    if path.name in REFUSED:
        with pytest.raises(vtn.EmitError, match=REFUSED[path.name]):
            [list(written(shader)) for shader in shaders.values()]
        return
    originals = case.modules
    for modules in zip(*map(written, shaders.values()), strict=True):
        case.modules = dict(zip(shaders, modules, strict=True))
        for stage, module in case.modules.items():
            assert not complaint(module) or complaint(originals[stage]), complaint(module)
            if "Groups" not in case.declared:  # Vulkan has no operations across a workgroup.
                assert set(vtn.find_needs(module).features) <= set(vtn.find_needs(originals[stage]).features)
        if case.texts("expect"):
            case.run(drivers.Simulator(case.profile, subgroup_size=8, check=False))
