"""to_ssa on shaders that are very large along one axis. Quadratic work or recursion would show as a hang or crash."""

import pytest

import nir
from nir import types
from nir.builder import B32, Builder
from nir.enums import FunctionFlag, Jump, Mode, VarField
from nir.generated import intr, op


class Maker:
    def __init__(self):
        self.b = b = Builder()
        self.io = b.variable(0, types.UINT, Mode.shared)
        self.main = self.function(FunctionFlag.entrypoint)

    def function(self, flags=0):
        function = self.b.start_function(0, flags, 0)
        self.b.enter_function(function)
        return function

    def read(self):
        return self.b.load_deref(self.b.deref_var(self.io), B32)

    def write(self, value):
        self.b.store_deref(self.b.deref_var(self.io), value)

    def local(self):
        deref = self.b.deref_var(self.b.variable(0, types.UINT, Mode.function_temp))
        self.b.store_deref(deref, self.read())
        return deref

    def use(self, *derefs):
        for deref in derefs:
            self.write(self.b.load_deref(deref, B32))

    def push_if(self):
        return self.b.push_if(self.b.alu2(op.ieq, self.read(), self.b.imm(1)))

    def when(self, store=None, jump=None):
        if_ = self.push_if()
        if store:
            self.b.store_deref(store, self.read())
        if jump is not None:
            self.b.jump(jump)
        self.b.pop_if(if_)


def cases_of_one_variable(m, n):
    x = m.local()
    for _ in range(n):
        m.when(store=x)
    m.use(x)
    return n


def cases_of_a_variable_each(m, n):
    variables = [m.local() for _ in range(n)]
    for x in variables:
        m.when(store=x)
    m.use(*variables)
    return n


def breaks_past_many_variables(m, n):
    variables = [m.local() for _ in range(n)]
    loop = m.b.push_loop()
    for x in variables:
        m.b.store_deref(x, m.read())
    outer = m.push_if()
    for _ in range(n):
        m.when(store=variables[0], jump=Jump.break_)
        m.use(variables[0])
    m.b.push_else(outer)
    m.b.jump(Jump.break_)
    m.b.pop_loop(loop)
    m.use(*variables)
    return 1


def nested_ifs(m, n):
    x, levels = m.local(), []
    for _ in range(n):
        levels.append((m.push_if(), m.local()))
    m.b.store_deref(x, m.read())
    for if_, inner in reversed(levels):
        m.use(inner)
        m.b.pop_if(if_)
    m.use(x)
    return n


def nested_loops(m, n):
    variables, loops = [m.local() for _ in range(n)], []
    for _ in range(n):
        loops.append(m.b.push_loop())
        m.use(m.local())
    m.use(*variables)
    m.when(jump=Jump.return_)
    for loop in reversed(loops):
        m.when(jump=Jump.break_)
        m.b.pop_loop(loop)
    for x in variables:
        m.b.store_deref(x, m.read())


def early_returns(m, n):
    for _ in range(n):
        m.when(jump=Jump.return_)
        m.write(m.read())
    return 0


def chain_of_copies(m, n):
    x = m.local()
    for _ in range(n):
        value, x = m.b.load_deref(x, B32), m.local()
        m.b.store_deref(x, m.b.alu1(op.mov, value))
        m.use(x)
    return 0


def chain_of_calls(m, n, calls=1):
    caller = m.main
    for _ in range(n):
        callee = m.function()
        m.use(m.local())
        m.b.enter_function(caller)
        for _ in range(calls):
            m.b.start_call(callee, 0)
        caller = callee
    return 0


def huge_array(m, n):
    b = m.b
    array, zeros = b.array_type(b.array_type(types.UINT, n), n), b.start_initializer(0)
    derefs = []
    for initializer in zeros, 0:
        variable = b.start_variable(VarField.initializer + 1)
        for word in 0, array, Mode.function_temp, 0, initializer:
            b.word(word)
        derefs.append(b.deref_var(variable))
    b.intrinsic(intr.copy_deref, 0, derefs[::-1], [0, 0])
    m.use(b.deref_array(b.deref_array(derefs[1], b.imm(n - 1)), b.imm(2)))
    return 2


AXES = [cases_of_one_variable, cases_of_a_variable_each, breaks_past_many_variables, nested_ifs, nested_loops,
        early_returns, chain_of_copies, chain_of_calls, huge_array]  # fmt: skip


@pytest.mark.parametrize("size", [1100, pytest.param(17000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("make", AXES)
def test_large_shaders_get_no_more_phis_than_they_need(make, size):
    m = Maker()
    phis = make(m, size)
    shader = m.b.finish()
    nir.to_ssa(shader)
    nir.validate(shader)
    text = str(shader)
    assert text.count("= phi ") == phis if phis is not None else text.count("= phi ") <= 2 * size
    assert ("function_temp" in text) == (make is huge_array)
    assert len(shader.functions) == 1


def variables_past_returns(m, n):
    variables = [m.b.variable(0, types.UINT, Mode.shader_temp) for _ in range(n)]
    callee = m.function()
    for x in variables:
        m.when(jump=Jump.return_)
        m.b.store_deref(m.b.deref_var(x), m.read())
    m.b.enter_function(m.main)
    m.b.start_call(callee, 0)
    m.use(*map(m.b.deref_var, variables))


def variables_inside_ifs(m, n):
    variables, levels = [m.local() for _ in range(n)], [m.push_if() for _ in range(n)]
    for x in variables:
        m.b.store_deref(x, m.read())
    m.b.pop_if(levels[0])
    m.use(*variables)


@pytest.mark.parametrize("make", [variables_past_returns, variables_inside_ifs])
def test_variables_stay_in_memory_where_their_phis_would_be_quadratic(make):
    def phi_sources(size):
        make(m := Maker(), size)
        nir.to_ssa(shader := m.b.finish())
        nir.optimize(shader)
        nir.validate(shader)
        return str(shader).count(": %"), bool(shader.entrypoint.locals)

    assert not phi_sources(40)[1]
    assert phi_sources(1000)[0] < 10 * 1000


def test_growth_by_inlining_is_refused_before_it_happens():
    m = Maker()
    chain_of_calls(m, 2000, calls=2)
    shader = m.b.finish()
    before = str(shader)
    with pytest.raises(nir.LimitError, match="inlining would make"):
        nir.to_ssa(shader)
    assert str(shader) == before
