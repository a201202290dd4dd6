"""Seeded mutation of the assembler's and readers' input. SPIRV2NIR_FUZZ_ROUNDS sets how many, for a long run."""

import os
import random
from pathlib import Path

from vtn.errors import AssemblyError, Error, InvalidSpirv
from vtn.spirv.inputs.reading import read_module
from vtn.spirv.text.assembler import assemble
from vtn.spirv.text.disassembler import disassemble
from vtn.spirv.text.locator import locate
from vtn.spirv.text.source_map import SourceMap
from vtn.spirv.words import entry_points, pack, unpack, without_padding

ROUNDS = int(os.environ.get("SPIRV2NIR_FUZZ_ROUNDS", "400"))
TEXT = (Path(__file__).parent / "files/syntax.spvasm").read_text()
MODULE = assemble(TEXT)

ODD_TOKENS = [
    *'=%!"\\;|-.{}[],:²٣\0\ud800\udc80\u2028\ufeff\n\r',
    *("0x", "1e999", "0x1p99999999999", "-0x1p-99999999999", "9" * 5000, "%0", "%4294967295", "0x07230203"),
    *("!0", "!-1", "!4294967296", "OpUnknown(", "OpUnknown(0,0)", "OpUnknown(43, 1)", "Op", "/*", "*/", "//"),
]
ODD_WORDS = [0, 1, 2, 8, 16, 32, 64, 65, 0xFFFF, 0x10000, 0x7F800000, 0x80000000, 0xFFFFFFFF]


def mutate(rng, items, odd):
    result = list(items)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(result) + 1)
        kind = rng.randrange(10)
        if kind == 0:
            del result[at:]
        elif kind == 1:
            del result[at : at + rng.randint(1, 4)]
        else:
            result[at : at + (kind > 3)] = [rng.choice(odd if kind % 2 or not items else items)]
    return result


def test_text_assembles_or_is_refused_with_a_line():
    rng = random.Random(1)
    accepted = 0
    for _ in range(ROUNDS):
        text = " ".join(mutate(rng, TEXT.replace("\n", " \n ").split(" "), ODD_TOKENS))
        if rng.random() < 0.3:
            text = "".join(mutate(rng, text, ODD_TOKENS))
        try:
            module = assemble(text, preserve_ids=rng.random() < 0.2)
        except AssemblyError as error:
            assert 1 <= error.location.line <= text.count("\n") + 1
            assert str(error).replace("\n", "").isprintable()
        else:
            SourceMap(text).place(locate(module, rng.randrange(len(module) // 4)))
            accepted += 1
    assert 0 < accepted < ROUNDS


def test_words_round_trip_or_are_refused_with_an_offset():
    rng = random.Random(2)
    words = list(unpack(MODULE))
    accepted = 0
    for _ in range(ROUNDS):
        odd = [*ODD_WORDS, rng.getrandbits(32), rng.choice(words) ^ 1 << rng.randrange(32)]
        module = pack(words[:5] + mutate(rng, words[5:], odd))
        assert str(locate(module, rng.randrange(len(words)))).startswith("word ")
        try:
            entry_points(module)
            text = disassemble(module)
        except InvalidSpirv as error:
            assert error.location.word >= 5
        else:
            assert assemble(text, preserve_ids=True)[20:] == without_padding(module)[20:]
            accepted += 1
    assert 0 < accepted < ROUNDS


def test_any_file_is_a_module_or_is_refused():
    rng = random.Random(3)
    seeds = [
        MODULE[:80],
        TEXT[:300].encode(),
        b"uint32_t a[] = { // words\n" + b", ".join(b"0x%08x" % word for word in unpack(MODULE[:40])) + b"};",
        b", ".join(b"0x%02x" % byte for byte in MODULE[:24]),
        b"\n".join(b"[log] %08x" % word for word in unpack(MODULE[:40])),
    ]
    odd = [token.encode(errors="surrogatepass") for token in ODD_TOKENS] + [b"\xff", b"\xfe", b"\x03"]
    accepted = 0
    for _ in range(5 * ROUNDS):
        data = b"".join(mutate(rng, [bytes([byte]) for byte in rng.choice(seeds)], odd))
        try:
            module = read_module(data)
        except Error as error:
            assert str(error).replace("\n", "").isprintable()
        else:
            assert module.startswith(MODULE[:4]) and len(module) % 4 == 0
            accepted += 1
    assert 0 < accepted < 5 * ROUNDS
