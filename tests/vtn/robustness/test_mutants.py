"""A quick sample of tools/fuzz.py, and the modules in which it has found a fault."""

import random
from pathlib import Path

import fuzz
import pytest

import vtn

FINDINGS = sorted(Path(__file__).with_name("findings").glob("*.spvasm"))
pytestmark = pytest.mark.filterwarnings("ignore::vtn.SpirvWarning", "ignore::caps.ProfileWarning")


def test_mutants_give_a_sound_shader_or_a_located_error():
    fuzzer = fuzz.Fuzzer(fuzz.own_seeds(), seed=0)
    for number in range(3000 if vtn.COMPILED else 1000):
        fuzzer.check(fuzzer.mutant(), thorough=number % 4 == 0)
    assert min(fuzzer.counts[ending] for ending in ("translated", "InvalidSpirv", "NotTranslatable")) > 20


@pytest.mark.parametrize("path", FINDINGS, ids=lambda path: path.stem)
def test_finding(path):
    """The first line is `; error: ` and a part of the message, or `; translates`."""
    said = path.read_text().partition("\n")[0].partition("; error: ")[2]
    error = fuzz.check(vtn.read_module(path), random.Random(0), thorough=True, seen=set())
    assert said in str(error) if said else error is None
