"""Compile GLSL and HLSL through the `glslang` program. This is the only place that runs it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile

from vtn.errors import InputError, Location
from vtn.spirv.generated import op
from vtn.spirv.stages import SOURCE_SUFFIXES

TIMEOUT_SECONDS = 60

_VULKAN_FOR = {"1.0": "1.0", "1.1": "1.1", "1.2": "1.1", "1.3": "1.1", "1.4": "1.1", "1.5": "1.2", "1.6": "1.3"}
_NEEDS_SPIRV_1_4 = ("task", "mesh", "raygen", "any_hit", "closest_hit", "miss", "intersection", "callable")
_DIAGNOSTIC = re.compile(r"ERROR: (?:(.*?):(\d{1,9}):(?:\d+:)? )?(.*)")
_MAX_DIAGNOSTICS = 10
_STDIN_STRING = re.compile(rb"\x07\0\x04\0(....)stdin\0\0\0", re.DOTALL)  # an OpString and its id


class CompileError(InputError):
    """glslang refused the source."""


class GlslangMissing(InputError):
    """There is no glslang to run."""


def compile_source(
    source: str | bytes,
    stage: str,
    *,
    target: str | None = None,
    hlsl: bool = False,
    entry_point: str | None = None,
    opengl: bool = False,
    file: str | None = None,
    lines: bool = False,
) -> bytes:
    """The SPIR-V of one shader.

    `target` is such as "spv1.3", "vulkan1.2" or "vulkan1.1spv1.4"; the default is the first SPIR-V version that the
    source compiles for. `entry_point` is the HLSL function. `file` names the source in errors and anchors its includes.
    With `lines`, the module keeps source lines, under the file name "stdin".
    """
    if stage not in SOURCE_SUFFIXES:
        raise InputError(f"glslang cannot compile a {stage} shader", Location(file))
    program = shutil.which("glslang") or shutil.which("glslangValidator")
    if program is None:
        how = "install glslang-tools (apt), glslang (conda-forge, Homebrew) or the Vulkan SDK"
        raise GlslangMissing(f"compiling {'HLSL' if hlsl else 'GLSL'} needs glslang on PATH: {how}", Location(file))
    command = [program, "--stdin", "-S", SOURCE_SUFFIXES[stage], "-G" if opengl else "-V"]
    if lines:
        command.append("-g")
    if hlsl:
        command += ["-D", "-e", entry_point or "main"]
    if file:
        command.append("-I" + os.path.dirname(os.path.abspath(file)))
    data = source.encode(errors="replace") if isinstance(source, str) else source
    data = data.removeprefix(b"\xef\xbb\xbf")

    targets = ["spv1.4", "spv1.6"] if stage in _NEEDS_SPIRV_1_4 else ["spv1.0", "spv1.3", "spv1.4", "spv1.6"]
    log = ""
    for candidate in [target] if target else targets:
        module, log = _run([*command, *_target_options(candidate, opengl)], data, file)
        if module:
            return module
    if hlsl and "Entry point not found" in log:
        raise CompileError(
            f'the source has no function "{entry_point or "main"}": name the entry point (-e)', Location(file)
        )
    raise _compile_error(log, file)


def with_file_name(module: bytes, file: str) -> bytes:
    """A module that was compiled with `lines`, with `file` in place of the name "stdin"."""
    name = file.encode(errors="replace")
    name += bytes(4 - len(name) % 4)
    head = ((2 + len(name) // 4) << 16 | op.String).to_bytes(4, "little")
    return _STDIN_STRING.sub(lambda found: head + found[1] + name, module, count=1)


def _target_options(target: str, opengl: bool) -> list[str]:
    match = re.fullmatch(r"(?:vulkan(1\.[0-4]))?(?:spv(1\.[0-6]))?", target)
    if not match:
        raise InputError(f"unknown target {target!r}, expected one such as spv1.3 or vulkan1.2")
    vulkan, spirv = match.groups()
    options = [] if opengl else ["--target-env", f"vulkan{vulkan or _VULKAN_FOR[spirv]}"]
    return [*options, "--target-env", f"spirv{spirv}"] if spirv else options


def _run(command: list[str], source: bytes, file: str | None) -> tuple[bytes | None, str]:
    with tempfile.TemporaryDirectory(prefix="spirv2nir-") as folder:
        output = os.path.join(folder, "out.spv")
        try:
            result = subprocess.run(
                [*command, "-o", output], input=source, capture_output=True, timeout=TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise CompileError(f"glslang did not finish in {TIMEOUT_SECONDS} seconds", Location(file)) from None
        except OSError as error:
            raise GlslangMissing(f"cannot run {command[0]}: {error.strerror}", Location(file)) from None
        log = (result.stdout + result.stderr).decode(errors="replace")
        if result.returncode < 0:
            raise CompileError(f"glslang was ended by signal {-result.returncode}", Location(file))
        if result.returncode or not os.path.exists(output) or "Entry point not found" in log:
            return None, log
        with open(output, "rb") as stream:
            return stream.read(), log


def _compile_error(log: str, file: str | None) -> CompileError:
    """The first diagnostic gives the location, and the others follow it a line each."""
    lines = [line.strip() for line in log.splitlines() if line.strip() not in ("", "stdin")]
    found = []
    for match in filter(None, map(_DIAGNOSTIC.fullmatch, lines)):
        name, line, message = match.groups()
        if "compilation terminated" not in message and "No code generated" not in message:
            where = file if name in (None, "0", "stdin") else name
            found.append((Location(where, line=int(line) if line else None), message))
    if not found:
        return CompileError("glslang: " + "\n".join(lines[:_MAX_DIAGNOSTICS]), Location(file))
    others = [location.describe(message) for location, message in found[1:_MAX_DIAGNOSTICS] if location.line]
    return CompileError("\n".join([f"glslang: {found[0][1]}", *others]), found[0][0])
