"""The share of Mesa's dumps that `nir.parse` reads, as translated and after Mesa's to_ssa.

python benchmarks/mesa_text.py FOLDER... [--every N]
"""

import argparse
import multiprocessing
import re
import warnings
from collections import Counter
from pathlib import Path

from mesa import Mesa

import caps
import nir
import vtn

EXAMPLE = Path(__file__).parents[1] / "examples/scale.spvasm"


def read_dumps(mesa, path, results):
    """This runs in a process of its own, since Mesa may crash."""
    module = vtn.read_module(path)
    name, stage = vtn.entry_points(module)[0]
    ours = vtn.spirv_to_nir(module, entry_point=name, stage=stage)
    theirs = mesa.translate(module, name, caps.STAGES.index(stage))
    for form in ("translated", "ssa") if theirs else ():
        try:
            nir.parse(mesa.text(theirs), like=ours)
            results.put((form, "read"))
        except nir.ParseError as error:
            results.put((form, re.sub(r"\d+", "N", error.message)[:100]))
        if form == "translated":
            mesa.to_ssa(theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    context = multiprocessing.get_context("fork")
    mesa, results, outcomes = Mesa(), context.SimpleQueue(), Counter()
    nir.parse("source_blake3: 0\nimpl main {\n}", like=vtn.spirv_to_nir(vtn.read_module(EXAMPLE)))  # loads it all
    for path in sorted(path for folder in options.folders for path in folder.rglob("*.spv"))[:: options.every]:
        process = context.Process(target=read_dumps, args=(mesa, path, results))
        process.start()
        process.join()
        while not results.empty():
            outcomes[results.get()] += 1
    for (form, outcome), count in outcomes.most_common():
        print(f"{count:6}  {form:10}  {outcome}")


if __name__ == "__main__":
    main()
