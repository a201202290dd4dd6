"""Our divergence analysis beside Mesa's, value by value, on the NIR that Mesa itself makes.

    python benchmarks/divergence.py FOLDER... [--every N]

Each module runs in a process of its own, since Mesa may crash. Where the two first differ, the instruction is counted
by its opcode; what merely follows from an earlier difference is not. Derefs are left out: Mesa calls that of a local or
an input divergent for what it points at, and we go by the address.
"""

import argparse
import multiprocessing
import re
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path

from mesa import Mesa

import nir
import vtn
from nir.enums import Stage

_VALUE = re.compile(r"^\s*(con|div) \S+\s+%\d+ = (?!load_const|@load_base_workgroup_id)", re.MULTILINE)
mesa = cache(Mesa)


def verdicts(module):
    """Each value of Mesa's NIR with Mesa's answer, and our analysis of that NIR. None if the two cannot be paired."""
    name, stage = next(iter(vtn.entry_points(module)), (None, None))
    theirs = stage and mesa().translate(module, name, getattr(Stage, stage))
    if not theirs:
        return None
    mesa().to_ssa(theirs)
    mesa().analyse_divergence(theirs)
    text = mesa().text(theirs)
    shader = nir.parse(text, like=vtn.spirv_to_nir(module, entry_point=name, stage=stage))
    values, marks = (
        [instr for instr in shader.instrs() if instr.bit_size and instr.op != "load_const"],
        _VALUE.findall(text),
    )
    if len(values) != len(marks):
        return None
    pairs = zip(values, marks, strict=True)
    return {value: mark == "div" for value, mark in pairs if not isinstance(value, nir.Deref)}, nir.divergence_analysis(
        shader
    )


def inputs_of(instr):
    for operand in instr.operands:
        yield from inputs_of(operand) if isinstance(operand, nir.Deref) else [operand]


def compare(path):
    try:
        found = verdicts(path.read_bytes())
    except (vtn.Error, nir.Error):
        found = None
    if found is None:
        return Counter({"modules left out": 1})
    theirs, ours = found
    counts = Counter({"modules": 1, "values": len(theirs)})
    for value, is_divergent in theirs.items():
        if ours.is_divergent(value) == is_divergent:
            counts["values that agree"] += 1
        elif all(ours.is_divergent(operand) == theirs.get(operand, False) for operand in inputs_of(value)):
            deref = value.operands[0] if value.op == "load_deref" else None
            what = f"{value.op} of {deref.mode}" if deref else value.op
            counts[f"only {'Mesa calls' if is_divergent else 'we call'} it divergent: {what}"] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    mesa()
    total = Counter()
    for path in [path for folder in options.folders for path in sorted(folder.glob("*.spv"))][:: options.every]:
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                total += pool.submit(compare, path).result()
        except BrokenProcessPool:
            total["modules left out: Mesa crashed"] += 1
    for what, count in sorted(total.items()):
        print(f"{count:9,}  {what}")


if __name__ == "__main__":
    main()
