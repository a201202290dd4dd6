"""How well nir-diff does: how many modules it can compare with other forms of them, and how many faults it finds.

python benchmarks/differences.py FOLDER... [--sample N] [--forms spirv-opt,mesa,optimize,emit,faults] [-v]

Each difference between a module and a form of it is printed, to be looked into. A seeded fault counts as one that
changes a result if the usual search finds it, or a search with another seed and 1,000 inputs does.
"""

import argparse
import multiprocessing
import random
import re
import statistics
import subprocess
import time
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from mesa import Mesa

import caps
import drivers
import nir
import vtn

FORMS = "spirv-opt,mesa,optimize,emit,faults"
FAMILIES = """IAdd ISub IMul, FAdd FSub FMul FDiv, BitwiseAnd BitwiseOr BitwiseXor, LogicalAnd LogicalOr,
IEqual INotEqual, ShiftLeftLogical ShiftRightLogical, UDiv UMod,
ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual, SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual,
FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual,
ConvertSToF ConvertUToF, FMin FMax, UMin UMax, SMin SMax, Sin Cos, Floor Ceil"""
SIBLINGS = {name: family.split() for family in FAMILIES.split(",") for name in family.split()}
ORDERED = (
    r"= Op(?:[IF]Sub|[USF]Div|[US]Mod|Shift\w+|\w+Than\w*|Select|VectorShuffle|CompositeConstruct) %\w+ (?:%\w+ )?"
)
FAULTS_A_MODULE = 2
THOROUGH = 1000


def with_fault(module, chance):
    """A valid module with one opcode, pair of operands or constant swapped, or None."""
    lines, edits = vtn.disassemble(module).split("\n"), defaultdict(list)
    for number, line in enumerate(lines):
        if (found := re.search(r"= Op(?:ExtInst %\w+ %\w+ )?(\w+)", line)) and found[1] in SIBLINGS:
            other = chance.choice([name for name in SIBLINGS[found[1]] if name != found[1]])
            edits["opcode"].append((number, line[: found.start(1)] + other + line[found.end(1) :]))
        if (found := re.search(ORDERED + r"(%\w+) (%\w+)", line)) and found[1] != found[2]:
            edits["operand"].append((number, f"{line[: found.start(1)]}{found[2]} {found[1]}{line[found.end(2) :]}"))
        if found := re.search(r"= OpConstant %\w+ (-?\d+)(\.\d+)?$", line):
            edits["constant"].append((number, f"{line[: found.start(1)]}{int(found[1]) + 1}{found[2] or ''}"))
    for _ in range(10 * bool(edits)):
        number, line = chance.choice(edits[chance.choice(sorted(edits))])
        try:
            mutant = vtn.assemble("\n".join([*lines[:number], line, *lines[number + 1 :]]))
            vtn.spirv_to_nir(mutant)
        except vtn.Error:
            continue
        return mutant, line.strip()
    return None


def mesa_text(mesa, module, entry):
    """Mesa runs in a process of its own, since it may crash."""

    def dump(sender):
        if shader := mesa.translate(module, entry[0], caps.STAGES.index(entry[1])):
            mesa.to_ssa(shader)
            sender.send(mesa.text(shader).encode())

    receiver, sender = multiprocessing.Pipe(False)
    process = multiprocessing.get_context("fork").Process(target=dump, args=(sender,))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        process.join()


def other_form(form, module, entry, mesa):
    """The keywords of `compare`, or None if the other tool does not take the module."""
    if form == "optimize":
        return {"optimize": True}
    if form == "mesa":
        other = mesa_text(mesa, module, entry)
    elif form == "emit":
        shader = vtn.spirv_to_nir(module, entry_point=entry[0], stage=entry[1])
        nir.to_ssa(shader)
        nir.optimize(shader)
        try:
            other = vtn.nir_to_spirv(shader, freeze_spec_constants=True)
        except vtn.Error:
            return None
    else:
        other = subprocess.run(["spirv-opt", "-O", "-", "-o", "-"], input=module, capture_output=True).stdout
    return {"b": other} if other else None


def outcome_of(form, path, module, entry, mesa, times, verbose):
    keywords = other_form(form, module, entry, mesa)
    if keywords is None:
        return None
    start = time.process_time()
    try:
        result = drivers.compare(module, **keywords, entry_point=entry[0], stage=entry[1])
    except (drivers.Error, vtn.Error, nir.Error) as error:
        result = drivers.Comparison(reason=str(error))
    times.append(time.process_time() - start)
    if result.differs or (verbose and result.status):
        print(f"{form} {path}: {str(result)[:1000]}", flush=True)
    return {0: "compared", 1: "different", 3: "not compared"}[result.status]


def fault_outcomes(path, module, verbose):
    chance = random.Random(path.name)
    for _ in range(FAULTS_A_MODULE):
        if fault := with_fault(module, chance):
            result = drivers.compare(module, fault[0])
            if result.differs:
                yield "found"
            elif result.counted and drivers.compare(module, fault[0], seed=1, count=THOROUGH).differs:
                print(f"missed in {path}: {fault[1]}", flush=True)
                yield "missed"
            elif result.counted:
                if verbose and result.within_rounding:
                    print(f"within rounding in {path}: {fault[1]}", flush=True)
                yield "within rounding" if result.within_rounding else "no effect"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=100, help="distinct modules of each folder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--forms", default=FORMS)
    parser.add_argument("-v", "--verbose", action="store_true", help="say why each pair was not compared")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    forms = options.forms.split(",")
    mesa = Mesa() if "mesa" in forms else None
    for folder in options.folders:
        paths = sorted(folder.rglob("*.spv")) or [folder]
        random.Random(options.seed).shuffle(paths)
        counts, times, seen = {form: Counter() for form in forms}, defaultdict(list), set()
        for path in paths:
            if len(seen) == options.sample:
                break
            try:
                module = vtn.read_module(path)
                entry = vtn.entry_points(module)[0]
                vtn.spirv_to_nir(module, entry_point=entry[0], stage=entry[1])
            except (vtn.Error, IndexError):
                continue
            for form in forms if module not in seen else ():
                if form == "faults":
                    counts[form].update(fault_outcomes(path, module, options.verbose))
                elif outcome := outcome_of(form, path, module, entry, mesa, times[form], options.verbose):
                    counts[form][outcome] += 1
            seen.add(module)
        for form, own in counts.items():
            cost = (
                f"; CPU median {statistics.median(times[form]):.2f} s, most {max(times[form]):.1f} s"
                if times[form]
                else ""
            )
            print(
                f"== {folder.name} {form}: {', '.join(f'{n} {what}' for what, n in own.most_common())}{cost}",
                flush=True,
            )


if __name__ == "__main__":
    main()
