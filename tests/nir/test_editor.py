"""Building and changing shaders with the editor. What is built is run, or compared with the same shader parsed."""

import itertools
import pickle
import random
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import nir
from drivers import Simulator
from nir.enums import FP_STRICT, Fp
from nir.tables.intrinsics import INTRINSICS
from nir.tables.opcodes import ALU_OPS

EVERYTHING = Path(__file__).with_name("text").joinpath("everything.nir").read_text()
UINT = nir.Vector("uint")
DATA = nir.Struct("Data", [nir.Member("words", nir.Array(UINT, 4, 4), 0)], block=True)


class Program:
    """A compute shader on a buffer of four words."""

    def __init__(self):
        self.shader = nir.Shader()
        self.b = b = nir.Editor(self.shader)
        b.set_info(stage="compute", workgroup_size_x=1, workgroup_size_y=1, workgroup_size_z=1)
        data = b.variable("data", DATA, "ssbo", binding=0)
        self.main = b.function("main", flags=["entrypoint"])
        self.words = b.deref_struct(b.deref_var(data), "words")
        self.x = b.load_deref(b.deref_array(self.words, 0))

    def store(self, index, value):
        return self.b.store_deref(self.b.deref_array(self.words, index), value)

    def run(self, x):
        nir.validate(self.shader)
        buffer = np.array([x, 0, 0, 0], np.uint32)
        Simulator().load(self.shader).dispatch(1, {0: buffer})
        return buffer.tolist()[1:]


@pytest.fixture
def p():
    return Program()


def test_arithmetic_takes_numbers_and_spreads_scalars(p):
    b = p.b
    scaled = b.fmul(b.u2f32(b.iadd(p.x, b.const(1, 2, -1))), 2)
    for index, component in enumerate("zyx"):
        p.store(1 + index, b.f2u32(b.swizzle(scaled, component)))
    assert p.run(5) == [8, 14, 12]
    assert b.fadd(b.f2f16(scaled), 1).srcs[1].constant == (0x3C00,) * 3


def test_ifs_loops_and_phis(p):
    b = p.b
    entry = p.x.block
    with b.loop() as loop:
        with b.if_(True) as done:
            leave = b.jump("break")
        count = b.at_start(loop.body[0]).phi({entry: 0, loop.body[-1]: 0})
        b.set_src(done.src, b.uge(count, p.x))
        b.set_src(count.srcs[1], b.after(done).iadd(count, 3))
    with b.if_(b.ult(count, 5), ["flatten"]) as small:
        doubled = b.ishl(count, 1)
    with b.else_(small):
        p.store(2, 7)
    p.store(1, b.if_phi(small, doubled, 99))
    assert (p.run(2), p.run(7), leave.block) == ([6, 0, 0], [99, 7, 0], done.then_body[0])


def test_functions_and_variables(p):
    b = p.b
    table = b.variable("table", nir.Array(UINT, 2), "shader_temp", initializer=[(10,), (20,)])
    helper = b.function("helper", [nir.Param("index", 32, 1)])
    value = b.load_deref(b.deref_array(b.deref_var(table), b.load_param(param_idx=0)))
    b.store_deref(b.deref_array(b.deref_struct(b.deref_var(p.shader.variables[0]), 0), 3), value)
    b.at_end(p.main).call(helper, p.x)
    assert p.run(1) == [0, 0, 20]
    b.update(table, initializer=[(1,), (2,)], name="other")
    assert (p.run(0), table.name) == ([0, 0, 1], "other")


def test_replace_spares_what_the_new_value_is_made_of(p):
    b = p.b
    p.store(1, b.iadd(p.x, p.x))
    b.replace(p.x, b.after(p.x).iadd(b.imul(p.x, 10), p.x))
    assert p.run(1) == [22, 0, 0]


def test_copy_move_and_remove(p):
    b = p.b
    first, second = p.store(1, 1), p.store(1, 2)
    with b.loop() as loop:
        p.store(2, b.iadd(p.x, 1))
        b.jump("break")
    b.remove(loop)
    b.move(first)
    again = b.copy(second)
    b.set_src(again.srcs[0], b.before(again).deref_array(p.words, 3))
    assert (p.run(0), loop.removed) == ([1, 0, 2], True)


def test_a_function_that_nothing_else_calls_can_be_removed(p):
    call = p.b.call(helper := nir.Editor(p.shader).function("helper"))
    p.store(1, p.x)
    with pytest.raises(nir.ValidationError, match="still in use"):
        p.b.remove(helper)
    p.b.remove(call)
    local = p.b.at_end(helper).variable("local", UINT)
    with p.b.loop():
        store = p.b.store_deref(p.b.deref_var(local), 1)
        p.b.call(helper)
    p.b.remove(helper)
    assert p.shader.functions == [p.main] and helper.removed and local.removed and store.removed
    assert p.run(4) == [4, 0, 0]
    with pytest.raises(nir.ValidationError, match="no cursor"):
        p.b.elect()


def test_a_pass_that_returns_progress_is_told_so(p):
    with pytest.raises(TypeError, match="returned True"):
        nir.instr_pass(lambda b, instr: True)(p.shader)


def test_each_pass_is_a_function_of_the_package():
    assert all(getattr(nir, name) is run_pass and name in dir(nir) for name, run_pass in nir.PASSES.items())


def test_any_instruction_can_be_made_from_what_its_view_says():
    shader = nir.parse(EVERYTHING)

    @nir.instr_pass
    def rebuild(b, instr):
        match instr:
            case nir.Alu(op, srcs):
                b.fp = instr.fp
                return b.alu(op, *srcs)
            case nir.Intrinsic(op, srcs, indices):
                b.fp = instr.fp
                sizes = {"bit_size": instr.bit_size, "num_components": instr.num_components} if instr.bit_size else {}
                new = b.intrinsic(op, *srcs, **indices, **sizes)
                return new if instr.bit_size else b.remove(instr)
            case nir.Tex(op):
                names = "dim", "dest_type", "num_components", "flags", "component", "gather_offsets"
                return b.tex(op, instr.named, **{name: getattr(instr, name) for name in names})
            case nir.Deref("deref_cast", [parent]):
                return b.deref_cast(
                    parent, instr.mode, instr.type, instr.ptr_stride, instr.align_mul, instr.align_offset
                )
            case nir.Deref() | nir.Const():
                return b.copy(instr)

    before = set(shader.instrs())
    assert rebuild(shader) and len(before.intersection(shader.instrs())) < 10
    assert str(shader) == EVERYTHING


def test_a_type_goes_from_one_shader_to_another():
    source, target = nir.parse(EVERYTHING), nir.Shader()
    for variable in source.variables[:1] + source.variables[2:]:
        facts = {name: value for name, value in variable.fields.items() if name not in ("name", "type", "members")}
        nir.Editor(target).variable(variable.name, variable.type, **facts)
    assert set(re.sub(r"#\d", "", str(target)).splitlines()[1:]) <= set(re.sub(r"#\d", "", EVERYTHING).splitlines())


def test_a_pass_keeps_flags_and_locations_and_reports_progress():
    text = nir.to_text(nir.parse("impl main {\n%x = undefined\n%y = fsub %x, %x // no-reassoc\n%z = flt %x, %y\n}"))
    shader = nir.parse(text)
    builder = nir.builder.Builder(shader)
    builder.set_location(builder.string(b"a.comp"), 7, 3)
    builder.set_cursor(list(shader.instrs())[-1].handle)
    builder.alu2(nir.generated.op.fsub, *[nir.edit.cursor.def_of(next(shader.instrs()))] * 2)
    builder.finish()

    @nir.instr_pass
    def lower(b, instr):
        match instr:
            case nir.Alu("fsub", [x, y]):
                return b.fadd(x, y)
            case nir.Alu("flt", [x, y]):
                return b.fge(b.fmul(x, y), 0)

    assert lower(shader) and not lower(shader)
    first, product, _, last = (
        instr for instr in pickle.loads(pickle.dumps(shader)).instrs() if isinstance(instr, nir.Alu)
    )
    assert (first.fp, first.location, last.location) == (Fp.no_reassoc, None, ("a.comp", 7, 3))
    assert product.fp == FP_STRICT & ~(Fp.preserve_inf | Fp.preserve_nan | Fp.no_recip), (
        "flt cannot say that more is allowed"
    )


def test_a_pass_that_breaks_the_shader_is_named(p):
    @nir.instr_pass
    def careless(b, instr):
        return b.ineg(instr) if instr == p.x else None

    with pytest.raises(nir.ValidationError, match="after careless: a value is used before its definition"):
        careless(p.shader)


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (lambda p: p.b.iadd(p.x, Program().x), nir.StaleError, "another shader"),
        (lambda p: p.b.before(Program().x), nir.StaleError, "another shader"),
        (lambda p: nir.Editor(p.shader).ineg(p.x), nir.ValidationError, "no cursor"),
        (lambda p: p.b.iadd(p.x, p.b.const(1, bit_size=64)), nir.ValidationError, "has 64 bits"),
        (lambda p: p.b.iadd(p.b.const(1, 2), p.b.const(1, 2, 3)), nir.ValidationError, "2 components, expected 3"),
        (lambda p: p.b.iadd(p.x, 1 << 32), ValueError, "does not fit"),
        (lambda p: p.b.iadd(p.x, "1"), TypeError, "expected a part of a shader"),
        (lambda p: p.b.ineg(p.store(1, 0)), nir.ValidationError, "is not a value"),
        (lambda p: p.b.swizzle(p.x, "y"), nir.ValidationError, "has no 'y'"),
        (lambda p: p.b.alu("iplus", p.x), ValueError, "no ALU opcode"),
        (lambda p: p.b.load_deref(p.words), nir.ValidationError, "scalar or vector"),
        (lambda p: p.b.barrier(memory_scope="WORLD"), ValueError, "there are NONE"),
        (lambda p: p.b.intrinsic("elect", binding=1), TypeError, "no index 'binding'"),
        (lambda p: p.b.remove(p.words), nir.ValidationError, "still in use"),
        (lambda p: p.b.replace(p.x, p.b.const(1, 2)), nir.ValidationError, "cannot replace"),
        (lambda p: p.b.variable("v", UINT, initializer=[(1,), (2,)]), ValueError, "do not fit"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_editor_usable(p, edit, error, message):
    with pytest.raises(error, match=message):
        edit(p)
    p.store(2, p.x)
    assert p.run(4) == [0, 4, 0]


def test_stale_views_and_cursors_raise(p):
    dead = p.b.ineg(p.x)
    nir.PASSES["opt_dce"](p.shader)
    with pytest.raises(nir.StaleError, match="at the cursor"):
        p.b.elect()
    with pytest.raises(nir.StaleError, match="was removed"):
        p.b.at_end(p.main).ineg(dead)


@pytest.mark.parametrize("seed", range(20))
def test_random_edits_raise_or_work(seed):
    rng, shader = random.Random(seed), nir.parse(EVERYTHING)
    b, main = nir.Editor(shader), shader.entrypoint
    nodes = [*shader.instrs(), *shader.variables, *shader.functions, *main.blocks, main.body[1], main.body[1].body[1]]
    things = [*nodes, *(src for instr in shader.instrs() for src in instr.srcs), 1, 2.5]
    pairs = ["replace", "rewrite_uses", "set_src", "iadd", "deref_array", "store_deref", "call"]
    singles = ["before", "after", "at_start", "at_end", "remove", "move", "copy", "deref_var", "fneg"]
    for _ in range(150):
        name = rng.choice(pairs + singles)
        with suppress(nir.Error, TypeError, ValueError, AttributeError):
            getattr(b, name)(*rng.choices(things, k=1 + (name in pairs)))
        node = rng.choice(things)
        for field in rng.sample([name for name in dir(type(node)) if name[0] != "_"], 2):
            with suppress(nir.Error, TypeError, ValueError):
                repr(getattr(node, field))
    with suppress(nir.ValidationError):
        nir.optimize(shader)
    assert str(shader).startswith("shader:")


def test_each_opcode_and_intrinsic_has_a_method_of_its_own():
    for row in itertools.chain(ALU_OPS, INTRINSICS):
        assert getattr(nir.Editor, row.name).__qualname__ == f"Methods.{row.name}", "run tools/generate_nir.py"
