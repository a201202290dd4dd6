"""What spirv2nir, spirv-caps and nir-sim share: arguments, inputs, messages, output and a quiet end."""

from __future__ import annotations

import argparse
import io
import os
import stat
import sys
import warnings
from contextlib import contextmanager, suppress

import caps
from vtn.errors import Error, printable
from vtn.spirv.inputs.reading import Input
from vtn.spirv.stages import SOURCE_SUFFIXES
from vtn.spirv.words import BIG_ENDIAN_MAGIC, LITTLE_ENDIAN_MAGIC

TYPE_CHECKING = False  # importing typing would slow start-up
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, NoReturn, TextIO

SUCCESS = 0
REFUSED = 1  # a module was refused or a test failed
WRONG_CALL = 2  # or a bad profile
INTERRUPTED = 130  # these two are what a shell reports of a program that SIGINT or SIGPIPE ended
PIPE_CLOSED = 141

_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_MODULE_SUFFIXES = (
    ".spv",
    ".spvasm",
    *(f".{stage}{language}" for stage in SOURCE_SUFFIXES.values() for language in ("", ".glsl", ".hlsl")),
)


class UsageError(Exception):
    """The command was called wrongly. `run` prints it and gives status 2."""


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=30, width=100)  # asking for the terminal's width imports shutil


class Parser(argparse.ArgumentParser):
    """An argument parser that starts quickly and does not echo control characters."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"formatter_class": _HelpFormatter, **options})

    def parse_with_files(self, argv: list[str] | None) -> argparse.Namespace:
        """Options and files come in any order. argparse then forgets a `--`, so the names after one get a `./`."""
        given = sys.argv[1:] if argv is None else argv
        end = given.index("--") if "--" in given else len(given)
        names = [f"./{name}" if name.startswith("-") and name != "-" else name for name in given[end + 1 :]]
        return self.parse_intermixed_args([*given[:end], *names])

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def run(program: str, command: Callable[[], int]) -> int:
    """Run a command's body and give its exit status. A closed pipe and Ctrl-C end it without a word."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, _create(os.devnull, "w", os.devnull))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    caps.files_read = []
    try:
        try:
            status = command()
        except SystemExit as request:  # from argparse, or SIGTERM
            status = request.code if isinstance(request.code, int) else SUCCESS
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except UsageError as error:
        report(program, error)
        return WRONG_CALL
    except MemoryError:
        report(program, "out of memory")
        return REFUSED
    except OSError as error:  # such as a full disk
        _drop_output()
        report(program, f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        return REFUSED
    finally:
        caps.files_read = None
    return status


def _drop_output() -> None:
    """Python flushes standard output once more as it ends, and would complain if that failed again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def report(program: str, problem: object, kind: str = "error") -> None:
    """Print "program: error: problem" on standard error, after any results so far."""
    text = "\n".join(map(printable, str(problem).split("\n")))
    sys.stdout.flush()
    print(f"{program}: {kind}: {text}", file=sys.stderr)


@contextmanager
def reading_profiles(program: str) -> Iterator[None]:
    """Report their warnings. A bad one is a wrong call."""
    with warnings.catch_warnings(action="always", category=caps.ProfileWarning):
        warnings.showwarning = lambda warning, *_, **__: report(program, warning, "warning")
        try:
            yield
        except caps.ProfileError as error:
            raise UsageError(error) from None


def load_profile(program: str, source: str) -> caps.Profile:
    """The profile that a --caps argument names."""
    with reading_profiles(program):
        return caps.load_caps(source)


def can_fork() -> bool:
    """What a child process writes to a stream that a Python caller has swapped in would be lost."""
    return hasattr(os, "fork") and sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__


def keep_heap() -> None:
    """Once it has freed a block this large, glibc stops handing the heap back to the kernel after each shader."""
    bytes(16 << 20)


def status_of(error: Error) -> int:
    """A file that is not there is a wrong call; anything else about an input is a refusal."""
    return WRONG_CALL if isinstance(error.__cause__, (FileNotFoundError, NotADirectoryError)) else REFUSED


def read_input(path: str) -> Input:
    """The content of a FILE argument, where `-` is standard input."""
    if path != "-":
        return Input(path)
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    return Input(sys.stdin.buffer, "<stdin>")


def is_module_file(path: str) -> bool:
    """Whether a file in a folder is meant as a shader: by its suffix, or else by the magic number."""
    return path.lower().endswith(_MODULE_SUFFIXES) or _is_binary_module(path)


def _is_binary_module(path: str) -> bool:
    with suppress(OSError), open(path, "rb", buffering=0) as stream:
        return stream.read(4) in (LITTLE_ENDIAN_MAGIC, BIG_ENDIAN_MAGIC)
    return False


def expand(
    arguments: Iterable[str], wanted: Callable[[str], bool] = is_module_file, noun: str = "shaders"
) -> list[str]:
    """The FILE arguments in order, with each folder replaced by the wanted files under it, sorted."""
    paths = []
    for argument in arguments:
        if not argument:
            raise UsageError("a FILE argument is empty")
        if argument != "-" and os.path.isdir(argument):
            found = sorted(filter(wanted, _files_under(argument)))
            if not found:
                raise UsageError(f"{printable(argument)}: the folder holds no {noun}")
            paths += found
        else:
            paths.append(argument)
    if paths.count("-") > 1:
        raise UsageError("standard input (-) can be read only once")
    return paths


def _files_under(root: str) -> Iterator[str]:
    """Regular files that are not hidden. Links to folders are not followed, since they can form a cycle."""
    folders = [root]
    for folder in folders:  # doubles as the queue
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file():
                    yield entry.path


class Discard(Exception):
    """Raise it inside `output_to` to leave the file as it was, and go on after the `with`."""


@contextmanager
def output_to(path: str | None, inputs: Iterable[str] = ()) -> Iterator[TextIO]:
    """Standard output for None or `-`; otherwise a file that appears whole when the block ends, or not at all."""
    with suppress(Discard):
        if path is None or path == "-":
            yield sys.stdout
            return
        existing = os.stat(path) if os.path.exists(path) else None
        is_file = existing is None or stat.S_ISREG(existing.st_mode)
        if existing and is_file:
            _check_replaceable(path, existing, inputs)
        if not is_file or path.startswith(_OPEN_STREAMS):  # a device, a pipe or a redirection cannot be replaced
            with _create(path, "a", path) as stream:
                yield stream
            return
        target = os.path.realpath(path)
        scratch = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
        try:
            with _unwinding_on_sigterm(), _create(scratch, "x", path) as stream:
                if existing:
                    os.chmod(scratch, stat.S_IMODE(existing.st_mode))
                yield stream
            os.replace(scratch, target)
        finally:
            with suppress(OSError):
                os.unlink(scratch)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """A build system that stops us should not be left with a scratch file."""
    import signal

    try:
        previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    except ValueError:  # only the main thread has signals
        yield
        return
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _check_replaceable(path: str, existing: os.stat_result, inputs: Iterable[str]) -> None:
    for name in (*inputs, *(caps.files_read or ())):
        with suppress(OSError):  # an input that is not there is reported when it is read
            if os.path.samestat(existing, os.stat(0 if name == "-" else name)):
                raise UsageError(f"{printable(path)}: the output would overwrite an input")
    if _is_binary_module(path):  # as after "-o *.spv"
        raise UsageError(f"{printable(path)}: the output would overwrite a SPIR-V module")
    if not os.access(path, os.W_OK):
        raise UsageError(f"{printable(path)}: cannot write it: it is read-only")


def _create(path: str, mode: str, shown: str) -> TextIO:
    try:
        if not os.path.basename(shown):
            raise UsageError(f"{printable(shown)!r} is not the name of a file")
        return io.TextIOWrapper(open(path, mode + "b"), "utf-8", "backslashreplace", newline="\n")
    except OSError as error:
        raise UsageError(f"{printable(shown)}: cannot write it: {error.strerror}") from None
