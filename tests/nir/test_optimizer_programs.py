"""Random GLSL of the kind that tempts an optimiser: counted loops with jumps, local arrays, vectors, aliased buffers
and ballots. The simulator runs each as translated, and must get the same after any passes.

    python -m tests.nir.test_optimizer_programs 0 1000     # seeds 0 to 999
"""

import random
import sys

import numpy as np
import pytest

import nir
import vtn
from drivers import Simulator
from nir.passes import optimizer

LANES, WORDS = 8, 12
STEPS = [run for run in nir.PASSES.values() if run.__module__ == optimizer.__name__]
STEPS += [nir.opt_simplify, nir.opt_cse, nir.lower_vars_to_ssa]

HEADER = f"""#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = {LANES}) in;
struct Row {{ uvec4 v; uint w[8]; }};
layout(binding = 0) buffer First {{ Row first[]; }};
layout(binding = 1) buffer Second {{ Row second[]; }};
shared Row common_rows[{LANES}];
#define ME gl_LocalInvocationIndex
uint a, b, c, list[4], grid[2][4];
uvec4 u, v;
"""
ARRAYS = ["list", "list", "grid[0]", "grid[1]", "first[ME].w", "second[ME].w", "common_rows[ME].w"]
VECTORS = ["u", "v", "u", "v", "first[ME].v", "second[ME].v", "common_rows[ME].v"]
LOOPS = [
    "for (uint {i} = 0u; {i} < {n}u; {i}++)",
    "for (uint {i} = {n}u; {i} != 0u; {i}--)",
    "for (uint {i} = 1u; {i} <= {n}u; {i} <<= 1)",
    "for (uint {i} = 0u; {i} < {n}u && {c}; {i}++)",
    "for (uint {i} = 0u; {i} < min({e}, {n}u); {i}++)",
    "for (uint {i} = 0u; {i} < ({e} & 3u); {i}++)",
    "for (uint {i} = 0u, {i}k = {n}u; {i} < {i}k; {i}++, {i}k--)",
    "for (uint {i} = 0u; {i}++ < {n}u;)",
]


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters, self.names, self.can_call = [], 0, False
        helper = self.block(1, "")
        self.can_call = True
        self.text = f"""{HEADER}
void helper() {helper}
void body() {self.block(0, "")}
void main() {{
    a = first[ME].w[0]; b = ME; c = 1u; u = first[ME].v; v = uvec4(1, 2, 3, 4);
    list = uint[](a, 1u, 2u, b); grid[0] = list; grid[1] = list; common_rows[ME] = first[ME];
    body();
    first[ME].w[7] += a + 3u * b + 5u * c + 7u * {self.place()} + 11u * {self.place()};
    first[ME].v.xy += u.xz + 3u * v.wy;
}}"""

    def pick(self, *choices):
        """One of these functions is called."""
        return self.random.choice(choices)()

    def index(self):
        chance = self.random.random()
        if chance < 0.3 and self.counters:
            return f"{self.random.choice(self.counters)} & 3u"
        return f"{self.random.choice('abc')} & 3u" if chance < 0.4 else str(self.random.randrange(2))

    def place(self):
        choice = self.random.choice
        return self.pick(
            lambda: choice("abc"),
            lambda: choice("abc"),
            lambda: f"{choice(ARRAYS)}[{self.index()}]",
            lambda: choice([f"{choice(VECTORS)}.{choice('xyzw')}", f"{choice(VECTORS)}[{self.index()}]"]),
        )

    def value(self, depth=0):
        leaves = [self.place, self.place, lambda: self.random.choice([*self.counters, "0u", "1u", "2u", "5u"])]
        if depth > 1:
            return self.pick(*leaves)
        return self.pick(
            *leaves,
            lambda: f"({self.value(depth + 1)} {self.random.choice('+-*&|^')} {self.value(depth + 1)})",
            lambda: f"({self.condition()} ? {self.value(2)} : {self.value(2)})",
        )

    def vector(self, size):
        def swizzled():
            return f"{self.random.choice(VECTORS)}.{''.join(self.random.choices('xyzw', k=size))}"

        return self.pick(swizzled, lambda: f"{swizzled()} + {swizzled()}", lambda: f"{swizzled()} * {self.value(2)}")

    def condition(self):
        return self.pick(
            lambda: self.random.choice(["(ME & 1u) == 0u", "(ME & 1u) != 0u", "ME < 3u"]),
            lambda: f"({self.value(2)} & 1u) == 0u",
            lambda: f"{self.value(2)} {self.random.choice(['<', '>=', '==', '!='])} {self.value(2)}",
            lambda: f"({self.value(2)} < 3u {self.random.choice(['&&', '||'])} {self.value(2)} != 1u)",
        )

    def store_vector(self):
        mask = "".join(self.random.sample("xyzw", self.random.randrange(2, 5)))
        return f"{self.random.choice(VECTORS)}.{mask} {self.random.choice(['=', '+='])} {self.vector(len(mask))};"

    def branch(self, depth, jumps):
        hint = self.random.choice(["", "", "", "[[flatten]] ", "[[dont_flatten]] "])
        otherwise = f" else {self.block(depth, jumps)}" if self.random.random() < 0.4 else ""
        return f"{hint}if ({self.condition()}) {self.block(depth, jumps)}{otherwise}"

    def loop(self, depth):
        self.names += 1
        name, hint = f"i{self.names}", self.random.choice(["", "", "", "[[unroll]] ", "[[dont_unroll]] "])
        head = self.random.choice(LOOPS).format(i=name, n=self.random.randrange(5), c=self.condition(), e=self.value(2))
        self.counters.append(name)
        body = self.block(depth, "break continue")
        self.counters.pop()
        return f"{hint}{head} {body}"

    def switch(self, depth, jumps):
        labels = self.random.sample(["case 0u", "case 1u", "case 3u", "default"], 3)
        cases = (
            f"{label}: {self.block(depth, f'{jumps} break')} {self.random.choice(['', 'break;'])}" for label in labels
        )
        return f"switch ({self.value(2)} & 3u) {{ {' '.join(cases)} }}"

    def block(self, depth, jumps):
        kinds = [lambda: f"{self.place()} {self.random.choice(['=', '=', '+='])} {self.value()};"] * 5
        kinds += [self.store_vector, self.store_vector, lambda: f"c = c * 3u + subgroupBallot({self.condition()}).x;"]
        kinds += [lambda: f"if ({self.condition()}) {self.random.choice(jumps.split() or ['return'])};"]
        if depth < 3:
            kinds += [lambda: self.branch(depth + 1, jumps), lambda: self.loop(depth + 1)] * (3 - depth)
            kinds += [lambda: self.switch(depth + 2, jumps), lambda: "helper();" * self.can_call]
        statements = [self.pick(*kinds) for _ in range(self.random.randrange(4) if depth else 6)]
        if depth and self.random.random() < 0.15:
            statements.append(f"{self.random.choice([*jumps.split() * 2, 'return'])};")
        return "{\n" + "\n".join(statements) + "\n}"


def results(shader, start):
    """Both bindings are one buffer."""
    words = start.copy()
    Simulator(subgroup_size=LANES, check=False).load(shader).dispatch(1, {0: words, 1: words})
    return words.tolist()


@pytest.mark.parametrize("seed", range(12))
def test_no_pass_changes_a_result(seed, tool):
    tool("glslang")
    check(seed)


def check(seed):
    program = Program(seed)
    shader = vtn.spirv_to_nir(vtn.read_module(program.text.encode(), stage="compute"))
    start = np.random.default_rng(seed).integers(0, 6, LANES * WORDS, np.uint32)
    expected = results(shader, start)
    nir.to_ssa(shader)
    for passes in [nir.optimize], program.random.choices(STEPS, k=16):
        copy = shader.clone()
        for run in passes:
            run(copy)
            nir.validate(copy)
        assert results(copy, start) == expected, (seed, [run.__name__ for run in passes])


if __name__ == "__main__":
    for each in range(int(sys.argv[1]), int(sys.argv[2])):
        check(each)
