"""`drivers.compare`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import nir
import vtn
from drivers.comparing.inputs.pins import pin_all
from drivers.comparing.inputs.plan import Plan
from drivers.comparing.judging import Judge, Verdict
from drivers.comparing.reducing import reduce as reduce_shader
from drivers.comparing.reports import Blocks, Comparison, Difference, Side, describe, without_advice
from drivers.comparing.running.subject import Subject
from drivers.comparing.script import write_script
from drivers.comparing.search import Search
from drivers.comparing.shrinking import shrink
from drivers.comparing.sides import Given, read_sides
from drivers.errors import Unsupported, UsageError
from drivers.inputs.binding import three_counts
from drivers.inputs.signature import describe_place
from drivers.inputs.sources import Code, Defines, IncludeDirs, Source, SpecConstants
from drivers.sim import Simulator
from nir.edit.finding import UserPass, run_passes
from nir.passes import PASSES

# The execution modes that decide what the fixed functions make of the same outputs.
_MODES = {
    "fragment": "early_fragment_tests post_depth_coverage",
    "geometry": "invocations output_primitive",
    "tess_ctrl": "tcs_vertices_out",
    "tess_eval": "primitive_mode spacing ccw point_mode",
}
# The steps of `optimize`, to try one by one once it has changed a result.
_STEPS = """opt_constant_folding opt_algebraic opt_cse opt_copy_prop_vars opt_dead_write_vars split_array_vars
    lower_vars_to_ssa opt_dead_cf opt_if opt_loop opt_peephole_select opt_loop_unroll opt_undef opt_shrink_vectors"""
_STEP_ROUNDS = 4


def compare(
    a: Given,
    b: Given | None = None,
    *,
    inputs: Mapping[Any, Any] | None = None,
    groups: int | Sequence[int] | None = None,
    count: int | None = None,
    seed: int = 0,
    passes: Iterable[UserPass | str] = (),
    optimize: bool = False,
    reduce: bool = False,
    like: Given | None = None,
    caps: Any = "all",
    stage: str | None = None,
    entry_point: str | None = None,
    spec_constants: SpecConstants | None = None,
    defines: Defines | None = None,
    include_dirs: IncludeDirs = (),
    robust: bool | str | Iterable[str] = False,
    ignore: str | Iterable[str] = (),
    subgroup_size: int | None = None,
) -> Comparison:
    """Look for an input on which shader `a` is defined and `b` does something else. Each may be in any form.

    `inputs`, `groups`    fix some inputs by name, and the number of workgroups
    `count`, `seed`       how many inputs to try, and which; without a count, the shaders' cost decides
    `passes`, `optimize`  in place of `b`: compare after each pass, and name the first that changes a result
    `reduce`              also make a small shader that this pass changes
    `like`                the module behind Mesa's text, if neither side is that module

    The other keywords are those of `Simulator` and of its `compile`.
    """
    simulator = Simulator(caps, passes=passes, robust=robust, ignore=ignore, subgroup_size=subgroup_size, seed=seed)
    steps = [*simulator.passes, *([nir.optimize] if optimize else [])]
    if (b is None) != bool(steps) or (reduce and not steps):
        raise UsageError("give either two shaders, or one with passes or optimize; only the latter can be reduced")
    if count is not None and (not isinstance(count, Integral) or count < 1):
        raise UsageError(f"count is {count!r}, expected a positive integer")
    grid = None if groups is None else three_counts(groups, "groups")
    if grid and not all(grid):
        raise UsageError(f"groups is {groups!r}, so nothing would run")
    options = {"caps": simulator.caps, "robust": robust, "ignore": ignore, "subgroup_size": subgroup_size}
    comparer = _Comparer(options, inputs or {}, grid, count, seed)
    shared, found = Code(b"", entry_point, spec_constants, defines, include_dirs), []
    try:
        for name, sources in read_sides([a] if b is None else [a, b], like, shared, stage, simulator.caps):
            result = comparer.after_each(sources[0], steps, reduce) if steps else comparer.pair(*sources)
            found.append(replace(result, entry_point=name))
            if result.differs:
                break
    except (vtn.NotTranslatable, vtn.UnsupportedFeature, Unsupported) as error:
        return Comparison(reason=str(error))
    return _together(found)


def _together(found: list[Comparison]) -> Comparison:
    """Of a module's entry points. One that differs, or that could not be compared, stands for all."""
    if len(found) == 1 or any(each.status for each in found):
        return min(found, key=lambda each: (not each.differs, each.counted))
    rows = [(each.tried, each.counted, each.within_rounding, *each.blocks_a, *each.blocks_b) for each in found]
    tried, counted, within_rounding, *blocks = map(sum, zip(*rows, strict=True))
    return Comparison(tried, counted, within_rounding, Blocks(*blocks[:2]), Blocks(*blocks[2:]))


@dataclass
class _Comparer:
    options: dict[str, Any]  # of the simulator
    inputs: Mapping[Any, Any]
    groups: tuple[int, int, int] | None
    count: int | None
    seed: int

    def pair(self, a: Source, b: Source) -> Comparison:
        return self._report(*self._search(Subject(a, True, self.options), b, self.count))

    def after_each(self, source: Source, steps: list[UserPass], reduces: bool) -> Comparison:
        reference, shader = Subject(source, True, self.options), source.shader.clone()
        result = Comparison()
        for step in [nir.to_ssa, *steps]:
            before = shader.clone()
            run_passes(shader, [step])
            if result.counted and str(shader) == str(before):
                continue
            search, verdict = self._search(reference, Source(shader.clone()), self.count)
            result = self._report(search, verdict)
            if result.differs:
                name = getattr(step, "__name__", repr(step))
                if verdict and step is nir.optimize and (inner := self._guilty_step(search, verdict, before)):
                    name, step, before = inner[0], PASSES[inner[0]], inner[1]
                if verdict and reduces:
                    result = replace(
                        result, reduced=reduce_shader(before, partial(self._shows_fault, step, search, verdict))
                    )
                return replace(result, culprit=name)
            if not result.counted:
                break
        return result

    def _search(self, reference: Subject, other: Source, count: int | None) -> tuple[Search, Verdict | None]:
        if (stages := (reference.source.shader.stage, other.shader.stage))[0] != stages[1]:
            raise UsageError("A is a {} shader, and B a {} shader".format(*stages))
        subject = Subject(other, False, self.options)
        plan = Plan([reference.built, subject.built])
        plan.groups = self.groups
        pin_all(plan, self.inputs)
        search = Search(Judge(reference, subject, plan), self.seed)
        try:
            return search, search.run(count)
        except UsageError as error:  # The plan has no value for something, such as a heap of descriptors.
            raise Unsupported(str(error)) from error

    def _report(self, search: Search, verdict: Verdict | None) -> Comparison:
        judge, reason = search.judge, None
        difference = _difference_of_modes(judge.a.source.shader, judge.b.source.shader)
        if verdict and judge.plan.overlaps:  # The checks do not know that this is undefined.
            place = describe_place(judge.plan.overlaps[0])
            raise Unsupported(f"the results differ, but A has variables at {place} that must not overlap, and do")
        if verdict and not difference:
            verdict = shrink(judge, verdict)
            difference = describe(judge, verdict, partial(write_script, judge, verdict))
        if not search.counted:
            commonest = search.first_faults[search.faults.most_common(1)[0][0]]
            reason = f"A is undefined on all {search.tried} that were tried, as in: {without_advice(commonest)}"
        a, b = (
            Blocks(len(own), len(side.blocks)) for own, side in zip(search.reached, (judge.a, judge.b), strict=True)
        )
        return Comparison(search.tried, search.counted, search.within_rounding, a, b, difference, reason)

    def _differ_on(self, search: Search, verdict: Verdict, reference: Subject, other: nir.Shader) -> bool:
        """Whether two more shaders differ on the input that a search has found."""
        judge = Judge(reference, Subject(Source(other.clone()), False, self.options), search.judge.plan)
        judge.step_limit = search.judge.step_limit
        return judge.judge(verdict.case).kind == "different"

    def _guilty_step(self, search: Search, verdict: Verdict, shader: nir.Shader) -> tuple[str, nir.Shader] | None:
        """The first step of `optimize` that changes the result, and the shader before it."""
        shader = shader.clone()
        for name in _STEPS.split() * _STEP_ROUNDS:
            before = shader.clone()
            if PASSES[name](shader) and self._differ_on(search, verdict, search.judge.a, shader):
                return name, before
        return None

    def _shows_fault(self, step: UserPass, search: Search, verdict: Verdict, shader: nir.Shader) -> bool:
        after = shader.clone()
        run_passes(after, [step])
        is_changed = str(after) != str(shader)
        return is_changed and self._differ_on(search, verdict, Subject(Source(shader), True, self.options), after)


def _difference_of_modes(a: nir.Shader, b: nir.Shader) -> Difference | None:
    first, second = a.info, b.info
    for mode in _MODES.get(a.stage, "").split():
        if first[mode] != second[mode]:
            return Difference(f"the execution mode {mode}", Side(first[mode]), Side(second[mode]))
    return None
