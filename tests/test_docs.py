"""The README and the pages of docs/ run, each in a process and a folder of its own, and print what they show.

- `python` blocks run in order, in one scope. A `text` block straight after one is what it prints.
- In a `console` block, each `$` line runs, and the lines under it are what it prints.
- A block whose first line is a comment with a file's name, such as `// blur.comp`, is saved as that file.
- `...` in output stands for any text. A block marked `sketch`, as in ```python sketch, does not run, nor does `sh`.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

FILE_NAME = re.compile(r"(?://|#|;) ([\w-]+\.\w+)\n")
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
GLSL = re.compile(r"\w\.(comp|vert|frag|mesh|rgen)\b")
END_OF_STEP = "\f"


def steps_of(page, folder):
    """Each example, as Python and the output that the page shows for it, if any. Files are saved in `folder`."""
    tokens = MarkdownIt().parse(page.read_text())
    for block, after in zip(tokens, [*tokens[1:], None], strict=True):
        if block.type != "fence":
            continue
        if named := FILE_NAME.match(block.content):
            (folder / named[1]).write_text(block.content)
        elif block.info == "python":
            yield block.content, after.content if after and after.info == "text" else None
        elif block.info == "console":
            for command, shown in COMMAND.findall(block.content):
                yield f"__import__('os').system({command!r})\n", shown


def check(steps, folder):
    script = "".join(f"{code}print(end={END_OF_STEP!r})\n" for code, _ in steps)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        [sys.executable, "-u", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path, "PYTEST_PLUGINS": "spirv2nir_pytest"},  # A checkout has no entry points.
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )
    *outputs, rest = done.stdout.split(END_OF_STEP)
    assert done.returncode == 0, rest
    for (code, shown), printed in zip(steps, outputs, strict=True):
        matches = shown is None or doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
        assert matches, f"{code}\nprints\n\n{printed}\nand the page shows\n\n{shown}"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_print_what_the_page_shows(page, tool, tmp_path, request, monkeypatch):
    for folder in ("examples", "tests/conformance"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    steps = list(steps_of(page, tmp_path))
    assert steps, "the page has no example that runs"
    runnable = []
    try:
        for code, shown in steps:
            if GLSL.search(code):
                tool("glslang")
            if "llvmpipe" in code:
                request.getfixturevalue("vulkan")
                monkeypatch.setenv("LD_LIBRARY_PATH", str(request.getfixturevalue("toolchain") / "lib"), os.pathsep)
            runnable.append((code, shown))
    finally:  # What comes before the first example that needs an absent tool still runs.
        check(runnable, tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_each_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
