"""Compile GLSL and HLSL through the `glslang` program. This is the only place that runs it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import caps
from caps.stages import RAY_STAGES
from vtn.errors import InputError, Location
from vtn.spirv.generated import op
from vtn.spirv.stages import SOURCE_SUFFIXES
from vtn.spirv.words import MAX_MODULE_BYTES, instructions, pack, string_at, unpack

Defines = Mapping[str, object] | None
IncludeDirs = Iterable[str | os.PathLike[str]]

TIMEOUT_SECONDS = 60

_VULKAN_FOR = {"1.0": "1.0", "1.1": "1.1", "1.2": "1.1", "1.3": "1.1", "1.4": "1.1", "1.5": "1.2", "1.6": "1.3"}
_NEEDS_SPIRV_1_4 = ("task", "mesh", *RAY_STAGES)
_DIAGNOSTIC = re.compile(r"ERROR: (?:(.*?):(\d{1,9}):(?:\d+:)? )?(.*)")
_MAX_DIAGNOSTICS = 10
_SOURCE_NAME = "stdin"  # what glslang calls the source, which it gets through a pipe
_UNIT_SUFFIX = ".unit.glsl"  # of the scratch files that hold sources which are linked
_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n\0]+)')
_LIMIT_IN_LOG = re.compile(r"\bgl_(M(?:ax|in)\w+)")
_LIFTED_LIMIT = 1 << 16


class CompileError(InputError):
    """glslang refused the source."""


class GlslangMissing(InputError):
    """There is no glslang to run."""


def compile_source(
    source: str | bytes | list[str],
    stage: str,
    *,
    target: str | None = None,
    hlsl: bool = False,
    entry_point: str | None = None,
    opengl: bool = False,
    file: str | None = None,
    lines: bool = False,
    defines: Defines = None,
    include_dirs: IncludeDirs = (),
) -> bytes:
    """The SPIR-V of one shader. The sources of a list are linked.

    `target` is such as "spv1.3", "vulkan1.2" or "vulkan1.1spv1.4"; the default is the first SPIR-V version that the
    source compiles for. `entry_point` is the HLSL function. `file` names the source in errors and anchors its includes.
    With `lines`, the module keeps source lines, under the file name "stdin".
    """
    if stage not in SOURCE_SUFFIXES:
        raise InputError(f"glslang cannot compile a {stage} shader", Location(file))
    units = source if isinstance(source, list) else []
    glslang = _Glslang(
        "\n".join(source) if isinstance(source, list) else source, stage, hlsl, file, defines, include_dirs
    )
    options = ["-G" if opengl else "-V"]
    if lines:
        options.append("-g")
    if hlsl:
        options += ["-e", entry_point or "main"]
    targets = ["spv1.4", "spv1.6"] if stage in _NEEDS_SPIRV_1_4 else ["spv1.0", "spv1.3", "spv1.4", "spv1.6"]
    for candidate in [target] if target else targets:
        if module := glslang.compile([*options, *_target_options(candidate, opengl)], units):
            return _rename_files(module, glslang.included_path) if lines else module
    if hlsl and "Entry point not found" in glslang.log:
        message = f'the source has no function "{entry_point or "main"}": name the entry point (-e)'
        raise CompileError(message, Location(file))
    raise glslang.error()


def preprocess(
    source: str | bytes, stage: str, *, hlsl: bool, opengl: bool, file: str | None, defines: Defines, dirs: IncludeDirs
) -> str:
    """The source with its includes and without its inactive lines."""
    predefined = {} if opengl else {"VULKAN": 100}  # -V would define it, but cannot go with -E
    glslang = _Glslang(source, stage, hlsl, file, {**predefined, **(defines or {})}, dirs)
    if not glslang.run(["-E"]):
        raise glslang.error()
    return glslang.log


def with_file_name(module: bytes, file: str) -> bytes:
    """A module that was compiled with `lines`, with `file` in place of the name "stdin"."""
    return _rename_files(module, lambda name: file if name == _SOURCE_NAME else name)


def _rename_files(module: bytes, rename: Callable[[str], str]) -> bytes:
    """Change each OpString that an OpSource gives as its file."""
    words = unpack(module)
    declarations = list(instructions(words, until=op.Function))
    files = {words[start + 3] for opcode, start, end in declarations if opcode == op.Source and end - start > 3}
    parts, copied = [], 0
    for opcode, start, end in declarations:
        if opcode == op.String and words[start + 1] in files:
            name = rename(os.fsdecode(string_at(module, start + 2, end) or b"")).encode(errors="replace")
            name += bytes(4 - len(name) % 4)
            count = 2 + len(name) // 4
            parts += [module[4 * copied : 4 * start], pack([(count << 16) | op.String, words[start + 1]]), name]
            copied = end
    return b"".join([*parts, module[4 * copied :]])


def _target_options(target: str, opengl: bool) -> list[str]:
    match = re.fullmatch(r"(?:vulkan(1\.[0-4]))?(?:spv(1\.[0-6]))?", target)
    if not match:
        raise InputError(f"unknown target {target!r}, expected one such as spv1.3 or vulkan1.2")
    vulkan, spirv = match.groups()
    options = [] if opengl else ["--target-env", f"vulkan{vulkan or _VULKAN_FOR[spirv]}"]
    return [*options, "--target-env", f"spirv{spirv}"] if spirv else options


def _define_option(name: str, value: object) -> str:
    """As in C, a macro that is given no value is 1."""
    text = str(int(value) if isinstance(value, bool) else 1 if value is None else value)
    if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, ]*\))?", name, re.ASCII) or re.search(r"[\0\r\n]", text):
        raise InputError(f"cannot define {name!r} as {text!r}: expected a macro's name, and a value of one line")
    return f"-D{name}={text}"


class _Glslang:
    """Runs of glslang on one source.

    For a source that comes through a pipe, glslang looks for includes in its working folder first. So it runs in the
    source's own folder, and the names that it reports are relative to that.
    """

    def __init__(
        self, source: str | bytes, stage: str, hlsl: bool, file: str | None, defines: Defines, include_dirs: IncludeDirs
    ) -> None:
        program = shutil.which("glslang") or shutil.which("glslangValidator")
        if program is None:
            how = "install glslang-tools (apt), glslang (conda-forge, Homebrew) or the Vulkan SDK"
            raise GlslangMissing(f"compiling {'HLSL' if hlsl else 'GLSL'} needs glslang on PATH: {how}", Location(file))
        if isinstance(include_dirs, (str, os.PathLike)):
            raise TypeError("include_dirs must be a list of folders")
        folders = [os.path.realpath(folder) for folder in include_dirs]
        data = source.encode(errors="replace") if isinstance(source, str) else source
        self.log = ""  # of the last run
        self._source = data.removeprefix(b"\xef\xbb\xbf")
        self._file = file
        self._folder = os.path.dirname(file or "")
        self._program = os.path.abspath(program)
        self._options = ["-S", SOURCE_SUFFIXES[stage], *(f"-I{folder}" for folder in folders)]
        self._options += [_define_option(name, value) for name, value in (defines or {}).items()]
        if hlsl:
            self._options.append("-D")
        self._lifted: set[str] = set()
        if caps.files_read is not None:
            caps.files_read += _possible_includes(self._source, [self._folder, *folders])

    def compile(self, options: list[str], units: list[str]) -> bytes | None:
        """The module, or None if glslang refuses the source.

        It is for the profile to judge limits, so one of glslang's own that the source exceeds is lifted. The others
        stay, because they are also the values of constants such as gl_MaxPatchVertices.
        """
        with tempfile.TemporaryDirectory(prefix="spirv2nir-") as scratch:
            output, limits = (os.path.abspath(os.path.join(scratch, name)) for name in ("out.spv", "limits.conf"))
            for number, unit in enumerate(units):  # Only one source can come through the pipe.
                path = os.path.abspath(os.path.join(scratch, f"{number}{_UNIT_SUFFIX}"))
                with open(path, "w", errors="replace") as stream:
                    stream.write(unit)
                options = [*options, path]
            while True:
                if self._lifted:
                    with open(limits, "w") as stream:
                        stream.write(self._limits())
                if self.run([*options, "-o", output, *([limits] if self._lifted else [])]):
                    break
                exceeded = set(_LIMIT_IN_LOG.findall(self.log))
                if exceeded <= self._lifted:
                    return None
                self._lifted |= exceeded
            if "Entry point not found" in self.log or not os.path.exists(output):
                return None
            with open(output, "rb") as binary:
                return binary.read()

    def _limits(self) -> str:
        """glslang's configuration. It has a line for each axis of a vector, as in MaxMeshWorkGroupSizeX_EXT."""
        lines = []
        for name, value in re.findall(r"(\w+) (-?\d+)", self._execute(["-c"]).stdout.decode()):
            if re.sub(r"(?<=[a-z])[XYZ](_|$)", "", name) in self._lifted:
                value = -_LIFTED_LIMIT if name.startswith("Min") else _LIFTED_LIMIT
            lines.append(f"{name} {value}\n")
        return "".join(lines)

    def run(self, options: list[str]) -> bool:
        """Whether it succeeded."""
        has_units = any(option.endswith(_UNIT_SUFFIX) for option in options)
        result = self._execute([*([f"-I{os.curdir}"] if has_units else ["--stdin"]), *self._options, *options])
        self.log = (result.stdout + result.stderr).decode(errors="replace")
        return result.returncode == 0

    def _execute(self, options: list[str]) -> subprocess.CompletedProcess[bytes]:
        place = Location(self._file)
        folder = self._folder if os.path.isdir(self._folder) else None
        try:
            result = subprocess.run(
                [self._program, *options], input=self._source, cwd=folder, capture_output=True, timeout=TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise CompileError(f"glslang did not finish in {TIMEOUT_SECONDS} seconds", place) from None
        except OSError as error:
            raise GlslangMissing(f"cannot run {self._program}: {error.strerror}", place) from None
        if result.returncode < 0:
            raise CompileError(f"glslang was ended by signal {-result.returncode}", place)
        return result

    def included_path(self, name: str) -> str:
        """A file name from glslang, as a path from our own working folder."""
        if name == _SOURCE_NAME or name.endswith(_UNIT_SUFFIX):
            return _SOURCE_NAME
        return os.path.join(self._folder, name.removeprefix("./"))

    def error(self) -> CompileError:
        """The first diagnostic gives the location, and the others follow it a line each."""
        lines = [line.strip() for line in self.log.splitlines() if line.strip() not in ("", _SOURCE_NAME)]
        found = []
        for match in filter(None, map(_DIAGNOSTIC.fullmatch, lines)):
            name, line, message = match.groups()
            if "compilation terminated" not in message and "No code generated" not in message:
                where = (
                    self._file
                    if name in (None, "0") or self.included_path(name) == _SOURCE_NAME
                    else self.included_path(name)
                )
                found.append((Location(where, line=int(line) if line else None), message))
        if not found:
            return CompileError("glslang: " + "\n".join(lines[:_MAX_DIAGNOSTICS]), Location(self._file))
        others = [location.describe(message) for location, message in found[1:_MAX_DIAGNOSTICS] if location.line]
        return CompileError("\n".join([f"glslang: {found[0][1]}", *others]), found[0][0])


def _possible_includes(source: bytes, folders: list[str]) -> set[str]:
    """Each file that the source may include, at any depth. glslang can list them too, but only when it succeeds."""
    found: set[str] = set()
    searched = set(folders)
    texts = [source]
    while texts:
        names = map(os.fsdecode, _INCLUDE.findall(texts.pop()))
        for path in [os.path.join(folder, name) for name in names for folder in searched]:
            if os.path.isfile(path) and os.path.realpath(path) not in found:
                found.add(os.path.realpath(path))
                searched.add(os.path.dirname(path))
                with suppress(OSError), open(path, "rb") as stream:
                    texts.append(stream.read(min(os.path.getsize(path), MAX_MODULE_BYTES)))
    return found
