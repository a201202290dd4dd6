"""Errors, warnings and printed NIR. tests/vtn/semantics/runner.py has the format of the files under cases/."""

from pathlib import Path

import pytest

from .semantics import runner

CASES = Path(__file__).with_name("cases")


@runner.each_case(CASES)
def test_case(path):
    runner.check_case(path)


@pytest.mark.slow
@runner.each_case(CASES)
def test_spirv_val_agrees(path, tool):
    runner.check_validity(path, tool)
