"""Cloning and moving control flow, and what the views say of it between edits."""

import random

import numpy as np
import pytest

import nir
from drivers import Simulator
from nir.views import graph, labels

HEAD = """decl_struct Data (block) {
    uint[8, stride=4] words (offset=0)
}
decl_var ssbo Data data (binding=0)
impl main {
    block start:
    32x2 %data = deref_var &data
    %words = deref_struct &%data->words
    %p = deref_array &(*%words)[0]
    %n = @load_deref (%p)
    %zero = load_const (0)
    %one = load_const (1)
"""
SUM = """loop {
        %i = phi start: %zero, back: %next
        %sum = phi start: %zero, back: %more
        %done = uge %i, %n
        if %done {
            block out:
            break
        }
        block back:
        %next = iadd %i, %one
        %more = iadd %sum, %next
    }
    %total = phi out: %sum
    @store_deref (%p, %total)
}"""


def run(shader, n):
    nir.validate(shader)
    words = np.full(8, n, np.uint32)
    Simulator().load(shader).dispatch(1, {0: words})
    return int(words[0])


def test_a_loop_is_cloned_with_other_values():
    shader = nir.parse(HEAD + SUM)
    loop, store = shader.entrypoint.body[1], list(shader.instrs())[-1]
    total, limit = loop.next.phis[0], loop.body[1].condition.operands[1]
    b = nir.Editor(shader).before(store)
    b.set_src(store.srcs[1], b.clone(loop, {limit: total})[total])
    assert run(shader, 3) == sum(range(sum(range(4)) + 1))
    assert isinstance(b.copy(loop), nir.Loop) and len(shader.entrypoint.body) == 7


def test_a_body_is_cloned_into_its_own_loop():
    shader = nir.parse(HEAD + SUM)
    loop = shader.entrypoint.body[1]
    b, phis = nir.Editor(shader).at_end(loop.body[-1]), loop.body[0].phis
    with pytest.raises(nir.ValidationError, match="needs a value"):
        b.clone(loop.body)
    copies = b.clone(loop.body, {phi: phi.operands[1] for phi in phis})
    for phi in phis:
        b.set_src(phi.srcs[1], copies[phi.operands[1]])
    assert len(loop.next.predecessors) == 2
    assert [run(shader, n) for n in range(5)] == [0, 1, 3, 6, 10]


def test_a_loop_is_moved_into_an_if():
    shader = nir.parse(HEAD + SUM)
    loop, store = shader.entrypoint.body[1], list(shader.instrs())[-1]
    b, total = nir.Editor(shader).before(loop), loop.next.phis[0]
    with b.if_(b.ult(loop.body[1].condition.operands[1], 4)) as small:
        b.move(loop)
    b.set_src(store.srcs[1], b.if_phi(small, total, 99))
    assert (run(shader, 3), run(shader, 4)) == (6, 99)
    assert (loop.parent, small.parent, loop.body[1].parent) == (small, shader.entrypoint, loop)
    assert [loop.previous, loop, loop.next] == small.then_body
    assert (loop.previous.previous, loop.previous.next, loop.next.previous, loop.next.next) == (None, loop, loop, None)
    with pytest.raises(nir.ValidationError, match="into itself"):
        b.at_start(loop.body[0]).move(small)


def facts(shader):
    def handles(*nodes):
        return [node and node.handle for node in nodes]

    blocks = {instr.block for instr in shader.instrs()}
    return [instr.block.handle for instr in shader.instrs()], {
        b.handle: (handles(b.idom, b.parent, b.jump, *b.successors), handles(*b.predecessors), b.reachable, b.end)
        for b in blocks | {each for block in blocks for each in block.successors}
    }


def test_what_is_kept_between_edits_is_what_a_fresh_look_finds():
    rng, shader = random.Random(0), nir.parse(HEAD + SUM)
    b = nir.Editor(shader)
    for _ in range(60):
        instr = rng.choice([each for each in shader.instrs() if isinstance(each, nir.Alu)])
        b.before(instr)
        choice = rng.randrange(5)
        if choice == 0:
            with b.loop():
                b.const(b.ineg(1).bit_size)
                if rng.random() < 0.8:
                    b.jump("break")
        elif choice == 1:
            b.move(rng.choice([each for each in shader.instrs() if isinstance(each, nir.Alu)]))
        else:
            with b.if_(True):
                b.ineg(1)
        assert facts(shader) == facts(shader.clone())


def test_a_pass_that_asks_between_edits_looks_at_the_whole_shader_once(monkeypatch):
    arm = "if %c {{\n %m{0} = fmul %i, %i\n @store_shared (%m{0}, %i)\n}}\n"
    head = "impl main {\n%i = @load_subgroup_invocation\n%c = @elect\n"
    shader, lines, kept = nir.parse(head + "".join(map(arm.format, range(500))) + "}"), [], []

    @nir.instr_pass
    def visit(b, instr):
        if instr.op == "fmul" and instr.block.idom and instr.block.parent.previous.successors:
            with b.if_(True):
                lines.append(f"{instr} {b.fneg(instr.srcs[0])}")
            kept.extend([*shader.reader.graphs.values(), shader.reader.labels])
            return b.fadd(*instr.srcs)

    assert visit(shader)
    assert sorted(type(each).__name__ for each in set(kept)) == [graph.Graph.__name__, labels.Labels.__name__]
    assert len(set(lines)) == 500 and "?" not in "".join(lines)
    text = " ".join(str(shader).split())
    assert all(str(instr) in text for instr in list(shader.instrs())[::50])


def test_set_src_keeps_a_swizzle():
    loads = "".join(f"32x2 %{name} = @load_shared (%i)\n" for name in "ab")
    shader = nir.parse(f"impl main {{\n%i = @load_subgroup_invocation\n{loads}%n = fneg %a.yx\n}}")
    _, _, other, negate = shader.instrs()
    b = nir.Editor(shader).after(negate)
    src = b.copy(negate).srcs[0]
    b.set_src(src, other)
    assert (src.value, src.swizzle) == (other, (1, 0))
    wrapped = b.before(src.user).fabs(src)
    with pytest.raises(nir.ValidationError, match="swizzle="):
        b.set_src(src, wrapped)
    b.set_src(src, wrapped, swizzle="xy")
    assert (src.value, src.swizzle, wrapped.srcs[0].swizzle) == (wrapped, (0, 1), (1, 0))


def test_numpy_scalars_are_numbers():
    def build(integer, real, truth):
        b = nir.Editor(nir.Shader())
        b.set_info(workgroup_size_x=integer(4))
        table = b.variable("t", nir.Array(nir.Vector("float", integer(2)), integer(3)), "shared", binding=integer(1))
        b.function("main", flags=["entrypoint"])
        value = b.load_deref(b.deref_array(b.deref_var(table), integer(1)))
        value = b.bcsel(truth(True), b.fadd(b.swizzle(value, [integer(1)]), real(0.5)), b.const(real(2)))
        b.store_shared(value, b.load_shared(integer(8), bit_size=integer(32)), align_mul=integer(4))
        return str(b.shader)

    assert build(np.uint8, np.float32, np.bool_) == build(int, float, bool)
