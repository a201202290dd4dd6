"""What all the commands share: exit statuses, messages, profiles and a quiet end."""

from __future__ import annotations

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NoReturn

import caps
from vtn.errors import Error, printable

SUCCESS = 0
REFUSED = 1  # a module was refused or a test failed
WRONG_CALL = 2  # or a bad profile
NOTHING_RAN = 3
INTERRUPTED = 130  # these two are what a shell reports of a program that SIGINT or SIGPIPE ended
PIPE_CLOSED = 141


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
    _prepare_streams()
    caps.files_read = []
    try:
        try:
            with _unwinding_on_signals():
                status = command()
        except SystemExit as request:  # from argparse, or a signal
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


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="backslashreplace"))
    is_ours = sys.stdout is sys.__stdout__
    if is_ours and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops the rest of a short write without an error. A buffer writes it all.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", closefd=False)  # the commands flush after each result
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP raise SystemExit, so that scratch files and child processes go with us."""
    with ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP, which must stay so
                with suppress(ValueError):  # only the main thread has signals
                    signal.signal(number, _unwind)
                    restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _unwind(number: int, _: object) -> None:
    if not isinstance(sys.exception(), (SystemExit, KeyboardInterrupt)):  # a second signal must not stop the clean-up
        sys.exit(128 + number)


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


def keep_heap() -> None:
    """Once it has freed a block this large, glibc stops handing the heap back to the kernel after each shader."""
    bytes(16 << 20)


def status_of(error: Error) -> int:
    """A file that is not there is a wrong call; anything else about an input is a refusal."""
    return WRONG_CALL if isinstance(error.__cause__, (FileNotFoundError, NotADirectoryError)) else REFUSED


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Rows as lines with their columns aligned. A very long cell pushes only its own row."""
    rows = list(rows)
    lengths = [set(map(len, column)) for column in zip(*rows, strict=True)]
    widths = [max((length for length in column if length <= 100), default=0) for column in lengths]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
