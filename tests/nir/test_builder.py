"""Finishing a function that is one block skips a walk, and must still refuse all that the validator does."""

import random
from contextlib import suppress

import nir
from nir import types
from nir.builder import B32, Builder
from nir.enums import Mode
from nir.generated import op


def build_at_random(b, rng):
    shared = b.variable(0, types.UINT, Mode.shared)
    functions = [b.start_function(0, 0, 0) for _ in range(2)]
    b.enter_function(functions[0])
    values, variables = [b.imm(1), b.imm(77)], [shared]
    for _ in range(rng.randrange(12)):
        step = rng.randrange(14)
        if step == 0:
            b.enter_function(rng.choice(functions))
        elif step == 1 and len(values) > 2:
            b.set_cursor(rng.choice(values[2:]), before=rng.random() < 0.5)
        elif step == 2:
            b.push_if(b.imm(1, 1))
        elif step == 3:
            variables.append(b.variable(0, types.UINT, Mode.function_temp))
        elif step == 4:
            b.flush()
            with suppress(nir.ValidationError):
                nir.to_ssa(b.shader)
            b = Builder(b.shader)
        elif step < 8:
            values.append(b.load_deref(b.deref_var(rng.choice(variables)), B32))
        else:
            values.append(b.alu2(op.iadd, rng.choice(values), rng.choice(values)))
    return b.finish()


def test_what_finishes_is_valid(seeds=range(1500)):
    finished = []
    for seed in seeds:
        with suppress(nir.ValidationError):
            finished.append(build_at_random(Builder(), random.Random(seed)))
    assert len(seeds) / 4 < len(finished) < len(seeds) * 0.9
    for shader in finished:
        nir.validate(shader)
        assert str(nir.parse(str(shader))) == str(shader)
