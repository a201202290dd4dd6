"""Describe `nir._core`, the cffi extension, for setup.py."""

from collections.abc import Iterable
from pathlib import Path

from cffi import FFI
from setuptools import Extension

from nir.codegen import evaluators, rules, tables
from nir.tables.opcodes import ALU_OPS

CORE = Path("nir/core")
GENERATED = Path("build/generated")
# Most calls take less than handing over the GIL and errno would, as cffi does around each.
_KEEP_GIL = """
#undef Py_BEGIN_ALLOW_THREADS
#undef Py_END_ALLOW_THREADS
#define Py_BEGIN_ALLOW_THREADS {
#define Py_END_ALLOW_THREADS }
#undef _cffi_restore_errno
#undef _cffi_save_errno
#define _cffi_restore_errno()
#define _cffi_save_errno()
"""
# A formula on many lanes is the exception, so that the simulator's threads can run side by side.
_RELEASE_GIL = """
#define nir_eval_formula(words, num_words, count, ...) ({ \\
    PyThreadState *state = (count) >= 8192 ? PyEval_SaveThread() : NULL; \\
    const int status = nir_eval_formula(words, num_words, count, __VA_ARGS__); \\
    if (state) \\
        PyEval_RestoreThread(state); \\
    status; })
"""


def _write(name: str, lines: Iterable[str]) -> str:
    """Leave an unchanged file alone, so that it is not compiled again."""
    path, text = GENERATED / name, "".join(f"{line}\n" for line in lines)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
    return str(path)


def core_extension() -> Extension:
    """Generate the tables, the evaluators and cffi's glue. Paths are relative to the project's root."""
    GENERATED.mkdir(parents=True, exist_ok=True)
    interface = [*sorted(CORE.glob("api*.h")), CORE / "eval.h"]
    ffi = FFI()
    ffi.cdef("\n".join(path.read_text() for path in interface))
    includes = "\n".join(f'#include "{path.name}"' for path in interface)
    ffi.set_source("nir._core", _KEEP_GIL + includes + _RELEASE_GIL, compiler_verbose=False)
    glue = str(GENERATED / "_core.c")
    ffi.emit_c_code(glue)
    return Extension(
        "nir._core",
        sources=[
            _write("evaluators.c", evaluators.emit_evaluators(ALU_OPS)),
            _write("tables.c", tables.emit_source()),
            _write("rules.c", rules.emit_rules()),
            glue,
            *sorted(map(str, CORE.rglob("*.c"))),
        ],
        depends=[_write("tables.h", tables.emit_header()), *map(str, CORE.rglob("*.h"))],
        include_dirs=[str(CORE), str(GENERATED)],
        extra_compile_args=["-O2", "-g0", "-std=gnu11", "-fwrapv", "-fvisibility=hidden", *evaluators.COMPILE_FLAGS],
        libraries=["m"],
    )
