"""A quick sample of the random programs. compare.py runs any number."""

import subprocess
from random import Random

import pytest

from drivers.sim import machine
from drivers.sim.fusing import narrowing

from . import graphs
from .compare import DEFAULT_SIZE, KINDS, differences, module_of

pytestmark = pytest.mark.filterwarnings("ignore:.*outside its domain:drivers.ShaderWarning")

SEEDS = range(16)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["flow", "arithmetic"])
def test_beside_lavapipe(kind, seed, vulkan):
    assert differences(KINDS[kind](seed, DEFAULT_SIZE), vulkan) == []


@pytest.mark.parametrize("seed", range(100, 116))
@pytest.mark.parametrize("kind", ["flow", "kernel"])
def test_beside_the_interpreter(kind, seed):
    assert differences(KINDS[kind](seed, 2 * DEFAULT_SIZE)) == []


@pytest.mark.parametrize("seed", range(200, 208))
@pytest.mark.parametrize("kind", ["flow", "kernel"])
def test_fused_and_packed_beside_the_interpreter(kind, seed, monkeypatch):
    monkeypatch.setattr(machine, "_HOT", 0)
    monkeypatch.setattr(narrowing, "_LEAST_LANES", 2)
    assert differences(KINDS[kind](seed, 2 * DEFAULT_SIZE)) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_no_pass_changes_a_bit_of_a_strict_shader(seed):
    assert differences(KINDS["strict"](seed, DEFAULT_SIZE)) == []


@pytest.mark.parametrize("kind", KINDS)
def test_programs_are_valid(kind, tool):
    command = [tool("spirv-val"), "--target-env", "spv1.3" if kind == "kernel" else "vulkan1.2", "-"]
    for seed in SEEDS:
        result = subprocess.run(command, input=module_of(KINDS[kind](seed, DEFAULT_SIZE)), capture_output=True)
        assert result.returncode == 0, (seed, result.stderr.decode())


def is_irreducible(blocks):
    """Whether a cycle is left once the edges to dominators are gone."""
    above = graphs.dominators(blocks)
    left = set(above)
    while ends := {block for block in left if not (set(block.targets) - above[block]) & left}:
        left -= ends
    return bool(left)


def test_many_arbitrary_graphs_are_irreducible():
    assert sum(is_irreducible(graphs.arbitrary(Random(seed), DEFAULT_SIZE)) for seed in range(50)) >= 15
    assert not any(is_irreducible(graphs.Structured(Random(seed), DEFAULT_SIZE, False).blocks) for seed in range(50))
