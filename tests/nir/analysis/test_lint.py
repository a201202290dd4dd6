"""Each line of lint/ that says `warns` is warned of, and no other."""

import re
from pathlib import Path

import pytest

import nir
import vtn
from vtn.cli.translate import main

FOLDER = Path(__file__).with_name("lint")


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_lint(path, tool):
    tool("glslang")
    lines = enumerate(path.read_text().splitlines(), 1)
    wanted = [(number, found[1]) for number, line in lines if (found := re.search(r"// warns: (\w+)", line))]
    warnings = nir.lint(vtn.spirv_to_nir(vtn.read_module(path)))
    assert sorted((each.what.location.line, each.kind) for each in warnings) == wanted


def test_the_command_gives_the_chain_of_causes(tool, capsys):
    tool("glslang")
    assert main(["--lint", str(FOLDER / "barriers.comp")]) == 0
    report = capsys.readouterr().err
    assert re.search(
        r":7: a workgroup barrier.*\n.*this branch\n(.*\n)?.*:11: which comes from gl_LocalInvocationID", report
    )
