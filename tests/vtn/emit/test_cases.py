"""Runs each file under cases/: GLSL or SPIR-V assembly, with comment lines that say what its way back must hold.

    check: text       in the disassembly, after the last check; also check-not and count, as in tests/checks.py
    error: text       the way back is refused, with this in the message
    passes: a b       the passes that run first, and not both none and `to_ssa optimize`
    target: spv1.0    instead of spv1.3

The output must be valid, need no more than the input and have its interface. Text and pickles must give the same.
"""

import pickle
import re
from pathlib import Path

import pytest

import nir
import vtn
from vtn.glslang import compile_source

from ..extensions.test_cases import DIRECTIVE, STAGES

CASES = sorted(Path(__file__).with_name("cases").iterdir())


def module_of(path, target, tool):
    if path.suffix == ".spvasm":
        return vtn.assemble(path.read_text())
    tool("glslang")
    return compile_source("#version 460\n#line 1\n" + path.read_text(), STAGES[path.suffix[1:]], target=target)


def bindings_and_locations(module):
    interface = vtn.spirv_to_nir(module).interface
    places = [
        [(each.name, each.location, str(each.type)) for each in side] for side in (interface.inputs, interface.outputs)
    ]
    return places, sorted(re.findall(r" (?:Binding|DescriptorSet) \d+", vtn.disassemble(module)))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_case(path, tool, complaint, check_text):
    directives = DIRECTIVE.findall(path.read_text())
    settings = {kind: text for kind, _, text in directives}
    assert settings.keys() <= {"check", "check-not", "count", "error", "passes", "target"}
    original = module_of(path, settings.get("target", "spv1.3"), tool)
    for passes in [settings["passes"]] if "passes" in settings else ["", "to_ssa optimize"]:
        shader = vtn.spirv_to_nir(original)
        for name in passes.split():
            nir.PASSES[name](shader)
        text = nir.to_text(shader, locations=True)
        for form in shader, nir.parse(text), pickle.loads(pickle.dumps(shader)):
            if "error" in settings:
                with pytest.raises(vtn.EmitError, match=settings["error"]):
                    vtn.nir_to_spirv(form)
                continue
            module = vtn.nir_to_spirv(form)
            check_text(vtn.disassemble(module), directives)
            assert not complaint(module)
            assert (module[4:8], vtn.entry_points(module)) == (original[4:8], vtn.entry_points(original))
            assert set(vtn.find_needs(module).features) <= set(vtn.find_needs(original).features)
            assert bindings_and_locations(module) == bindings_and_locations(original)
        assert nir.to_text(shader, locations=True) == text


SPECIALISED = """#version 460
layout(constant_id = 3) const uint width = 8;
layout(constant_id = 4) const uint height = 2;
layout(binding = 0) buffer B { uint area; };
void main() { area = width * height; }
"""


def optimised(shader):
    nir.to_ssa(shader)
    nir.optimize(shader)
    return shader


def test_specialisation_constants_are_given_or_frozen(tool):
    tool("glslang")
    module = compile_source(SPECIALISED, "compute")
    partly = vtn.spirv_to_nir(module, spec_constants={3: 5})
    with pytest.raises(vtn.EmitError, match=r"default value of height,.*--freeze-spec-const"):
        vtn.nir_to_spirv(partly)
    frozen = vtn.disassemble(vtn.nir_to_spirv(optimised(partly), freeze_spec_constants=True))
    given = vtn.disassemble(vtn.nir_to_spirv(optimised(vtn.spirv_to_nir(module, spec_constants={3: 5, 4: 7}))))
    assert re.search(r"OpConstant %\d+ 10\n", frozen) and re.search(r"OpConstant %\d+ 35\n", given)
    assert "Spec" not in frozen + given


def test_only_a_shader_is_taken():
    with pytest.raises(TypeError, match=r"takes a nir\.Shader, not bytes"):
        vtn.nir_to_spirv(b"")
    with pytest.raises(vtn.EmitError):
        vtn.nir_to_spirv(nir.Shader())
