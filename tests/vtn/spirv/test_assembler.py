import random
import re
import struct
import subprocess
from pathlib import Path

import pytest

from vtn.errors import AssemblyError
from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.text.assembler import assemble
from vtn.spirv.text.disassembler import disassemble
from vtn.spirv.words import unpack

SYNTAX = (Path(__file__).parent / "files/syntax.spvasm").read_text()


def spirv_as(tool, text):
    """The module from its id bound on, or None if it is refused. The version and generator are each tool's own."""
    command = [tool("spirv-as"), "--target-env", "spv1.6", "-o", "-", "-"]
    result = subprocess.run(command, input=text.encode(), capture_output=True)
    return None if result.returncode else result.stdout[12:]


def constant(declaration, literal):
    return list(unpack(assemble(f"%t = OpType{declaration} %c = OpConstant %t {literal}")))[5:]


def test_words_of_a_small_module():
    words = unpack(assemble('OpName %b "abcd"\n%a = OpTypeInt 32 1\n%b = OpConstant %a -2', "1.3"))
    assert list(words[:5]) == [0x07230203, 0x00010300, 0, 3, 0]
    assert list(words[5:9]) == [4 << 16 | op.Name, 1, 0x64636261, 0]
    assert list(words[9:]) == [4 << 16 | op.TypeInt, 2, 32, 1, 4 << 16 | op.Constant, 2, 1, 0xFFFFFFFE]


def test_every_kind_of_operand_matches_spirv_as(tool):
    assert assemble(SYNTAX)[12:] == spirv_as(tool, SYNTAX)


def test_random_floats_match_spirv_as(tool):
    rng = random.Random(1)
    lines = []
    for width, decades, binades in ((16, 4, 30), (32, 37, 160), (64, 300, 1100)):
        lines.append(f"%f{width} = OpTypeFloat {width}")
        for index in range(300):
            decimal = f"{rng.uniform(-6, 6):.{rng.randrange(20)}f}e{rng.randint(-decades - 6, decades)}"
            fraction = rng.getrandbits(rng.randint(1, 60))
            hexadecimal = f"0x1.{fraction:x}p{rng.randint(-binades, binades * 4 // 9):+}"
            lines.append(f"%d{width}_{index} = OpConstant %f{width} {decimal}")
            lines.append(f"%h{width}_{index} = OpConstant %f{width} {hexadecimal}")
    text = "\n".join(lines)
    assert assemble(text)[12:] == spirv_as(tool, text)


@pytest.mark.slow
def test_corpus_matches_spirv_as_and_round_trips(tool, shared):
    paths = sorted(shared.glob("corpus/spvasm/*/*.spvasm"))
    assert len(paths) > 1000
    for path in paths:
        text = path.read_text()
        module = assemble(text)
        assert module[12:] == spirv_as(tool, text), path
        assert assemble(disassemble(module), preserve_ids=True) == module, path


@pytest.mark.parametrize(
    ("declaration", "literal", "words"),
    [
        ("Int 32 0", "010", [8]),
        ("Int 16 1", "-1", [0xFFFFFFFF]),
        ("Int 16 1", "0x8000", [0xFFFF8000]),
        ("Int 64 0", "0x100000002", [2, 1]),
        ("Float 32", "1.5", [0x3FC00000]),
        ("Float 32", "-0", [0x80000000]),
        ("Float 32", "0x1p+128", [0x7F800000]),
        ("Float 32", "1.00000005960464477539062500001", [0x3F800001]),  # a double would round it down to a tie
        ("Float 64", "0.1", list(struct.unpack("<2I", struct.pack("<d", 0.1)))),
        ("Float 16", "65504", [0x7BFF]),
        ("Float 16 BFloat16KHR", "1.5", [0x3FC0]),
        ("Float 8 Float8E4M3EXT", "448", [0x7E]),
    ],
)
def test_literals(declaration, literal, words):
    assert constant(declaration, literal)[-len(words) :] == words


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("OpCapability Shader", (1, 0)),
        ("; SPIR-V\n; Version: 1.5\nOpCapability Shader", (1, 5)),
        ("OpCapability GroupNonUniform", (1, 3)),
        ("%p = OpTypePointer StorageBuffer %t", (1, 3)),
        ('OpExtension "SPV_KHR_storage_buffer_storage_class" %p = OpTypePointer StorageBuffer %t', (1, 0)),
        ('OpEntryPoint GLCompute %main "main" %v  %v = OpVariable %p Private', (1, 4)),
        ("%b = OpCopyLogical %t %a", (1, 4)),
        ('%n = OpExtInstImport "NonSemantic.DebugPrintf"', (1, 6)),
    ],
)
def test_version_is_the_stated_one_or_the_lowest_possible(text, version):
    module = assemble(text)
    assert (module[6], module[5]) == version


def test_ids_can_be_preserved():
    words = unpack(assemble("%a = OpTypeVoid %1 = OpTypeBool %40 = OpTypeSampler", preserve_ids=True))
    assert (words[3], words[6], words[8], words[10]) == (41, 2, 1, 40)


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("OpNop\nOpCapabilty Shader", 2, 1, "did you mean OpCapability?"),
        ("OpCapability shader", 1, 14, "did you mean Shader?"),
        ("OpNop\n  %a = OpTypeInt 32\n%b = OpTypeVoid", 2, 3, "OpTypeInt has too few operands"),
        ("%a = OpIAdd %t %x\n%b = OpTypeVoid", 1, 1, "OpIAdd has too few operands"),
        ("%a = OpTypeBool 1", 1, 17, "too many operands"),
        ("OpTypeVoid", 1, 1, "needs a result id"),
        ("%a = OpReturn", 1, 1, "has no result id"),
        ("%a=OpTypeVoid", 1, 1, "'=' needs a space"),
        ('OpName %a "abc', 1, 11, "never closed"),
        ('OpName %a "abc\\"', 1, 11, "never closed"),
        ("OpName %a abc", 1, 11, "a string in double quotes"),
        ("%é = OpTypeVoid", 1, 1, "expected an id"),
        ("%t = OpTypeInt 8 0 %c = OpConstant %t 256", 1, 39, "does not fit an 8-bit unsigned integer"),
        ("%t = OpTypeFloat 32 %c = OpConstant %t 1e39", 1, 40, "does not fit a 32-bit float"),
        ("%c = OpConstant %t 1", 1, 20, "declared above"),
        ("%x = OpExtInst %t %set Sin %y", 1, 19, "OpExtInstImport"),
        pytest.param("%s = OpTypeStruct" + " %a" * 65534, 1, 1, "SPIR-V allows 65535", id="long instruction"),
    ],
)
def test_errors_give_the_place_and_the_cause(text, line, column, message):
    with pytest.raises(AssemblyError) as caught:
        assemble(text)
    assert (caught.value.location.line, caught.value.location.column) == (line, column)
    assert message in caught.value.message


def test_disassembly_matches_spirv_dis(tool):
    # spirv-dis refuses what does not fit the grammar, and leaves out a decoration's float.
    module = assemble(re.sub(r".*(OpUnknown|OpStore|FPMaxError).*", "", SYNTAX), "1.6")
    command = [tool("spirv-dis"), "--raw-id", "--no-header", "-"]
    expected = subprocess.run(command, input=module, capture_output=True, check=True).stdout.decode()
    assert disassemble(module).split("\n", 5)[5] == expected


def test_every_enumerant_and_opcode_round_trips():
    """Whatever follows an opcode, the text gives the same words back, by the grammar or as numbers."""
    rng = random.Random(2)
    words = [0x07230203, 0x00010600, 0, 0, 0]
    for opcode in grammar.INSTRUCTIONS.by_number:
        for count in range(8):
            words += [(count + 1) << 16 | opcode, *(rng.choice((1, 1, 2, 3, 4, 32)) for _ in range(count))]
    for decoration in grammar.KINDS["Decoration"].by_number:
        words += [3 << 16 | op.Decorate, 1, decoration, 4 << 16 | op.Decorate, 1, decoration, 1]
    assert list(unpack(assemble(disassemble(words), preserve_ids=True))[5:]) == words[5:]
