"""Runs each file under passes/: NIR text, with comment lines that say what to do and what to expect.

    // passes: a b       run these, in order
    // check: text       the result holds this, after the previous check; {{...}} is a regular expression
    // check-not: text   the result holds this nowhere
    // count 3: text     the result holds this three times
    // unchanged         no pass changes the shader
    // error: text       the last pass raises an error that says this

A run of spaces matches any other. Each pass must leave a valid shader, and report progress if it changed the text.
A compute shader that declares an SSBO called `data` is also run, before and after, and must leave the same words in it.
"""

import re
from pathlib import Path

import numpy as np
import pytest

import nir
from drivers import Simulator

FOLDER = Path(__file__).with_name("passes")
DIRECTIVE = re.compile(r"^ *// (passes|check|check-not|count|unchanged|error)(?: (\d+))?(?:: (.*))?$", re.MULTILINE)


def run_pass(shader, name):
    before = str(shader)
    progress = nir.PASSES[name](shader)
    nir.validate(shader)
    assert progress is (str(shader) != before), f"{name} reported {progress}"


def results(shader):
    kernel = Simulator().load(shader)
    buffers = [np.arange(64, dtype=np.uint32) * step + step for step in (0, 1, 3)]
    for buffer in buffers:
        kernel.dispatch(1, {0: buffer.view(np.uint8)})
    return [buffer.tolist() for buffer in buffers]


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.nir")), ids=lambda path: str(path.relative_to(FOLDER)))
def test_pass_file(path, check_text):
    source = path.read_text()
    directives = DIRECTIVE.findall(source)
    names = [name for kind, _, text in directives if kind == "passes" for name in text.split()]
    assert names and len(directives) > 1, "a case needs passes and something to expect"
    shader = nir.parse(source)
    original = shader.clone()

    for name in names[:-1]:
        run_pass(shader, name)
    for expected in [text for kind, _, text in directives if kind == "error"]:
        with pytest.raises(nir.Error) as raised:
            nir.PASSES[names[-1]](shader)
        check_text(str(raised.value), [("check", "", expected)])
        return
    run_pass(shader, names[-1])

    check_text(str(shader), directives)
    if any(kind == "unchanged" for kind, _, _ in directives):
        assert str(shader) == str(original)
    if shader.stage == "compute" and any((v.name, v.mode) == ("data", "ssbo") for v in original.variables):
        assert results(shader) == results(original)
