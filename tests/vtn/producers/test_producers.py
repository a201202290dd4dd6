"""Runs each file under cases/: a valid module of a kind that some producer writes and few others do.

    ; check: REGEX       the SSA form holds this, after the previous check
    ; check-not: REGEX   it holds this nowhere

Each must translate without a warning, stay valid through the passes, and print as text that parses back.
"""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import nir
import vtn
from drivers import Simulator
from vtn.spirv.text.assembler import assemble

CASES = sorted(Path(__file__).with_name("cases").glob("*.spvasm"))


def checked_text(shader):
    nir.validate(shader)
    text = str(shader)
    assert str(nir.parse(text)) == text
    return text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    source = path.read_text()
    directives = re.findall(r"^; (check|check-not): (.*)", source, re.MULTILINE)
    assert directives
    shader = vtn.spirv_to_nir(assemble(source))
    checked_text(shader)
    nir.to_ssa(shader)
    text, position = checked_text(shader), 0
    for kind, pattern in directives:
        if kind == "check":
            found = re.compile(pattern).search(text, position)
            assert found, f"no {pattern!r} after offset {position} of\n{text}"
            position = found.end()
        else:
            assert not re.search(pattern, text), text
    nir.optimize(shader)
    checked_text(shader)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case_is_valid(path, tool):
    subprocess.run([tool("spirv-val"), "-"], input=assemble(path.read_text()), check=True)


def test_whole_block_arrays_move_each_descriptor():
    source = Path(__file__).with_name("cases").joinpath("whole_block_arrays.spvasm").read_text()
    given = [np.uint32([1, 2]), np.uint32([3, 4])]
    copies = [np.zeros(2, np.uint32), np.zeros(2, np.uint32)]
    Simulator().load(vtn.spirv_to_nir(assemble(source))).dispatch(1, {0: [a.view(np.uint8) for a in given], 1: copies})
    assert np.array(copies).tolist() == [[1, 2], [3, 4]]
    assert np.array(given).tolist() == [[3, 4], [1, 2]]
