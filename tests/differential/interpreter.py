"""Runs one invocation of a program of programs.py by walking its graph. It uses nothing of the project."""

import operator
from functools import reduce

from .programs import MASKS


def _inserted(part, whole, index, *rest):
    return (*whole[:index], _inserted(part, whole[index], *rest) if rest else part, *whole[index + 1 :])


def _store(pointer, value):
    pointer[0][pointer[1]] = value


# A pointer is a list and an index into it.
MEANINGS = {
    "IAdd": operator.add,
    "ISub": operator.sub,
    "IMul": operator.mul,
    "BitwiseXor": operator.xor,
    "BitwiseAnd": operator.and_,
    "ShiftRightLogical": operator.rshift,
    "ULessThan": operator.lt,
    "LogicalAnd": operator.and_,
    "LogicalNot": operator.not_,
    "UConvert": int,
    "SConvert": int,  # of small numbers alone
    "Select": lambda condition, if_true, if_false: if_true if condition else if_false,
    "CompositeConstruct": lambda *parts: parts,
    "CompositeExtract": lambda whole, *path: reduce(operator.getitem, path, whole),
    "CompositeInsert": _inserted,
    "Variable": lambda _, initial: (list(initial) if isinstance(initial, tuple) else [initial], 0),
    "AccessChain": lambda base, *path: (base[0], path[-1]),
    "PtrAccessChain": lambda base, index: (base[0], index),
    "Load": lambda pointer: pointer[0][pointer[1]],
    "Store": _store,
    "GroupNonUniformBallot": lambda *_: (0, 0, 0, 0),  # one invocation cannot tell, and the trace does not use it
}
CONSTANTS = {
    "%true": True,
    "%false": False,
    "%no_array": (0, 0),
    "%no_uvec2": (0, 0),
    "%no_record": (0, (0, 0), (0, 0)),
}


def trace_of(program, invocation):
    results = {}
    module = {name: value & MASKS[type_] for name, (type_, value) in program.constants.items()}
    module |= CONSTANTS | {"%index": ([invocation], 0), "%results": (results, 0)}

    def call(name, *arguments):
        function = program.functions[name]
        values = module | {
            parameter: value for (parameter, _), value in zip(function.parameters, arguments, strict=False)
        }
        previous, block = None, function.blocks[0]
        while True:
            values |= {phi: values[incoming[previous]] for phi, _, incoming in block.phis}
            for result, opcode, type_, operands in block.code:
                meaning = call if opcode == "FunctionCall" else MEANINGS[opcode]
                value = meaning(*(values.get(operand, operand) for operand in operands))
                values[result] = value & MASKS[type_] if type_ in MASKS else value
            operand = values.get(block.operand)
            if block.opcode in ("Return", "ReturnValue"):
                return operand
            taken = int(block.opcode == "BranchConditional" and not operand)
            for index, (literal, type_) in enumerate(block.literals, 1):
                taken = index if operand == literal & MASKS[type_] else taken
            previous, block = block, block.targets[taken]

    call("%main")
    return results[invocation][0]
