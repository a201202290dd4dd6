"""Build the C core and, unless SPIRV2NIR_INTERPRETED=1, compile the hot Python with mypyc."""

import os
import re
import sys
from glob import glob
from pathlib import Path

from setuptools import setup

sys.path.insert(0, os.getcwd())  # the build reads the opcode tables

from nir.codegen.extension import core_extension

# What runs once per instruction, or once per module. Tables and most rare handlers stay interpreted.
HOT = """
    nir/builder.py nir/shader.py nir/types.py
    nir/analysis/flow.py nir/passes/dead_cf.py nir/passes/matcher.py nir/passes/ssa.py
    nir/text/flow.py nir/text/instructions.py nir/text/scanner.py nir/text/symbols.py
    nir/views/control.py nir/views/nodes.py nir/views/reader.py

    vtn/translate.py vtn/flow/[!_]*.py
    vtn/core/coopmat.py vtn/core/dispatch.py vtn/core/float_controls.py vtn/core/memory.py vtn/core/operands.py
    vtn/core/options.py vtn/core/producers.py vtn/core/translator.py vtn/core/types.py vtn/core/values.py
    vtn/core/vectors.py vtn/core/walk.py vtn/core/workspace.py
    vtn/tables/builtins.py vtn/tables/decorations.py vtn/tables/instructions.py vtn/tables/modes.py
    vtn/handlers/module/annotations.py vtn/handlers/module/constants.py vtn/handlers/module/debug.py
    vtn/handlers/module/preamble.py vtn/handlers/types/[!_]*.py
    vtn/handlers/arithmetic/alu.py vtn/handlers/arithmetic/co*.py vtn/handlers/arithmetic/dot_products.py
    vtn/handlers/arithmetic/floats.py vtn/handlers/arithmetic/glsl.py vtn/handlers/arithmetic/matrices.py
    vtn/handlers/memory/atomics.py vtn/handlers/memory/barriers.py vtn/handlers/memory/pointers.py
    vtn/handlers/memory/storage.py vtn/handlers/memory/untyped.py vtn/handlers/memory/variables.py
    vtn/handlers/images/operands.py vtn/handlers/images/storage.py vtn/handlers/images/textures.py
    vtn/handlers/groups/subgroups.py vtn/handlers/stages/[!_]*.py vtn/handlers/opencl/kernels.py
    vtn/handlers/cooperative/matrices.py vtn/handlers/cooperative/tensors.py

    vtn/requirements/layouts.py vtn/requirements/survey.py

    vtn/spirv/words.py vtn/spirv/text/assembler.py vtn/spirv/text/disassembler.py vtn/spirv/text/literals.py
    vtn/spirv/text/tokens.py
"""
# mypyc's error paths make small functions look too large to inline. These run several times for each instruction.
INLINED = r"""
    Translator___(word|word_at|more|seek|last_string|next_id|new_id|next_of|next_type|ssa|literal)
    | Translator___(type_of|sort_of|operand_type|operand_access|declare|mark|define|define_deref|expect_result)
    | Builder___(_start|_two_sources|_two_words|source|word|member) | builder___result_shape
    | Type___(is_like|is_composite|reset) | vectors___(put|look_up)
    | values___(next_value|define_value|expect_pointer)
    | decorations___(decorate|decoration_of|member_of|operands?_of|\w+_entry) | walk____handle_\w+
"""
UNOPTIMISED = '__attribute__((optimize("O0"))) '
# Checking the indentation of so long a file would take gcc a minute.
C_FLAGS = """
    -w -Wno-misleading-indentation -fwrapv -fno-semantic-interposition -fno-plt
    --param=max-inline-insns-auto=30 --param=builtin-expect-probability=99
"""


def matching(pattern: str) -> list[str]:
    if paths := sorted(glob(pattern)):
        return paths
    raise SystemExit(f"setup.py: {pattern} in HOT matches no file")


def add_attributes(source: Path) -> None:
    """What a module runs once, on import, is not optimised, which saves a third of the build's time."""
    text = source.read_text()
    for names, attribute in (INLINED, "inline __attribute__((always_inline)) "), ("__top_level__", UNOPTIMISED):
        definition = re.compile(rf"^(?=\w.*CPyDef_\w*?({names})\(.*{{$)", re.MULTILINE | re.VERBOSE)
        text = definition.sub(attribute, text)
    source.write_text(text)


extensions = [core_extension()]
if os.environ.get("SPIRV2NIR_INTERPRETED") != "1":
    from mypyc.build import mypycify

    paths = [path for pattern in HOT.split() for path in matching(pattern)]
    # The build has no NumPy or stubs, which only the modules that stay interpreted need.
    compiled = mypycify(["--follow-imports=silent", *paths], group_name="_spirv2nir", opt_level="2", debug_level="0")
    add_attributes(Path(compiled[0].sources[0]))
    for extension in compiled:
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS.split()]
    extensions = compiled + extensions

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
