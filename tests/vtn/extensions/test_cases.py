"""Runs each file under cases/: GLSL or SPIR-V assembly, with comment lines that say what to expect.

    bind: name = value     the next binding, or a kernel's next argument; values are Python, with NumPy's names
    let: name = value      the same, but not bound; `push`, `groups` and `instances` are those of the run, and so
                           are `named` (more resources) and `options` (more keywords of a draw or a trace)
    expect: a == b         after a run; `~=` allows for rounding
    fault: text            the run ends in an error that says this
    check: text            as in tests/nir/test_pass_files.py, of the NIR in SSA form; also check-not and count
    declare: A B           capabilities that glslang leaves out
    target: spv1.0         instead of spv1.6; or opengl
    unvalidated: reason    spirv-val is not asked

A line `//--- geom` starts another stage. A draw is of three vertices, which by default cover 4 x 4 pixels.
Each binding table of a ray pipeline has eight equal entries, and `groups` is the size of the launch.
Subgroups have 8 invocations, and `noise(dtype, *shape)` gives seeded numbers.
"""

import re
import runpy
import struct
import subprocess
from contextlib import nullcontext
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import caps
import drivers
import nir
import vtn
from caps.features import EXTENSIONS, with_implied_capabilities
from vtn.glslang import compile_source
from vtn.spirv import grammar
from vtn.spirv.generated import op
from vtn.spirv.stages import SOURCE_SUFFIXES

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
CASES = sorted((HERE / "cases").iterdir())
RUNNING = [path for path in CASES if re.search(" (expect|fault): ", path.read_text())]
DIRECTIVE = re.compile(r"^ *(?://|;) ([a-z-]+)(?: (\d+))?: (.*)$", re.MULTILINE)
KINDS = {"bind", "let", "expect", "fault", "check", "check-not", "count", "declare", "target", "unvalidated"}
STAGES = {suffix: stage for stage, suffix in SOURCE_SUFFIXES.items()}
CAPABILITIES = grammar.KINDS["Capability"]
COVER = "void main() { gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 0.25) * 4 - vec4(1, 1, 0, 0); }"


class Case:
    def __init__(self, path):
        source = path.read_text()
        self.directives = DIRECTIVE.findall(source)
        assert {kind for kind, _, _ in self.directives} <= KINDS
        target = "".join(self.texts("target")) or "spv1.6"
        self.profile = caps.ALL.with_environment("opengl") if target == "opengl" else caps.ALL
        if path.suffix == ".spvasm":
            modules = [vtn.assemble(source)]
        else:
            parts = [path.suffix[1:], *re.split(r"^//--- (\w+)$", source, flags=re.MULTILINE)]
            options = {"opengl": True} if target == "opengl" else {"target": target}
            modules = [glsl(text, STAGES[name], **options) for name, text in zip(parts[::2], parts[1::2], strict=True)]
        for name in " ".join(self.texts("declare")).split():
            added = struct.pack("<2I", op.Capability | 2 << 16, CAPABILITIES.by_name[name].number)
            modules[0] = modules[0][:20] + added + modules[0][20:]
        self.modules = {vtn.entry_points(module)[0][1]: module for module in modules}

    def texts(self, *kinds):
        return [text for kind, _, text in self.directives if kind in kinds]

    @property
    def declared(self):
        """The names of its capabilities, and of those that they imply."""
        text = "".join(map(vtn.disassemble, self.modules.values()))
        numbers = [CAPABILITIES.by_name[name].number for name in re.findall(r"OpCapability (\w+)", text)]
        return {CAPABILITIES.by_number[each].name for n in numbers for each in with_implied_capabilities(n)}

    def run(self, driver):
        random = np.random.default_rng(0)

        def noise(dtype, *shape):
            if np.issubdtype(dtype, np.floating):  # quarters, whose sums and products are exact
                return (random.integers(-16, 17, shape) / 4).astype(dtype)
            return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)

        names = vars(np) | {name: getattr(drivers, name) for name in drivers.__all__}
        names |= {"noise": noise, "driver": driver, "push": None, "groups": 1, "instances": 1}
        names |= {"named": {}, "options": {}}
        for text in self.texts("bind", "let"):
            exec(text, names)
        bound = dict(enumerate(names[text.split()[0]] for text in self.texts("bind"))) | names["named"]
        self.start(
            driver,
            names["groups"],
            names["instances"],
            resources=bound,
            push_constants=names["push"],
            **names["options"],
        )
        for text in self.texts("expect"):
            left, sign, right = re.split(r" (==|~=) ", text, maxsplit=1)
            actual, wanted = np.asarray(eval(left, names)), np.asarray(eval(right, names))
            wanted = wanted.reshape(actual.shape) if wanted.size == actual.size else wanted
            if sign == "==":
                np.testing.assert_array_equal(actual, np.broadcast_to(wanted, actual.shape), text)
            else:
                np.testing.assert_allclose(actual, wanted, rtol=1e-3, atol=1e-6, err_msg=text)

    def start(self, driver, groups, instances, **options):
        modules = self.modules
        if module := modules.get("compute") or modules.get("kernel"):
            driver.compile(module).dispatch(groups, **options)
        elif "raygen" in modules:
            tables = {table: [modules.get(table)] * 8 for table in ("miss", "callable")}
            hit = drivers.HitGroup(*map(modules.get, drivers.HitGroup._fields))
            driver.compile_rays(modules["raygen"], hit=[hit] * 8, **tables).trace(groups, **options)
        elif "mesh" in modules:
            driver.compile_mesh(**modules).draw(groups=groups, size=(4, 4), **options)
        else:
            pipeline = driver.compile_graphics(**{"vertex": glsl(COVER, "vertex"), **modules})
            pipeline.draw(count=3, instances=instances, size=(4, 4), **options)


@cache
def glsl(source, stage, **options):
    return compile_source("#version 460\n#line 1\n" + source, stage, **options)


@pytest.fixture(scope="module")
def load(tool):
    tool("glslang")
    return cache(Case)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_translation(path, load, tool, check_text):
    case, text = load(path), ""
    assert case.texts("expect", "fault", "check")
    for module in case.modules.values():
        if not case.texts("unvalidated"):
            verdict = subprocess.run([tool("spirv-val"), "-"], input=module, capture_output=True)
            assert verdict.returncode == 0, verdict.stderr.decode()
        shader = vtn.spirv_to_nir(module, case.profile)
        nir.validate(shader)
        assert str(nir.parse(str(shader))) == str(shader)
        nir.to_ssa(shader)
        text += str(shader)
        nir.optimize(shader)
        nir.validate(shader)
    check_text(text, case.directives)


@pytest.mark.parametrize("path", RUNNING, ids=lambda path: path.name)
@pytest.mark.parametrize("form", ["optimize", "check"])
def test_run(path, form, load):
    case = load(path)
    faults = case.texts("fault")
    with pytest.raises(drivers.ExecutionError, match=re.escape(faults[0])) if faults else nullcontext():
        case.run(drivers.Simulator(case.profile, subgroup_size=8, **{form: True}))


def test_what_is_only_translated_is_refused_and_not_run_wrongly(load):
    simulator = drivers.Simulator()
    for name in "image_processing.frag", "footprint.frag", "tile_images.frag":
        ((stage, module),) = load(HERE / "cases" / name).modules.items()
        with pytest.raises(drivers.Unsupported, match="not simulated"):
            simulator.compile(module) if stage == "compute" else simulator.compile_stage(module, stage)


def test_the_cases_bear_out_the_coverage_page(load):
    """What it calls translated is declared by a case, and what it calls simulated by a case that runs."""
    status = runpy.run_path(str(HERE.parents[2] / "tools/generate_coverage.py"))["capability_status"]
    cases = list(map(load, CASES))
    translated = set().union(*(case.declared for case in cases))
    simulated = set().union(*(case.declared for case in cases if case.texts("expect", "fault")))
    names = [entry.name for entry in CAPABILITIES.by_number.values()]
    shown = {n: "simulated" if n in simulated else "translated" if n in translated else "declined" for n in names}
    assert {name: status(name) for name in names} == shown


def test_an_extension_without_capabilities_is_called_simulated_only_if_a_case_runs_it(load):
    row = runpy.run_path(str(HERE.parents[2] / "tools/generate_coverage.py"))["extension_row"]
    text = "".join(vtn.disassemble(module) for path in RUNNING for module in load(path).modules.values())
    with_capabilities = {name for entry in CAPABILITIES.by_number.values() for name in entry.extensions}
    called = {name for name in EXTENSIONS if name not in with_capabilities and row(name)[1] == "simulated"}
    assert called <= set(re.findall(r'OpExtension "(\w+)"', text))
