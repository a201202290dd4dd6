"""How the project's modules import one another. The layers are import-linter's to hold; see pyproject.toml."""

import ast
import graphlib
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LATE = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["spirv2nir"]["late"]
PACKAGES = ("caps", "drivers", "nir", "vtn")
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in [ROOT / "spirv2nir_pytest.py", *(path for name in PACKAGES for path in (ROOT / name).rglob("*.py"))]
}


@pytest.fixture(scope="module")
def trees():
    return {module: ast.parse(path.read_bytes()) for module, path in sorted(PATHS.items())}


def statements(node):
    """Every statement under a node. Expressions hold none, and passing over them saves most of the time."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from statements(child)


def imported(node):
    """The modules that the imports under a node name."""
    for statement in statements(node):
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            assert statement.level == 0, "imports are absolute"
            for alias in statement.names:
                name = f"{statement.module}.{alias.name}"
                yield name if name in PATHS else statement.module


def imported_in_functions(tree):
    return {name for node in statements(tree) if isinstance(node, ast.FunctionDef) for name in imported(node)}


def is_within(name, package):
    return f"{name}.".startswith(f"{package}.")


def test_no_import_runs_in_a_circle(trees):
    """Imports in functions and under TYPE_CHECKING count too."""
    graph = {module: set(imported(tree)) - {module} for module, tree in trees.items()}
    assert "vtn.translate" in graph["vtn"]
    graphlib.TopologicalSorter(graph).prepare()  # A CycleError names the circle.


def test_functions_import_only_what_is_listed_as_late(trees):
    found = [(module, name) for module, tree in trees.items() for name in imported_in_functions(tree)]
    assert [(module, name) for module, name in found if not any(is_within(name, late) for late in LATE)] == []
    assert [late for late in LATE if not any(is_within(name, late) for _, name in found)] == [], "these are not late"


def test_type_checking_comes_from_typing():
    assert [module for module, path in PATHS.items() if b"TYPE_CHECKING = " in path.read_bytes()] == []
