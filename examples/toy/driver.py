"""A small driver: it takes NIR down to what the machine of toy.yaml has, and prints that as assembly.

python examples/toy/driver.py examples/scale.spvasm
nir-sim --caps examples/toy/toy.yaml --pass examples/toy/driver.py:compile tests/conformance
"""

import sys
from pathlib import Path

import numpy as np

import drivers
import nir
import vtn

PROFILE = Path(__file__).with_name("toy.yaml")

# The machine counts bits in a unit of its own, and not in its ALU.
nir.register_intrinsic("toy_popcount", {"value": "32"}, "32", can_eliminate=True, can_reorder=True, divergent=False)


@drivers.simulates("toy_popcount")
def popcount(lanes, value):
    return np.bitwise_count(value)


@nir.instr_pass
def lower_bit_count(b, instr):
    match instr:
        case nir.Alu("bit_count", [x]) if instr.num_components == 1 and x.bit_size <= 32:
            return b.toy_popcount(b.u2u32(x))


def lower(shader):
    """Everything that leaves the shader in SSA form."""
    nir.to_ssa(shader)
    nir.optimize(shader)
    nir.lower_system_values(shader)
    nir.lower_compute_system_values(shader)
    nir.lower_convert_alu_types(shader)
    nir.lower_io(shader)
    nir.lower_explicit_io(shader)
    nir.lower_vars_to_scratch(shader)
    nir.optimize(shader, [lower_bit_count])  # which also obeys the profile's `lower` and `scalar`
    nir.lower_64bit_phis(shader)
    nir.lower_bool_to_int32(shader)
    nir.convert_to_lcssa(shader)


def compile(shader):
    """The NIR that the assembly is made of, which the simulator can run."""
    lower(shader)
    nir.convert_from_ssa(shader)


def assemble(shader):
    """A value that is the same throughout a subgroup goes in a scalar register, and any other in a vector register."""
    lower(shader)
    yield f"; {nir.register_pressure(shader).registers} registers, {shader.info['scratch_size']} bytes of scratch"
    nir.convert_from_ssa(shader)
    divergence, names = nir.divergence_analysis(shader), {}

    def operand(src):
        if src.constant is not None:
            return ":".join(map(hex, src.constant))
        is_part = src.num_components < src.value.num_components
        return names[src.value] + (f"[{src.swizzle[0]}]" if is_part else "")

    def instruction(instr):
        if instr.bit_size:
            is_divergent = instr.indices["divergent"] if instr.op == "decl_reg" else divergence.is_divergent(instr)
            names[instr] = f"{'v' if is_divergent else 's'}{len(names)}"
        operands = ([names[instr]] if instr.bit_size else []) + [operand(src) for src in instr.srcs]
        indices = instr.indices if isinstance(instr, nir.Intrinsic) else {}
        numbers = [f"{name}={value}" for name, value in indices.items() if isinstance(value, int | str)]
        return " ".join([f"{instr.op:14}", ", ".join(operands), *numbers]).strip()

    def body(nodes):
        for node in nodes:
            match node:
                case nir.Block():
                    yield from (instruction(instr) for instr in node.instrs() if not isinstance(instr, nir.Const))
                case nir.If(_, then, otherwise):
                    yield f"{'if_masked' if divergence.is_divergent(node) else 'if'} {operand(node.src)}"
                    yield from (f"  {line}" for line in body(then))
                    yield "else"
                    yield from (f"  {line}" for line in body(otherwise))
                    yield "endif"
                case nir.Loop(inner):
                    yield "loop"
                    yield from (f"  {line}" for line in body(inner))
                    yield "endloop"

    yield from body(shader.entrypoint.body)


if __name__ == "__main__":
    print(*assemble(vtn.spirv_to_nir(vtn.read_module(sys.argv[1]), PROFILE)), sep="\n")
