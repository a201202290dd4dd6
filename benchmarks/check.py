"""CPU time of `spirv-caps check` on a folder of modules against five profiles, in one process and start-up aside.

Usage: python benchmarks/check.py FOLDER
"""

import os
import sys
import time

import vtn
from vtn import needs
from vtn.cli.caps import main

PROFILES = ("vulkan-1.3", "android-baseline-2022", "radv", "nvidia", "moltenvk")
ROUNDS = 5


def seconds(*arguments: str) -> float:
    times = []
    for _ in range(ROUNDS):
        needs._judge.cache_clear()  # each round judges as a new process would
        needs._verdict.cache_clear()
        start = time.process_time()
        main([*arguments, "-o", os.devnull])
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    assert vtn.COMPILED, "install the compiled build first"
    check = ["check", *(word for name in PROFILES for word in ("--caps", name)), "-j1", sys.argv[1]]
    print(f"check         {seconds(*check):.2f} s")
    print(f"check --json  {seconds(*check, '--json'):.2f} s")
    print(f"needs         {seconds('needs', sys.argv[1]):.2f} s")
