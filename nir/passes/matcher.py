"""A pass made of algebraic rules. The matcher itself is nir/core/optimizer/algebraic.c."""

from collections.abc import Iterable
from typing import Any

from nir._core import ffi, lib
from nir.errors import Error
from nir.passes.encoding import Tables, variable_names
from nir.passes.patterns import Rule, variables
from nir.shader import Shader


class RuleSet:
    """Calling it is a pass. Of the rules that match an instruction, the first wins."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = tuple(rules)
        for rule in self.rules:
            if len(variable_names(rule)) > lib.NIR_MAX_VARIABLES:
                raise ValueError(f"the rule {rule} has more than {lib.NIR_MAX_VARIABLES} variables")
        tables = Tables(self.rules)
        self._arrays = (  # The core only borrows these.
            ffi.new("nir_term[]", tables.terms),
            ffi.new("nir_number[]", list(tables.numbers)),
            ffi.new("nir_variant[]", tables.variants),
            ffi.new("uint32_t[]", tables.starts),
        )
        self._set = ffi.new("nir_rule_set *", self._arrays)

    def __call__(self, shader: Shader) -> bool:
        run = ffi.new("nir_rewriting *")
        while status := shader.check(lib.nir_apply_rules(shader.core, self._set, run)):
            rule = self.rules[self._set.variants[run.variant].rule]
            if status == lib.NIR_ENDLESS:
                raise Error(f"the rules rewrite one instruction without end, lastly by {rule}")
            run.holds = _holds(rule, run)
        return bool(run.progress)

    def __repr__(self) -> str:
        return f"RuleSet([{', '.join(map(repr, self.rules[:1]))}{', ...' * (len(self.rules) > 1)}])"


def _holds(rule: Rule, question: Any) -> bool:
    assert callable(rule.when)
    constants = {var.name for var in variables(rule.pattern) if var.constant}
    values = [question.constants[i] for i, name in enumerate(variable_names(rule)) if name in constants]
    return all(rule.when(question.bits, *(value[c] for value in values)) for c in range(question.comps))
