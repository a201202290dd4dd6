"""What the commands of spirv-caps share: reading shaders, a progress bar, and writing the result."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from caps.needs import Need
from vtn.cli import common, files
from vtn.cli.output import output_to
from vtn.requirements.modules import Module

PROGRAM = "spirv-caps"

_PATIENCE = 0.5  # seconds before a progress bar is worth importing


def read(options: Namespace, path: str) -> Module:
    module = Module(files.read_input(path, options), opengl=options.opengl, **files.choice(path, options))
    if module.spec_constants:
        module.spec_constants = files.known_specs(module.words, module.spec_constants)
    return module


def idle_specs(options: Namespace, used: set[Any]) -> list[str]:
    """A warning for each --spec that no shader has. What was checked is then not what the caller meant."""
    idle = [key for key in options.spec_constants or () if key not in used]
    messages = [f"--spec {key} has no effect: no shader has that specialisation constant" for key in idle]
    for message in messages:
        common.report(PROGRAM, message, "warning")
    return messages


@contextmanager
def progress(total: int) -> Iterator[Callable[[int], None]]:
    """A function to call with the number of files just done."""
    deadline = time.monotonic() + _PATIENCE
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    done = 0
    bar = None

    def advance(count: int) -> None:
        nonlocal done, bar
        done += count
        if bar:
            bar.update(bar.task_ids[0], completed=done)
        elif on_terminal and time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            bar.add_task("Reading shaders", total=total, completed=done)

    common.keep_heap()
    with ExitStack() as stack:
        yield advance


def need_data(need: Need) -> dict[str, Any]:
    return {
        "section": need.section,
        "name": need.name or None,
        "value": need.value,
        "what": need.what,
        "yaml": need.yaml,
        "vulkan": need.vulkan or None,
    }


def write(options: Namespace, lines: Iterable[str], inputs: Iterable[str] = ()) -> int:
    with output_to(options.output, inputs) as output:
        output.write("".join(f"{line}\n" for line in lines))
    return common.SUCCESS


def json_text(data: object) -> str:
    return json.dumps(data, indent=2)
