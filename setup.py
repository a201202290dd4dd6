"""Build the C core and, unless SPIRV2NIR_INTERPRETED=1, compile the hot Python with mypyc."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import setup

sys.path.insert(0, os.getcwd())  # the build reads the opcode tables

from nir.codegen.extension import core_extension

# What runs once per instruction, or once per module. Tables and most rare handlers stay interpreted.
HOT = """
    nir/builder.py nir/shader.py nir/types.py
    nir/passes/ssa.py
    nir/analysis/divergence.py nir/analysis/liveness.py nir/analysis/loops.py nir/analysis/variation.py
    nir/text/flow.py nir/text/instructions.py nir/text/scanner.py nir/text/symbols.py
    nir/views/base.py nir/views/control.py nir/views/graph.py nir/views/nodes.py nir/views/owner.py nir/views/reader.py

    vtn/translate.py vtn/generated/calls.py vtn/flow/[!_]*.py vtn/core/[!_s]*.py vtn/core/signatures.py
    vtn/core/variables/[!_]*.py
    vtn/tables/builtins.py vtn/tables/decorations.py vtn/tables/lookup.py vtn/tables/modes.py vtn/tables/rules.py
    vtn/tables/enablers.py vtn/tables/stages.py vtn/tables/storage.py
    vtn/handlers/module/annotations.py vtn/handlers/module/constants.py vtn/handlers/module/debug.py
    vtn/handlers/module/functions.py vtn/handlers/module/modes.py vtn/handlers/module/preamble.py
    vtn/handlers/types/[!_]*.py vtn/handlers/stages/[!_]*.py
    vtn/handlers/arithmetic/alu.py vtn/handlers/arithmetic/co*.py vtn/handlers/arithmetic/dot_products.py
    vtn/handlers/arithmetic/floats.py vtn/handlers/arithmetic/glsl.py vtn/handlers/arithmetic/matrices.py
    vtn/handlers/memory/atomics.py vtn/handlers/memory/barriers.py vtn/handlers/memory/loads.py
    vtn/handlers/memory/operands.py vtn/handlers/memory/pointers.py vtn/handlers/memory/storage.py
    vtn/handlers/memory/untyped.py vtn/handlers/memory/variables.py vtn/handlers/memory/block_arrays.py
    vtn/handlers/images/operands.py vtn/handlers/images/storage.py vtn/handlers/images/textures.py
    vtn/handlers/groups/subgroups.py vtn/handlers/opencl/kernels.py
    vtn/handlers/cooperative/matrices.py vtn/handlers/cooperative/tensors.py

    vtn/requirements/survey/[!_fu]*.py

    vtn/emit/flow.py vtn/emit/writer.py vtn/emit/declarations/[!_]*.py vtn/emit/core/[!_t]*.py
    vtn/emit/instructions/alu.py vtn/emit/instructions/calls.py vtn/emit/instructions/conversions.py
    vtn/emit/instructions/floats.py vtn/emit/instructions/images.py vtn/emit/instructions/matrices.py
    vtn/emit/memory/[!_]*.py

    vtn/spirv/words.py vtn/spirv/text/assembler.py vtn/spirv/text/disassembler.py vtn/spirv/text/literals.py
    vtn/spirv/text/locator.py vtn/spirv/text/tokens.py
"""
# mypyc's error paths make small functions look too large to inline. These run several times for each instruction.
INLINED = r"""
    Ids___(_get|_set|declare|\w+_of|numbered_type|has|mark\w*|add_access|is_misplaced|literal_or|set_\w+|first_\w+)
    Translator___(word|word_at|more|seek|opcode|last_string|next_id|new_id|next_of|next_type|ssa|literal)
    Translator___(operand_type|operand_access|define|define_deref|expect_result)
    Builder___(_start|_two_sources|_two_words|source|word|member)
    Survey___(word|id|type|skip|ceiling|read_result)
    Type___(is_composite|reset) Nodes___get
    builder___result_shape vectors___put lookup___look_up dispatch___(dispatch|run_row)
    uses___(use|compute_with) matching___(match_type|expect_type) signatures___(expect|check_signature|_is_uniform)
    words___end_of Enablers___of
    basic___declare_type Table___row values___(next_value|define_value|expect_pointer)
    decorations___(decorate|check_place|decoration_of|decoration_row|row_of|member_of|operands?_of|\w+_entry)
"""
UNOPTIMISED = '__attribute__((optimize("O0"))) '
# Checking the indentation of so long a file would take gcc a minute.
C_FLAGS = """
    -w -Wno-misleading-indentation -fwrapv -fno-semantic-interposition -fno-plt
    --param=max-inline-insns-auto=30 --param=builtin-expect-probability=99
"""
# Pip runs this file twice for metadata before it builds, and mypyc would generate its C each time.
METADATA_COMMANDS = {"egg_info", "dist_info", "sdist"}


def matching(pattern: str) -> list[str]:
    if paths := sorted(glob(pattern)):
        return paths
    raise SystemExit(f"setup.py: {pattern} in HOT matches no file")


def add_attribute(text: str, names: str, attribute: str) -> str:
    definition = re.compile(rf"^(?=[\w *]+CPyDef_\w*?{names}\(.*{{$)", re.MULTILINE)
    text, count = definition.subn(attribute, text)
    if count == 0:
        raise SystemExit(f"setup.py: {names} matches no compiled function")
    return text


def add_attributes(source: Path) -> None:
    """What a module runs once, on import, is not optimised, which saves a third of the build's time."""
    text = add_attribute(source.read_text(), "__top_level__", UNOPTIMISED)
    for names in INLINED.split():
        text = add_attribute(text, names, "inline __attribute__((always_inline)) ")
    source.write_text(text)


def parallel_flags() -> list[str]:
    """mypyc makes one C file, which only link-time optimisation spreads over the cores. Some compilers lack it."""
    flags = ["-flto=auto"]
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC"))
    with TemporaryDirectory() as folder:
        trial = [*compiler, *flags, "-shared", "-xc", os.devnull, "-o", f"{folder}/empty.so"]
        return flags if subprocess.run(trial, capture_output=True).returncode == 0 else []


extensions = [core_extension()]
if os.environ.get("SPIRV2NIR_INTERPRETED") != "1" and METADATA_COMMANDS.isdisjoint(sys.argv):
    from mypyc.build import mypycify

    paths = [path for pattern in HOT.split() for path in matching(pattern)]
    # The build has no NumPy or stubs, which only the modules that stay interpreted need.
    compiled = mypycify(["--follow-imports=silent", *paths], group_name="_spirv2nir", opt_level="2", debug_level="0")
    add_attributes(Path(compiled[0].sources[0]))
    for extension in compiled:
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS.split()]
    compiled[0].extra_link_args = parallel_flags()
    compiled[0].extra_compile_args += compiled[0].extra_link_args
    # The core comes second, so that it is built while the group's compiler still needs only one core.
    extensions = [compiled[0], *extensions, *compiled[1:]]

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
