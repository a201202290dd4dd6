"""Mesa's own spirv_to_nir, passes and printer, called inside conda-forge's lavapipe 26.2.3.

That library keeps its symbol table, so functions that it does not export can be called by address. The layout of the
options is that of this one version. tools/toolchain installs it; SPIRV_TOOLCHAIN names another prefix.
"""

import ctypes
import os
import struct
import subprocess
import sys
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path

TOOLCHAIN = Path(os.environ.get("SPIRV_TOOLCHAIN", Path.home() / ".cache/spirv-toolchain"))

_GLOBAL_64, _INDEX_OFFSET, _OFFSET_32, _OFFSET_32_AS_64, _LOGICAL = 1, 5, 9, 10, 11  # nir_address_format
_FUNCTION_TEMP, _ALL_MODES = 0x800000, 0xFFFFFFFF
_KERNEL = 14
_INLINING = (
    "lower_returns inline_functions opt_copy_prop opt_constant_folding opt_deref remove_non_cmat_call_entrypoints"
)
_PROMOTION = """split_var_copies split_per_member_structs lower_global_vars_to_local lower_vars_to_ssa opt_copy_prop
opt_remove_phis opt_dce"""


def _options(kernel):
    options = ctypes.create_string_buffer(512)
    offset = _OFFSET_32_AS_64 if kernel else _OFFSET_32
    formats = (_INDEX_OFFSET, _INDEX_OFFSET, _GLOBAL_64, _LOGICAL, offset, _OFFSET_32, _GLOBAL_64, offset, _GLOBAL_64)
    struct.pack_into("<I", options, 0, kernel)
    struct.pack_into("<5B", options, 14, 1, 1, 1, 1, 1)  # the four AMD extensions, and printf
    struct.pack_into("<11I", options, 0x20, *formats, 16, 16)
    return options


class Mesa:
    """`translate`, then `to_ssa` and `text` as wanted, then `free`. A module that Mesa dislikes may crash it."""

    def __init__(self):
        path = TOOLCHAIN / "lib/libvulkan_lvp.so"
        if not path.exists():
            sys.exit(f"{path} is missing: run tools/toolchain")
        table = subprocess.run(["nm", "--defined-only", path], capture_output=True, text=True, check=True).stdout
        self._symbols = {row[19:]: int(row[:16], 16) for row in table.splitlines()}
        anchor = "vk_icdGetInstanceProcAddr"
        self._base = ctypes.cast(ctypes.CDLL(str(path))[anchor], c_void_p).value - self._symbols[anchor]

        self._function("glsl_type_singleton_init_or_ref", None)()
        parameters = c_char_p, c_size_t, c_void_p, c_int, c_char_p, c_void_p, c_void_p
        self._spirv_to_nir = self._function("spirv_to_nir", c_void_p, *parameters)
        self._print = self._function("nir_print_shader", None, c_void_p, c_void_p)
        self.free = self._function("ralloc_free", None, c_void_p)
        self._initializers = self._function("nir_lower_variable_initializers", c_bool, c_void_p, c_uint)
        self._dead_variables = self._function("nir_remove_dead_variables", c_bool, c_void_p, c_uint, c_void_p)
        self._inlining, self._promotion = (
            [self._function(f"nir_{name}", c_bool, c_void_p) for name in names.split()]
            for names in (_INLINING, _PROMOTION)
        )
        self._options = _options(False), _options(True)
        self._backend_options = ctypes.create_string_buffer(4096)
        self._libc = ctypes.CDLL(None)
        self._libc.open_memstream.restype = c_void_p
        self._libc.fclose.argtypes = self._libc.free.argtypes = [c_void_p]

    def _function(self, name, result, *parameters):
        return ctypes.CFUNCTYPE(result, *parameters)(self._base + self._symbols[name])

    def translate(self, module, entry, stage):
        """`stage` is numbered as nir.enums.Stage is. Gives None where Mesa refuses the module."""
        options = self._options[stage == _KERNEL]
        return self._spirv_to_nir(module, len(module) // 4, None, stage, entry.encode(), options, self._backend_options)

    def to_ssa(self, shader):
        self._initializers(shader, _FUNCTION_TEMP)
        for run in self._inlining:
            run(shader)
        self._initializers(shader, _ALL_MODES)
        for run in self._promotion:
            run(shader)
        self._dead_variables(shader, _FUNCTION_TEMP, None)

    def analyse_divergence(self, shader):
        """The text then marks each value `con` or `div`."""
        self._function("nir_lower_system_values", c_bool, c_void_p)(shader)
        self._function("nir_convert_to_lcssa", c_bool, c_void_p, c_bool, c_bool)(shader, True, True)
        self._function("nir_divergence_analysis", None, c_void_p)(shader)

    def text(self, shader):
        buffer, size = c_void_p(), c_size_t()
        stream = self._libc.open_memstream(ctypes.byref(buffer), ctypes.byref(size))
        self._print(shader, stream)
        self._libc.fclose(stream)
        text = ctypes.string_at(buffer, size.value).decode(errors="replace")
        self._libc.free(buffer)
        return text
