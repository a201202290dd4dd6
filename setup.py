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
    nir/builder.py nir/passes/ssa.py nir/shader.py nir/types.py
    vtn/builtins.py vtn/coopmat.py vtn/decorations.py vtn/dispatch.py vtn/float_controls.py vtn/floats.py
    vtn/flow/[!_]*.py vtn/handlers/[!_]*.py vtn/memory.py vtn/options.py vtn/producers.py vtn/spirv/words.py
    vtn/table.py vtn/translate.py vtn/translator.py vtn/types.py vtn/values.py vtn/variables.py vtn/vectors.py
    vtn/walk.py vtn/workspace.py
    vtn/rare/launches.py vtn/rare/operands.py vtn/rare/rays.py vtn/rare/storage.py vtn/rare/untyped.py
    vtn/layouts.py vtn/survey.py
    vtn/spirv/assembler.py vtn/spirv/disassembler.py vtn/spirv/literals.py vtn/spirv/tokens.py
    nir/control.py nir/nodes.py nir/passes/dead_cf.py nir/passes/flow.py nir/passes/matcher.py nir/reader.py
    nir/text/flow.py nir/text/instructions.py nir/text/scanner.py nir/text/symbols.py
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

    paths = [path for pattern in HOT.split() for path in sorted(glob(pattern))]
    # The build has no NumPy or stubs, which only the modules that stay interpreted need.
    compiled = mypycify(["--follow-imports=silent", *paths], group_name="_spirv2nir", opt_level="2", debug_level="0")
    add_attributes(Path(compiled[0].sources[0]))
    for extension in compiled:
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS.split()]
    extensions = compiled + extensions

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
