"""Each form that a module is held in gives the same bytes, and each look-alike a message that names it."""

import array
import io
import subprocess
from pathlib import Path

import numpy as np
import pytest

from vtn.errors import Error, InputError, InvalidSpirv
from vtn.spirv.inputs.reading import read_module
from vtn.spirv.text.assembler import assemble
from vtn.spirv.text.disassembler import disassemble
from vtn.spirv.text.locator import locate
from vtn.spirv.words import MAX_MODULE_BYTES, as_module, unpack

SOURCE = Path(__file__).parent / "files/scale.comp"

# It ends in a zero word that is an operand, and so must not be taken for padding.
MODULE = assemble("""
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    %uint = OpTypeInt 32 0
    %top = OpConstant %uint 0xfffffffe
    %zero = OpConstant %uint 0
""")
WORDS = list(unpack(MODULE))
SWAPPED = np.array(WORDS, ">u4").tobytes()
TEXT = disassemble(MODULE)


def rows(items, form, width=4, prefix="", separator=","):
    cells = [format(item, form) for item in items]
    lines = [prefix + separator.join(cells[start : start + width]) for start in range(0, len(cells), width)]
    return (separator.rstrip() + "\n").join(lines)


def listing(data, offset, group, text="", width=16):
    """Rows of `width` bytes. `text` stands for the column of characters."""
    lines = [offset.format(at) + data[at : at + width].hex(" ", -group) + text for at in range(0, len(data), width)]
    return "\n".join(lines) + "\n"


C_WORDS = rows(WORDS, "#010x")
C_BYTES = rows(MODULE, "#04x", 12, "  ", ", ")
FORMS = {
    "little-endian": MODULE,
    "big-endian": SWAPPED,
    "padded by words": MODULE + bytes(64),
    "padded by bytes": MODULE + bytes(7),
    "big-endian and padded": SWAPPED + bytes(5),
    "assembly": TEXT,
    "assembly without a header": TEXT.split("\n", 5)[5],
    "assembly with CRLF": TEXT.replace("\n", "\r\n"),
    "assembly with a BOM": "\ufeff" + TEXT,
    "assembly in UTF-16": TEXT.encode("utf-16"),
    "assembly in big-endian UTF-16": ("\ufeff" + TEXT).encode("utf-16-be"),
    "assembly with a terminator": TEXT + "\0",
    "assembly with a Latin-1 comment": b"; caf\xe9\n" + TEXT.encode(),
    "glslc -mfmt=c": "{" + C_WORDS + "}\n",
    "glslc -mfmt=num": C_WORDS + "\n",
    "C with CRLF and a BOM": "\ufeffconst uint32_t a[] = {\r\n" + C_WORDS.replace("\n", "\r\n") + ",\r\n};",
    "C with suffixes": "uint32_t a[] = {" + ", ".join(f"0X{word:X}U" for word in WORDS) + "};",
    "C in decimal": "std::vector<uint32_t> a{" + rows(WORDS, "d") + "};",
    "C under its source": "/*\n#version 450\nvoid main() {}\n*/\nstatic uint32_t a[] =\n{\n" + C_WORDS + "\n};",
    "Rust": "const A: &[u32] = &[" + C_WORDS + "];",
    "xxd -i": f"unsigned char a_spv[] = {{\n{C_BYTES}\n}};\nunsigned int a_spv_len = {len(MODULE)};\n",
    "xxd -i from a pipe": C_BYTES + "\n",
    "xxd -i, big-endian": rows(SWAPPED, "#04x", 12),
    "bytes in decimal": "unsigned char a[] = {" + rows(MODULE, "d", 16) + "};",
    "xxd": listing(MODULE, "{:08x}: ", 2, "  face /*.."),
    "xxd -c 32": listing(MODULE, "{:08x}: ", 2, "  face", 32),
    "xxd -c 8": listing(MODULE, "{:08x}: ", 2, "  face", 8),
    "xxd -g 0": listing(MODULE, "{:08x}: ", 16, "  face"),
    "od -Ad -tx4": listing(SWAPPED, "{:07d} ", 4) + f"{len(MODULE):07d}\n",
    "od -Ax -tx1 -w4": listing(MODULE, "{:06x} ", 1, "", 4) + f"{len(MODULE):06x}\n",
    "xxd -p": MODULE.hex("\n", -30),
    "hexdump": listing(np.frombuffer(MODULE, "u2").byteswap().tobytes(), "{:07x} ", 2),
    "hexdump -C": listing(MODULE, "{:08x}  ", 1, "  |..#. 12|") + f"{len(MODULE):08x}\n",
    "od -tx4": listing(SWAPPED, "{:07o} ", 4) + f"{len(MODULE):07o}\n",
    "hex words": rows(WORDS, "08x", 8, separator=" "),
    "hex words without zeros": rows(WORDS, "X", 1, separator=" "),
    "hex words from %#x": " ".join(f"{word:#x}" if word else "0" for word in WORDS),
    "hex words in a log": "module:\n" + rows(WORDS, "08x", 4, "12:00:01 [vk] ", " ") + "\n12:00:02 [vk] done\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_are_told_by_content(form, tmp_path):
    data = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    assert read_module(data) == MODULE
    assert read_module(io.BytesIO(data)) == MODULE
    for name in ("a.spv", "a.spvasm", "a.comp", "a"):
        (tmp_path / name).write_bytes(data)
        assert read_module(tmp_path / name) == MODULE


@pytest.mark.parametrize(
    "words",
    [
        bytearray(MODULE),
        memoryview(SWAPPED),
        WORDS,
        tuple(WORDS),
        array.array("I", WORDS),
        np.array(WORDS, np.uint32),
        np.array(WORDS, ">u4"),
        np.array(WORDS, np.int64),
        np.frombuffer(MODULE, np.int32),
        np.frombuffer(MODULE, np.uint8),
        np.repeat(np.array(WORDS, np.uint32), 2)[::2],
    ],
    ids=lambda words: type(words).__name__,
)
def test_words_in_memory(words):
    assert as_module(words) == MODULE


def test_a_listing_may_repeat_a_row_but_not_skip_one():
    module = MODULE + assemble(f'%s = OpString "{"a" * 99}"')[20:]
    lines = listing(module, "{:08x}  ", 1).splitlines()
    assert read_module("\n".join([*lines[:-4], "*", *lines[-2:]]).encode()) == module
    with pytest.raises(InputError, match="line 3: this row is at byte 48, expected 32"):
        read_module("\n".join(lines[:2] + lines[3:]).encode())


def test_wrong_words_in_memory():
    with pytest.raises(InvalidSpirv, match=r"word 5: .* not an unsigned 32-bit word"):
        as_module([*WORDS[:5], 1 << 32])
    with pytest.raises(TypeError, match="word 0 is a float"):
        as_module(np.array(WORDS, float))
    with pytest.raises(TypeError, match="read_module"):
        as_module("shader.spv")


@pytest.fixture(scope="module")
def compiled(tool, tmp_path_factory):
    glslang = tool("glslang")

    def compile_with(*options):
        output = tmp_path_factory.mktemp("glslang") / "out"
        subprocess.run([glslang, "-V", *options, SOURCE, "-o", output], check=True, capture_output=True)
        return output.read_bytes()

    return compile_with


@pytest.mark.parametrize("options", [["-x"], ["--vn", "scale"]], ids=" ".join)
def test_c_text_from_glslang(compiled, options):
    assert read_module(compiled(*options)) == compiled()


@pytest.mark.parametrize("options", [[], ["--raw-id"], ["--no-header"], ["--comment", "--offsets", "--nested-indent"]])
def test_text_from_spirv_dis(tool, compiled, options):
    module = compiled()
    text = subprocess.run([tool("spirv-dis"), *options, "-"], input=module, capture_output=True, check=True).stdout
    assert read_module(text) == assemble(disassemble(module))


@pytest.mark.parametrize("name", ["a.comp", "a.comp.glsl", "A.COMP", "a_cs.glsl", "-a b.comp"])
def test_glsl(compiled, tmp_path, name):
    (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + SOURCE.read_bytes().replace(b"\n", b"\r\n"))
    assert read_module(tmp_path / name, lines=False) == compiled()


def test_glsl_without_a_name_needs_a_stage(compiled):
    assert read_module(SOURCE.read_bytes(), stage="compute", lines=False) == compiled()
    with pytest.raises(InputError, match="cannot tell the stage"):
        read_module(SOURCE.read_bytes())


REFUSED = {
    "DXBC (Direct3D bytecode)": b"DXBC" + bytes(28) + b"SHEX",
    "DXIL (Direct3D 12) in a DXBC container": b"DXBC" + bytes(28) + b"DXIL",
    "DXIL (Direct3D 12), not": b"DXIL" + bytes(12),
    "LLVM bitcode": b"BC\xc0\xde\x35\x14\0\0",
    "LLVM IR": b"; ModuleID = 'a.cl'\n",
    "UTF-16 text; save": MODULE.decode("latin-1").encode("utf-16"),
    "UTF-16 text": TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    "Amber script": b"#!amber\nSHADER compute a GLSL\n#version 450\nEND\n",
    "line 4 holds a zero byte": b"; a comment of some length, as assembly starts with\n" * 3 + b"OpCap\0ability",
    "gzip": b"\x1f\x8b\x08\0",
    "NIR text": b"shader: MESA_SHADER_COMPUTE\n",
    "the input is empty": b"",
    "apart from blanks": b" \r\n",
    "only comments": b"; SPIR-V\n",
    "cut off inside its magic number": MODULE[:3],
    "the header alone takes 20": MODULE[:12],
    "not a whole number of words": MODULE[:-17],
    "no closing '}'": ("{" + C_WORDS).encode(),
    "more than one module": f"a[] = {{{C_WORDS}}}; b[] = {{{C_WORDS}}};".encode(),
    "line 2: expected 32 bits in base 16, found '...'": ("{" + C_WORDS.replace("\n", "\n...,", 1) + "}").encode(),
    "found at byte 4": b"\x01\0\0\0" + MODULE,
    "this is not SPIR-V: expected": b"hello\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_look_alikes_are_named(message):
    with pytest.raises(Error) as caught:
        read_module(REFUSED[message])
    assert message in str(caught.value)


def test_input_past_the_limit_is_refused(tmp_path):
    class Endless:
        def read(self, _):
            return chunk

    chunk = bytes(1 << 20)
    with open(tmp_path / "large.spv", "wb") as stream:
        stream.truncate(MAX_MODULE_BYTES + 4)
    for source in (tmp_path / "large.spv", Endless()):
        with pytest.raises(InputError, match="larger than the limit of 256 MiB"):
            read_module(source)


def test_a_location_quotes_the_instruction_and_its_source_line():
    module = assemble('%f = OpString "a\x1b.comp"  OpLine %f 17 3  %t = OpTypeInt 32 1  OpNoLine  OpNop')
    assert locate(module, 15).describe("bad") == "word 15 (a\\x1b.comp:17:3): bad\n    %2 = OpTypeInt 32 1"
    assert locate(module, 18).describe("bad") == "word 18: bad\n    OpNop"
