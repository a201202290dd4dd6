"""The handler tables alone decide what runs, whatever vtn/generated/calls.py holds."""

import subprocess
import sys

import pytest

from vtn.core.dispatch import CORE
from vtn.handlers.arithmetic.alu import unary
from vtn.spirv.generated import op

from .semantics.shorthand import expand

# This follows the recipe in docs/architecture.md. It has a process of its own, since the tables last as long as that.
OWN_HANDLER = """
import sys

import vtn.handlers.arithmetic.alu
from nir.generated import op as alu
from vtn.core.dispatch import CORE
from vtn.core.signatures import INT_BINARY
from vtn.spirv.generated import op


def add(t):
    left, right = t.ssa(), t.ssa()
    t.define(t.b.alu2(alu.iadd_sat, left, right))


del CORE.handled[op.IAdd]
CORE.add(add, op.IAdd, takes=INT_BINARY)
print(vtn.spirv_to_nir(vtn.assemble(sys.argv[1], "1.4")))
"""
SOURCE = """
Main
%x = Read %uint
%sum = OpIAdd %uint %x %x
%difference = OpISub %uint %sum %x
Write %difference
"""


def test_an_opcode_that_is_given_its_own_handler_leaves_the_others_theirs():
    text = subprocess.check_output([sys.executable, "-P", "-c", OWN_HANDLER, expand(SOURCE, "1.4")], text=True)
    assert (text.count("= iadd_sat "), text.count("= iadd "), text.count("= isub ")) == (1, 0, 1)


def test_a_second_handler_is_refused():
    with pytest.raises(ValueError, match="has two handlers"):
        CORE.add(unary, op.IAdd)
