"""docs/limits.md: at the specification's limits everything works, and past ours the refusal names the limit."""

import struct

import large_modules as large
import numpy as np
import pytest
from large_modules import each, module

import drivers
import nir
import vtn
from vtn.spirv.generated import op
from vtn.spirv.generated.enums import Capability
from vtn.spirv.words import MAX_MODULE_BYTES


def with_bound(words, bound):
    return words[:12] + struct.pack("<I", bound) + words[16:]


def members(count):
    declarations = f"%S = OpTypeStruct {'%uint ' * count}\n%P = OpTypePointer Workgroup %S\n"
    declarations += f"%g = OpVariable %P Workgroup\n%null = OpConstantNull %S\n%last = OpConstant %uint {count - 1}"
    return module("OpStore %g %null", declarations=declarations)


def parameters(count):
    function = "%f = OpFunction %void None %F\n" + each(count, "%p{i} = OpFunctionParameter %uint")
    function += "%l = OpLabel\nOpReturn\nOpFunctionEnd"
    body = f"%r = OpFunctionCall %void %f {'%in ' * count}"
    return module(body, declarations=f"%F = OpTypeFunction %void {'%uint ' * count}", functions=function)


def with_array(length, body, declarations="", functions=""):
    array = f"""%length = OpConstant %uint {length}
        %A = OpTypeArray %uint %length
        %P = OpTypePointer Workgroup %A
        %g = OpVariable %P Workgroup
        %null = OpConstantNull %A
    """
    return module(body, declarations=array + declarations, functions=functions)


AT_THE_LIMIT = {
    "control flow": lambda: large.depth(1023),
    "loops of a kernel": lambda: large.kernel_depth(1023),
    "calls": lambda: large.call_depth(1023),
    "structs": lambda: large.type_depth(255),
    "our deepest type": lambda: large.type_depth(512),
    "cases": lambda: large.cases(16383),
    "members": lambda: members(16383),
    "parameters": lambda: parameters(255),
    "id bound": lambda: with_bound(module(), 4_194_303),
    "name": lambda: module(annotations=f'OpName %data "{"n" * 65535}"'),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AT_THE_LIMIT)
def test_at_the_limit_everything_works(name):
    words = AT_THE_LIMIT[name]()
    shader = vtn.spirv_to_nir(words)
    vtn.find_needs(words).profile()
    for step in None, "to_ssa", "optimize", "lower_explicit_io", "lower_io":
        if step:
            nir.PASSES[step](shader)
        nir.validate(shader)
        if step in (None, "lower_io"):
            text = str(shader)
            assert str(nir.parse(text)) == text


@pytest.mark.parametrize(
    ("words", "before", "after"),
    [(lambda: large.depth(1023), 1, 7), (lambda: large.cases(300), 297, (297 + 2999) * 7)],
    ids=["depth", "cases"],
)
def test_large_shaders_run(words, before, after):
    data = np.array([before], np.uint32)
    drivers.Simulator().compile(words()).dispatch(1, {0: data})
    assert data[0] == after


BY_VALUE = "%f = OpFunction %void None %F\n%p = OpFunctionParameter %A\n%l = OpLabel\nOpReturn\nOpFunctionEnd"
GROUPS = "OpDecorate %g0 Flat\n%g0 = OpDecorationGroup\n" + each(
    30, "%g{j} = OpDecorationGroup\nOpGroupDecorate %g{i} %g{j} %g{j}"
)


def long_sums():
    declarations = "%L = OpTypeVector %uint 4096\n%s0 = OpConstantNull %L"
    words = module(each(2000, "%s{j} = OpIAdd %L %s{i} %s0"), declarations=declarations)
    return words[:20] + np.uint32([2 << 16 | op.Capability, Capability.LongVectorEXT]).tobytes() + words[20:]


PAST_THE_LIMIT = {
    "larger than the limit of 256 MiB": lambda: memoryview(np.zeros(MAX_MODULE_BYTES + 4, np.uint8)),
    "the limit is 4194303": lambda: with_bound(module(), 4_194_304),
    "nested more than 512 deep": lambda: large.type_depth(513),
    "the limit is 16383": lambda: members(16384),
    "nested more than 64 deep": lambda: large.kernel_loops(100, nested=True, side_entry=True),
    "more than 1048576 vectors": lambda: with_array(2**20 + 1, "%r = OpLoad %A %g"),
    "values hold more than": lambda: with_array(2**20, each(40, "%r{i} = OpCompositeInsert %A %in %null 0")),
    "more than 65536 vectors": lambda: with_array(
        65537, "%r = OpFunctionCall %void %f %null", "%F = OpTypeFunction %void %A", BY_VALUE
    ),
    "more than 4194304 instructions": lambda: with_array(2**20, each(9, "OpStore %g %null")),
    "more than 4194304 decorations": lambda: module(annotations=GROUPS),
    "more than 524288 components": long_sums,
    "inlining would make": lambda: large.call_depth(64, calls=2),
}
WORK_UP_TO_IT = (
    "values hold more than",
    "more than 4194304 instructions",
    "more than 4194304 decorations",
    "more than 524288 components",
)


@pytest.mark.parametrize("said", PAST_THE_LIMIT)
def test_past_the_limit_the_refusal_names_it(said):
    if said in WORK_UP_TO_IT and not vtn.COMPILED:
        pytest.skip("takes too long when interpreted")
    with pytest.raises((vtn.NotTranslatable, vtn.InputError, nir.LimitError), match=said):
        nir.to_ssa(vtn.spirv_to_nir(PAST_THE_LIMIT[said]()))


def test_empty_members_cannot_multiply_the_work():
    types = f"%E = OpTypeStruct\n%S0 = OpTypeStruct %uint {'%E ' * 16000}\n"
    types += each(16, "%S{j} = OpTypeStruct %S{i} %S{i}") + "%null = OpConstantNull %S16\n"
    types += "%P = OpTypePointer Private %S8\n%g = OpVariable %P Private\n%h = OpVariable %P Private"
    body = "%r = OpCompositeExtract %S15 %null 0\n" + "OpCopyMemory %g %h\n" * 3000
    shader = vtn.spirv_to_nir(module(body, declarations=types))
    with pytest.raises(nir.LimitError, match="more than 4194304 instructions"):
        nir.to_ssa(shader)


def test_the_simulator_refuses_more_memory_than_its_limit():
    body = "%at = OpAccessChain %shared %g %in\nOpStore %at %in"
    words = with_array(2**29, body, "%shared = OpTypePointer Workgroup %uint")
    with pytest.raises(drivers.Error, match="limit is 536,870,912"):
        drivers.Simulator().compile(words).dispatch(1, {0: np.zeros(1, np.uint32)})


def test_a_chain_of_branches_that_rules_decide_goes_in_one_round():
    shader, rounds = vtn.spirv_to_nir(large.decided_branches(300)), []
    nir.optimize(shader, [lambda _: bool(rounds.append(None))])
    assert "if " not in str(shader)
    assert len(rounds) <= 3
