"""Each instruction can name the SPIR-V instruction that it came from."""

import pickle

import nir
import vtn
from vtn.spirv.grammar import opcode_name
from vtn.spirv.words import unpack

MODULE = vtn.assemble("""
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %file = OpString "a.comp"
    %void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0  %bool = OpTypeBool
    %pointer = OpTypePointer Workgroup %uint  %total = OpVariable %pointer Workgroup  %one = OpConstant %uint 1
    %main = OpFunction %void None %action
    %entry = OpLabel  %limit = OpLoad %uint %total  OpBranch %head
    %head = OpLabel  %i = OpPhi %uint %one %entry %next %body  %more = OpULessThan %bool %i %limit
    OpLoopMerge %end %body None  OpBranchConditional %more %body %end
    %body = OpLabel  OpLine %file 7 0  %next = OpIMul %uint %i %limit  OpBranch %head
    %end = OpLabel  OpStore %total %i  OpReturn
    OpFunctionEnd
""")


def opcodes(shader):
    """Each operation, with the opcode that the module has at the word of its origin."""
    words, found = unpack(MODULE), set()
    for instr in shader.instrs():
        if instr.origin:
            name = opcode_name(words[int(instr.origin.split()[1].rstrip(":"))] & 0xFFFF)
            assert name in instr.origin.split()
            found.add((instr.op, name))
    return found


def test_origins_follow_instructions_through_passes_and_pickles():
    shader = vtn.spirv_to_nir(MODULE, origins=True)
    kept = {("load_deref", "OpLoad"), ("imul", "OpIMul"), ("break", "OpBranchConditional"), ("store_deref", "OpStore")}
    assert opcodes(shader) >= {*kept, ("ult", "OpULessThan"), ("load_deref", "OpPhi"), ("store_deref", "OpPhi")}
    nir.to_ssa(shader)
    nir.optimize(shader)
    assert opcodes(shader) == opcodes(pickle.loads(pickle.dumps(shader))) >= kept
    assert next(instr for instr in shader.instrs() if instr.op == "imul").location == ("a.comp", 7, 0)


def test_origins_change_nothing_else():
    plain = vtn.spirv_to_nir(MODULE)
    assert str(plain) == str(vtn.spirv_to_nir(MODULE, origins=True)) and not opcodes(plain)
