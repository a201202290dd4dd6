"""Runs a case: SPIR-V assembly in the short form of shorthand.py, with comment lines that say what to do and expect.

; run: {stage: vertex}  starts a run, with these arguments of `spirv_to_nir`. `options` and `environment` stand for
                        a profile that allows everything and has them, `passes` names passes to run, and `version`
                        is the module's, 1.4 by default
; edit: old => new      the run's module has this change. A ` | ` in the new text is a line break
; drop: text            it lacks the lines that hold this
; generator: 8 2        its header names this tool and version
; invalid               spirv-val refuses it. Any other run that translates must be valid

; check: text           the NIR holds this, after the previous check; {{...}} is a regular expression
; check-not: text       it holds this nowhere
; count 3: text         it holds this three times
; same                  it is that of the file's first run
; located               these checks see its source locations too
; warning: text         a warning says this. Any other warning is a failure
; error: Type: text     translation or a pass raises this

; input: 1 -2 0.5 nan   the 32-bit words of the input, for this run and later ones. &2 is the address of binding 2
; bind 2: {data: 1 2}   a buffer, likewise. With `image: [format, width, height]`, and perhaps `levels` or `layers`,
                        an image; with `sampler: {...}` a sampler, or both. A list is a descriptor array
; draw: {count: 2}      a vertex shader runs with these arguments of `draw`. A fragment shader covers 2x2 pixels
; output: 3 0x10 -0.0   the output, as translated and in each later form; with `passes`, after those alone
; no-device: reason     lavapipe is not asked for this output. Else it must agree, if the run has no options
"""

import re
import struct
import subprocess
import warnings

import numpy as np
import pytest
import yaml

import drivers
import nir
import vtn
from drivers.sim.raster.pipeline import SimulatedPipeline

from ...checks import check_text, pattern
from ...differential.compare import forms
from .shorthand import expand

EXPECTATIONS = ("check", "check-not", "count", "same", "warning", "error", "output")
SETTINGS = ("run", "edit", "drop", "generator", "invalid", "located", "input", "bind", "draw", "no-device")
DIRECTIVE = re.compile(rf"^; ({'|'.join(SETTINGS + EXPECTATIONS)})(?: (\d+))?(?:: (.*))?$")
DECLARED = re.compile(r"^(spirv_\w+|fp_default_\d+|assumed): .*\n", re.M)  # how the module said it, and not what
# The vertex shader of fragment cases. It passes its position on at location 0.
COVER_SOURCE = """
OpDecorate %corner Location 0
OpDecorate %varying Location 0
OpDecorate %position BuiltIn Position
%corner = OpVariable %_ptr_Input_v4float Input
%varying = OpVariable %_ptr_Output_v4float Output
%position = OpVariable %_ptr_Output_v4float Output
Main Vertex
OpCopyMemory %varying %corner
OpCopyMemory %position %corner
"""
COVER = vtn.assemble(expand(COVER_SOURCE, "1.0"))


def each_case(folder, holding=""):
    paths = [path for path in sorted(folder.rglob("*.spvasm")) if holding in path.read_text()]
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(folder).with_suffix("")))


class Run:
    def __init__(self, source, arguments):
        self.source, self.arguments, self.directives = source, yaml.safe_load(arguments or "{}"), []
        self.version = str(self.arguments.pop("version", "1.4"))
        self.passes = self.arguments.pop("passes", "").split()
        if profile := {key: self.arguments.pop(key) for key in ("options", "environment") if key in self.arguments}:
            self.arguments["caps"] = {"extends": "all", **profile}

    def all(self, kind):
        return [text for each, _, text in self.directives if each == kind]

    def is_portable(self):
        return not (self.passes or self.all("no-device") or self.all("invalid") or "caps" in self.arguments)

    def module(self):
        source = self.source
        for text in self.all("drop"):
            assert pattern(text).search(source), f"nothing to drop: {text}"
            source = "\n".join(line for line in source.splitlines() if not pattern(text).search(line))
        for old, new in (text.split(" => ") for text in self.all("edit")):
            assert old in source, f"nothing to edit: {old}"
            source = source.replace(old, new.replace(" | ", "\n"))
        module = bytearray(vtn.assemble(expand(source, self.version), self.version))
        for text in self.all("generator"):
            struct.pack_into("<HH", module, 8, *map(int, reversed(text.split())))
        return bytes(module)

    def translate(self):
        shader = vtn.spirv_to_nir(self.module(), **self.arguments)
        for name in self.passes:
            nir.validate(shader)
            nir.PASSES[name](shader)
        nir.validate(shader)
        return shader


def runs_of(path):
    """Each run also gets `outputs`: for each that it expects, the text, and the input and bindings at that line."""
    lines = path.read_text().splitlines()
    source = "\n".join(line for line in lines if not line.startswith(";"))
    runs, given = [], {0: "0"}
    for kind, number, text in (found.groups() for found in map(DIRECTIVE.match, lines) if found):
        if kind == "run" or not runs:
            runs.append(Run(source, text if kind == "run" else None))
            runs[-1].outputs = []
        runs[-1].directives.append((kind, number, text))
        if kind in ("input", "bind"):
            given = given | {int(number or 0): text}
        elif kind == "output":
            runs[-1].outputs.append((text, given))
    return runs


def words(text, address_of=None):
    found = []
    for word in str(text).split():
        if word[0] == "&":
            found += divmod(address_of(int(word[1:])), 2**32)[::-1]
        else:
            is_integer = re.fullmatch(r"-?\d+|0x\w+", word)
            found.append(int(word, 0) % 2**32 if is_integer else np.float32(word).view("u4"))
    return np.array(found, np.uint32)


def descriptor(given):
    if isinstance(given, list):
        return list(map(descriptor, given))
    data, image, sampler = words(given.pop("data", "")), given.pop("image", None), given.pop("sampler", None)
    parts = [drivers.Image(*image, data=data, **given)] if image else []
    parts += [drivers.Sampler(**sampler)] if sampler is not None else []
    return tuple(parts) if len(parts) == 2 else parts[0] if parts else data


def simulated(simulator, shader):
    if shader.stage in ("compute", "kernel"):
        return simulator.load(shader)
    stages = {"vertex": simulator.compile_stage(COVER, "vertex"), shader.stage: simulator.load_stage(shader)}
    return SimulatedPipeline(stages)


def on_device(device, run, stage):
    if stage == "compute":
        return device.compile(run.module(), **{key: value for key, value in run.arguments.items() if key != "stage"})
    return device.compile_graphics(**{"vertex": COVER, stage: run.module()})


def check_outputs(run, driver, program, stage, form):
    for text, given in run.outputs:
        expected = words(text)
        bound = {number: descriptor(yaml.safe_load(text)) for number, text in given.items() if number}
        bound[1] = np.full(len(expected), 99, np.uint32)
        bound[0] = words(given[0], lambda number, bound=bound: driver.address_of(bound[number]))
        if stage == "kernel":
            program.launch(1, bound[0], bound[1])
        elif stage == "compute":
            program.dispatch(1, bound)
        else:
            corners = {0: np.float32([[-1, -1], [3, -1], [-1, 3]])} if stage == "fragment" else {}
            program.draw((), corners, bound, size=(2, 2), **yaml.safe_load("".join(run.all("draw")) or "{}"))
        assert list(map(hex, bound[1])) == list(map(hex, expected)), f"{form}, from {given[0]}"


def check_case(path):
    first = None
    for run in runs_of(path):
        assert any(map(run.all, EXPECTATIONS)), "a run needs something to expect"
        print("run:", run.arguments, run.directives)  # pytest shows it on a failure
        for kind, message in (text.split(": ", 1) for text in run.all("error")):
            with pytest.raises(getattr(vtn, kind), match=pattern(message)):
                run.translate()
        if run.all("error"):
            continue
        with warnings.catch_warnings(record=True, action="always") as caught:
            shader = run.translate()
        assert len(caught) == len(run.all("warning")), [str(warning.message) for warning in caught]
        for warning, text in zip(caught, run.all("warning"), strict=True):
            assert warning.category is vtn.SpirvWarning and pattern(text).search(str(warning.message))
        text = nir.to_text(shader, locations=bool(run.all("located")))
        assert str(nir.parse(text)) == str(shader)
        check_text(text, run.directives)
        if run.all("same"):
            assert DECLARED.sub("", text) == DECLARED.sub("", first)
        first = first or text
        if run.outputs:
            simulator = drivers.Simulator()
            for form, each in [("after its passes", shader)] if run.passes else forms(shader):
                check_outputs(run, simulator, simulated(simulator, each), shader.stage, form)


def check_on_device(path, device):
    for run in runs_of(path):
        if run.outputs and run.is_portable() and (stage := run.translate().stage) != "kernel":
            print("run:", run.arguments, run.directives)
            check_outputs(run, device, on_device(device, run, stage), stage, "on the device")


def refusal(tool, module):
    command = [tool("spirv-val"), "--scalar-block-layout", "--target-env", f"spv1.{module[5]}", "-"]
    return subprocess.run(command, input=module, capture_output=True).stderr.decode().partition("error")[2]


def check_validity(path, tool):
    """spirv-val does not know every rule, so it is not asked about the modules that we refuse, unless the run says."""
    asked = [run for run in runs_of(path) if run.all("invalid") or not run.all("error")]
    for module, is_invalid in {run.module(): bool(run.all("invalid")) for run in asked}.items():
        assert bool(refusal(tool, module)) == is_invalid, refusal(tool, module) + vtn.disassemble(module)
