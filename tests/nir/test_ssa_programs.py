"""Random programs with locals, loops, jumps and calls compute the same before and after each pass.

Each statement is emitted as NIR and returned as a Python closure, which gives the independent answer.
"""

import random
import re
from array import array
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import nir
from drivers import Simulator
from nir import types
from nir._core import lib
from nir.builder import B32, FIRST_HANDLE, Builder, shape
from nir.enums import Base, Descriptor, FunctionFlag, Info, Jump, Mode, Stage, StructFlag, VarField
from nir.generated import intr, op
from nir.passes import optimizer, ssa

MASK = 0xFFFFFFFF
UVEC4 = types.vector(Base.uint, 4)
WORDS = 8  # of the buffer
CELLS = 11  # of the struct { uint; uvec4; uint[2][3]; } that each variable is
OPS = {op.iadd: int.__add__, op.imul: int.__mul__, op.ixor: int.__xor__, op.isub: int.__sub__}


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.b = b = Builder()
        b.set_info(Info.stage, Stage.compute)
        for axis in Info.workgroup_size_x, Info.workgroup_size_y, Info.workgroup_size_z:
            b.set_info(axis, 1)
        b.set_info(Info.honor_dont_inline, seed & 1)
        words, rows = b.array_type(types.UINT, WORDS, 4), b.array_type(b.array_type(types.UINT, 3), 2)
        self.block = b.start_struct_type(0, 1, StructFlag.block)
        b.member(0, words, 0)
        self.record = b.start_struct_type(0, 3)
        for member in types.UINT, UVEC4, rows:
            b.member(0, member, types.NO_OFFSET)
        b.variable(0, self.block, Mode.ssbo)
        self.private, self.private_cells = self.variable(Mode.shader_temp)
        self.functions = []
        for _ in range(self.random.randrange(4)):
            self.function(self.random.choice([0, 0, FunctionFlag.noinline]), params=1)
        self.main = self.function(FunctionFlag.entrypoint, params=0)

    def answer(self, words):
        self.buffer, self.global_cells = list(words), list(self.private_cells)
        self.main(None)
        return self.buffer

    def variable(self, mode):
        b, cells = self.b, [0] * CELLS
        leaves = []
        if self.random.random() < 0.7:
            cells = [self.random.randrange(9) for _ in cells]
            leaves = [b.imm(cells[0]), b.constant(shape(32, 4), cells[1:5]), *map(b.imm, cells[5:])]
        initializer = b.start_initializer(len(leaves))
        for leaf in leaves:
            b.source(leaf)
        variable = b.start_variable(VarField.initializer + 1)
        for word in 0, self.record, mode, 0, initializer:
            b.word(word)
        return variable, cells

    def function(self, flags, params):
        b = self.b
        function = b.start_function(0, flags, params)
        for word in [B32, 0] * params:
            b.word(word)
        b.enter_function(function)
        declared = [self.variable(Mode.function_temp) for _ in range(2)]
        self.roots = {i: b.deref_var(variable) for i, (variable, _) in enumerate(declared)}
        self.roots["private"] = b.deref_var(self.private)
        if params:
            self.roots["param"] = b.deref_cast(
                b.intrinsic(intr.load_param, B32, [], [0]), Mode.function_temp, self.record
            )
        index = b.intrinsic(intr.vulkan_resource_index, shape(32, 2), [b.imm(0)], [0, 0, Descriptor.ssbo])
        descriptor = b.intrinsic(intr.load_vulkan_descriptor, shape(32, 2), [index], [Descriptor.ssbo])
        self.words = b.deref_struct(b.deref_cast(descriptor, Mode.ssbo, self.block), 0)
        self.dynamic = self.random.choice([0, 0, 0.1])
        self.values = []
        body = self.statements(depth=0, in_loop=False, count=8)

        def run(param):
            frame = {i: list(cells) for i, (_, cells) in enumerate(declared)}
            return body(frame | {"private": self.global_cells, "param": param})

        self.functions.append((function, run))
        return run

    def index(self, length, chance):
        if self.random.random() >= chance:
            number = self.random.randrange(length)
            return self.b.imm(number), lambda _: number
        value, compute = self.value()
        return self.b.alu2(op.umod, value, self.b.imm(length)), lambda frame: compute(frame) % length

    def place(self):
        """A deref of one word, and a function that gives its list and its position there."""
        b, root, member = self.b, self.random.choice(list(self.roots)), self.random.randrange(4)
        if member == 3:
            i, number = self.index(WORDS, 0)
            return b.deref_array(self.words, i), lambda frame: (self.buffer, number(frame))
        deref = b.deref_struct(self.roots[root], member)
        if member == 0:
            return deref, lambda frame: (frame[root], 0)
        if member == 1:
            i, number = self.index(4, 0.2)
            return b.deref_array(deref, i), lambda frame: (frame[root], 1 + number(frame))
        (i, row), (j, column) = self.index(2, self.dynamic), self.index(3, self.dynamic)
        return b.deref_array(b.deref_array(deref, i), j), lambda frame: (
            frame[root],
            5 + 3 * row(frame) + column(frame),
        )

    def value(self):
        b, choice = self.b, self.random.random()
        if choice < 0.15:
            number = self.random.randrange(5)
            return b.imm(number), lambda _: number
        if choice < 0.3 and self.values:
            value = self.random.choice(self.values)
            return value, lambda frame: frame[value]
        if choice < 0.7:
            deref, find = self.place()
            return b.load_deref(deref, B32), lambda frame: list.__getitem__(*find(frame))
        (x, left), (y, right), opcode = self.value(), self.value(), self.random.choice(list(OPS))
        return b.alu2(opcode, x, y), lambda frame: OPS[opcode](left(frame), right(frame)) & MASK

    def statements(self, depth, in_loop, count):
        """The closure returns the jump that leaves the list, or None."""
        simple = [self.store, self.store, self.output, self.keep, self.shuffle, self.copy, self.call]
        nested = [lambda: self.branch(depth + 1, in_loop)] * 2 + [lambda: self.loop(depth + 1)]
        outer = list(self.values)
        steps = [self.random.choice(simple + nested * (depth < 3))() for _ in range(self.random.randrange(count))]
        steps += [self.output() for _ in range(0 if depth else 4)]
        self.values = outer
        if self.random.random() < 0.3:
            jump = self.random.choice([Jump.return_] * 4 + [Jump.halt] + [Jump.break_, Jump.continue_] * 3 * in_loop)
            self.b.jump(jump)
            steps.append(lambda _: jump)
        return lambda frame: next((jump for step in steps if (jump := step(frame)) is not None), None)

    def store(self):
        (deref, find), (value, compute) = self.place(), self.value()
        self.b.store_deref(deref, value)
        return lambda frame: list.__setitem__(*find(frame), compute(frame))

    def output(self):
        b, (value, compute), i = self.b, self.value(), self.random.randrange(WORDS)
        deref = b.deref_array(self.words, b.imm(i))
        b.store_deref(deref, b.alu2(op.iadd, b.alu2(op.imul, b.load_deref(deref, B32), b.imm(3)), value))
        return lambda frame: self.buffer.__setitem__(i, 3 * self.buffer[i] + compute(frame) & MASK)

    def keep(self):
        value, compute = self.value()
        self.values.append(value)
        return lambda frame: frame.__setitem__(value, compute(frame))

    def shuffle(self):
        b, (dst, src) = self.b, self.random.choices(list(self.roots), k=2)
        swizzle, mask = self.random.choices(range(4), k=4), self.random.randrange(1, 16)
        vector = b.load_deref(b.deref_struct(self.roots[src], 1), shape(32, 4))
        vector = b.swizzle(vector, sum(c << 4 * i for i, c in enumerate(swizzle)), 4)
        b.intrinsic(intr.store_deref, 0, [b.deref_struct(self.roots[dst], 1), vector], [mask, 0])

        def run(frame):
            frame[dst][1:5] = [frame[src][1 + c] if mask >> i & 1 else frame[dst][1 + i] for i, c in enumerate(swizzle)]

        return run

    def copy(self):
        dst, src = self.random.sample(list(self.roots), 2)
        self.b.intrinsic(intr.copy_deref, 0, [self.roots[dst], self.roots[src]], [0, 0])
        return lambda frame: frame[dst].__setitem__(slice(None), frame[src])

    def call(self):
        if not self.functions:
            return self.store()
        function, run = self.random.choice(self.functions)
        root = self.random.choice([root for root in self.roots if root != "private"])
        self.b.start_call(function, 1)
        self.b.source(self.roots[root])
        return lambda frame: Jump.halt if run(frame[root]) == Jump.halt else None

    def branch(self, depth, in_loop):
        b, (value, compute) = self.b, self.value()
        if_ = b.push_if(b.alu2(op.ine, b.alu2(op.iand, value, b.imm(1)), b.imm(0)))
        then = self.statements(depth, in_loop, 4)
        b.push_else(if_)
        otherwise = self.statements(depth, in_loop, 3) if self.random.random() < 0.5 else lambda _: None
        b.pop_if(if_)
        return lambda frame: (then if compute(frame) & 1 else otherwise)(frame)

    def loop(self, depth):
        """Its count is in use after it, where a lowered return must not break that."""
        b, trips = self.b, self.random.randrange(4)
        counter = b.deref_var(b.variable(0, types.UINT, Mode.function_temp))
        b.store_deref(counter, b.imm(0))
        loop = b.push_loop()
        first = self.branch(depth + 1, False) if self.random.random() < 0.3 else lambda _: None
        count = b.load_deref(counter, B32)
        if_ = b.push_if(b.alu2(op.uge, count, b.imm(trips)))
        b.jump(Jump.break_)
        b.pop_if(if_)
        b.store_deref(counter, b.alu2(op.iadd, count, b.imm(1)))
        self.values.append(count)
        body = self.statements(depth, True, 5)
        b.pop_loop(loop)

        def run(frame):
            for i in range(trips + 1):
                jump = first(frame)
                frame[count] = i
                if jump is None:
                    jump = body(frame) if i < trips else Jump.break_
                if jump not in (None, Jump.continue_):
                    return None if jump == Jump.break_ else jump

        return run


C_PASSES = [run for run in nir.PASSES.values() if run.__module__ in (ssa.__name__, optimizer.__name__)]


@pytest.mark.parametrize("seed", range(40))
def test_passes_keep_results(seed):
    program = Program(seed)
    shader, words = program.b.finish(), [program.random.randrange(16) for _ in range(WORDS)]
    expected = program.answer(words)
    early = program.random.sample([*nir.PASSES.values()], 6 if seed % 3 else 0)
    for passes in [], early, [nir.to_ssa, ssa.opt_cse], [nir.optimize], [nir.PASSES["lower_explicit_io"], nir.optimize]:
        for run in passes:
            run(shader)
            nir.validate(shader)
        buffer = np.array(words, dtype=np.uint32)
        Simulator().load(shader).dispatch(1, {0: buffer})
        assert buffer.tolist() == expected, [run.__name__ for run in passes]


def damage_commands(b, rng):
    """Change a few words of the commands that the builder holds, and run them."""
    commands = b.buffer.getvalue()
    words = array("I", commands)
    for _ in range(rng.choice([1, 1, 2, 5])):
        i = rng.randrange(len(words))
        near = [words[i] ^ 1 << rng.randrange(32), words[i] + rng.randrange(-3, 4), rng.choice(words)]
        words[i] = rng.choice([*near, *near, 0, rng.randrange(b.next), MASK]) & MASK
    b.shader.check(lib.nir_build(b.shader.core, words.tobytes(), len(commands), FIRST_HANDLE, b.next, b"", 0, True))


def edit_at_random(b, rng):
    """Aim the builder's edits at nodes of any kind, some of them removed."""
    shader = b.finish()
    for run in rng.sample(C_PASSES, rng.randrange(3)):
        run(shader)
    for _ in range(rng.choice([1, 3, 20])):
        b = Builder(shader)
        node, small = rng.randrange(b.next + 2), rng.randrange(5)
        other = rng.choice([rng.randrange(b.next), max(node - rng.randrange(-3, 12), 0)])
        b.set_cursor(rng.choice([other, other, 0]), before=rng.random() < 0.3)
        edit, *arguments = rng.choice([
            (b.set_src, node, small % 3, other), (b.set_phi_src, node, small, other, rng.randrange(b.next)),
            (b.set_alu_src, node, small % 2, other, small), (b.rewrite_uses, node, other), (b.remove, node),
            (b.move, node), (b.copy, node), (b.set_flags, node, rng.randrange(128)), (b.jump, small), (b.push_loop,),
            (b.set_data, node, rng.randrange(14), rng.choice([small, other])), (b.push_if, node), (b.phi, B32, small),
            (b.start_function, 0, rng.randrange(64), 0), (b.start_call, node, 0), (b.deref_var, node),
            (b.set_info, rng.randrange(16), small), (b.deref_cast, node | B32 << 32, small, other),
        ])  # fmt: skip
        edit(*arguments)
        with suppress(nir.Error):
            b.flush(finish=rng.random() < 0.7)


def is_valid(shader):
    with suppress(nir.ValidationError):
        return nir.validate(shader.clone()) is None


def survives(shader, rng):
    """Any shader prints. Each pass refuses an invalid one, and leaves a valid one valid."""
    assert str(shader)
    valid = is_valid(shader)
    for run in [*rng.sample(C_PASSES, 3), nir.to_ssa, nir.optimize]:
        try:
            run(shader)
        except nir.Error as error:
            assert not valid or isinstance(error, nir.LimitError) or "recursion" in str(error)
            assert str(shader)
            return
        assert valid
        nir.validate(shader)


@pytest.mark.parametrize("harm", [damage_commands, edit_at_random])
def test_no_use_of_the_builder_crashes_the_core(harm, seeds=range(60)):
    for seed in seeds:
        program = Program(seed)
        with suppress(nir.Error):
            harm(program.b, program.random)
        survives(program.b.shader, program.random)


TEXTS = [path.read_text() for path in sorted(Path(__file__).parent.rglob("*.nir"))]
TOKEN = re.compile(r"%\w+|\d+|\w+")


def mutate_text(rng):
    """Move or repeat lines, and swap words for others of their sort, so that much of it still parses."""
    text = rng.choice(TEXTS)
    lines, tokens = text.splitlines(), TOKEN.findall(text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        i, choice = rng.randrange(len(lines)), rng.random()
        if choice < 0.4:
            line = rng.choice([lines[i], lines[i], "break", "continue", "return", "halt", "loop {\n}"])
            lines[i : i + (choice < 0.2)] = []
            lines.insert(rng.randrange(len(lines) + 1), line)
        elif found := TOKEN.findall(lines[i]):
            old = rng.choice(found)
            alike = [
                new
                for new in [*tokens, "0", "4294967295"]
                if (new[0] == "%", new.isdigit()) == (old[0] == "%", old.isdigit())
            ]
            lines[i] = lines[i].replace(old, rng.choice(alike), 1)
    return "\n".join(lines)


def test_no_text_crashes_the_passes(seeds=range(600)):
    for seed in seeds:
        rng = random.Random(seed)
        with suppress(nir.ParseError):
            survives(nir.parse(mutate_text(rng)), rng)
