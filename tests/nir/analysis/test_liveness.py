"""Liveness and register pressure."""

import re

import nir

TEXT = """impl main {
    block start:
    %n = @load_subgroup_size
    %zero = load_const (0)
    32x4 %wide = @load_shared (%zero)
    loop {
        %i = phi start: %zero, back: %next
        %done = uge %i, %n
        if %done {
            break
        }
        block back:
        64 %big = @load_shared (%i)
        %low = u2u32 %big
        %next = iadd %i, %low
    }
    @store_shared (%wide, %i)
}"""


def test_liveness_and_pressure():
    shader = nir.parse(TEXT)
    names = dict(zip(filter(lambda instr: instr.bit_size, shader.instrs()), re.findall(r"%(\w+) =", TEXT), strict=True))
    live = nir.liveness(shader)

    def spelt(values):
        return " ".join(sorted(names[value] for value in values))

    assert [(spelt(live.live_in(block)), spelt(live.live_out(block))) for block in shader.entrypoint.blocks] == [
        ("", "n wide zero"),
        ("n wide", "i n wide"),
        ("i wide", "i wide"),
        ("i n wide", "i n wide"),
        ("i n wide", "n next wide"),
        ("i wide", ""),
    ]
    registers, instr = nir.register_pressure(shader)
    assert (registers, names[instr]) == (1 + 4 + 1 + 2, "big")
