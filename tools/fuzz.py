"""Translate mutated modules. Each must give a vtn.Error with a location, or a shader that survives everything.

    python tools/fuzz.py [--count N] [--seed N] [--slow-every N] [--out FOLDER] [SEEDS...]

SEEDS are modules or folders of them; the default is the assembly in tests/ and examples/. A mutant that ends in a new
way becomes a seed. Each kind of fault is saved once in the output folder, where `current.spv` is the module in hand if
the process dies. With `--count 0`, the seeds themselves are checked, which replays what was saved.
"""

import argparse
import faulthandler
import os
import random
import re
import sys
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mutate import Mutant, Seed, one_for_each_instruction

import nir
import vtn
from nir._core import lib

ROOT = Path(__file__).parents[1]
PROFILES = ("vulkan-1.0", "vulkan-1.3", "opengl-4.6", "opencl-3.0", "moltenvk", "radv", "lavapipe")
LONGEST_SECONDS = 1.0
MOST_NODES = 50_000  # a small module may well ask for a large shader, which is then only validated
_VARIABLE_PART = re.compile(r'"[^"]*"|\'[^\']*\'|0x\w+|(?:u?int|b?float|bool)\w*|\d+|\(.*?\)')
_LINE_KIND = re.compile(r"^ *(?:(\d\w*) +%\d+ = (@?\w+)|(@\w+|decl_var \w+ \w+|\w+:))", re.MULTILINE)
_EMBEDDED = re.compile(r"^ *OpCapability.*?OpFunctionEnd(?=\s*(?:END|\[|\Z))", re.DOTALL | re.MULTILINE)


def own_seeds() -> list[bytes]:
    """The assembly in the repository, that inside scripts included."""
    paths = [path for folder in ("tests", "examples") for path in sorted((ROOT / folder).rglob("*.*"))]
    scripts = [path.read_text() for path in paths if path.suffix in (".amber", ".vkscript")]
    embedded = [vtn.assemble(text) for script in scripts for text in _EMBEDDED.findall(script)]
    return embedded + list(read_seeds(path for path in paths if path.suffix == ".spvasm"))


def read_seeds(paths: Iterable[Path]) -> Iterator[bytes]:
    for path in paths:
        if path.is_dir():
            yield from read_seeds(sorted(path.glob("*.spv")))
        elif path.suffix == ".spv":
            yield path.read_bytes()
        else:
            with suppress(vtn.AssemblyError):  # some are templates
                yield vtn.read_module(path)


def check_error(module: bytes, error: vtn.Error) -> None:
    assert error.location.word is not None and 0 <= error.location.word <= len(module) // 4, "no location"
    assert len(error.message.split()) > 2, "no cause"
    assert str(error).replace("\n", "").isprintable(), "the message is not plain text"


def check_text(shader: nir.Shader) -> None:
    text = nir.to_text(shader, locations=True)
    assert nir.to_text(nir.parse(text), locations=True) == text, "the text changes when it is parsed"


def check_shader(shader: nir.Shader, rng: random.Random, thorough: bool, seen: set[object]) -> None:
    """The passes in C are always run. Parsing and those in Python are slower: they run if `thorough`, or if the
    shader has a kind of line that has not been `seen`."""
    nir.validate(shader)
    if lib.nir_next_handle(shader.core) > MOST_NODES:
        return
    kinds = set(_LINE_KIND.findall(str(shader))) - seen
    seen |= kinds
    thorough = thorough or bool(kinds)
    names = [name for name, run in nir.PASSES.items() if thorough or run.__module__ == nir.to_ssa.__module__]
    rng.shuffle(names)
    if thorough:
        check_text(shader)
    with suppress(nir.LimitError):  # a stated limit, such as that on growth by inlining
        for copy, order in (shader.clone(), ["to_ssa", "optimize"] if thorough else ["to_ssa"]), (shader, names):
            for name in order:
                nir.PASSES[name](copy)
                nir.validate(copy)
            check_text(copy) if thorough else str(copy)


def check(module: bytes, rng: random.Random, thorough: bool, seen: set[object]) -> vtn.Error | None:
    """Gives the refusal under `all`, if there is one. Any exception is a fault of ours."""
    refusal, choice = None, {}
    if rng.random() < 0.1:
        choice["spec_constants"] = {number: rng.choice((0, 1, 3, 64)) for number in range(rng.randrange(8))}
    for caps in ["all", rng.choice(PROFILES)] if thorough or rng.random() < 0.2 else ["all"]:
        try:
            try:
                shader = vtn.spirv_to_nir(module, caps, **choice)
            except vtn.EntryPointError as error:
                check_error(module, error)
                choice["entry_point"], choice["stage"] = rng.choice(vtn.entry_points(module) or [(None, None)])
                shader = vtn.spirv_to_nir(module, caps, **choice)
        except vtn.Error as error:
            check_error(module, error)
            refusal = refusal or (error if caps == "all" else None)
        else:
            check_shader(shader, rng, thorough and caps == "all", seen)
    if thorough:
        with suppress(vtn.Error):
            needs = vtn.find_needs(module)
            needs.profile()
            for need in needs:
                needs.location(need)
    return refusal


def kind_of(message: str) -> str:
    return _VARIABLE_PART.sub("_", message.partition("\n")[0])[:120]


class Fuzzer:
    def __init__(self, seeds: Iterable[bytes], seed: int) -> None:
        self.rng = random.Random(seed)
        self.seeds = [Seed(module) for module in seeds]
        self.focused = one_for_each_instruction(self.seeds)
        self.found: list[Seed] = []
        self.endings: set[tuple[object, ...]] = set()
        self.lines: set[object] = set()
        self.counts: Counter[str] = Counter()

    def mutant(self) -> bytes:
        """Of two seeds the smaller is taken, since a module costs what it weighs."""
        pool = self.rng.choices((self.seeds, self.focused, self.found or self.seeds), (4, 5, 1))[0]
        seed, donor = sorted(self.rng.choices(pool, k=2), key=lambda each: len(each.module))
        return Mutant(self.rng, seed, donor).module()

    def check(self, module: bytes, thorough: bool) -> None:
        known = len(self.lines)
        error = check(module, self.rng, thorough, self.lines)
        if len(self.lines) > known:
            self.seeds.append(Seed(module))
        self.counts[type(error).__name__ if error else "translated"] += 1
        if error and error.location.instruction:
            word = error.location.word
            ending = module[4 * word : 4 * word + 2], kind_of(error.message)
            if ending not in self.endings and "no handler" not in error.message and "unknown" not in error.message:
                self.endings.add(ending)
                self.found.append(Seed(module, word))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seeds", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--slow-every", type=int, default=1, help="parse and run the Python passes for every Nth")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # A mutant may be odd, and a profile may leave its verdict open.
    arguments.out.mkdir(parents=True, exist_ok=True)
    current = os.open(arguments.out / "current.spv", os.O_WRONLY | os.O_CREAT)
    faulthandler.enable()
    fuzzer = Fuzzer(read_seeds(arguments.seeds) if arguments.seeds else own_seeds(), arguments.seed)
    faults: Counter[str] = Counter()
    for number in range(arguments.count or len(fuzzer.seeds)):
        module = fuzzer.mutant() if arguments.count else fuzzer.seeds[number].module
        os.ftruncate(current, os.pwrite(current, module, 0))
        if number % 100 == 0:
            faulthandler.dump_traceback_later(300, exit=True)
        if number % 20_000 == 0 and number:
            print(f"{number:,} in {time.process_time():.0f} s: {dict(fuzzer.counts)}", flush=True)
        start = time.process_time()
        try:
            fuzzer.check(module, number % arguments.slow_every == 0)
            assert time.process_time() - start < LONGEST_SECONDS, "slow"
        except Exception as error:  # whatever it is, it is a finding
            frames = traceback.extract_tb(error.__traceback__)
            kind = f"{type(error).__name__} at {frames[-1].name}: {kind_of(str(error))}"
            faults[kind] += 1
            if faults[kind] == 1 or (str(error) == "slow" and faults[kind] < 20):
                path = arguments.out / f"{arguments.seed}-{number}.spv"
                path.write_bytes(module)
                trail = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[:-6:-1])
                print(f"{path}: {type(error).__name__}: {str(error)[:300]}\n    {trail}", flush=True)
    kinds = f"{len(fuzzer.endings)} kinds of refusal, {len(fuzzer.lines)} of line"
    print(f"{dict(fuzzer.counts)}; {kinds}; {faults.total()} faults")
    for kind, count in faults.most_common():
        print(f"{count:6} {kind}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
