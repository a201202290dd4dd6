"""Each entry of the grammar is handled or declined, never both, and a user who meets a declined one is told why."""

import pytest

import caps
import vtn
import vtn.translate
from caps.features import OWNERS
from vtn.core import dispatch as table
from vtn.flow.blocks import OUTLINED
from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.tables import builtins, declined, decorations, modes, storage

CAPABILITIES = grammar.KINDS["Capability"].by_number.values()
SOURCE = """
OpCapability Shader
%set = OpExtInstImport "{}"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%uint = OpTypeInt 32 0
{}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
{}
OpReturn
OpFunctionEnd
"""


def module(*words, in_function=False, extended_set="GLSL.std.450"):
    """With one instruction added. Operands that a refusal need not read are left out."""
    opcode, *operands = words
    added = " ".join(word if isinstance(word, str) else f"!{word}" for word in (opcode | len(words) << 16, *operands))
    return vtn.assemble(SOURCE.format(extended_set, *(("", added) if in_function else (added, ""))))


def handled_by(handlers):
    table.load_late_handlers()
    return set(handlers.handled)


def extended(handlers):
    def use(number):
        return module(op.ExtInst, "%uint", "%new", "%set", number, in_function=True, extended_set=handlers.name)

    return grammar.extended_set(handlers.name), handled_by(handlers), use


# The grammar's entries, the numbers that we handle, and a module that uses a number.
TABLES = {
    "opcodes": (grammar.INSTRUCTIONS, handled_by(table.CORE) | set(OUTLINED), module),
    "modes": (grammar.KINDS["ExecutionMode"], modes.ROWS_OF_MODE, lambda n: module(op.ExecutionMode, "%main", n)),
    "decorations": (grammar.KINDS["Decoration"], decorations.DECORATIONS, lambda n: module(op.Decorate, "%new", n)),
    "storage": (
        grammar.KINDS["StorageClass"],
        storage.STORAGE_CLASSES,
        lambda n: module(op.TypePointer, "%new", n, "%uint"),
    ),
    "built-ins": (grammar.KINDS["BuiltIn"], builtins.BUILT_INS | builtins.HEAPS, None),
    **{each.name: extended(each) for each in table.EXTENDED if not each.optional},
}


@pytest.mark.parametrize("name", TABLES)
def test_each_entry_is_handled_or_refused_with_its_reason(name):
    entries, handled, use = TABLES[name]
    for number, entry in entries.by_number.items():
        reason = declined.reason(entry)
        assert (number in handled) != bool(reason), entry.name
        if reason:
            with pytest.raises(vtn.NotTranslatable) as raised:
                vtn.spirv_to_nir(use(number))
            assert entry.name in raised.value.message and reason in raised.value.message


@pytest.mark.parametrize("name", grammar.EXTENDED_SETS)
def test_each_extended_set_is_imported_or_refused_with_its_reason(name):
    words = module(op.Nop, extended_set=name + "100" * name.endswith("."))
    if reason := declined.name_reason(name):
        with pytest.raises(vtn.NotTranslatable, match=reason):
            vtn.spirv_to_nir(words)
    else:
        assert vtn.spirv_to_nir(words).stage == "compute"


def test_each_reason_is_given_for_something():
    assert {declined.capability_reason(entry.name) for entry in CAPABILITIES} == {None, *declined.CAPABILITIES.values()}


def test_a_profile_refuses_each_capability_that_it_lacks_and_takes_it_with_its_feature():
    bare = caps.load_caps({"name": "bare"})
    for entry in CAPABILITIES:
        words = module(op.Capability, entry.number)
        if not bare.allows(("capability", entry.number)):
            with pytest.raises(vtn.UnsupportedFeature, match=entry.name):
                vtn.spirv_to_nir(words, bare)
        for feature in OWNERS.get(entry.number, ()):
            assert vtn.spirv_to_nir(words, caps.load_caps({"name": "one", "features": {feature: True}}))
