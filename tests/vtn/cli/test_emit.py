"""spirv2nir --emit."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

import vtn

from .test_spirv2nir import COMMAND, MODULE, folder, run, spawn  # noqa: F401  (two are fixtures)

# ruff: noqa: F811


def test_each_form_holds_the_same_module(run):
    arguments = "a.spv", "--optimize", "--spec", "STEP=9", "--emit"
    assert run(*arguments, "spirv", "-o", "b.spv").status == 0
    assert run(*arguments, "spirv", "-o", "b.spv").status == 0  # A module may replace a module.
    module = Path("b.spv").read_bytes()
    assert "(0x00000009)" in str(vtn.spirv_to_nir(module))
    assert spawn(*arguments, "spirv").stdout == module
    assert run(*arguments, "spvasm").out == vtn.disassemble(module)
    assert run(*arguments, "nir").out == run(*arguments[:-1]).out


def test_nir_text_is_an_input(run):
    run("a.spv", "--spec", "3=9", "--locations", "-o", "a.nir")
    assert run("a.nir", "--emit", "spvasm").out.count("OpLine") >= 1


def test_a_default_must_be_frozen(run):
    refused = run("a.spv", "--emit", "spirv", "-o", "b.spv")
    assert refused.status == 1 and "a.spv" in refused.err and "STEP" in refused.err and not Path("b.spv").exists()
    assert run("a.spv", "--emit", "spirv", "--freeze-spec-const", "-o", "b.spv").status == 0
    assert "(0x00000007)" in run("b.spv").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o b.spv", "--emit spirv"),
        ("--emit spvasm -o b.SPV", "--emit spirv"),
        ("-o b.spvasm", "--emit spvasm"),
        ("--freeze-spec-const", "goes with --emit"),
        ("--emit spirv --stats", "not allowed with"),
        ("-g --emit spvasm", "for Vulkan"),
        ("a.spv --emit spvasm", "one module"),
        ("--emit spirv -o a.spv", "would overwrite an input"),
    ],
)
def test_wrong_calls(arguments, message):
    result = spawn("a.spv", *arguments.split())
    assert result.returncode == 2 and message in result.stderr.decode()
    assert os.listdir() == ["a.spv"] and Path("a.spv").read_bytes() == MODULE


def test_no_module_goes_to_a_terminal():
    ours, theirs = pty.openpty()
    result = subprocess.run([*COMMAND, "a.spv", "--emit", "spirv"], stdout=theirs, stderr=subprocess.PIPE, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert result.returncode == 2 and b"terminal" in result.stderr
